//! Values to block YAML.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::scalar::{BREAKS, Quoting, Style, escaped, quoting};
use crate::go::marshal::{Data, EncodeError, check_limits};
use crate::go::string::{Text, lossy};
use crate::go::value::{IntegerType, Value};
use crate::json;
use crate::strconv::format_float;

/// A line is folded at the first space past this column.
const WIDTH: usize = 80;
const BINARY_WIDTH: usize = 70;
/// A longer key is written after `?`.
const MAX_SIMPLE_KEY: usize = 128;

/// With its last newline.
pub fn write(value: &Value, style: Style) -> Result<String, EncodeError> {
    let mut writer = Writer { out: String::new(), column: 0, style, depth: 0 };
    writer.node(Node::of(value, style)?, 0, 2)?;
    writer.start_line(0);
    Ok(writer.out)
}

/// One level of a value.
enum Node {
    /// It is written as it is.
    Word(String),
    Text(Text),
    List(Vec<Value>),
    Map(Vec<(Text, Value)>),
}

impl Node {
    /// `toYaml` goes by way of JSON, and `toYamlPretty` does not.
    fn of(value: &Value, style: Style) -> Result<Node, EncodeError> {
        if style == Style::Pretty
            && let Some(node) = Node::without_json(value)
        {
            return Ok(node);
        }
        Ok(match value.as_data()? {
            Data::Null => Node::Word("null".to_owned()),
            Data::Bool(value) => Node::Word(value.to_string()),
            Data::Integer(number) => Node::Word(number.to_string()),
            Data::Float(number) => {
                let text = json::float(number);
                let integer =
                    text.parse::<i128>().ok().filter(|integer| (i64::MIN.into()..=u64::MAX.into()).contains(integer));
                Node::Word(integer.map_or_else(|| format_float(number, None), |integer| integer.to_string()))
            }
            Data::Text(text) => Node::Text(text),
            Data::List([]) => Node::Word("[]".to_owned()),
            Data::List(items) => Node::List(items.to_vec()),
            Data::Map(entries) if entries.is_empty() => Node::Word("{}".to_owned()),
            Data::Map(entries) => Node::Map(in_natural_order(entries)),
        })
    }

    fn without_json(value: &Value) -> Option<Node> {
        let word = |word: &str| Node::Word(word.to_owned());
        Some(match value {
            Value::Float(number) if number.is_nan() => word(".nan"),
            Value::Float(number) if number.is_infinite() => word(if *number < 0.0 { "-.inf" } else { ".inf" }),
            Value::Float(number) => Node::Word(format_float(*number, None)),
            Value::Integer(_, IntegerType::Duration) => Node::Text(value.own_string()?.into()),
            Value::Time(time) => Node::Word(time.format_text("2006-01-02T15:04:05.999999999Z07:00")),
            Value::Bytes(_) | Value::List(..) if !value.is_true() => word("[]"),
            Value::Bytes(_) => Node::List(value.as_items()?.to_vec()),
            Value::Map(map) if map.is_nil => word("{}"),
            Value::Struct(value) => {
                let shown = value.fields.iter().filter(|field| field.is_public());
                Node::Map(shown.map(|field| (field.name.to_lowercase().into(), field.value.clone())).collect())
            }
            _ => return None,
        })
    }
}

struct Writer {
    out: String,
    column: usize,
    style: Style,
    depth: usize,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.out += text;
        self.column += text.chars().count();
    }

    fn end_line(&mut self) {
        self.put_break('\n');
    }

    fn put_break(&mut self, c: char) {
        self.out.push(c);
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
    fn node(&mut self, node: Node, indent: usize, text_indent: usize) -> Result<(), EncodeError> {
        check_limits(self.out.len(), self.depth)?;
        self.depth += 1;
        match node {
            Node::Word(word) => self.put(&word),
            Node::Text(text) => self.bytes(&text, Some(text_indent)),
            Node::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.put("- ");
                    self.node(Node::of(item, self.style)?, indent + 2, indent + 2)?;
                }
            }
            Node::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    if index > 0 {
                        self.start_line(indent);
                    }
                    self.entry(key, Node::of(value, self.style)?, indent)?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn entry(&mut self, key: &[u8], value: Node, indent: usize) -> Result<(), EncodeError> {
        if key.len() > MAX_SIMPLE_KEY || key.contains(&b'\n') || key.contains(&b'\r') {
            self.put("? ");
            self.bytes(key, Some(indent + 2));
            self.start_line(indent);
            self.put(": ");
            return self.node(value, indent + 2, indent + 2);
        }
        self.bytes(key, None);
        self.put(":");
        let inner = if matches!(value, Node::List(_)) && self.style == Style::Plain { indent } else { indent + 2 };
        if matches!(value, Node::List(_) | Node::Map(_)) {
            self.start_line(inner)
        } else {
            self.put(" ")
        }
        self.node(value, inner, indent + 2)
    }

    fn bytes(&mut self, bytes: &[u8], indent: Option<usize>) {
        if self.style == Style::Plain || str::from_utf8(bytes).is_ok() {
            return self.text(&lossy(bytes), indent);
        }
        let encoded = BASE64_STANDARD.encode(bytes);
        let lines = encoded.as_bytes().chunks(BINARY_WIDTH).map(|line| lossy(line) + "\n");
        self.put("!!binary ");
        if encoded.len() < BINARY_WIDTH { self.put(&encoded) } else { self.text(&String::from_iter(lines), indent) }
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
                (_, Quoting::Double) => self.put(&escaped(c)),
                _ if BREAKS.contains(&c) => self.put_break(c),
                _ => {
                    if text[..at].ends_with(BREAKS) {
                        self.start_line(indent.unwrap_or_default());
                    }
                    let mut bytes = [0; 4];
                    self.put(if quoting == Quoting::Single && c == '\'' { "''" } else { c.encode_utf8(&mut bytes) });
                }
            }
        }
        self.put(quote);
    }

    fn block(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with(' ') || text.starts_with(BREAKS) { "|2" } else { "|" });
        self.put(match text.strip_suffix(BREAKS) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(BREAKS) => "+",
            Some(_) => "",
        });
        let breaks = std::iter::once('\n').chain(text.matches(BREAKS).flat_map(str::chars));
        for (line_break, line) in breaks.zip(text.split(BREAKS)) {
            self.put_break(line_break);
            if !line.is_empty() {
                self.start_line(indent);
                self.put(line);
            }
        }
    }
}

/// The order is not transitive for every set of keys, which the standard sort may answer with a panic.
fn in_natural_order(entries: Vec<(Text, Value)>) -> Vec<(Text, Value)> {
    let mut sorted: Vec<(Text, Value)> = Vec::with_capacity(entries.len());
    for entry in entries {
        let own = lossy(&entry.0);
        let goes_before = |(key, _): &(Text, Value)| comes_before(&lossy(key), &own);
        // They come in the order of their bytes, which is nearly right.
        let at = if sorted.last().is_none_or(goes_before) { sorted.len() } else { sorted.partition_point(goes_before) };
        sorted.insert(at, entry);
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
