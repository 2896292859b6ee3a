//! One expression: what can be said against it before it runs, and why it gave no answer when it did.

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, SourceInfo};
use cel::common::types::{CelBool, CelString};
use cel::{Context, ExecutionError, Value};

use crate::activation::{Activation, VARIABLES};
use crate::{functions, map};

/// How much of an expression is quoted, to show a place in it.
const EXCERPT_LENGTH: usize = 24;

pub(crate) struct Expression(IdedExpr);

#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column} of the expression{excerpt}: {cause}")]
pub(crate) struct CompileError {
    line: usize,
    column: usize,
    excerpt: String,
    cause: String,
}

/// No message quotes a value of the resource, which may be a password in a variable.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EvalError {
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
    pub fn compile(text: &str) -> Result<Expression, CompileError> {
        let parser = functions::environment().parser().enable_ident_escape_syntax(true);
        let (mut tree, source) = parser.parse_with_source_info(text).map_err(|errors| {
            let ((line, column), cause) = errors.errors.first().map_or(((1, 1), ""), |error| (error.pos, &error.msg));
            // What follows is the whole list of tokens that may start an expression.
            let cause = cause.split(" expecting {").next().unwrap_or_default();
            CompileError::new(text, line.max(1) as usize, column.max(1) as usize, cause.to_owned())
        })?;
        let mut names = VARIABLES.map(str::to_owned).to_vec();
        prepare(&mut tree, &mut names).map_err(|(id, cause)| CompileError::at_node(&source, id, cause))?;
        Ok(Expression(tree))
    }

    pub fn evaluate(&self, activation: &Activation) -> Result<bool, EvalError> {
        let (result, ignored) = map::track_ignored_reads(|| Value::resolve_val(&self.0, &activation.variables));
        if let Some(name) = ignored {
            return Err(EvalError::Ignored(name));
        }
        let value = result?;
        let not_a_boolean = || EvalError::NotABoolean(value.get_type().name().to_owned());
        Ok(*value.downcast_ref::<CelBool>().ok_or_else(not_a_boolean)?.inner())
    }

    /// `None` unless it gives text that says something.
    pub fn text(&self, activation: &Activation) -> Option<String> {
        let value = Value::resolve_val(&self.0, &activation.variables).ok()?;
        Some(value.downcast_ref::<CelString>()?.inner().trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// The error has the ID of the node at fault.
type Checked = Result<(), (u64, String)>;

/// Refuses unknown names and bad patterns, and has map literals ordered. `names` are the variables in scope.
fn prepare(node: &mut IdedExpr, names: &mut Vec<String>) -> Checked {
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
            if !in_library {
                if let Some(target) = &mut call.target {
                    prepare(target, names)?;
                }
                if !is_operator(&call.func_name) && !is_function(&call.func_name) {
                    let (name, count) = (&call.func_name, call.args.len());
                    return Err((id, format!("there is no function `{name}` that takes {count} arguments")));
                }
            }
            prepare_all(&mut call.args, names)?;
            if let Some(IdedExpr { id, expr: Expr::Literal(LiteralValue::String(pattern)) }) = call.args.last()
                && call.func_name == functions::MATCHES
            {
                regex_lite::Regex::new(pattern.inner()).map_err(|error| (*id, format!("bad pattern: {error}")))?;
            }
        }
        Expr::Comprehension(fold) => {
            let outer = names.len();
            prepare_all([&mut fold.iter_range, &mut fold.accu_init], names)?;
            names.extend([fold.iter_var.clone(), fold.accu_var.clone()].into_iter().chain(fold.iter_var2.clone()));
            prepare_all([&mut fold.loop_cond, &mut fold.loop_step, &mut fold.result], names)?;
            names.truncate(outer);
        }
        Expr::List(list) => prepare_all(&mut list.elements, names)?,
        Expr::Map(literal) => {
            for entry in &mut literal.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    prepare_all([&mut entry.key, &mut entry.value], names)?;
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

fn prepare_all<'a>(nodes: impl IntoIterator<Item = &'a mut IdedExpr>, names: &mut Vec<String>) -> Checked {
    nodes.into_iter().try_for_each(|node| prepare(node, names))
}

/// The parser spells operators as `_+_`, `!_` or `@in`.
fn is_operator(name: &str) -> bool {
    name.contains(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The library only tells that a name is taken by refusing to give it to another function.
fn is_function(name: &str) -> bool {
    Context::with_env(functions::environment()).add_function(name, || true).is_err()
}

impl CompileError {
    fn new(text: &str, line: usize, column: usize, cause: String) -> CompileError {
        let rest = text.lines().nth(line - 1).unwrap_or_default().chars().skip(column - 1);
        let rest: String = rest.take(EXCERPT_LENGTH).collect();
        let excerpt = if rest.is_empty() { rest } else { format!(", at `{rest}`") };
        CompileError { line, column, excerpt, cause }
    }

    fn at_node(source: &SourceInfo, id: u64, cause: String) -> CompileError {
        let offset = source.offset_for(id).map_or(0, |(start, _)| start as usize);
        let before = &source.source[..source.source.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        CompileError::new(&source.source, before.matches('\n').count() + 1, column, cause)
    }
}

impl From<ExecutionError> for EvalError {
    fn from(error: ExecutionError) -> EvalError {
        use ExecutionError as Error;
        EvalError::Other(match error {
            Error::NoSuchKey(key) => return EvalError::NoSuchKey(key.to_string()),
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
