//! What is at a position, and where else it is named. No answer repeats a value.

mod complete;
mod hover;
mod index;
mod mention;
mod rename;
mod symbols;
mod variables;

use aileron_model::document::{Position, decode};
use aileron_protocol::editor::{EditorAnswer, Location, Question};

pub(crate) use rename::RenameError;

use crate::error::EditorError;
use crate::text::Text;
use crate::workspace::{Content, Files, Scope};
use index::{Index, Setting};

pub(crate) async fn answer(
    files: &Files<'_>,
    file: &str,
    scope: Result<Scope<'_>, EditorError>,
    question: Question,
) -> Result<EditorAnswer, EditorError> {
    let (mut sources, mut setting) = (vec![files.read(file).await?], Setting::default());
    match scope {
        Ok(scope) => {
            sources.extend(scope.sources().await?.into_iter().filter(|source| source.name != file));
            let [_, gvc] = scope.defaults();
            setting = Setting {
                is_ours: !matches!(scope.content, Content::Nothing),
                is_chart: matches!(scope.content, Content::Chart),
                has_environments: matches!(scope.content, Content::Environments(_)),
                project: scope.projects.first().map(|project| project.file.name.clone()),
                root: scope.root,
                gvc,
            };
        }
        // With the other files unknown, a rename would miss some.
        Err(error) if matches!(question, Question::Rename(_)) => return Err(error),
        Err(_) => {}
    }
    let contents: Vec<_> = sources.iter().map(|source| decode(&source.bytes).unwrap_or_default()).collect();
    let texts: Vec<Text> = sources.iter().zip(&contents).map(|(source, text)| Text::new(&source.name, text)).collect();
    let (index, offset) = (Index::new(&texts, &setting), |position: Position| texts.first()?.offset(position));
    let places = |position, is_wanted: &dyn Fn(bool) -> bool| {
        let found = offset(position).map(|offset| locations(&index, offset, is_wanted));
        EditorAnswer::Locations(found.unwrap_or_default())
    };
    Ok(match question {
        Question::Complete(at) => EditorAnswer::Completions(
            offset(at).map(|offset| complete::suggestions(&index, offset)).unwrap_or_default(),
        ),
        Question::Hover(at) => EditorAnswer::Hover(offset(at).and_then(|offset| hover::explanation(&index, offset))),
        Question::Definitions(at) => places(at, &|is_definition| is_definition),
        Question::References((at, with_definitions)) => places(at, &|is_definition| with_definitions || !is_definition),
        Question::PrepareRename(at) => EditorAnswer::Locations(vec![rename::prepare(&index, offset(at))?]),
        Question::Rename((at, name)) => EditorAnswer::Renaming(rename::rename(&index, offset(at), &name)?),
        Question::FindSymbols(part) => EditorAnswer::Symbols(symbols::named(&index, &part)),
        _ => EditorAnswer::Symbols(symbols::of_file(&index)),
    })
}

/// The places that name the same as the one at `offset`. `is_wanted` is told whether each is a definition.
fn locations(index: &Index, offset: usize, is_wanted: &dyn Fn(bool) -> bool) -> Vec<Location> {
    let Some(at) = index.at(offset) else { return Vec::new() };
    let same = index.same_as(at).filter(|mention| is_wanted(mention.is_definition));
    same.map(|mention| index.location(mention)).collect()
}
