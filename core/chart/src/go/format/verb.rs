//! One value under one verb of `printf`.

use bstr::ByteVec;

use crate::go::string::{is_stray, quote, runes};
use crate::go::time::{MONTHS, WEEKDAYS, format_duration};
use crate::go::value::{Field, IntegerType, ListType, MAX_DEPTH, Value};
use crate::semver::Version;

#[derive(Clone, Copy)]
pub struct Verb {
    pub letter: char,
    pub width: usize,
    pub precision: Option<usize>,
    pub is_left: bool,
    pub has_plus: bool,
    pub has_sharp: bool,
    pub has_space: bool,
    pub has_zero: bool,
    /// `%+v`.
    pub names_fields: bool,
    /// `%#v`.
    pub is_go_syntax: bool,
    /// Within a complaint, Go calls no `String` method.
    pub is_raw: bool,
}

impl Verb {
    pub const PLAIN: Verb = Verb {
        letter: 'v',
        width: 0,
        precision: None,
        is_left: false,
        has_plus: false,
        has_sharp: false,
        has_space: false,
        has_zero: false,
        names_fields: false,
        is_go_syntax: false,
        is_raw: false,
    };

    pub fn with_flags(flags: &[u8]) -> Verb {
        let [is_left, has_plus, has_sharp, has_space, has_zero] = b"-+# 0".map(|flag| flags.contains(&flag));
        Verb { is_left, has_plus, has_sharp, has_space, has_zero, ..Verb::PLAIN }
    }

    pub fn with_letter(self, letter: char) -> Verb {
        if letter != 'v' && letter != 'w' {
            return Verb { letter, ..self };
        }
        Verb {
            letter,
            names_fields: self.has_plus,
            is_go_syntax: self.has_sharp,
            has_plus: false,
            has_sharp: false,
            ..self
        }
    }

    pub fn write(&self, out: &mut Vec<u8>, value: &Value, depth: usize) {
        // A map that holds itself would go on for ever.
        if depth > MAX_DEPTH || out.len() > crate::MAX_OUTPUT_BYTES {
            return out.push_str("...");
        }
        if self.try_write(out, value, depth).is_none() {
            out.push_str(format!("%!{}(", self.letter));
            if value.is_nil() {
                out.push_str("<nil>");
            } else {
                out.push_str(format!("{}=", value.type_name()));
                Verb { letter: 'v', is_raw: true, ..*self }.write(out, value, depth);
            }
            out.push(b')');
        }
    }

    /// `None` if the verb is not for such a value.
    fn try_write(&self, out: &mut Vec<u8>, value: &Value, depth: usize) -> Option<()> {
        let takes_text = matches!(self.letter, 'v' | 's' | 'q' | 'x' | 'X');
        match value {
            Value::Text(text) if takes_text => self.text(out, text),
            Value::Absent | Value::Nil if depth > 0 => {
                out.push_str(if self.is_go_syntax { "interface {}(nil)" } else { "<nil>" });
            }
            Value::Absent | Value::Nil if self.letter == 'v' => self.pad(out, "<nil>"),
            _ if self.letter == 'T' && value.is_nil() => self.pad(out, "<nil>"),
            _ if self.letter == 'T' => self.pad(out, self.cut(value.type_name().as_bytes())),
            _ if matches!(self.letter, 'w' | 'p') => return None,
            Value::Time(time) if self.is_go_syntax => self.pad(out, self.cut(time.to_go_syntax().as_bytes())),
            _ if takes_text
                && !self.is_go_syntax
                && !self.is_raw
                && let Some(text) = value.own_string() =>
            {
                self.text(out, text.as_bytes());
            }
            Value::Absent | Value::Nil | Value::Text(_) => return None,
            Value::Bool(value) if matches!(self.letter, 'v' | 't') => self.pad(out, value.to_string()),
            Value::Bool(_) => return None,
            Value::Int(_) | Value::Int64(_) | Value::Integer(..) => {
                let is_unsigned = matches!(value, Value::Integer(_, IntegerType::Byte | IntegerType::Unsigned));
                self.integer(out, value.as_integer()?, is_unsigned)?;
            }
            Value::Float(number) => out.push_str(self.float(*number)?),
            Value::Complex(real, imaginary) => {
                let imaginary = Verb { has_plus: true, ..*self }.float(*imaginary)?;
                out.push_str(format!("({}{imaginary}i)", self.float(*real)?));
            }
            Value::Bytes(bytes) if takes_text && self.letter != 'v' => self.text(out, bytes),
            Value::Bytes(_) => {
                self.items(out, if depth == 0 { "[]byte" } else { "[]uint8" }, &value.as_items()?, depth);
            }
            Value::List(_, ListType::NilAny | ListType::NilStrings) if self.is_go_syntax => {
                out.push_str(format!("{}(nil)", value.type_name()));
            }
            Value::List(items, _) => self.items(out, value.type_name(), items, depth),
            Value::Map(map) if map.is_nil && self.is_go_syntax => out.push_str(format!("{}(nil)", value.type_name())),
            Value::Map(map) => {
                let opening = if self.is_go_syntax { format!("{}{{", value.type_name()) } else { "map[".to_owned() };
                out.push_str(opening);
                for (index, (key, item)) in map.entries().into_iter().enumerate() {
                    self.separate(out, index);
                    self.write(out, &Value::Text(key), depth + 1);
                    out.push(b':');
                    self.write(out, &item, depth + 1);
                }
                out.push(if self.is_go_syntax { b'}' } else { b']' });
            }
            Value::Struct(own) => self.fields(out, own.type_name, &own.fields, depth),
            Value::Version(version, _) => self.fields(out, value.type_name(), &version_fields(version), depth),
            // Go would print their insides, which hold addresses in memory.
            Value::Time(_) | Value::Zone(_) => Verb { letter: 's', ..*self }.text(out, value.own_string()?.as_bytes()),
        }
        Some(())
    }

