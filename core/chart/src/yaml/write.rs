//! JSON's values to block YAML.

use serde_json::{Map, Number, Value};

use super::scalar::{Quoting, Style, escaped, quoting};
use crate::json;
use crate::strconv::format_float;

/// A line is folded at the first space past this column.
const WIDTH: usize = 80;

/// With its last newline.
pub fn write(value: &Value, style: Style) -> String {
    let mut writer = Writer { out: String::new(), column: 0, style };
    writer.value(value, 0, 2);
    writer.start_line(0);
    writer.out
}

struct Writer {
    out: String,
    column: usize,
    style: Style,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.out += text;
        self.column += text.chars().count();
    }

    fn end_line(&mut self) {
        self.out.push('\n');
        self.column = 0;
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.end_line();
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
    }

    /// It starts where the writer stands. Further items have `indent`, and further lines of a string `text_indent`.
    fn value(&mut self, value: &Value, indent: usize, text_indent: usize) {
        match value {
            Value::Array(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.put("- ");
                    self.value(item, indent + 2, indent + 2);
                }
            }
            Value::Object(entries) if !entries.is_empty() => {
                for (index, (key, value)) in in_natural_order(entries).into_iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.entry(key, value, indent);
                }
            }
            Value::String(text) => self.text(text, Some(text_indent)),
            Value::Number(number) => self.put(&self.number(number)),
            other => self.put(&other.to_string()),
        }
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        self.text(key, None);
        self.put(":");
        let inner = if value.is_array() && self.style == Style::Plain { indent } else { indent + 2 };
        match value {
            Value::Array(items) if !items.is_empty() => self.start_line(inner),
            Value::Object(entries) if !entries.is_empty() => self.start_line(inner),
            _ => self.put(" "),
        }
        self.value(value, inner, indent + 2);
    }

    /// `toYaml` goes by way of JSON, which makes a whole float an integer.
    fn number(&self, number: &Number) -> String {
        let text = json::number(number);
        let is_integer = text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok();
        match number.as_f64() {
            Some(float) if number.is_f64() && (!is_integer || self.style == Style::Pretty) => format_float(float, None),
            _ => text,
        }
    }

    /// A key has no `indent`, since it stays on one line.
    fn text(&mut self, text: &str, indent: Option<usize>) {
        let quoting = quoting(text, self.style, indent.is_none());
        let quote = match quoting {
            Quoting::Literal => return self.block(text, indent.unwrap_or_default()),
            Quoting::Plain => "",
            Quoting::Single => "'",
            Quoting::Double => "\"",
        };
        // A key, and any text of `toYamlPretty`, is never folded.
        let fold_indent = if self.style == Style::Plain { indent } else { None };
        self.put(quote);
        for (at, c) in text.char_indices() {
            let is_inner_space = c == ' ' && at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
            let is_doubled = is_inner_space && text[at + 1..].starts_with(' ');
            let may_fold = is_inner_space && self.column > WIDTH && (!is_doubled || quoting == Quoting::Double);
            match (fold_indent, quoting) {
                (Some(indent), _) if may_fold => {
                    self.start_line(indent);
                    self.put(if is_doubled { "\\" } else { "" });
                }
                (_, Quoting::Single) if c == '\'' => self.put("''"),
                (_, Quoting::Double) => self.put(&escaped(c)),
                _ => self.put(c.encode_utf8(&mut [0; 4])),
            }
        }
        self.put(quote);
    }

    fn block(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        self.put(match text.strip_suffix('\n') {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
            Some(_) => "",
        });
        for line in text.split('\n') {
            self.end_line();
            if !line.is_empty() {
                self.start_line(indent);
                self.put(line);
            }
        }
    }
}

/// The order is not transitive for every set of keys, which the standard sort may answer with a panic.
fn in_natural_order(entries: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut sorted: Vec<(&String, &Value)> = Vec::with_capacity(entries.len());
    for entry in entries {
        sorted.insert(sorted.partition_point(|(key, _)| comes_before(key, entry.0)), entry);
    }
    sorted
}

/// Letters come after all else, and digits count as numbers: `_a`, `a2`, `a10`.
fn comes_before(a: &str, b: &str) -> bool {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    if x.is_alphabetic() || y.is_alphabetic() {
        return y.is_alphabetic() && (!x.is_alphabetic() || x < y);
    }
    let mut earlier = a[..at].bytes().rev().take_while(u8::is_ascii_digit);
    let start = u64::from((x == '0' || y == '0') && earlier.any(|digit| digit != b'0'));
    let number = |text: &str| {
        let digits = text[at..].bytes().take_while(u8::is_ascii_digit);
        let append = |number: u64, digit: u8| number.wrapping_mul(10).wrapping_add((digit - b'0').into());
        (digits.clone().fold(start, append), digits.count())
    };
    (number(a), x) < (number(b), y)
}
