//! Wording that messages share.

use std::fmt::Display;

/// The first few of `names`, and how many more there are, for a message.
pub fn first_few(names: &[impl Display]) -> String {
    const MOST_NAMED: usize = 5;
    let named = names.iter().take(MOST_NAMED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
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
