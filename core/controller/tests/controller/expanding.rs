use aileron_controller::expand::{Expansion, expansions, may_need_expanding};
use aileron_manifest::read::{Defaults, file, read};
use aileron_model::document::encode_like;
use aileron_protocol::Source;

const RELEASE: &str =
    "---\n{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, metadata: {name: db, namespace: prod},
    spec: {chart: {catalog: postgres, version: 1.0.0}}}\n";
const BLUEPRINT: &str = "---\n{apiVersion: aileron.cpln.io/v1alpha1, kind: Blueprint, metadata: {name: b},
    spec: {group: a.example.com, kind: Disk, schema: {}, chart: {configMap: {name: c, key: values.yaml}}}}\n";
const INSTANCE: &str = "---\n{apiVersion: a.example.com/v1, kind: Disk, metadata: {name: d, namespace: prod}}\n";

fn source(bytes: impl Into<Vec<u8>>) -> Source {
    Source { name: "in.yaml".into(), bytes: bytes.into() }
}

fn expand(bytes: impl Into<Vec<u8>>) -> Result<Vec<Expansion>, String> {
    let source = source(bytes);
    assert!(may_need_expanding(&source));
    expansions([(&*source.name, &file::documents(&source).0[..])], &mut Vec::new()).map_err(|problem| problem.message)
}

fn config_map(namespace: &str, value: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c, namespace: {namespace}}}, data: {{values.yaml: {value}}}}}\n"
    )
}

#[test]
fn a_release_is_found_however_it_is_encoded_or_escaped() {
    for mark in [b"\xff\xfe", b"\xfe\xff"] {
        assert_eq!(expand(encode_like(mark, RELEASE)).unwrap().len(), 1);
    }
    for (plain, escaped) in [
        ("aileron.cpln.io/v1alpha1", r#""aileron.cpln.io\/v1alpha1""#),
        ("Release", r#""\x52elease""#),
        ("Release", r#""Releas\u0065""#),
        ("Release", "\"Rel\\\n    ease\""),
    ] {
        assert_eq!(expand(RELEASE.replace(plain, escaped)).unwrap().len(), 1, "{escaped}");
    }
}

#[test]
fn a_release_or_instance_with_a_slip_is_refused_and_not_skipped() {
    for (right, wrong) in [("Release", "release"), ("Release", "Relaese"), ("v1alpha1", "v1"), ("aileron.", "Aileron.")]
    {
        let reading = read([source(RELEASE.replace(right, wrong))], &Defaults::default());
        assert!(reading.problems[0].message.contains("not spelt as a Release"), "{wrong}");
    }
    for (right, wrong) in [("Disk", "disk"), ("/v1", "/v2")] {
        let error = expand(BLUEPRINT.to_owned() + &INSTANCE.replace(right, wrong)).unwrap_err();
        assert!(error.contains("write `apiVersion: a.example.com/v1` and `kind: Disk`"), "{error}");
    }
}

#[test]
fn values_come_only_from_where_the_operator_would_look() {
    let release = RELEASE.replace("spec: {", "spec: {valuesFrom: [{configMap: c}], ");
    let values = |maps: &[(&str, &str)]| {
        let maps: String = maps.iter().map(|(namespace, value)| config_map(namespace, value)).collect();
        expand(maps + &release).map(|mut found| found.remove(0).chart.value_files.remove(0).bytes)
    };
    assert_eq!(values(&[("staging", "s"), ("~", "a"), ("prod", "p")]).unwrap(), b"p");
    assert_eq!(values(&[("staging", "s"), ("~", "a"), ("~", "a")]).unwrap(), b"a");
    assert!(values(&[("staging", "s")]).unwrap_err().contains("`staging`, and the operator would look in `prod`"));
    assert!(values(&[("prod", "p"), ("prod", "q")]).unwrap_err().contains("leave one out"));
}

#[test]
fn a_blueprints_chart_is_in_the_operators_namespace() {
    let with = |namespace| expand([BLUEPRINT, INSTANCE, &config_map(namespace, "a")].concat());
    assert!(with("controlplane").is_ok() && with("~").is_ok());
    assert!(with("prod").unwrap_err().contains("would look in `controlplane`"));
}
