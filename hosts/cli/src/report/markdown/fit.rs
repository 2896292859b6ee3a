//! What to leave out of a report that is too long, from what matters least.

use std::cmp::Reverse;

use super::item::{Item, Section};

/// A head of more bytes is shortened before another item is left out for it.
const LONG_HEAD: usize = 2000;

/// How many items lost each part, and how many went whole.
#[derive(Default)]
pub struct LeftOut {
    pub fields: usize,
    pub diffs: usize,
    pub notes: usize,
    pub items: usize,
}

/// Leaves out parts of items, and then items, until they have at most `room` bytes. Their order stays.
pub fn fit(items: &mut Vec<Item>, room: usize) -> LeftOut {
    let mut excess = items.iter().map(Item::size).sum::<usize>().saturating_sub(room);
    let mut left_out = LeftOut::default();
    if excess == 0 {
        return left_out;
    }
    // All at once, since a few that kept their fields would seem special.
    for item in items.iter_mut().filter(|item| !item.fields.is_empty()) {
        excess = excess.saturating_sub(std::mem::take(&mut item.fields).len());
        left_out.fields += 1;
    }
    left_out.diffs = trim(items, &mut excess, |item| item.diff.len(), |item| item.diff.clear());

    let saving = |item: &Item| item.head.len().saturating_sub(item.short_head.len());
    let shorten = |item: &mut Item| item.head.clone_from(&item.short_head);
    left_out.notes =
        trim(items, &mut excess, |item| if item.head.len() > LONG_HEAD { saving(item) } else { 0 }, shorten);

    let count = items.len();
    remove(items, &mut excess, |item| item.section == Section::Other && item.is_routine);
    remove(items, &mut excess, |item| item.section == Section::Other);
    left_out.notes += trim(items, &mut excess, saving, shorten);
    for section in [Section::Restarts, Section::Failures, Section::Jobs, Section::Deletions] {
        remove(items, &mut excess, |item| item.section == section);
    }
    LeftOut { items: count - items.len(), ..left_out }
}

/// Cuts the items where that saves the most, so that the fewest lose anything. Gives how many it cut.
fn trim(items: &mut [Item], excess: &mut usize, saving: impl Fn(&Item) -> usize, cut: impl Fn(&mut Item)) -> usize {
    let mut candidates: Vec<&mut Item> = items.iter_mut().filter(|item| saving(item) > 0).collect();
    candidates.sort_by_key(|item| Reverse(saving(item)));
    let mut count = 0;
    for item in candidates {
        if *excess == 0 {
            break;
        }
        *excess = excess.saturating_sub(saving(item));
        cut(item);
        count += 1;
    }
    count
}

/// From the last to the first.
fn remove(items: &mut Vec<Item>, excess: &mut usize, may_go: impl Fn(&Item) -> bool) {
    items.reverse();
    items.retain(|item| {
        let goes = *excess > 0 && may_go(item);
        if goes {
            *excess = excess.saturating_sub(item.size());
        }
        !goes
    });
    items.reverse();
}