    fn separate(&self, out: &mut Vec<u8>, index: usize) {
        if index > 0 {
            out.push_str(if self.is_go_syntax { ", " } else { " " });
        }
    }

    fn items(&self, out: &mut Vec<u8>, type_name: &str, items: &[Value], depth: usize) {
        out.push_str(if self.is_go_syntax { format!("{type_name}{{") } else { "[".to_owned() });
        for (index, item) in items.iter().enumerate() {
            self.separate(out, index);
            self.write(out, item, depth + 1);
        }
        out.push(if self.is_go_syntax { b'}' } else { b']' });
    }

    fn fields(&self, out: &mut Vec<u8>, type_name: &str, fields: &[Field], depth: usize) {
        if type_name.starts_with('*') {
            out.push(b'&');
        }
        if self.is_go_syntax {
            out.push_str(type_name.trim_start_matches('*'));
        }
        out.push(b'{');
        for (index, field) in fields.iter().enumerate() {
            self.separate(out, index);
            if self.names_fields || self.is_go_syntax {
                out.push_str(format!("{}:", field.name));
            }
            self.write(out, &field.value, depth + 1);
        }
        out.push(b'}');
    }

    pub fn pad(&self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(runes(text).count()) };
        let fill = std::iter::repeat_n(if self.has_zero && !self.is_left { b'0' } else { b' ' }, missing);
        if self.is_left {
            out.push_str(text);
            out.extend(fill);
        } else {
            out.extend(fill);
            out.push_str(text);
        }
    }

    fn cut<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        let Some(count) = self.precision else { return text };
        &text[..runes(text).take(count).map(|(_, bytes)| bytes.len()).sum()]
    }

    fn text(&self, out: &mut Vec<u8>, whole: &[u8]) {
        let text = self.cut(whole);
        let needs_escape = |rune @ (c, _): (char, &[u8])| {
            is_stray(rune) || c.is_ascii_control() && c != '\t' || matches!(c, '`' | '\u{feff}')
        };
        match self.letter {
            'x' | 'X' => self.hex(out, &whole[..whole.len().min(self.precision.unwrap_or(usize::MAX))]),
            'q' if self.has_sharp && !runes(text).any(needs_escape) => self.pad(out, [b"`", text, b"`"].concat()),
            _ if self.letter == 'q' || self.is_go_syntax => self.pad(out, quote(text, '"', self.has_plus)),
            _ => self.pad(out, text),
        }
    }

    fn hex(&self, out: &mut Vec<u8>, bytes: &[u8]) {
        let mut text = String::new();
        for (index, byte) in bytes.iter().enumerate() {
            let space = if self.has_space && index > 0 { " " } else { "" };
            let prefix = if self.has_sharp && (self.has_space || index == 0) { "0x" } else { "" };
            text += &format!("{space}{prefix}{byte:02x}");
        }
        self.pad(out, if self.letter == 'X' { text.to_uppercase() } else { text });
    }
}

impl Value {
    /// What its `String` method gives, if it has one.
    pub fn own_string(&self) -> Option<String> {
        Some(match self {
            Value::Integer(month, IntegerType::Month) => name_at(&MONTHS, month - 1, "Month", *month),
            Value::Integer(day, IntegerType::Weekday) => name_at(&WEEKDAYS, *day, "Weekday", *day),
            Value::Integer(nanoseconds, IntegerType::Duration) => format_duration(*nanoseconds),
            Value::Time(time) => time.to_string(),
            Value::Zone(zone) => zone.name().to_owned(),
            Value::Version(version, _) => version.to_string(),
            _ => return None,
        })
    }
}

fn name_at(names: &[&str], index: i64, type_name: &str, number: i64) -> String {
    let name = usize::try_from(index).ok().and_then(|index| names.get(index));
    name.map_or_else(|| format!("%!{type_name}({number})"), |name| (*name).to_owned())
}

fn version_fields(version: &Version) -> [Field; 6] {
    let [major, minor, patch] =
        version.numbers.map(|number| Value::Integer(number.cast_signed(), IntegerType::Unsigned));
    [
        Field::new("major", major),
        Field::new("minor", minor),
        Field::new("patch", patch),
        Field::new("pre", version.prerelease.as_str()),
        Field::new("metadata", version.metadata.as_str()),
        Field::new("original", version.original.as_str()),
    ]
}
