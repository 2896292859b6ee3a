//! What is written as a call, but binds names or leaves an argument unevaluated.

use super::shape::Shape;
use super::{Compiled, Compiler};
use crate::error::Mistake;
use crate::program::{Access, Expression, Fold, Loop};
use crate::syntax::{Node, Syntax};

/// Each comprehension, with how many variables and how many other arguments it takes. Of two, the first is a filter.
const LOOPS: [(&str, Fold, usize, &[usize]); 13] = [
    ("all", Fold::All, 1, &[1]),
    ("all", Fold::All, 2, &[1]),
    ("exists", Fold::Exists, 1, &[1]),
    ("exists", Fold::Exists, 2, &[1]),
    ("exists_one", Fold::ExistsOne, 1, &[1]),
    ("exists_one", Fold::ExistsOne, 2, &[1]),
    ("existsOne", Fold::ExistsOne, 2, &[1]),
    ("filter", Fold::List, 1, &[1]),
    ("map", Fold::List, 1, &[1, 2]),
    ("sortBy", Fold::Sort, 1, &[1]),
    ("transformList", Fold::List, 2, &[1, 2]),
    ("transformMap", Fold::Map, 2, &[1, 2]),
    ("transformMapEntry", Fold::MapEntries, 2, &[1, 2]),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    LOOPS.iter().map(|(name, ..)| *name).chain(["has", "dyn", "cel.bind", "or", "orValue", "optMap", "optFlatMap"])
}

impl Compiler {
    /// `None` if this is not a macro.
    pub(super) fn expand(
        &mut self,
        at: usize,
        target: Option<&Node>,
        name: &str,
        arguments: &[Node],
    ) -> Option<Compiled> {
        Some(match (target, name, arguments) {
            (None, "has", [node @ Node { syntax: Syntax::Select { operand, field, is_optional: false }, .. }]) => {
                self.select(node, operand, field, Access::Test).map(|(test, _)| (test, Shape::default()))
            }
            (None, "has", [_]) => Err(Mistake::new(at, "`has` takes a field, as in `has(object.spec)`")),
            (None, "dyn", [value]) => self.node(value).map(|(value, _)| (value, Shape::any())),
            (None, "cel.bind", [variable, value, body]) => {
                self.bind(variable, value, body).map(|(operands, shape)| (Expression::Bind(operands), shape))
            }
            (Some(target), "optMap" | "optFlatMap", [variable, body]) => self
                .bind(variable, target, body)
                .map(|(operands, shape)| (Expression::MapOptional { wraps: name == "optMap", operands }, shape)),
            (Some(target), "or" | "orValue", [fallback]) => self.or(target, fallback, name == "orValue"),
            // `existsOne` is also taken with one variable.
            (Some(range), "existsOne", [_, _]) => return self.expand(at, Some(range), "exists_one", arguments),
            (Some(range), ..) => {
                let &(name, fold, count, _) = LOOPS.iter().find(|(known, _, variables, others)| {
                    *known == name && others.iter().any(|others| variables + others == arguments.len())
                })?;
                let (variables, rest) = arguments.split_at(count);
                let (body, filter) = rest.split_last()?;
                self.comprehension((name, fold), range, variables, filter.first(), body)
            }
            _ => return None,
        })
    }

    fn bind(&mut self, variable: &Node, value: &Node, body: &Node) -> Compiled<(Box<[Expression; 2]>, Shape)> {
        let (value, of_value) = self.node(value)?;
        self.locals.push((name_of(variable)?, of_value));
        let (body, shape) = self.node(body)?;
        self.locals.pop();
        Ok((Box::new([value, body]), shape))
    }

    fn or(&mut self, optional: &Node, fallback: &Node, unwraps: bool) -> Compiled {
        let ((optional, shape), (fallback, of_fallback)) = (self.node(optional)?, self.node(fallback)?);
        Ok((Expression::Or { unwraps, operands: Box::new([optional, fallback]) }, shape.or(of_fallback)))
    }

    fn comprehension(
        &mut self,
        (name, fold): (&'static str, Fold),
        range: &Node,
        variables: &[Node],
        filter: Option<&Node>,
        body: &Node,
    ) -> Compiled {
        let (range, of_range) = self.node(range)?;
        let (key, item, of_item) = match variables {
            [key, item] if name_of(key)? == name_of(item)? => {
                return Err(Mistake::new(item.at, "the two variables have the same name"));
            }
            [key, item] => (name_of(key)?, name_of(item)?, of_range.values()),
            _ => (String::new(), name_of(&variables[0])?, of_range.items()),
        };
        self.locals.extend([(key, Shape::default()), (item, of_item.clone())]);
        let mut filter = filter.map(|filter| self.node(filter)).transpose()?.map(|(filter, _)| filter);
        let (mut body, mut of_body) = self.node(body)?;
        self.locals.truncate(self.locals.len() - 2);
        if name == "filter" {
            (filter, body, of_body) = (Some(body), Expression::Local(0), of_item.clone());
        }
        let shape = match fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => Shape::default(),
            Fold::List => of_body.in_list(),
            Fold::Map => of_body.in_map(None),
            Fold::MapEntries => of_body,
            Fold::Sort => of_item.in_list(),
        };
        let has_two_variables = variables.len() == 2;
        Ok((Expression::Loop(Box::new(Loop { name, fold, range, has_two_variables, filter, body })), shape))
    }
}

fn name_of(variable: &Node) -> Compiled<String> {
    match &variable.syntax {
        Syntax::Name(name) if !name.starts_with('.') => Ok(name.clone()),
        _ => Err(Mistake::new(variable.at, "expected a name for a variable")),
    }
}
