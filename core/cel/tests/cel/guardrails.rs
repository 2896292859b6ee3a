//! Variables, match conditions and limits.

use aileron_cel::{Guardrail, Source};

use crate::{activation, faults, message, named, source};

#[test]
fn a_condition_that_cannot_be_evaluated_is_a_violation_unless_another_is_false() {
    let (fails, ignored) = ("object.spec.job.schedule == ''", "object.spec.type == 'cron'");
    let said = |conditions: &[&str], expression| {
        message(Source { match_conditions: named(conditions), ..source(expression, None) }, Some("spec type"))
    };
    assert_eq!(said(&["true"], "false").unwrap(), "no");
    assert_eq!(
        said(&["true", fails], "true").unwrap(),
        "the match condition `v1` cannot be checked, since the field `job` is not set"
    );
    assert!(said(&[ignored], "true").unwrap().contains("`ignore-fields`"));
    assert!(said(&["object.name"], "true").unwrap().contains("of type string"));
    assert_eq!([said(&[fails, "false"], "false"), said(&[ignored, "false"], "false")], [None, None]);
}

#[test]
fn an_ignored_field_counts_for_each_reader_of_a_variable_and_for_nobody_else() {
    let mut guardrail = Source { variables: named(&["has(object.spec.type)"]), ..Source::default() };
    for expression in ["variables.v0 || true", "true", "!variables.v0", "cel.bind(x, variables.v0, !x)"] {
        guardrail.validations.extend(source(expression, None).validations);
    }
    let violations = Guardrail::compile(guardrail).unwrap().0.evaluate(&activation(Some("spec type"))).unwrap();
    assert_eq!(Vec::from_iter(violations.iter().map(|it| it.message.contains("`ignore-fields`"))), [true; 3]);
}

#[test]
fn a_variable_is_evaluated_once() {
    let doubled: Vec<_> = (0..60).map(|n| format!("variables.v{n} + variables.v{n}")).collect();
    let variables = named(&Vec::from_iter(["1"].into_iter().chain(doubled.iter().map(String::as_str))));
    assert_eq!(message(Source { variables, ..source("variables.v60 == 1152921504606846976", None) }, None), None);
}

#[test]
fn a_variable_sees_only_earlier_ones_and_a_condition_sees_none() {
    let (match_conditions, variables) = (named(&["variables.v0"]), named(&["variables.v1", "variables.v1", "1 +"]));
    let found = faults(Source { match_conditions, variables, ..source("variables.v2", Some("variables")) });
    assert_eq!(Vec::from_iter(found.iter().map(|fault| fault.expression)), [0, 1, 2, 3, 5]);
}

#[test]
fn what_would_take_long_or_swell_is_given_up() {
    let doubled = |start: &str, twice: &str, end: &str| {
        format!("cel.bind(x, {start}, {}{end}{})", format!("cel.bind(x, {twice}, ").repeat(64), ")".repeat(64))
    };
    let long = "cel.bind(s, lists.range(20000).map(n, 'aaaaaaaaaa').join(), ";
    for expression in [
        "lists.range(9223372036854775807) != [] || true".to_owned(),
        doubled("[1]", "x + x", "size(x) > 0"),
        doubled("'a'", "x + x", "size(x) > 0"),
        doubled("[1]", "[x, x]", "x == x"),
        doubled("[1]", "[x, x]", "size(x.flatten(99)) > 0"),
        doubled("['aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa']", "[x, x]", "'%s'.format([x]) != ''"),
        format!("{long}s.replace('a', s) != '')"),
        format!("{long}s.split('').join(s) != '')"),
        format!("{long}s.matches(s))"),
    ] {
        let (guardrail, _) = Guardrail::compile(source(&expression, None)).unwrap();
        assert!(guardrail.evaluate(&activation(None)).is_err(), "{expression}");
    }
}

#[test]
fn what_is_too_long_or_too_deep_is_refused() {
    let cause = |source| faults(source).remove(0).cause;
    for expression in
        ["(".repeat(5000), "[".repeat(5000), "1 + ".repeat(5000) + "1", "a".to_owned() + &".a".repeat(5000)]
    {
        assert!(cause(source(&expression, None)).ends_with("nested more than 250 deep"));
    }
    assert!(cause(source(&" ".repeat(100_001), None)).ends_with("longer than 100000 characters"));
    let chain: Vec<_> = (0..300).map(|n| format!("variables.v{n}")).collect();
    let variables = named(&Vec::from_iter(["true"].into_iter().chain(chain.iter().map(String::as_str))));
    assert!(cause(Source { variables, ..source("true", None) }).ends_with("nested more than 500 deep"));
    assert_eq!(message(source(&("false || ".repeat(5000) + "true"), None), None), None);
}
