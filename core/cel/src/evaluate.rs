//! Running expressions on one resource.

use crate::Activation;
use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};
use crate::library::{self, sorted_by_keys};
use crate::operators;
use crate::program::{Access, Expression, Fold, Loop};
use crate::syntax::Element;
use crate::value::{Map, Value};

pub(crate) struct Evaluator<'a> {
    activation: &'a Activation,
    budget: &'a Budget,
    variables: &'a [Expression],
    /// What each variable gave, once something has read it.
    results: Vec<Option<Evaluated>>,
    /// An error only counts if the local is read.
    locals: Vec<Evaluated>,
}

impl<'a> Evaluator<'a> {
    pub fn new(activation: &'a Activation, variables: &'a [Expression], budget: &'a Budget) -> Evaluator<'a> {
        Evaluator { activation, budget, variables, results: vec![None; variables.len()], locals: Vec::new() }
    }

    pub fn test(&mut self, expression: &Expression) -> Evaluated<bool> {
        self.value(expression)?.as_bool()
    }

    pub fn value(&mut self, expression: &Expression) -> Evaluated {
        self.budget.spend(1)?;
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Object => Ok(self.activation.object.clone()),
            Expression::Context => Ok(self.activation.context.clone()),
            Expression::Variable(index) => self.variable(*index),
            Expression::Local(index) => self.locals[self.locals.len() - 1 - index].clone(),
            Expression::Get(access, operands) => self.get(*access, operands),
            Expression::Call { overloads, arguments } => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Evaluated<Vec<_>>>()?;
                library::call(overloads, &arguments, self.budget)
            }
            Expression::List(items) => self.list(items),
            Expression::Map(entries) => self.map(entries),
            Expression::Not(operand) => Ok((!self.test(operand)?).into()),
            Expression::Negate(operand) => {
                let operand = self.value(operand)?;
                operators::negate(&operand).map_err(|error| error.in_call("-", [&operand]))
            }
            Expression::Binary(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                operators::apply(*operator, &left, &right, self.budget)
                    .map_err(|error| error.in_call(operator.symbol(), [&left, &right]))
            }
            Expression::Logic { decisive, operands } => {
                decide(*decisive, operands.iter().map(|operand| self.test(operand)))
            }
            Expression::Conditional(operands) => {
                let branch = if self.test(&operands[0])? { &operands[1] } else { &operands[2] };
                self.value(branch)
            }
            Expression::Bind(operands) => {
                let local = self.value(&operands[0]);
                self.with_local(local, &operands[1])
            }
            Expression::Or { unwraps, operands } => match self.value(&operands[0])? {
                Value::Optional(None) => self.value(&operands[1]),
                Value::Optional(Some(content)) if *unwraps => Ok((*content).clone()),
                other => Ok(other),
            },
            Expression::MapOptional { wraps, operands } => {
                let Some(content) = self.value(&operands[0])?.as_optional()?.cloned() else { return Ok(None.into()) };
                let result = self.with_local(Ok(content), &operands[1])?;
                Ok(if *wraps { Some(result).into() } else { result })
            }
            Expression::Loop(comprehension) => self.comprehension(comprehension),
        }
    }

    fn variable(&mut self, index: usize) -> Evaluated {
        if let Some(result) = &self.results[index] {
            return result.clone();
        }
        let result = self.value(&self.variables[index]);
        self.results[index].insert(result).clone()
    }

    fn with_local(&mut self, local: Evaluated, body: &Expression) -> Evaluated {
        self.locals.push(local);
        let result = self.value(body);
        self.locals.pop();
        result
    }

    /// After one optional step, the rest of a path is optional too.
    fn get(&mut self, access: Access, [container, key]: &[Expression; 2]) -> Evaluated {
        let (container, is_spelt_out) = (self.value(container)?, matches!(key, Expression::Constant(_)));
        let (content, is_optional) = match &container {
            Value::Optional(None) if access == Access::Test => return Ok(false.into()),
            Value::Optional(None) => return Ok(container),
            Value::Optional(Some(content)) => (&**content, true),
            other => (other, access == Access::Optional),
        };
        let key = self.value(key)?;
        self.budget.spend_on_bytes(key.byte_count())?;
        match (operators::look_up(content, &key)?, content, key) {
            (found, ..) if access == Access::Test => Ok(found.is_some().into()),
            (found, ..) if is_optional => Ok(found.cloned().into()),
            (Some(found), ..) => Ok(found.clone()),
            (None, Value::List(_), _) => Err(EvalError::Other("a list is shorter than its index")),
            (None, _, Value::String(name)) if is_spelt_out => Err(EvalError::NoSuchField(name)),
            (None, ..) => Err(EvalError::Other("a map lacks a key that is looked up in it")),
        }
    }

    fn element(&mut self, Element { value, is_optional }: &Element<Expression>) -> Evaluated<Option<Value>> {
        let value = self.value(value)?;
        Ok(if *is_optional { value.as_optional()?.cloned() } else { Some(value) })
    }

    fn list(&mut self, items: &[Element<Expression>]) -> Evaluated {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.extend(self.element(item)?);
        }
        Ok(values.into())
    }

    fn map(&mut self, entries: &[(Expression, Element<Expression>)]) -> Evaluated {
        let mut values = Vec::with_capacity(entries.len());
        for (key, entry) in entries {
            let key = self.value(key)?;
            values.extend(self.element(entry)?.map(|value| (key, value)));
        }
        Ok(Map::new(values)?.into())
    }

    fn comprehension(&mut self, comprehension: &Loop) -> Evaluated {
        let range = self.value(&comprehension.range)?;
        let result = match &range {
            Value::List(items) => {
                self.fold(comprehension, &mut items.iter().enumerate().map(|(index, item)| (index.into(), item)))
            }
            Value::Map(map) => {
                let has_values = comprehension.has_two_variables;
                let entries = map.entries()?.iter();
                let mut pairs = entries.map(|(key, value)| (key.clone(), if has_values { value } else { key }));
                self.fold(comprehension, &mut pairs)
            }
            _ => Err(EvalError::WrongType),
        };
        result.map_err(|error| error.in_call(comprehension.name, [&range]))
    }

    fn fold(&mut self, comprehension: &Loop, pairs: &mut dyn Iterator<Item = (Value, &Value)>) -> Evaluated {
        let fold = comprehension.fold;
        if matches!(fold, Fold::All | Fold::Exists) {
            let verdict = |(key, item): (Value, _)| {
                self.turn(comprehension, &key, item)?.map_or(Ok(fold == Fold::All), |verdict| verdict.as_bool())
            };
            return decide(fold == Fold::Exists, pairs.map(verdict));
        }
        let mut results = Vec::new();
        for (key, item) in pairs {
            if let Some(result) = self.turn(comprehension, &key, item)? {
                results.push((if fold == Fold::Sort { item.clone() } else { key }, result));
            }
        }
        gather(fold, results, self.budget)
    }

    /// The value of a loop's body for one item, unless its filter leaves that out.
    fn turn(&mut self, Loop { filter, body, .. }: &Loop, key: &Value, item: &Value) -> Evaluated<Option<Value>> {
        self.locals.extend([Ok(key.clone()), Ok(item.clone())]);
        let result = match filter.as_ref().map_or(Ok(true), |filter| self.test(filter)) {
            Ok(true) => self.value(body).map(Some),
            other => other.map(|_| None),
        };
        self.locals.truncate(self.locals.len() - 2);
        result
    }
}

