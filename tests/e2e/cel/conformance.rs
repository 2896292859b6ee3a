//! The conformance tests of [cel-spec](https://github.com/google/cel-spec), from a checkout in `AILERON_CEL_SPEC`.

use std::collections::BTreeMap;
use std::iter::Peekable;

use aileron_tests::built_by_hand;

use super::{FAILED, REFUSED, answers};

/// They are about protocol buffers, the type checker, or what only an optimiser writes.
const OTHER_SUBJECTS: [&str; 9] =
    ["block_ext", "dynamic", "enums", "proto2", "proto2_ext", "proto3", "type_deduction", "unknowns", "wrappers"];
/// Each place where tests fail, and how many at most. `docs/policy.md` says why.
const KNOWN_FAILURES: [(&str, usize); 11] = [
    ("basic/functions", 1),
    ("basic/variables", 1),
    ("parse/receiver_function_names", 17),
    ("encoders_ext/decode", 2),
    ("encoders_ext/encode", 1),
    ("encoders_ext/round_trip", 1),
    ("fields/qualified_identifier_resolution", 2),
    ("network_ext/ipv4", 2),
    ("optionals/optionals", 2),
    ("string_ext/format", 22),
    ("string_ext/value_errors", 2),
];

/// A message in the text format of protocol buffers. A scalar keeps its spelling, which is nearly CEL's.
#[derive(Default)]
struct Message {
    fields: Vec<(String, Message)>,
    scalars: Vec<String>,
}

