//! Fields that the schemas lack.

use aileron_cel::{Guardrail, Source};

use crate::{faults, message, named, source};

/// Each reads a container's field, which is spelt `FIELD` here.
const PATHS: [&str; 27] = [
    "has(object.spec.containers[0].FIELD)",
    "has(object.?spec.?containers[?0].FIELD)",
    "object['spec']['containers'][0][?'FIELD'].hasValue()",
    "'FIELD' in object.spec.containers[0]",
    "object.spec.containers.all(c, has(c.FIELD))",
    "object.spec.containers.exists(i, c, has(c.FIELD))",
    "object.spec.containers.all(i, c, has(object.spec.containers[i].FIELD))",
    "object.spec.?containers.orValue([]).exists_one(c, has(c.FIELD))",
    "object.spec.containers.filter(c, true).map(c, c).all(c, has(c.FIELD))",
    "object.spec.containers.map(c, has(c.FIELD), 1) == []",
    "object.spec.containers.map(c, {'n': 1, 'c': c}).all(pair, has(pair.c.FIELD) && pair.n == 1)",
    "object.spec.containers.transformMapEntry(i, c, {c.name: c}).all(name, c, has(c.FIELD))",
    "has(object.spec.containers.transformMap(i, c, c)[0].FIELD)",
    "object.spec.containers.sortBy(c, c.name).reverse().slice(0, 1).distinct().all(c, has(c.FIELD))",
    "has(object.spec.containers.first().value().FIELD)",
    "object.spec.containers.last().optMap(c, has(c.FIELD)).value()",
    "has(optional.of(object).optFlatMap(o, o.spec.containers[?0]).or(optional.none()).orValue({}).FIELD)",
    "[object.spec.containers, []].flatten().all(c, has(c.FIELD))",
    "[object.spec.containers[?0]].unwrapOpt().all(c, has(c.FIELD))",
    "(object.spec.containers + []).all(c, has(c.FIELD))",
    "(has(object.spec) ? object.spec.containers : []).all(c, has(c.FIELD))",
    "cel.bind(spec, object.spec, cel.bind(c, spec.containers[0], has(c.FIELD)))",
    "[1].all(object, has(.object.spec.containers[0].FIELD))",
    "variables.v0.all(c, has(c.FIELD))",
    "has(variables.v1.FIELD)",
    "has(variables.?v1.FIELD)",
    "has(object.spec.containers[0].`FIELD`)",
];

#[test]
fn a_misspelt_field_is_found_however_it_is_reached() {
    let variables = ["object.spec.containers", "variables.v0[0]"];
    for path in PATHS {
        let with =
            |field| faults(Source { variables: named(&variables), ..source(&path.replace("FIELD", field), None) });
        assert_eq!(with("image"), [], "{path}");
        let [fault] = &with("imge")[..] else { panic!("{path}") };
        assert!(fault.cause.contains("`containers` has no field `imge`; did you mean `image`?"), "{}", fault.cause);
        assert!(fault.cause.contains("at `imge") || fault.cause.contains("imge'") || path.contains('`'), "{path}");
    }
}

#[test]
fn the_message_fits_what_the_field_was_looked_for_in() {
    for (expression, expected) in [
        ("has(object.spec.containers.image)", "`containers` is a list, so it has no field `image`"),
        ("has(object.name.first)", "`name` holds one value, so it has no field `first`"),
        ("has(object.tags.team.name)", "`tags` holds one value"),
        ("has(object.metadata.labels)", "`object` has no field `metadata`; it has `created`, `description`,"),
        ("context.gcv == ''", "`context` has `gvc`, `namespace`, `org`, and no `gcv`"),
    ] {
        let [fault] = &faults(source(expression, None))[..] else { panic!("{expression}") };
        assert!(fault.cause.contains(expected), "{}", fault.cause);
    }
}

#[test]
fn a_field_of_any_matched_kind_or_variant_is_known() {
    let count = |kinds: &[&str], expression| {
        faults(Source { kinds: kinds.iter().map(|kind| (*kind).to_owned()).collect(), ..source(expression, None) })
            .len()
    };
    assert_eq!(count(&["gvc", "workload"], "has(object.spec.containers) || has(object.spec.staticPlacement)"), 0);
    assert_eq!(count(&["gvc"], "has(object.spec.containers) || has(object.gvc)"), 2);
    assert_eq!(count(&["secret"], "has(object.data.payload) || has(object.data.ANY_KEY)"), 0);
    assert_eq!(count(&["workload"], "has(object.gvc) && has(object.tags.any) && has(object.status.a.b)"), 0);
}

#[test]
fn what_is_not_from_the_resource_or_has_passed_through_dyn_is_not_checked() {
    for expression in [
        "!has(dyn(object.spec).brandNew)",
        "dyn(object.spec.containers).all(c, !has(c.brandNew))",
        "!has({'a': 1}.b) && !('b' in ['a']) && !('b' in object.spec.containers.map(c, c.name))",
        "object.spec.?job.orValue({'mine': 1}).mine == 1",
        "[{'x': 1}].all(object, object.x == 1)",
    ] {
        assert_eq!((faults(source(expression, None)), message(source(expression, None), None)), (vec![], None));
    }
}

#[test]
fn an_unknown_field_does_not_keep_a_guardrail_from_running() {
    let (_, unknown) = Guardrail::compile(source("has(object.spec.jobs)", Some("object.nmae"))).unwrap();
    assert_eq!(Vec::from_iter(unknown.iter().map(|fault| fault.expression)), [0, 1]);
    assert_eq!(message(source("has(object.spec.jobs)", None), None).unwrap(), "no");
}
