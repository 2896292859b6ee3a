//! Running parsed templates.

use std::collections::HashMap;
use std::rc::Rc;

use bstr::ByteSlice;

use super::functions::{Arguments, Body, Function, parameter};
use super::literal::Number;
use super::string::{Text, lossy};
use super::syntax::{Branch, Node, Operand, Pipeline, Term, Tree};
use super::value::{Map, MapType, Value};
use super::{methods, parse};
use crate::context::RenderContext;
use crate::error::{ChartError, Position, error_at};
use crate::source_map::{Span, source_lines};

const MAX_INCLUDE_DEPTH: usize = 250;
/// What Go prints for nil. Helm takes it out afterwards, so a template that hashes an `include` sees it.
const NO_VALUE: &[u8] = b"<no value>";

type Result<T> = std::result::Result<T, ChartError>;

/// Every template of a chart and its dependencies, by name.
pub struct TemplateSet<'a> {
    /// The chart's, and then one for each `tpl` under way, whose definitions end with it.
    layers: Vec<HashMap<Text, Rc<Tree>>>,
    depth: usize,
    context: &'a RenderContext<'a>,
}

/// One template being run.
struct State<'t, 'a> {
    templates: &'t mut TemplateSet<'a>,
    file: &'t str,
    variables: Vec<(Rc<str>, Value)>,
    out: Vec<u8>,
    /// Only a file's own run keeps them.
    spans: Option<&'t mut Vec<Span>>,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl<'a> TemplateSet<'a> {
    pub fn new(context: &'a RenderContext) -> TemplateSet<'a> {
        TemplateSet { layers: vec![HashMap::new()], depth: 0, context }
    }

    /// Its definitions replace those of the same names.
    pub fn add(&mut self, file: &str, source: &[u8]) -> Result<()> {
        let file = Rc::<str>::from(file);
        let (own, defined) = parse::parse(&file, source).map_err(|(at, cause)| error_at(&file, at, cause))?;
        for (name, tree) in defined.into_iter().chain([(Text::from(&*file), own)]) {
            let is_known = || self.layers.iter().any(|layer| layer.contains_key(&name));
            let is_ignored = tree.is_empty() && *name != *tree.file.as_bytes() && is_known();
            if !is_ignored && let Some(layer) = self.layers.last_mut() {
                layer.insert(name, Rc::new(tree));
            }
        }
        Ok(())
    }

    /// The output of a file, and for each of its lines the line of the file that it came from.
    pub fn render(&mut self, file: &str, root: &Map) -> Result<(Vec<u8>, Vec<u32>)> {
        let mut spans = Vec::new();
        let out = self.run(file.as_bytes(), Value::Map(root.with_type(MapType::Values)), Some(&mut spans))?;
        let lines = source_lines(&out, &spans);
        Ok((strip_no_value(out), lines))
    }

    fn run(&mut self, name: &[u8], dot: Value, spans: Option<&mut Vec<Span>>) -> Result<Vec<u8>> {
        let template = self.layers.iter().rev().find_map(|layer| layer.get(name)).cloned();
        let template = template.ok_or_else(|| ChartError::new(format!("there is no template {:?}", lossy(name))))?;
        if self.depth == MAX_INCLUDE_DEPTH {
            return Err(ChartError::new(format!("templates include one another more than {MAX_INCLUDE_DEPTH} deep")));
        }
        self.depth += 1;
        let dot = if dot.is_nil() { Value::Absent } else { dot };
        let variables = vec![("$".into(), dot.clone())];
        let mut state = State { templates: self, file: &template.file, variables, out: Vec::new(), spans };
        let result = state.body(&template.body, &dot).map(|_| state.out);
        self.depth -= 1;
        result
    }

    fn run_text(&mut self, text: &[u8], dot: Value) -> Result<Vec<u8>> {
        const NAME: &str = "(the text given to tpl)";
        self.layers.push(HashMap::new());
        let result = self.add(NAME, text).and_then(|()| self.run(NAME.as_bytes(), dot, None));
        self.layers.pop();
        result.map(strip_no_value)
    }
}

fn strip_no_value(text: Vec<u8>) -> Vec<u8> {
    if text.contains_str(NO_VALUE) { text.replace(NO_VALUE, "") } else { text }
}

impl State<'_, '_> {
    fn write(&mut self, text: &[u8], at: Position, is_verbatim: bool) -> Result<()> {
        if self.out.len() + text.len() > crate::MAX_OUTPUT_BYTES {
            return Err(error_at(self.file, at, crate::output_too_large()));
        }
        if let Some(spans) = self.spans.as_mut().filter(|_| !text.is_empty()) {
            spans.push(Span { offset: self.out.len(), line: at.line, is_verbatim });
        }
        self.out.extend_from_slice(text);
        Ok(())
    }

