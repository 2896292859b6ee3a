//! Wording that messages share.

use std::fmt::Display;

/// How many of a list a message names.
pub const MOST_NAMED: usize = 5;

/// The first few of `names`, and how many more there are, for a message.
pub fn first_few(names: &[impl Display]) -> String {
    first_few_of(names, names.len())
}

/// The same, given the start of a list of `total` names.
pub fn first_few_of(names: &[impl Display], total: usize) -> String {
    let named = names.iter().take(MOST_NAMED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match total.saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_list_is_cut_to_five_and_counted() {
        assert_eq!(super::first_few(&[1, 2, 3, 4, 5]), "1, 2, 3, 4, 5");
        assert_eq!(super::first_few(&[1, 2, 3, 4, 5, 6, 7]), "1, 2, 3, 4, 5 and 2 more");
    }
}