/// One `decisive` operand settles it, even after another has failed.
fn decide(decisive: bool, operands: impl Iterator<Item = Evaluated<bool>>) -> Evaluated {
    let mut failure = None;
    for operand in operands {
        match operand {
            Ok(verdict) if verdict == decisive => return Ok(decisive.into()),
            Ok(_) => {}
            Err(error) if error.is_fatal() => return Err(error),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    failure.map_or(Ok((!decisive).into()), Err)
}

/// The value of a loop that has run to its end. Each result comes with its key, or for a sort with its item.
fn gather(fold: Fold, results: Vec<(Value, Value)>, budget: &Budget) -> Evaluated {
    match fold {
        Fold::ExistsOne => {
            let mut count = 0;
            for (_, verdict) in results {
                count += usize::from(verdict.as_bool()?);
            }
            Ok((count == 1).into())
        }
        Fold::Map => Ok(Map::new(results)?.into()),
        Fold::MapEntries => {
            let mut entries = Vec::new();
            for (_, result) in results {
                let Value::Map(map) = result else { return Err(EvalError::Unusable) };
                budget.spend(map.entries()?.len())?;
                entries.extend_from_slice(map.entries()?);
            }
            let (count, map) = (entries.len(), Map::new(entries)?);
            if map.entries()?.len() < count { Err(EvalError::Other("a key is added twice")) } else { Ok(map.into()) }
        }
        Fold::Sort => sorted_by_keys(results, budget),
        Fold::List | Fold::All | Fold::Exists => Ok(results.into_iter().map(|(_, result)| result).collect()),
    }
}