    fn body(&mut self, nodes: &[Node], dot: &Value) -> Result<Flow> {
        for node in nodes {
            match node {
                Node::Text(text, at) => self.write(text, *at, true)?,
                Node::Action(pipeline) => match self.pipeline(pipeline, dot)? {
                    _ if !pipeline.variables.is_empty() => {}
                    Value::Absent => self.write(NO_VALUE, pipeline.at, false)?,
                    Value::Text(text) => self.write(&text, pipeline.at, false)?,
                    value => self.write(&methods::shown(&value), pipeline.at, false)?,
                },
                Node::Template(name, pipeline, at) => {
                    let dot = if let Some(pipeline) = pipeline { self.pipeline(pipeline, dot)? } else { Value::Absent };
                    let text = self.templates.run(name, dot, None).map_err(|error| error.at(self.file, *at))?;
                    self.write(&text, *at, false)?;
                }
                Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                    let scope_start = self.variables.len();
                    let flow = match (node, self.pipeline(&branch.pipeline, dot)?) {
                        (Node::Range(_), value) => self.range(branch, &value, dot)?,
                        (_, value) if !value.is_true() => self.body(&branch.otherwise, dot)?,
                        (Node::With(_), value) => self.body(&branch.body, &value)?,
                        _ => self.body(&branch.body, dot)?,
                    };
                    self.variables.truncate(scope_start);
                    if flow != Flow::Next {
                        return Ok(flow);
                    }
                }
                Node::Break => return Ok(Flow::Break),
                Node::Continue => return Ok(Flow::Continue),
            }
        }
        Ok(Flow::Next)
    }