impl Message {
    fn read<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> Message {
        let mut message = Message::default();
        while let Some(name) = tokens.next().filter(|token| *token != "}") {
            let mut value = Message::default();
            match tokens.next().unwrap() {
                "{" => value = Message::read(tokens),
                first => {
                    value.scalars.push(first.to_owned());
                    while let Some(more) = tokens.next_if(|token| token.starts_with(['"', '\''])) {
                        value.scalars.push(more.to_owned());
                    }
                }
            }
            message.fields.push((name.to_owned(), value));
        }
        message
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &Message> {
        self.fields.iter().filter(move |(field, _)| field == name).map(|(_, value)| value)
    }

    fn get(&self, name: &str) -> Option<&Message> {
        self.all(name).next()
    }

    fn bytes(&self) -> Vec<u8> {
        self.scalars.iter().flat_map(|quoted| unescaped(&quoted[1..quoted.len() - 1])).collect()
    }

    fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// A `Value` in CEL. `None` if it holds a protocol buffer.
    fn literal(&self) -> Option<String> {
        let (kind, value) = self.fields.first()?;
        let escaped = || String::from_iter(value.bytes().iter().map(|byte| format!("\\x{byte:02x}")));
        Some(match kind.as_str() {
            "null_value" => "null".to_owned(),
            "bool_value" | "int64_value" => value.scalars[0].clone(),
            "uint64_value" => format!("{}u", value.scalars[0]),
            "double_value" => format!("double('{}')", value.scalars[0]),
            "string_value" => format!("string(b'{}')", escaped()),
            "bytes_value" => format!("b'{}'", escaped()),
            "type_value" => value.text(),
            "list_value" => {
                format!("[{}]", value.all("values").map(Message::literal).collect::<Option<Vec<_>>>()?.join(","))
            }
            "map_value" => {
                let entry = |entry: &Message| {
                    Some(format!("{}: {}", entry.get("key")?.literal()?, entry.get("value")?.literal()?))
                };
                format!("{{{}}}", value.all("entries").map(entry).collect::<Option<Vec<_>>>()?.join(","))
            }
            _ => return None,
        })
    }
}

fn tokens(mut text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ":,;".contains(c);
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(is_gap);
        let length = match text.chars().next() {
            None => return tokens,
            Some('#') => text.find('\n').unwrap_or(text.len()),
            Some('{' | '}') => 1,
            Some(quote @ ('"' | '\'')) => {
                let mut end = 1;
                while text.as_bytes()[end] != quote as u8 {
                    end += if text.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                end + 1
            }
            Some(_) => text.find(|c| is_gap(c) || "{}".contains(c)).unwrap_or(text.len()),
        };
        tokens.extend(Some(&text[..length]).filter(|token| !token.starts_with('#')));
        text = &text[length..];
    }
}

fn unescaped(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some((before, rest)) = text.split_once('\\') {
        bytes.extend(before.bytes());
        let (start, most, radix) = match rest.as_bytes()[0] {
            b'x' => (1, 2, 16),
            b'u' => (1, 4, 16),
            b'U' => (1, 8, 16),
            b'0'..=b'7' => (0, 3, 8),
            letter => {
                bytes.push(b"abtnvfr".iter().position(|known| *known == letter).map_or(letter, |at| at as u8 + 7));
                text = &rest[1..];
                continue;
            }
        };
        let end = start + rest[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        match u32::from_str_radix(&rest[start..end], radix).unwrap() {
            code if most > 3 => bytes.extend(char::from_u32(code).unwrap().to_string().bytes()),
            code => bytes.push(code as u8),
        }
        text = &rest[end..];
    }
    [&bytes, text.as_bytes()].concat()
}

/// A message expression, and the answers that pass. `None` for a test that needs protocol buffers or namespaces.
fn case(test: &Message) -> Option<(String, &'static [&'static str])> {
    let mut expression = test.get("expr")?.text();
    let has_messages =
        ["TestAllTypes", "Value{", "Struct{", "Any{", "Duration{"].iter().any(|it| expression.contains(it));
    if has_messages || test.get("container").is_some() || test.get("check_only").is_some() {
        return None;
    }
    for binding in test.all("bindings") {
        let name = binding.get("key")?.text();
        if name.contains('.') || ["true", "false", "null"].contains(&name.as_str()) {
            return None;
        }
        expression = format!("[{}].map({name}, {expression}\n)[0]", binding.get("value")?.get("value")?.literal()?);
    }
    if test.get("eval_error").is_some() {
        return Some((format!("string(size([{expression}\n]))"), &[FAILED, REFUSED]));
    }
    let expected = test.get("value").map_or(Some("true".to_owned()), Message::literal)?;
    let is_same = "type(got) == type(want) && (got == want || got != got && want != want)";
    Some((format!("string([{expression}\n].all(got, [{expected}].all(want, {is_same})))"), &["true"]))
}

#[test]
fn the_conformance_tests_pass_but_for_the_known_differences() {
    let Some(checkout) = built_by_hand("AILERON_CEL_SPEC") else { return };
    let (mut names, mut expressions, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for entry in std::fs::read_dir(checkout.join("tests/simple/testdata")).unwrap() {
        let path = entry.unwrap().path();
        let subject = path.file_name().unwrap().to_str().unwrap().strip_suffix(".textproto");
        let Some(subject) = subject.filter(|subject| !OTHER_SUBJECTS.contains(subject)) else { continue };
        let file = Message::read(&mut tokens(&std::fs::read_to_string(&path).unwrap()).into_iter().peekable());
        for section in file.all("section") {
            for (expression, passing) in section.all("test").filter_map(case) {
                names.push(format!("{subject}/{}", section.get("name").unwrap().text()));
                expressions.push(expression);
                expected.push(passing);
            }
        }
    }
    let mut failures = BTreeMap::<&str, usize>::new();
    for (index, answer) in answers(&expressions).iter().enumerate() {
        if !expected[index].contains(&answer.as_str()) {
            println!("{}: {answer}: {:?}", names[index], expressions[index]);
            *failures.entry(&names[index]).or_default() += 1;
        }
    }
    println!("{} of {} pass", names.len() - failures.values().sum::<usize>(), names.len());
    failures.retain(|name, count| !KNOWN_FAILURES.iter().any(|(known, most)| known == name && *count <= *most));
    assert!(failures.is_empty() && names.len() > 1400, "{failures:?}");
}
