//! A large file is checked a few documents at a time, so that instances can share it and none holds all its trees.

use aileron_lint::{INVALID_RESOURCE, INVALID_SYNTAX, Settings};
use aileron_manifest::read::excerpt::{self, Excerpt};
use aileron_manifest::read::file::{File, Keep};
use aileron_manifest::read::{GvcUse, Placing};
use aileron_protocol::{Source, command};

use super::alone::{CheckedFile, settings_of};
use crate::input::{Input, InputFile};

/// About this much is checked at a time.
pub(super) const BYTES: usize = 48 << 10;

/// A file, as one or more pieces.
pub(super) struct CutFile<'a> {
    file: &'a InputFile,
    /// Empty if it is checked whole.
    excerpts: Vec<Excerpt<'a>>,
    sole_gvc: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    of: &'a CutFile<'a>,
    excerpt: Option<&'a Excerpt<'a>>,
}

impl<'a> CutFile<'a> {
    pub fn new(file: &'a InputFile) -> CutFile<'a> {
        let excerpts = excerpt::cut(&file.source.bytes, BYTES);
        CutFile { file, sole_gvc: excerpt::guess_sole_gvc(&excerpts), excerpts }
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let whole = self.excerpts.is_empty().then_some(None);
        self.excerpts.iter().map(Some).chain(whole).map(|excerpt| Piece { of: self, excerpt })
    }

    /// Takes what was found in each of its pieces. The result is always that of checking it whole.
    pub fn join(
        &self,
        input: &Input,
        settings: &[Settings],
        checked: &mut impl Iterator<Item = CheckedFile>,
    ) -> CheckedFile {
        let (mut all, mut gvcs) = (CheckedFile::default(), GvcUse::default());
        if self.excerpts.is_empty() {
            return checked.next().unwrap_or(all);
        }
        for (excerpt, mut part) in self.excerpts.iter().zip(checked) {
            gvcs.merge(std::mem::take(&mut part.gvcs));
            all.append(part, excerpt.lines_before);
        }
        // What is said of an unreadable document may depend on the rest of the file.
        let of_reading = [INVALID_SYNTAX.name, INVALID_RESOURCE.name];
        let is_sound = all.findings.iter().all(|finding| !of_reading.contains(&finding.shown.rule.as_str()));
        if is_sound && gvcs.confirms(self.sole_gvc.as_deref()) { all } else { check_whole(self.file, input, settings) }
    }
}

impl Piece<'_> {
    pub fn bytes(&self) -> &[u8] {
        self.excerpt.map_or(&self.of.file.source.bytes, |excerpt| excerpt.bytes)
    }

    pub fn check(self, input: &Input, settings: &[Settings]) -> CheckedFile {
        match self.excerpt {
            Some(_) => check_copy(&self.copy(), input.placing(), settings),
            None => check_whole(self.of.file, input, settings),
        }
    }

    pub fn name(&self) -> &str {
        &self.of.file.source.name
    }

    /// With all that it takes to check it.
    pub fn copy(&self) -> command::Piece {
        command::Piece {
            source: Source { name: self.name().to_owned(), bytes: self.bytes().to_vec() },
            project: self.of.file.project,
            is_excerpt: self.excerpt.is_some(),
            sole_gvc: self.of.sole_gvc.clone(),
        }
    }
}

pub(super) fn check_copy(piece: &command::Piece, placing: Placing, settings: &[Settings]) -> CheckedFile {
    let command::Piece { source, project, is_excerpt, sole_gvc } = piece;
    let read = if *is_excerpt {
        File::of_excerpt(source, placing, sole_gvc.as_deref())
    } else {
        File::read(source, placing, Keep::Documents)
    };
    CheckedFile::new(source, settings_of(*project, settings), read, &mut std::iter::empty())
}

fn check_whole(file: &InputFile, input: &Input, settings: &[Settings]) -> CheckedFile {
    let read = input.parse_one(file, Keep::Documents);
    CheckedFile::new(&file.source, settings_of(file.project, settings), read, &mut std::iter::empty())
}