    fn range(&mut self, Branch { pipeline, body, otherwise }: &Branch, over: &Value, dot: &Value) -> Result<Flow> {
        let Pipeline { variables, at, .. } = pipeline;
        let has_key = variables.len() == 2;
        let entries: Box<dyn Iterator<Item = (Value, Value)>> = match over {
            Value::Absent => Box::new(std::iter::empty()),
            Value::Map(map) => Box::new(map.entries().into_iter().map(|(key, value)| (Value::Text(key), value))),
            _ if let Some(items) = over.as_items() => {
                Box::new((0..items.len()).map(move |index| (Value::Int(index as i64), items[index].clone())))
            }
            Value::Int(count) if !has_key => Box::new((0..*count).map(|index| (Value::Nil, Value::Int(index)))),
            Value::Int64(count) if !has_key => Box::new((0..*count).map(|index| (Value::Nil, Value::Int64(index)))),
            Value::Integer(count, of) if !has_key => {
                Box::new((0..*count).map(|index| (Value::Nil, Value::Integer(index, *of))))
            }
            _ => {
                return Err(error_at(
                    self.file,
                    *at,
                    format!("cannot range over a value of type {}", over.type_name()),
                ));
            }
        };
        let (scope_start, mut entries) = (self.variables.len(), entries.peekable());
        if entries.peek().is_none() {
            // A `break` here ends this range, though it may only be written inside another.
            return self.body(otherwise, dot).map(|flow| if flow == Flow::Break { Flow::Next } else { flow });
        }
        for (key, value) in entries {
            for (name, value) in variables.iter().rev().zip([value.clone(), key]) {
                *self.variable(name, *at)? = value;
            }
            let flow = self.body(body, &value)?;
            self.variables.truncate(scope_start);
            if flow == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn variable(&mut self, name: &str, at: Position) -> Result<&mut Value> {
        let found = self.variables.iter_mut().rev().find(|(other, _)| **other == *name);
        found.map(|(_, value)| value).ok_or_else(|| error_at(self.file, at, format!("undefined variable `{name}`")))
    }

    fn pipeline(&mut self, pipeline: &Pipeline, dot: &Value) -> Result<Value> {
        let mut piped = None;
        for operand in &pipeline.commands {
            if matches!(operand.term, Term::Literal(Value::Absent)) {
                return Err(error_at(self.file, operand.at, "`nil` is not a command"));
            }
            let value = self.evaluate(operand, piped, dot)?;
            piped = Some(if value.is_nil() { Value::Absent } else { value });
        }
        let value = piped.unwrap_or_default();
        for name in &pipeline.variables {
            if pipeline.assigns {
                *self.variable(name, pipeline.at)? = value.clone();
            } else {
                self.variables.push((name.clone(), value.clone()));
            }
        }
        Ok(value)
    }

    fn evaluate(&mut self, operand: &Operand, mut piped: Option<Value>, dot: &Value) -> Result<Value> {
        let mut value = match &operand.term {
            Term::Function(function) if operand.fields.is_empty() => return self.call(function, operand, piped, dot),
            Term::Function(function) => self.call(function, operand, None, dot)?,
            Term::Dot => dot.clone(),
            Term::Literal(value) => value.clone(),
            Term::Number(number) => self.number(number, b'a', operand.at)?,
            Term::Variable(name) => self.variable(name, operand.at)?.clone(),
            Term::Pipeline(pipeline) => self.pipeline(pipeline, dot)?,
        };
        let has_arguments = !operand.arguments.is_empty() || piped.is_some();
        if operand.fields.is_empty() && has_arguments {
            return Err(error_at(self.file, operand.at, "this is not a function, so it takes no arguments"));
        }
        for (index, name) in operand.fields.iter().enumerate() {
            let is_last = index + 1 == operand.fields.len();
            let result = match methods::find(&value, name) {
                Some(method) => {
                    let (operands, piped) =
                        if is_last { (&operand.arguments[..], piped.take()) } else { (&[][..], None) };
                    let arguments = self.arguments(method.name, method.signature, operands, piped, dot)?;
                    method.call(&value, &arguments, self.templates.context)
                }
                None => methods::field(&value, name, is_last && has_arguments),
            };
            value = result.map_err(|cause| {
                let base = if let Term::Variable(name) = &operand.term { name } else { "" };
                let path: String = operand.fields[..=index].iter().map(|field| format!(".{field}")).collect();
                error_at(self.file, operand.at, format!("{base}{path}: {cause}"))
            })?;
        }
        Ok(value)
    }

    fn number(&self, number: &Number, parameter: u8, at: Position) -> Result<Value> {
        number.value(parameter).ok_or_else(|| error_at(self.file, at, "the number is too large for an int"))
    }

    fn arguments(
        &mut self,
        name: &str,
        signature: &str,
        operands: &[Operand],
        piped: Option<Value>,
        dot: &Value,
    ) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(operands.len() + 1);
        for (index, operand) in operands.iter().enumerate() {
            values.push(match &operand.term {
                Term::Number(number) => self.number(number, parameter(signature, index), operand.at)?,
                _ => self.evaluate(operand, None, dot)?,
            });
        }
        values.extend(piped);
        // Go copies an argument, except to its own `index`, which without keys hands it on as it is.
        if name != "index" {
            values = values.into_iter().map(|value| value.with_address(false)).collect();
        }
        Ok(values)
    }

    fn call(&mut self, function: &Function, operand: &Operand, piped: Option<Value>, dot: &Value) -> Result<Value> {
        // In `now.Format "x"`, the arguments are the method's.
        let operands = if operand.fields.is_empty() { &operand.arguments[..] } else { &[] };
        if let (Body::ShortCircuit(wanted), [_, ..]) = (function.body, operands) {
            let mut last = Value::Absent;
            for operand in operands {
                last = self.evaluate(operand, None, dot)?;
                if last.is_true() == wanted {
                    return Ok(last);
                }
            }
            return Ok(piped.unwrap_or(last));
        }
        let values = self.arguments(function.name(), function.signature, operands, piped, dot)?;
        let error = |cause| error_at(self.file, operand.at, cause);
        let args =
            Arguments::check(function.name(), function.signature, &values, self.templates.context).map_err(error)?;
        let included = match function.body {
            Body::Plain(body) => return body(&args).map_err(|cause| error(function.describe_error(cause))),
            Body::ShortCircuit(_) => return Ok(args.value(0).clone()),
            Body::Include => self.templates.run(args.bytes(0), args.value(1).clone(), None),
            Body::Tpl => self.templates.run_text(args.bytes(0), args.value(1).clone()),
        };
        included.map(Value::from).map_err(|error| error.at(self.file, operand.at))
    }
}
