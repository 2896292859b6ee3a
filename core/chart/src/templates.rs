//! The templates of a chart and its dependencies: what each sees as `$`, and the order in which they run.

use std::cell::LazyCell;
use std::cmp::Reverse;

use crate::chart::Chart;
use crate::context::RenderContext;
use crate::error::{ChartError, Position, error_at};
use crate::go::TemplateSet;
use crate::go::string::lossy;
use crate::go::value::{Map, MapType, Value};
use crate::jinja::{Jinja, is_jinja};
use crate::manifest::Output;
use crate::package::File;

/// One template, and what it is rendered with.
struct Template<'a> {
    /// As Helm names it: `CHART/templates/FILE`.
    name: String,
    /// Where it really is.
    file: String,
    source: &'a [u8],
    base_path: String,
    /// The chart's templates share it, so what one sets the next can read.
    root: Map,
}

pub struct Templates<'a> {
    all: Vec<Template<'a>>,
    /// The objects that every chart gets: `.Release` and `.Capabilities`.
    shared: [(&'static str, Value); 2],
}

impl<'a> Templates<'a> {
    pub fn collect(chart: &'a Chart, values: Value, shared: [(&'static str, Value); 2]) -> Result<Self, ChartError> {
        let mut templates = Templates { all: Vec::new(), shared };
        templates.add(chart, &chart.metadata.name, values)?;
        // The deepest go first, so that a chart's definitions replace those of its dependencies.
        templates.all.sort_by_cached_key(|Template { name, .. }| Reverse((name.matches('/').count(), name.clone())));
        Ok(templates)
    }

    /// Adds the templates of a chart and its dependencies, and gives the chart's `$`.
    fn add(&mut self, chart: &'a Chart, path: &str, values: Value) -> Result<Value, ChartError> {
        let mut values = if let Value::Map(values) = values { values } else { Map::default() };
        values.map_type = MapType::Values;
        let subcharts = Map::default();
        for child in &chart.children {
            let name = &child.metadata.name;
            subcharts.set(name, self.add(child, &format!("{path}/charts/{name}"), values.index(name))?);
        }
        let files = chart.files.others.iter().map(|file| (file.path.as_str(), Value::Bytes(file.bytes[..].into())));
        let own = [
            ("Chart", chart.metadata.to_object(!path.contains('/'))),
            ("Files", Value::Map(Map::new(MapType::Files, files))),
            ("Values", Value::Map(values)),
            ("Subcharts", Value::Map(subcharts)),
        ];
        let root = Map::new(MapType::Any, own.into_iter().chain(self.shared.clone()));
        let is_used = |file: &&File| is_partial(&file.path) || !chart.metadata.is_library();
        for File { path: inner, bytes } in chart.files.templates.iter().filter(is_used) {
            let file = format!("{}{inner}", chart.files.prefix);
            if is_jinja(inner) && str::from_utf8(bytes).is_err() {
                return Err(ChartError::in_file(&file, "the template is not UTF-8"));
            }
            let (name, base_path) = (format!("{path}/{inner}"), format!("{path}/templates"));
            self.all.push(Template { name, file, source: bytes, base_path, root: root.clone() });
        }
        Ok(Value::Map(root))
    }

    pub fn render(&self, context: &RenderContext) -> Result<Vec<Output<'_>>, ChartError> {
        let sources = self.all.iter().map(|template| (template.name.as_str(), template.source));
        let jinja = LazyCell::new(|| {
            Jinja::new(sources.clone().filter(|(name, _)| is_jinja(name)).map(|(name, source)| (name, lossy(source))))
        });
        let mut go = TemplateSet::new(context);
        for (name, source) in sources.clone().filter(|(name, _)| !is_jinja(name)) {
            go.add(name, source).map_err(|error| self.with_real_files(error))?;
        }

        let (mut outputs, mut size) = (Vec::new(), 0);
        for Template { name, file, base_path, root, .. } in self.all.iter().filter(|each| !is_partial(&each.name)) {
            context.start_template(name);
            let own = [("Name", name.as_str().into()), ("BasePath", base_path.as_str().into())];
            root.set("Template", Value::Map(Map::new(MapType::Values, own)));
            let rendered = if is_jinja(name) {
                jinja.render(name, root)
            } else {
                go.render(name, root).and_then(|(bytes, lines)| Ok((as_text(name, bytes, &lines)?, lines)))
            };
            let (text, lines) = rendered.map_err(|error| self.with_real_files(error))?;
            size += text.len();
            if size > crate::MAX_OUTPUT_BYTES {
                return Err(ChartError::in_file(file, crate::output_too_large()));
            }
            outputs.push(Output { name, file, text, lines });
        }
        if let Some(output) = outputs.iter().find(|output| context.has_withheld(&output.text)) {
            return Err(ChartError::in_file(output.file, "a new key or certificate does not belong with a live one"));
        }
        Ok(outputs)
    }

    fn with_real_files(&self, mut error: ChartError) -> ChartError {
        for frame in &mut error.frames {
            if let Some(template) = self.all.iter().find(|template| template.name == frame.file) {
                frame.file = template.file.clone();
            }
        }
        error
    }
}

/// YAML must be UTF-8. Notes are only shown.
fn as_text(name: &str, bytes: Vec<u8>, lines: &[u32]) -> Result<String, ChartError> {
    String::from_utf8(bytes).or_else(|error| {
        if name.ends_with("NOTES.txt") {
            return Ok(lossy(error.as_bytes()).into_owned());
        }
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = lines.get(before.iter().filter(|byte| **byte == b'\n').count()).copied().unwrap_or_default();
        Err(error_at(
            name,
            Position { line, column: 0 },
            "what this renders to is not UTF-8; write bytes with `b64enc`",
        ))
    })
}

fn is_partial(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with('_'))
}
