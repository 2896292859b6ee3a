//! From an expression's text to its program. Unknown names are refused, and fields are held to the schemas.
//!
//! Types are not checked. An expression that Kubernetes refuses only for its types, such as `1 == 1.0`, has the value
//! that CEL gives it.

mod calls;
mod macros;
mod shape;

use aileron_lint::nearest;
use aileron_model::kind::Kind;

use crate::Activation;
use crate::budget::Budget;
use crate::error::Mistake;
use crate::evaluate::Evaluator;
use crate::program::{Access, Expression};
use crate::syntax::{self, Element, Node, Operator, Syntax};
use crate::value::{TYPE_NAMES, Value};
use shape::Shape;

/// For the parts of a guardrail that are the same for every resource, and so are evaluated once.
const CONSTANT_STEPS: usize = 100_000;
/// Of an expression together with the variables that it reads, since each is evaluated inside its first reader.
const MOST_LEVELS: usize = 500;
const MOST_UNKNOWN_FIELDS: usize = 10;
/// What a ValidatingAdmissionPolicy sees, and a guardrail cannot.
const ADMISSION_VARIABLES: [&str; 5] = ["oldObject", "request", "params", "namespaceObject", "authorizer"];

type Compiled<T = (Expression, Shape)> = Result<T, Mistake>;

/// Compiles the expressions of one guardrail.
pub(crate) struct Compiler {
    kinds: Vec<&'static Kind>,
    variables: Vec<Variable>,
    /// The innermost is last.
    locals: Vec<(String, Shape)>,
    /// The height of the tallest variable that this expression reads.
    height_of_variables: usize,
    budget: Budget,
    /// Those of the last expression. They do not keep it from running.
    pub unknown_fields: Vec<Mistake>,
}

struct Variable {
    name: String,
    shape: Shape,
    height: usize,
}

impl Compiler {
    /// `object` is of one of these kinds.
    pub fn new(kinds: Vec<&'static Kind>) -> Compiler {
        let (variables, locals, budget) = (Vec::new(), Vec::new(), Budget::new(CONSTANT_STEPS));
        Compiler { kinds, variables, locals, height_of_variables: 0, budget, unknown_fields: Vec::new() }
    }

    /// With a `name`, later expressions can read it as a variable.
    pub fn compile(&mut self, text: &str, name: Option<&str>) -> Compiled<Expression> {
        self.locals.clear();
        self.height_of_variables = 0;
        let compiled = syntax::parse(text).and_then(|tree| {
            let (expression, shape) = self.node(&tree)?;
            match tree.height + self.height_of_variables {
                height @ ..=MOST_LEVELS => Ok((expression, shape, height)),
                _ => Err(Mistake::new(0, format!("with its variables, it is nested more than {MOST_LEVELS} deep"))),
            }
        });
        if let Some(name) = name {
            let (shape, height) = compiled.as_ref().map_or((Shape::any(), 0), |(_, shape, at)| (shape.clone(), *at));
            self.variables.push(Variable { name: name.to_owned(), shape, height });
        }
        compiled.map(|(expression, ..)| expression)
    }

    fn node(&mut self, node: &Node) -> Compiled {
        let (expression, shape) = match &node.syntax {
            Syntax::Literal(value) => Ok((Expression::Constant(value.clone()), Shape::of_value(value))),
            Syntax::Name(name) => self.name(node.at, name),
            Syntax::Select { operand, field, is_optional } => self.select(node, operand, field, access(*is_optional)),
            Syntax::Index { operand, index, is_optional } => self.index(operand, index, access(*is_optional)),
            Syntax::Call { target, name, arguments } => self.call(node.at, target.as_deref(), name, arguments),
            Syntax::List(items) => self.list(items),
            Syntax::Map(entries) => self.map(entries),
            Syntax::Not(operand) => self.node(operand).map(|(inner, shape)| (Expression::Not(inner.into()), shape)),
            Syntax::Negate(operand) => {
                self.node(operand).map(|(inner, shape)| (Expression::Negate(inner.into()), shape))
            }
            Syntax::Binary(operator, operands) => self.binary(*operator, operands),
            Syntax::Logic { decisive, operands } => self.logic(*decisive, operands),
            Syntax::Conditional(operands) => self.conditional(operands),
        }?;
        Ok((self.folded(expression), shape))
    }

    /// As a constant, if its operands are constants and it does not fail.
    fn folded(&self, expression: Expression) -> Expression {
        let is_constant = |operand: &Expression| matches!(operand, Expression::Constant(_));
        let can_fold = match &expression {
            Expression::Call { arguments, .. } => arguments.iter().all(is_constant),
            Expression::List(items) => items.iter().all(|item| is_constant(&item.value)),
            Expression::Map(entries) => {
                entries.iter().all(|(key, entry)| is_constant(key) && is_constant(&entry.value))
            }
            _ => false,
        };
        if !can_fold {
            return expression;
        }
        let nothing = Activation { object: Value::Null, context: Value::Null };
        let value = Evaluator::new(&nothing, &[], &self.budget).value(&expression);
        value.map_or(expression, Expression::Constant)
    }

    fn local(&self, name: &str) -> Option<(usize, &Shape)> {
        let mut innermost_first = self.locals.iter().rev().enumerate();
        innermost_first.find(|(_, (local, _))| local == name).map(|(index, (_, shape))| (index, shape))
    }

    /// Such as `net.IP`, unless it starts at a local.
    fn global_name(&self, node: &Node) -> Option<String> {
        let name =
            node.dotted_name().filter(|name| self.local(name.split('.').next().unwrap_or_default()).is_none())?;
        Some(name.trim_start_matches('.').to_owned())
    }

