//! Each value against the schema of its field.

mod conditions;
mod conflicting_field;
mod deprecated_field;
mod diagnosis;
mod duplicate_item;
mod empty_text;
mod forms;
mod invalid_choice;
mod invalid_envoy;
mod invalid_format;
mod invalid_length;
mod invalid_quantity;
mod kubernetes_field;
mod limits;
mod misplaced_field;
mod missing_field;
mod misspelt_field;
mod out_of_range;
mod quoted_value;
mod unknown_field;
mod unknown_rule;
mod unverified_limit;
mod wrong_type;

use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "schema",
    rules: &[
        &conflicting_field::RULE,
        &deprecated_field::RULE,
        &duplicate_item::RULE,
        &empty_text::RULE,
        &invalid_choice::RULE,
        &invalid_envoy::RULE,
        &invalid_format::RULE,
        &invalid_length::RULE,
        &invalid_quantity::RULE,
        &kubernetes_field::RULE,
        &misplaced_field::RULE,
        &missing_field::RULE,
        &misspelt_field::RULE,
        &out_of_range::RULE,
        &quoted_value::RULE,
        &unknown_field::RULE,
        &unknown_rule::RULE,
        &unverified_limit::RULE,
        &wrong_type::RULE,
    ],
};
