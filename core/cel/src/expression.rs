//! One expression: what can be said against it before it runs, and why it gave no answer when it did.

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, SourceInfo};
use cel::common::types::{CelBool, CelString};
use cel::{Context, ExecutionError, Value};

use crate::subject::{Subject, VARIABLES};
use crate::{functions, map};

/// How much of an expression is quoted, to show a place in it.
const EXCERPT: usize = 24;

pub(crate) struct Expression(IdedExpr);

#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column} of the expression{excerpt}: {cause}")]
pub(crate) struct Unusable {
    line: usize,
    column: usize,
    excerpt: String,
    cause: String,
}

/// No message quotes a value of the resource, which may be a password in a variable.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Undecided {
    #[error("it reads `{0}`, which Terraform does not know yet or which `ignore-fields` leaves as it is live")]
    Ignored(String),
    #[error("the expression gives a value of type {0}, and not true or false")]
    NotABoolean(String),
    #[error("the field `{0}` is not set")]
    NoSuchKey(String),
    #[error("{0}")]
    Other(String),
}

impl Expression {
    pub fn compile(text: &str) -> Result<Expression, Unusable> {
        let parser = functions::environment().parser().enable_ident_escape_syntax(true);
        let (mut tree, source) = parser.parse_with_source_info(text).map_err(|errors| {
            let (line, column) = errors.errors.first().map_or((1, 1), |error| error.pos);
            let cause = errors.errors.first().map_or("", |error| &error.msg);
            // What follows is the whole list of tokens that may start an expression.
            let cause = cause.split(" expecting {").next().unwrap_or_default();
            Unusable::new(text, line.max(1) as usize, column.max(1) as usize, cause.to_owned())
        })?;
        let mut names = VARIABLES.map(str::to_owned).to_vec();
        prepare(&mut tree, &mut names).map_err(|(id, cause)| Unusable::at_node(&source, id, cause))?;
        Ok(Expression(tree))
    }

    pub fn holds(&self, subject: &Subject) -> Result<bool, Undecided> {
        let (result, ignored) = map::noting_ignored(|| Value::resolve_val(&self.0, &subject.variables));
        if let Some(name) = ignored {
            return Err(Undecided::Ignored(name));
        }
        let value = result?;
        let answer = value.downcast_ref::<CelBool>().map(|answer| *answer.inner());
        answer.ok_or_else(|| Undecided::NotABoolean(value.get_type().name().to_owned()))
    }

    /// `None` unless it gives text that says something.
    pub fn text(&self, subject: &Subject) -> Option<String> {
        let value = Value::resolve_val(&self.0, &subject.variables).ok()?;
        Some(value.downcast_ref::<CelString>()?.inner().trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// Refuses unknown names and bad patterns, and has map literals ordered. `names` are the variables in scope.
fn prepare(node: &mut IdedExpr, names: &mut Vec<String>) -> Result<(), (u64, String)> {
    let id = node.id;
    match &mut node.expr {
        Expr::Ident(name) if names.iter().any(|known| known == name.trim_start_matches('.')) => {}
        Expr::Ident(name) if functions::environment().types().find_type(name).is_some() => {}
        Expr::Ident(name) => {
            return Err((id, format!("unknown variable `{name}`; the variables are `{}`", VARIABLES.join("` and `"))));
        }
        Expr::Select(select) => prepare(&mut select.operand, names)?,
        Expr::Call(call) => {
            let in_library = matches!(call.target.as_deref(), Some(IdedExpr { expr: Expr::Ident(library), .. })
                if is_function(&format!("{library}.{}", call.func_name)));
            let target = call.target.as_deref_mut().filter(|_| !in_library);
            target.into_iter().try_for_each(|target| prepare(target, names))?;
            if !in_library && !is_operator(&call.func_name) && !is_function(&call.func_name) {
                let (name, count) = (&call.func_name, call.args.len());
                return Err((id, format!("there is no function `{name}` that takes {count} arguments")));
            }
            call.args.iter_mut().try_for_each(|argument| prepare(argument, names))?;
            if let Some(IdedExpr { id, expr: Expr::Literal(LiteralValue::String(pattern)) }) = call.args.last()
                && call.func_name == functions::MATCHES
            {
                regex_lite::Regex::new(pattern.inner()).map_err(|error| (*id, format!("bad pattern: {error}")))?;
            }
        }
        Expr::Comprehension(comprehension) => {
            let (outer, it) = (names.len(), &mut **comprehension);
            [&mut it.iter_range, &mut it.accu_init].into_iter().try_for_each(|part| prepare(part, names))?;
            names.extend([it.iter_var.clone(), it.accu_var.clone()].into_iter().chain(it.iter_var2.clone()));
            let parts = [&mut it.loop_cond, &mut it.loop_step, &mut it.result];
            parts.into_iter().try_for_each(|part| prepare(part, names))?;
            names.truncate(outer);
        }
        Expr::List(list) => list.elements.iter_mut().try_for_each(|item| prepare(item, names))?,
        Expr::Map(literal) => {
            for entry in &mut literal.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    [&mut entry.key, &mut entry.value].into_iter().try_for_each(|part| prepare(part, names))?;
                }
            }
            let args = vec![std::mem::take(node)];
            let call = CallExpr { func_name: functions::ORDERED.to_owned(), target: None, args };
            *node = IdedExpr { id, expr: Expr::Call(call) };
        }
        Expr::Struct(message) => return Err((id, format!("unknown type `{}`", message.type_name))),
        Expr::Literal(_) | Expr::Unspecified => {}
    }
    Ok(())
}

/// The parser spells operators as `_+_`, `!_` or `@in`.
fn is_operator(name: &str) -> bool {
    name.contains(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The library only tells that a name is taken by refusing to give it to another function.
fn is_function(name: &str) -> bool {
    Context::with_env(functions::environment()).add_function(name, || true).is_err()
}

impl Unusable {
    fn new(text: &str, line: usize, column: usize, cause: String) -> Unusable {
        let rest = text.lines().nth(line - 1).unwrap_or_default().chars().skip(column - 1);
        let rest: String = rest.take(EXCERPT).collect();
        let excerpt = if rest.is_empty() { rest } else { format!(", at `{rest}`") };
        Unusable { line, column, excerpt, cause }
    }

    fn at_node(source: &SourceInfo, id: u64, cause: String) -> Unusable {
        let offset = source.offset_for(id).map_or(0, |(start, _)| start as usize);
        let before = &source.source[..source.source.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Unusable::new(&source.source, before.matches('\n').count() + 1, column, cause)
    }
}

impl From<ExecutionError> for Undecided {
    fn from(error: ExecutionError) -> Undecided {
        use ExecutionError as Error;
        Undecided::Other(match error {
            Error::NoSuchKey(key) => return Undecided::NoSuchKey(key.to_string()),
            Error::NoSuchOverload(overload) => {
                let name = overload.function().trim_matches(['_', '@']);
                format!("`{name}` does not take {}", overload.argument_types().join(" and "))
            }
            Error::UnexpectedType { got, want } => format!("a value is of type {got}, and not {want}"),
            Error::FunctionError { function, .. } => format!("`{function}` cannot use its argument"),
            Error::UnsupportedBinaryOperator(name, ..) => format!("`{name}` does not take values of these types"),
            Error::IndexOutOfBounds(_) => "a list is shorter than its index".to_owned(),
            Error::DivisionByZero(_) | Error::RemainderByZero(_) => "it divides by zero".to_owned(),
            Error::Overflow(..) => "a number overflows".to_owned(),
            _ => "a value is not of the type that the expression needs".to_owned(),
        })
    }
}
