//! What expressions can say, and what is said of those that fail.

use aileron_cel::Guardrail;

use crate::{faults, message, source};

fn verdict_ignoring(route: Option<&str>, expression: &str, message_expression: Option<&str>) -> Option<String> {
    message(source(expression, message_expression), route)
}

fn verdict(expression: &str) -> Option<String> {
    verdict_ignoring(None, expression, None)
}

#[test]
fn the_documented_functions_work_and_their_negations_fail() {
    for expression in [
        "object.spec.containers.all(c, !c.image.endsWith(':latest'))",
        "object.spec.containers.exists_one(c, c.port + 1 == 81)",
        "context.org == 'o' && context.gvc == 'g' && context.namespace == ''",
        "cpu(object.spec.containers[0].cpu) == 500 && cpu(2) == cpu('2000m') && cpu(0.25) == 250",
        "memory(object.spec.containers[0].memory) == memory('1024Mi') && memory('1k') == 1000",
        "object.?spec.?firewallConfig.?external.?inboundAllowCIDR.orValue([]).size() == 0",
        "!has(object.description) && 'a' in object.tags && object.tags[?'c'].orValue('') == ''",
        "object.tags.`x.y/z` == '3' && type(object.tags) == map && size(object.tags) == 3",
        "object.name.matches('^w.b$') && matches(object.name, 'e') && object.name.upperAscii() == 'WEB'",
        "math.greatest([1, 2]) == 2 && [2, 1].sort() == [1, 2] && optional.of(1).hasValue()",
        "{'a': '1', 'b': '2', 'x.y/z': '3'} == object.tags && object.tags == {'b': '2', 'x.y/z': '3', 'a': '1'}",
        "cel.bind(n, 2, cel.bind(unread, 1 / 0, n * n)) == 4 && quantity('-1').sign() == -1 && 1 == 1.0",
        "[[2], [1, 2]].flatten().distinct().reverse() == [1, 2] && lists.range(3).slice(1, 3) == [1, 2]",
        "['bb', 'a'].sortBy(s, size(s)) == ['a', 'bb'] && 'ab'.reverse() == 'ba' && [1].existsOne(n, n == 1)",
        "math.least(2, 1.5, 3u) == 1.5 && math.abs(-2) == 2 && math.ceil(0.2) == 1.0 && math.bitOr(1, 4) == 5",
        "object.tags != {'a': '1'} && {1: 'a'}[1] == 'a' && {} != [] && {'a': 1} in [{'a': 1}]",
    ] {
        assert_eq!(verdict(expression), None, "{expression}");
        assert_eq!(verdict(&format!("!({expression})")).as_deref(), Some("no"), "{expression}");
    }
}

#[test]
fn maps_are_walked_in_the_order_of_their_keys() {
    let said = |message| verdict_ignoring(None, "false", Some(message)).unwrap();
    assert_eq!(said("object.tags.map(key, key).join(' ')"), "a b x.y/z");
    assert_eq!(said("{'e': 1, 'd': 1, 'c': 1, 'b': 1, 'a': 1}.map(key, key).join('')"), "abcde");
    for unusable in ["object.nothing", "1", "' '"] {
        assert_eq!(said(unusable), "no");
    }
}

