//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use super::{Call, Function, function, method, usable};
use crate::budget::Budget;
use crate::error::{EvalError, Evaluated};
use crate::operators;
use crate::syntax::Operator;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    method("isSorted", 0..=0, is_sorted),
    method("sum", 0..=0, sum),
    method("min", 0..=0, |call| extreme(call, Ordering::Less)),
    method("max", 0..=0, |call| extreme(call, Ordering::Greater)),
    method("indexOf", 1..=1, |call| {
        Ok(call.value(1)?.position_in(call.list_unread(0)?, call.budget)?.map_or(Value::Int(-1), Value::from))
    }),
    method("lastIndexOf", 1..=1, |call| {
        let items = call.list_unread(0)?;
        let from_end = call.value(1)?.position_in(items.iter().rev(), call.budget)?;
        Ok(from_end.map_or(Value::Int(-1), |from_end| (items.len() - 1 - from_end).into()))
    }),
    method("reverse", 0..=0, |call| Ok(call.list(0)?.iter().rev().cloned().collect())),
    method("sort", 0..=0, |call| {
        sorted_by_keys(call.list(0)?.iter().map(|item| (item.clone(), item.clone())).collect(), call.budget)
    }),
    method("slice", 2..=2, |call| {
        let (items, start, end) = (call.list(0)?, usize::try_from(call.int(1)?), usize::try_from(call.int(2)?));
        usable(start.ok().zip(end.ok()).and_then(|(start, end)| items.get(start..end)).map(<[Value]>::to_vec))
    }),
    method("distinct", 0..=0, distinct),
    method("flatten", 0..=1, |call| {
        let (items, depth, mut flat) = (call.list(0)?, call.int_if_given(1)?.unwrap_or(1), Vec::new());
        flatten(items, depth.try_into().map_err(|_| EvalError::Unusable)?, &mut flat, call.budget)?;
        Ok(flat.into())
    }),
    function("lists.range", 1..=1, |call| {
        let end = call.int(0)?.max(0);
        call.budget.spend(usize::try_from(end).unwrap_or(usize::MAX).saturating_mul(2))?;
        Ok((0..end).collect())
    }),
    function("sets.contains", 2..=2, |call| contains_all(call, 0, 1).map(Value::from)),
    function("sets.equivalent", 2..=2, |call| Ok((contains_all(call, 0, 1)? && contains_all(call, 1, 0)?).into())),
    function("sets.intersects", 2..=2, |call| any_is(call, 0, 1, true).map(Value::from)),
];

fn ordered_items<'a>(call: &Call<'a>) -> Evaluated<&'a [Value]> {
    let items = call.list(0)?;
    call.budget.spend_on_bytes(items.iter().map(Value::byte_count).fold(0, usize::saturating_add))?;
    if items.iter().all(Value::is_ordered) { Ok(items) } else { Err(EvalError::Unusable) }
}

/// As in Kubernetes, two items that cannot be compared are in order.
fn is_sorted(call: &Call) -> Evaluated {
    let is_descent = |pair: &[Value]| pair[0].compare(&pair[1]).is_ok_and(Ordering::is_gt);
    Ok((!ordered_items(call)?.windows(2).any(is_descent)).into())
}

/// As in Kubernetes, an item that cannot be compared with the best so far is passed over.
fn extreme(call: &Call, better: Ordering) -> Evaluated {
    let is_better = |item: &Value, best: &Value| item.compare(best).is_ok_and(|order| order == better);
    usable(ordered_items(call)?.iter().reduce(|best, item| if is_better(item, best) { item } else { best }).cloned())
}

/// The compiler adds an operand, which is the sum of an empty list of the type that this one seems to have.
fn sum(call: &Call) -> Evaluated {
    let Some((first, others)) = call.list(0)?.split_first() else { return call.value(1).cloned() };
    if !matches!(first, Value::Int(_) | Value::Uint(_) | Value::Double(_) | Value::Duration(_)) {
        return Err(EvalError::Unusable);
    }
    let mut total = first.clone();
    for item in others {
        if item.type_name() != first.type_name() {
            return Err(EvalError::Unusable);
        }
        total = operators::apply(Operator::Add, &total, item, call.budget)?;
    }
    Ok(total)
}

/// The items, each of which comes with its key. The keys must be of one type.
pub(crate) fn sorted_by_keys(mut pairs: Vec<(Value, Value)>, budget: &Budget) -> Evaluated {
    let rounds = pairs.len().max(1).ilog2() as usize;
    for (_, key) in &pairs {
        budget.spend(rounds)?;
        budget.spend_on_bytes(key.byte_count().saturating_mul(rounds))?;
        if key.type_name() != pairs[0].1.type_name() || key.compare(key).is_err() {
            return Err(EvalError::Unusable);
        }
    }
    pairs.sort_by(|(_, left), (_, right)| left.compare(right).unwrap_or(Ordering::Equal));
    Ok(pairs.into_iter().map(|(item, _)| item).collect())
}

fn distinct(call: &Call) -> Evaluated {
    let mut kept = Vec::new();
    for item in call.list(0)? {
        if item.position_in(&kept, call.budget)?.is_none() {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

fn flatten(items: &[Value], depth: u64, flat: &mut Vec<Value>, budget: &Budget) -> Evaluated<()> {
    budget.spend(2 * items.len())?;
    for item in items {
        match item {
            Value::List(inner) if depth > 0 => flatten(inner, depth - 1, flat, budget)?,
            _ => flat.push(item.clone()),
        }
    }
    Ok(())
}

fn contains_all(call: &Call, whole: usize, part: usize) -> Evaluated<bool> {
    Ok(!any_is(call, part, whole, false)?)
}

/// Whether some item of one operand is in the other, or with `is_in` false, is not.
fn any_is(call: &Call, one: usize, other: usize, is_in: bool) -> Evaluated<bool> {
    let other = call.list_unread(other)?;
    for item in call.list(one)? {
        if item.position_in(other, call.budget)?.is_some() == is_in {
            return Ok(true);
        }
    }
    Ok(false)
}
