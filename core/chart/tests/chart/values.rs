//! How a chart's values, `-f` and `--set` are laid over one another.

use aileron_chart::{Assignment, Flag, Job};

use crate::{file, job, package, print_with};

const CIPHERTEXT: &str = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]";

fn with(defaults: &str, files: &[&str], flags: &[(Flag, &str)]) -> Job {
    Job {
        value_files: files.iter().zip(1..).map(|(text, number)| file(&format!("{number}.yaml"), text)).collect(),
        assignments: flags.iter().map(|&(flag, text)| Assignment { flag, text: text.to_owned() }).collect(),
        ..job(&[("values.yaml", defaults)])
    }
}

fn values(job: Job) -> String {
    print_with(job, "{{ toRawJson .Values }}").unwrap_or_else(|error| error)
}

#[test]
fn maps_merge_and_all_else_is_replaced() {
    let job =
        with("{m: {a: 0, b: 0, c: 0}, l: [0, 0], s: {a: 0}}", &["{m: {b: 1, c: 1}, l: [1]}", "{m: {c: 2}, s: x}"], &[]);
    assert_eq!(values(job), r#"{"l":[1],"m":{"a":0,"b":1,"c":2},"s":"x"}"#);
    assert_eq!(values(with("", &["m: {a: 1, b: 1}\n---\n---\nm: {b: 2}"], &[])), r#"{"m":{"a":1,"b":2}}"#);
}

#[test]
fn a_null_removes_the_default_under_it() {
    let job = with("{a: 1, m: {b: 1, c: 1}}", &["{m: {b: null}}"], &[(Flag::Typed, "a=null")]);
    assert_eq!(values(job), r#"{"m":{"c":1}}"#);
    assert_eq!(values(with("{a: null, m: {b: null}}", &["c: null"], &[])), r#"{"c":null,"m":{}}"#);
}

#[test]
fn flags_apply_after_files_and_by_their_kind_whatever_their_order() {
    let flags = [(Flag::Literal, "d=4"), (Flag::Text, "c=3,d=3"), (Flag::Typed, "b=2,c=2"), (Flag::Json, "a=1,b=1")];
    assert_eq!(values(with("", &["a: 0"], &flags)), r#"{"a":1,"b":2,"c":"3","d":"4"}"#);
}

#[test]
fn the_syntax_of_set() {
    for (flag, text, expected) in [
        (Flag::Typed, "a=TRUE,b=-1,c=0,d=007,e=1.5,f=", r#"{"a":true,"b":-1,"c":0,"d":"007","e":"1.5","f":""}"#),
        (Flag::Typed, r"a\.b.c=x\,y=z", r#"{"a.b":{"c":"x,y=z"}}"#),
        (Flag::Typed, "a={1,x},b[1].c=2,d[0][1]=3", r#"{"a":[1,"x"],"b":[null,{"c":2}],"d":[[null,3]]}"#),
        (Flag::Text, "a={1,true}", r#"{"a":["1","true"]}"#),
        (Flag::Literal, r"a.b={1,\2}", r#"{"a":{"b":"{1,\\2}"}}"#),
        (Flag::Json, r#"a={"b": [1, 2]},c="d""#, r#"{"a":{"b":[1,2]},"c":"d"}"#),
        (Flag::Json, r#"{"a": {"b": 1}}"#, r#"{"a":{"b":1}}"#),
    ] {
        assert_eq!(values(with("", &[], &[(flag, text)])), expected, "{text}");
    }
}

#[test]
fn a_mistake_in_a_flag_is_named_without_its_value() {
    for (flag, text, expected) in [
        (Flag::Typed, "a=x,y", r"--set: expected KEY=VALUE, after the value of a; write a comma in a value as `\,`"),
        (Flag::Typed, "a={x", "--set: a: the list has no `}`"),
        (Flag::Text, "a[-1]=x", "--set-string: an index must be a number from 0 to 65536"),
        (Flag::Typed, "a=x,a.b=y", "--set: a.b: it leads through a value that was set to something else"),
        (Flag::Json, "a=x", "--set-json: a: the value is not JSON"),
    ] {
        assert_eq!(values(with("", &[], &[(flag, text)])), expected);
    }
}

#[test]
fn earlier_values_lie_between_the_defaults_and_the_new_ones() {
    let job = Job { earlier_values: Some(r#"{"b": 1, "c": 1}"#.into()), ..with("{a: 0, b: 0}", &["c: 2"], &[]) };
    assert_eq!(values(job.clone()), r#"{"a":0,"b":1,"c":2}"#);
    let provenance = crate::render(job).unwrap().provenance;
    assert_eq!([provenance.defaults, provenance.values], [r#"{"a":0,"b":0}"#, r#"{"b":1,"c":2.0}"#]);
}

#[test]
fn the_org_is_injected_but_hidden_from_a_schema_that_would_refuse_it() {
    let schema = r#"{"additionalProperties": false, "properties": {"cpln": {}}}"#;
    let with_org = |job| Job { org: Some("o".into()), ..job };
    let expected = r#"{"cpln":{"org":"o"},"global":{"cpln":{"org":"o"}},"globals":{"cpln":{"org":"o"}}}"#;
    assert_eq!(values(with_org(job(&[]))), expected);
    assert!(crate::render(with_org(job(&[("values.schema.json", schema)]))).is_ok());
    let refusal = crate::render(with_org(job(&[("values.schema.json", &schema.replace("{}", "false"))]))).unwrap_err();
    assert_eq!(refusal, "c/values.schema.json: .Values.cpln: is not allowed");
}

#[test]
fn ciphertext_is_refused_with_its_path_and_its_source_unless_it_is_replaced() {
    let encrypted = format!("a: {{b: [1, {{c: '{CIPHERTEXT}'}}]}}");
    let refusal = "`a.b[1].c` is encrypted with SOPS; decrypt it first, with `sops -d FILE`";
    assert_eq!(values(with(&encrypted, &[], &[])), format!("c/values.yaml: {refusal}"));
    assert_eq!(values(with("", &[&encrypted, "d: 1"], &[])), format!("1.yaml: {refusal}"));
    assert_eq!(values(with(&encrypted, &["a: 1"], &[])), r#"{"a":1}"#);
}

#[test]
fn an_error_does_not_quote_a_password() {
    let job = with("", &["password: k9Tq2xVw7pLm"], &[]);
    let error = print_with(job, "{{ fail (cat `bad:` .Values.password) }}").unwrap_err();
    assert_eq!(error, "c/templates/NOTES.txt:1:4: bad: (sensitive)");
}

#[test]
fn defaults_are_those_that_set_would_give_back_unchanged() {
    let values = "{a.b: {c: x}, count: 2, ratio: 0.5, flag: true, digits: '3', list: [1]}";
    let defaults = aileron_chart::defaults(package("c", &[("values.yaml", values)])).unwrap();
    let defaults: Vec<String> = defaults.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(defaults, [r"a\.b.c=x", "count=2", "flag=true"]);
}