#[test]
fn a_bad_expression_is_refused_with_its_place() {
    for (expression, expected) in [
        ("objct.name == ''", "line 1, column 1 of the expression, at `objct.name == ''`: unknown variable `objct`"),
        (
            "true &&\n 'é'.endWith('x')",
            "line 2, column 6 of the expression, at `endWith('x')`: there is no function `endWith`; did you mean `endsWith`?",
        ),
        ("[1].all(a, true) && a == 1", "line 1, column 21 of the expression, at `a == 1`: unknown variable `a`"),
        ("object.name.matches('(')", "line 1, column 21 of the expression, at `'(')`: bad pattern"),
        ("object.name ==", "line 1, column 15 of the expression: expected a value"),
        ("{'a': b}.size() > 0", "line 1, column 7 of the expression, at `b}.size() > 0`: unknown variable `b`"),
        ("Thing{a: 1}.a == 1", "line 1, column 6 of the expression, at `{a: 1}.a == 1`: expected an operator"),
        (
            "sets.contain([], [])",
            "line 1, column 6 of the expression, at `contain([], [])`: there is no function `sets.",
        ),
        (
            "size('a', 1)",
            "line 1, column 1 of the expression, at `size('a', 1)`: there is no function `size` that takes 2",
        ),
        ("duration('1d')", "line 1, column 10 of the expression, at `'1d')`: expected a duration"),
        ("'\\d'", "line 1, column 1 of the expression, at `'\\d'`: unknown escape"),
        ("oldObject", "line 1, column 1 of the expression, at `oldObject`: a guardrail has no `oldObject`"),
    ] {
        let cause = faults(source(expression, None)).remove(0).cause;
        assert!(cause.starts_with(expected), "{cause}");
    }
    assert!(Guardrail::compile(source("true", Some("nope"))).is_err());
}

#[test]
fn an_error_is_a_violation_that_quotes_no_value() {
    let password = "object.spec.containers[0].env[0].value";
    for (expression, cause) in [
        ("object.spec.job.schedule != ''".to_owned(), "the field `job` is not set"),
        ("object.name".to_owned(), "the expression gives a value of type string, and not true or false"),
        (format!("{password} > 1"), "`>` does not take string and int"),
        (format!("cpu({password}) > 1"), "`cpu` cannot use its argument"),
        (format!("int({password}) > 1"), "`int` cannot use its argument"),
        (format!("{password} - 1 > 1"), "`-` does not take string and int"),
        (format!("object.tags[{password}] == ''"), "a map lacks a key that is looked up in it"),
        (format!("'a'.matches({password} + '(')"), "`matches` cannot use its argument"),
        (format!("cidr({password}).prefixLength() > 1"), "`cidr` cannot use its argument"),
        (format!("timestamp(0).getHours({password}) > 1"), "`getHours` cannot use its argument"),
        (format!("{password}.sum() > 1"), "`sum` does not take string"),
        ("object.spec.containers[3].name == ''".to_owned(), "a list is shorter than its index"),
    ] {
        assert_eq!(verdict(&expression).unwrap(), format!("cannot be checked, since {cause}: no"));
    }
}

#[test]
fn reading_an_ignored_field_in_any_way_is_a_violation() {
    for (route, expression, is_read) in [
        ("spec containers 0 image", "object.spec.containers.all(c, c.image != '')", true),
        ("spec containers 0 image", "object.spec.containers.all(c, c.name != '')", false),
        ("spec containers 0 image", "object.spec == object.spec", true),
        ("spec firewallConfig", "!has(object.spec.firewallConfig)", true),
        ("spec firewallConfig", "!object.spec.?firewallConfig.hasValue()", true),
        ("spec firewallConfig", "!('firewallConfig' in object.spec) || true", true),
        ("spec firewallConfig", "object.spec.all(key, key != 'firewallConfig')", true),
        ("spec firewallConfig", "size(object.spec) == 1", true),
        ("spec firewallConfig", "size(object.spec.containers) == 1", false),
        ("spec firewallConfig", "object.spec.all(key, value, true)", true),
        ("spec firewallConfig", "'%s'.format([object]) != ''", true),
        ("spec firewallConfig", "[object.spec].indexOf({'containers': 1}) == -1", true),
        ("spec firewallConfig", "optional.ofNonZeroValue(object.spec).hasValue()", true),
        ("gvc", "context.gvc != 'prod'", true),
        ("", "has(object.tags)", true),
    ] {
        let verdict = verdict_ignoring(Some(route), expression, None);
        assert_eq!(verdict.map(|message| message.contains("`ignore-fields`")), is_read.then_some(true), "{expression}");
    }
}