    fn name(&self, at: usize, name: &str) -> Compiled {
        if let Some((index, shape)) = self.local(name) {
            return Ok((Expression::Local(index), shape.clone()));
        }
        let cause = match name.trim_start_matches('.') {
            "object" => return Ok((Expression::Object, Shape::of_kinds(&self.kinds))),
            "context" => return Ok((Expression::Context, Shape::of_context())),
            name if let Some(named) = type_named(name) => return Ok(named),
            "variables" => "name one of them, as in `variables.name`".to_owned(),
            name if ADMISSION_VARIABLES.contains(&name) => {
                format!("a guardrail has no `{name}`, since it also judges files; it sees `object` and `context`")
            }
            name => format!("unknown variable `{name}`; there are `object`, `context` and `variables`"),
        };
        Err(Mistake::new(at, cause))
    }

    fn select(&mut self, node: &Node, operand: &Node, field: &str, access: Access) -> Compiled {
        if self.global_name(operand).is_some_and(|name| name == "variables") {
            return self.variable(node.at, field, access);
        }
        if let Some(named) = self.global_name(node).and_then(|name| type_named(&name)) {
            return Ok(named);
        }
        let (operand, shape) = self.node(operand)?;
        let operands = Box::new([operand, Expression::Constant(field.into())]);
        Ok((Expression::Get(access, operands), self.field(node.at, &shape, field)))
    }

    fn variable(&mut self, at: usize, name: &str, access: Access) -> Compiled {
        let Some(index) = self.variables.iter().position(|variable| variable.name == name) else {
            let help = match nearest(name, self.variables.iter().map(|variable| variable.name.as_str())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "a variable sees only those before it, and a match condition sees none".to_owned(),
            };
            return Err(Mistake::new(at, format!("there is no variable `{name}` here; {help}")));
        };
        let Variable { shape, height, .. } = &self.variables[index];
        self.height_of_variables = self.height_of_variables.max(*height);
        let mut expression = Expression::Variable(index);
        if access != Access::Required {
            // It is always there, unless it fails.
            let only = Expression::List(vec![Element { value: expression, is_optional: false }]);
            expression = Expression::Get(access, Box::new([only, Expression::Constant(Value::Int(0))]));
        }
        Ok((expression, shape.clone()))
    }

    /// Notes a field that the schemas lack.
    fn field(&mut self, at: usize, container: &Shape, name: &str) -> Shape {
        container.field(name).unwrap_or_else(|| {
            if self.unknown_fields.len() < MOST_UNKNOWN_FIELDS {
                self.unknown_fields.push(Mistake::new(at, container.lacks(name)));
            }
            Shape::any()
        })
    }

    fn index(&mut self, operand: &Node, index: &Node, access: Access) -> Compiled {
        let ((container, shape), (key, _)) = (self.node(operand)?, self.node(index)?);
        let shape = match &key {
            Expression::Constant(Value::String(name)) => self.field(index.at, &shape, name),
            _ => shape.values(),
        };
        Ok((Expression::Get(access, Box::new([container, key])), shape))
    }

    fn list(&mut self, items: &[Element<Node>]) -> Compiled {
        let (mut elements, mut shape) = (Vec::new(), Shape::default());
        for Element { value, is_optional } in items {
            let (value, of_item) = self.node(value)?;
            elements.push(Element { value, is_optional: *is_optional });
            shape = shape.or(of_item);
        }
        Ok((Expression::List(elements), shape.in_list()))
    }

    fn map(&mut self, entries: &[(Node, Element<Node>)]) -> Compiled {
        let (mut elements, mut shape) = (Vec::new(), Shape::default());
        for (key, Element { value, is_optional }) in entries {
            let ((key, _), (value, of_value)) = (self.node(key)?, self.node(value)?);
            let name = if let Expression::Constant(Value::String(name)) = &key { Some(name.clone()) } else { None };
            elements.push((key, Element { value, is_optional: *is_optional }));
            shape = shape.or(of_value.in_map(name));
        }
        Ok((Expression::Map(elements), shape))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Node; 2]) -> Compiled {
        let (at, (left, of_left), (right, of_right)) = (left.at, self.node(left)?, self.node(right)?);
        match (operator, &left, &right) {
            // Kubernetes does not evaluate what it would look for.
            (Operator::In, _, Expression::Constant(Value::List(items))) if items.is_empty() => {
                return Ok((Expression::Constant(false.into()), Shape::default()));
            }
            (Operator::In, Expression::Constant(Value::String(name)), _) if !of_right.may_be_list() => {
                self.field(at, &of_right, name);
            }
            _ => {}
        }
        let shape = if operator == Operator::In { Shape::default() } else { of_left.or(of_right) };
        Ok((Expression::Binary(operator, Box::new([left, right])), shape))
    }

    fn logic(&mut self, decisive: bool, nodes: &[Node]) -> Compiled {
        let mut operands = Vec::new();
        for node in nodes {
            operands.push(self.node(node)?.0);
        }
        Ok((Expression::Logic { decisive, operands }, Shape::default()))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Node; 3]) -> Compiled {
        let (condition, _) = self.node(condition)?;
        let ((then, of_then), (otherwise, of_otherwise)) = (self.node(then)?, self.node(otherwise)?);
        Ok((Expression::Conditional(Box::new([condition, then, otherwise])), of_then.or(of_otherwise)))
    }
}

fn access(is_optional: bool) -> Access {
    if is_optional { Access::Optional } else { Access::Required }
}

fn type_named(name: &str) -> Option<(Expression, Shape)> {
    let name = TYPE_NAMES.into_iter().find(|known| *known == name)?;
    Some((Expression::Constant(Value::Type(name)), Shape::default()))
}
