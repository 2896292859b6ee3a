//! Go's `fmt`: how values print, by themselves and under `printf`.

mod number;
mod verb;

use bstr::{ByteSlice, ByteVec};

use super::string::runes;
use super::value::Value;
use verb::Verb;

/// Go refuses a width or precision beyond this.
const MAX_WIDTH: i128 = 1_000_000;

impl Value {
    /// `%v`.
    pub fn printed(&self) -> Vec<u8> {
        let mut out = Vec::new();
        Verb::PLAIN.write(&mut out, self, 0);
        out
    }
}

/// A space goes between two operands if neither is a string.
pub fn print(values: &[Value]) -> Vec<u8> {
    let mut out = Vec::new();
    for (index, value) in values.iter().enumerate() {
        if index > 0 && value.as_text().is_none() && values[index - 1].as_text().is_none() {
            out.push(b' ');
        }
        Verb::PLAIN.write(&mut out, value, 0);
    }
    out
}

/// Mistakes are written into the result, as in `%!d(string=a)`.
pub fn printf(format: &[u8], values: &[Value]) -> Vec<u8> {
    let mut printer = Printer { out: Vec::new(), rest: format, values, next: 0, has_index: false, is_bad_index: false };
    while let Some(at) = printer.rest.find_byte(b'%') {
        printer.out.push_str(&printer.rest[..at]);
        printer.rest = &printer.rest[at + 1..];
        printer.directive();
    }
    let Printer { mut out, rest, next, has_index, .. } = printer;
    out.push_str(rest);
    if !has_index && next < values.len() {
        for (index, value) in values[next..].iter().enumerate() {
            out.push_str(if index == 0 { "%!(EXTRA " } else { ", " });
            if !value.is_nil() {
                out.push_str(format!("{}=", value.type_name()));
            }
            Verb::PLAIN.write(&mut out, value, 0);
        }
        out.push(b')');
    }
    out
}

struct Printer<'a> {
    out: Vec<u8>,
    rest: &'a [u8],
    values: &'a [Value],
    next: usize,
    /// A directive has chosen an operand, as `%[2]d` does. Go then overlooks operands that are left over.
    has_index: bool,
    is_bad_index: bool,
}

impl<'a> Printer<'a> {
    fn directive(&mut self) {
        self.is_bad_index = false;
        let flags = self.take_while(|byte| b"+-# 0".contains(byte));
        let mut verb = Verb::with_flags(flags);
        let mut follows_index = self.index();
        if self.skip(b'*') {
            let width = self.amount_operand("%!(BADWIDTH)", -MAX_WIDTH).unwrap_or_default();
            (verb.width, follows_index) = (width.unsigned_abs() as usize, false);
            verb.is_left |= width < 0;
        } else if let Some(width) = self.number() {
            verb.width = width;
            self.is_bad_index |= follows_index;
        }
        if self.rest.len() > 1 && self.skip(b'.') {
            self.is_bad_index |= follows_index;
            follows_index = self.index();
            if self.skip(b'*') {
                verb.precision = self.amount_operand("%!(BADPREC)", 0).map(|precision| precision as usize);
                follows_index = false;
            } else {
                verb.precision = Some(self.number().unwrap_or_default());
            }
        }
        if !follows_index {
            self.index();
        }
        let Some((letter, bytes)) = runes(self.rest).next() else { return self.out.push_str("%!(NOVERB)") };
        self.rest = &self.rest[bytes.len()..];
        match self.values.get(self.next) {
            _ if letter == '%' => self.out.push(b'%'),
            _ if self.is_bad_index => self.out.push_str(format!("%!{letter}(BADINDEX)")),
            None => self.out.push_str(format!("%!{letter}(MISSING)")),
            Some(value) => {
                verb.with_letter(letter).write(&mut self.out, value, 0);
                self.next += 1;
            }
        }
    }

    fn take_while(&mut self, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| accepts(byte)).count());
        taken
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).inspect(|rest| self.rest = rest).is_some()
    }

    /// A number that is far too large ends the format.
    fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(u8::is_ascii_digit);
        let number = decimal(digits);
        if number.is_none() && !digits.is_empty() {
            self.rest = &[];
        }
        number
    }

    /// Whether there is a `[number]` here.
    fn index(&mut self) -> bool {
        if !self.rest.starts_with(b"[") {
            return false;
        }
        let end = self.rest.find_byte(b']').filter(|_| self.rest.len() > 2);
        let number = end.and_then(|end| decimal(&self.rest[1..end]));
        (self.rest, self.has_index) = (&self.rest[end.unwrap_or_default() + 1..], true);
        match number {
            Some(number) if (1..=self.values.len()).contains(&number) => self.next = number - 1,
            _ => self.is_bad_index = true,
        }
        number.is_some()
    }

    fn amount_operand(&mut self, complaint: &str, least: i128) -> Option<i128> {
        let operand = self.values.get(self.next).inspect(|_| self.next += 1);
        let amount = operand.and_then(Value::as_integer).filter(|amount| (least..=MAX_WIDTH).contains(amount));
        if amount.is_none() {
            self.out.push_str(complaint);
        }
        amount
    }
}

fn decimal(digits: &[u8]) -> Option<usize> {
    let append = |number: usize, digit: &u8| {
        (digit.is_ascii_digit() && number as i128 <= MAX_WIDTH).then(|| number * 10 + usize::from(digit - b'0'))
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}
