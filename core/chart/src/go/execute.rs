//! Running parsed templates.

use std::collections::HashMap;
use std::rc::Rc;

use super::functions::{Body, Function};
use super::syntax::{Branch, Node, Operand, Pipeline, Template, Term};
use super::value::Value;
use super::{Position, objects, parse};
use crate::world::World;
use crate::{ChartError, DEEPEST_INCLUDE, Frame, LONGEST_OUTPUT, Mark};

/// What Go prints for nil. Helm takes it out afterwards, so a template that hashes an `include` sees it.
const NO_VALUE: &str = "<no value>";

type Outcome<T> = Result<T, ChartError>;

/// Every template of a chart and its dependencies, by name.
pub struct Templates<'a> {
    /// The chart's, and then one for each `tpl` under way, whose definitions end with it.
    layers: Vec<HashMap<Rc<str>, Rc<Template>>>,
    depth: usize,
    world: &'a World,
}

/// One template being run.
struct Run<'t, 'a> {
    templates: &'t mut Templates<'a>,
    file: &'t str,
    variables: Vec<(Rc<str>, Value)>,
    out: String,
    marks: Option<Vec<Mark>>,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl<'a> Templates<'a> {
    pub fn new(world: &'a World) -> Templates<'a> {
        Templates { layers: vec![HashMap::new()], depth: 0, world }
    }

    /// Its definitions replace those of the same names.
    pub fn add(&mut self, file: &str, source: &str) -> Outcome<()> {
        let file = Rc::from(file);
        let (own, defined) = parse::parse(&file, source).map_err(|(at, cause)| failure(&file, at, cause))?;
        for (name, template) in defined.into_iter().chain([(file, own)]) {
            let is_ignored = template.is_empty() && self.layers.iter().any(|layer| layer.contains_key(&name));
            if let Some(layer) = self.layers.last_mut().filter(|_| !is_ignored || *name == *template.file) {
                layer.insert(name, Rc::new(template));
            }
        }
        Ok(())
    }

    /// The output of a file, and for each of its lines the line of the file that it came from.
    pub fn render(&mut self, file: &str, dot: Value) -> Outcome<(String, Vec<u32>)> {
        let (out, marks) = self.run(file, dot, Some(Vec::new()))?;
        Ok((out.replace(NO_VALUE, ""), Mark::lines(&out, &marks.unwrap_or_default())))
    }

    fn run(&mut self, name: &str, dot: Value, marks: Option<Vec<Mark>>) -> Outcome<(String, Option<Vec<Mark>>)> {
        let template = self.layers.iter().rev().find_map(|layer| layer.get(name)).cloned();
        let template = template.ok_or_else(|| ChartError::new(format!("there is no template {name:?}")))?;
        if self.depth == DEEPEST_INCLUDE {
            return Err(ChartError::new(format!("templates include one another more than {DEEPEST_INCLUDE} deep")));
        }
        self.depth += 1;
        let dot = if dot.is_nil() { Value::Absent } else { dot };
        let variables = vec![("$".into(), dot.clone())];
        let mut run = Run { templates: self, file: &template.file, variables, out: String::new(), marks };
        let ended = run.body(&template.body, &dot).map(|_| (run.out, run.marks));
        self.depth -= 1;
        ended
    }

    fn run_text(&mut self, text: &str, dot: Value) -> Outcome<String> {
        const NAME: &str = "(the text given to tpl)";
        self.layers.push(HashMap::new());
        let ended = self.add(NAME, text).and_then(|()| self.run(NAME, dot, None));
        self.layers.pop();
        Ok(ended?.0.replace(NO_VALUE, ""))
    }
}

fn failure(file: &str, Position { line, column }: Position, cause: String) -> ChartError {
    ChartError::new(cause).through(Frame { file: file.to_owned(), line, column })
}

impl Run<'_, '_> {
    fn fail(&self, at: Position, cause: impl Into<String>) -> ChartError {
        failure(self.file, at, cause.into())
    }

    fn called_from(&self, Position { line, column }: Position, error: ChartError) -> ChartError {
        error.through(Frame { file: self.file.to_owned(), line, column })
    }

    fn write(&mut self, text: &str, at: Position, is_verbatim: bool) -> Outcome<()> {
        if self.out.len() + text.len() > LONGEST_OUTPUT {
            return Err(self.fail(at, crate::too_much_output()));
        }
        if let Some(marks) = self.marks.as_mut().filter(|_| !text.is_empty()) {
            marks.push(Mark { offset: self.out.len(), line: at.line, is_verbatim });
        }
        self.out += text;
        Ok(())
    }

    fn body(&mut self, nodes: &[Node], dot: &Value) -> Outcome<Flow> {
        for node in nodes {
            match node {
                Node::Text(text, at) => self.write(text, *at, true)?,
                Node::Action(pipeline) => match self.pipeline(pipeline, dot)? {
                    _ if !pipeline.variables.is_empty() => {}
                    Value::Absent => self.write(NO_VALUE, pipeline.at, false)?,
                    Value::Text(text) => self.write(&text, pipeline.at, false)?,
                    value => self.write(&value.to_string(), pipeline.at, false)?,
                },
                Node::Template(name, pipeline, at) => {
                    let dot = pipeline.as_ref().map_or(Ok(Value::Absent), |it| self.pipeline(it, dot))?;
                    let (text, _) = self.templates.run(name, dot, None).map_err(|it| self.called_from(*at, it))?;
                    self.write(&text, *at, false)?;
                }
                Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                    let known = self.variables.len();
                    let flow = match (node, self.pipeline(&branch.pipeline, dot)?) {
                        (Node::Range(_), value) => self.range(branch, &value, dot)?,
                        (_, value) if !value.is_true() => self.body(&branch.otherwise, dot)?,
                        (Node::With(_), value) => self.body(&branch.body, &value)?,
                        _ => self.body(&branch.body, dot)?,
                    };
                    self.variables.truncate(known);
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

    fn range(&mut self, Branch { pipeline, body, otherwise }: &Branch, over: &Value, dot: &Value) -> Outcome<Flow> {
        let rounds: Box<dyn Iterator<Item = (Value, Value)>> = match over {
            Value::Absent => Box::new(std::iter::empty()),
            Value::List(items, _) => Box::new((0..).map(Value::Int).zip(items.iter().cloned())),
            Value::Map(map) => Box::new(map.entries().into_iter().map(|(key, value)| (Value::Text(key), value))),
            Value::Int(count) if pipeline.variables.len() < 2 => {
                Box::new((0..*count).map(|it| (Value::Nil, Value::Int(it))))
            }
            Value::Int64(count) if pipeline.variables.len() < 2 => {
                Box::new((0..*count).map(|it| (Value::Nil, Value::Int64(it))))
            }
            _ => return Err(self.fail(pipeline.at, format!("cannot range over a value of type {}", over.type_name()))),
        };
        let (known, mut rounds) = (self.variables.len(), rounds.peekable());
        if rounds.peek().is_none() {
            return self.body(otherwise, dot);
        }
        for (key, value) in rounds {
            for (name, value) in pipeline.variables.iter().rev().zip([value.clone(), key]) {
                *self.variable(name, pipeline.at)? = value;
            }
            let flow = self.body(body, &value)?;
            self.variables.truncate(known);
            if flow == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn variable(&mut self, name: &str, at: Position) -> Outcome<&mut Value> {
        let found = self.variables.iter_mut().rev().find(|(other, _)| **other == *name);
        found.map(|(_, value)| value).ok_or_else(|| failure(self.file, at, format!("undefined variable `{name}`")))
    }

    fn pipeline(&mut self, pipeline: &Pipeline, dot: &Value) -> Outcome<Value> {
        let mut piped = None;
        for command in &pipeline.commands {
            let Some((first, arguments)) = command.split_first() else { continue };
            if matches!(first.term, Term::Literal(Value::Absent)) {
                return Err(self.fail(first.at, "`nil` is not a command"));
            }
            let value = self.command(first, arguments, piped, dot)?;
            piped = Some(if value.is_nil() { Value::Absent } else { value });
        }
        let value = piped.unwrap_or_default();
        for name in &pipeline.variables {
            match pipeline.assigns {
                true => *self.variable(name, pipeline.at)? = value.clone(),
                false => self.variables.push((name.clone(), value.clone())),
            }
        }
        Ok(value)
    }

    fn command(&mut self, first: &Operand, arguments: &[Operand], piped: Option<Value>, dot: &Value) -> Outcome<Value> {
        let mut value = match &first.term {
            Term::Function(function) if first.fields.is_empty() => {
                return self.call(function, first, arguments, piped, dot);
            }
            Term::Function(function) => self.call(function, first, &[], None, dot)?,
            Term::Dot => dot.clone(),
            Term::Literal(value) => value.clone(),
            Term::Variable(name) => self.variable(name, first.at)?.clone(),
            Term::Pipeline(pipeline) => self.pipeline(pipeline, dot)?,
        };
        let mut arguments = self.arguments(arguments, piped, dot)?;
        if first.fields.is_empty() && !arguments.is_empty() {
            return Err(self.fail(first.at, "this is not a function, so it takes no arguments"));
        }
        for (index, name) in first.fields.iter().enumerate() {
            let arguments = if index + 1 == first.fields.len() { &mut arguments[..] } else { &mut [] };
            value = objects::field(&value, name, arguments, self.templates.world).map_err(|cause| {
                let base = if let Term::Variable(name) = &first.term { name } else { "" };
                let path: String = first.fields[..=index].iter().map(|field| format!(".{field}")).collect();
                self.fail(first.at, format!("{base}{path}: {cause}"))
            })?;
        }
        Ok(value)
    }

    fn arguments(&mut self, operands: &[Operand], piped: Option<Value>, dot: &Value) -> Outcome<Vec<Value>> {
        operands.iter().map(|operand| self.command(operand, &[], None, dot)).chain(piped.map(Ok)).collect()
    }

    fn call(
        &mut self,
        function: &Function,
        Operand { at, .. }: &Operand,
        operands: &[Operand],
        piped: Option<Value>,
        dot: &Value,
    ) -> Outcome<Value> {
        if let (Body::StopsAt(wanted), false) = (function.body, operands.is_empty()) {
            let mut last = Value::Absent;
            for operand in operands {
                last = self.command(operand, &[], None, dot)?;
                if last.is_true() == wanted {
                    return Ok(last);
                }
            }
            return Ok(piped.unwrap_or(last));
        }
        let mut values = self.arguments(operands, piped, dot)?;
        let arguments = function.accept(&mut values, self.templates.world).map_err(|cause| self.fail(*at, cause))?;
        let (text, dot) = (|| arguments.text(0), || arguments.value(1).clone());
        match function.body {
            Body::Plain(body) => body(&arguments).map_err(|cause| self.fail(*at, function.blame(cause))),
            Body::StopsAt(_) => Ok(arguments.value(0).clone()),
            Body::Include => {
                self.templates.run(&text(), dot(), None).map(|it| it.0.into()).map_err(|it| self.called_from(*at, it))
            }
            Body::Tpl => {
                self.templates.run_text(&text(), dot()).map(Value::from).map_err(|it| self.called_from(*at, it))
            }
        }
    }
}
