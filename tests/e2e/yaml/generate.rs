//! Random YAML in the layouts that people and programs write, within the specification and beyond it.

use fastrand::Rng;

/// The loader that a text is meant for. Each has a few forms that the other refuses.
#[derive(Clone, Copy, PartialEq)]
pub enum Loader {
    Cpln,
    Helm,
}

const WORDS: &str = "a b word é 😀 a:b a#b http://h:1/p#f -a a-b a'b a\"b a\\n a!b a&b a*b a|b a%b a@b 1.2.3 $x <a> =";
const TYPED: &str = "0 12 -3 +4 1.5 .5 1e3 0x1F -0x1f 0o17 0b11 true False TRUE null Null ~ yes off n";
const TYPED_FOR_HELM: &str = "0755 089 1_000 ._5 -.5 0X1f 1e999 12:30 2024-01-02 18446744073709551616 +inf";
const ESCAPES: [&str; 12] =
    [r"\n", r"\t", r"\\", r#"\""#, r"\ ", r"\e", r"\x41", r"\u00e9", r"\U0001F600", r"\N", r"\_", r"\L"];
const TAGGED: [&str; 8] =
    ["!!str 1", "!!str ", "!!int '7'", "!!float 2", "!!bool \"true\"", "!!null ~", "! 3", "!<tag:yaml.org,2002:str> 4"];

/// A map whose one key is `name`.
pub fn document(rng: &mut Rng, loader: Loader, name: &str) -> String {
    let mut writer = Writer { rng, loader, text: String::new(), names: 0, anchors: Vec::new(), maps: Vec::new() };
    writer.one_of(&["", "", "", "# note\n", "\n", "---\n", "--- # note\n"]);
    writer.text += &format!("{name}:");
    writer.line_end();
    let indent = writer.rng.usize(1..4);
    writer.pad(indent);
    writer.map(indent, 3);
    writer.one_of(&["", "", "", "", "...\n", "\n\n"]);
    match writer.rng.u8(..8) {
        0 => writer.text.replace('\n', "\r\n"),
        1 => writer.text.trim_end_matches('\n').to_owned(),
        _ => writer.text,
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    loader: Loader,
    text: String,
    /// How many keys and anchors have been named.
    names: usize,
    anchors: Vec<String>,
    /// The anchors of maps.
    maps: Vec<String>,
}

impl Writer<'_> {
    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn one_of(&mut self, choices: &[&str]) {
        self.text += choices[self.rng.usize(..choices.len())];
    }

    fn word_of(&mut self, words: &str) {
        self.one_of(&Vec::from_iter(words.split(' ')));
    }

    fn either(&mut self, for_cpln: &[&str], for_helm: &[&str]) {
        self.one_of(if self.loader == Loader::Cpln { for_cpln } else { for_helm });
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("k{}", self.names)
    }

    fn pad(&mut self, width: usize) {
        self.text += &" ".repeat(width);
    }

    fn line_end(&mut self) {
        self.one_of(&[
            "\n",
            "\n",
            "\n",
            "\n",
            " \n",
            "\t\n",
            " # it's: [a\n",
            "\n\n",
            "\n   \n",
            "\n# a\n",
            "\n     #\n",
        ]);
    }

    /// A new line at any indentation.
    fn loose_line(&mut self) {
        self.one_of(&["\n", "\n", "\n", " \n", "\n\n", "\n  \n\n"]);
        let width = self.rng.usize(..6);
        self.pad(width);
    }

    /// Starts at the cursor, which is at `indent`, and ends with a line.
    fn map(&mut self, indent: usize, depth: u8) {
        let merge_at = self.rng.usize(..6);
        for index in 0..self.rng.usize(1..4) {
            self.pad(if index == 0 { 0 } else { indent });
            if index == merge_at && !self.maps.is_empty() {
                let [one, other] = [(); 2].map(|()| &self.maps[self.rng.usize(..self.maps.len())]);
                self.text +=
                    &if self.rng.bool() { format!("<<: *{one}\n") } else { format!("<<: [*{one}, *{other}]\n") };
                continue;
            }
            if self.one_in(12) {
                self.text += "? ";
                self.key();
                self.line_end();
                self.pad(indent);
            } else {
                self.key();
            }
            self.text += ":";
            self.block_value(indent, depth, false);
        }
    }

    fn key(&mut self) {
        let name = self.name();
        self.text += &match self.rng.u8(..16) {
            0 => format!("'{name}: '' #'"),
            1 => format!("\"{name}\\t\" "),
            2 => format!("{name} é:b/c "),
            3 => format!("!!str {name}"),
            4 => name.replace('k', ""),
            5 if self.rng.u8(..20) == 0 => name + &"x".repeat(if self.loader == Loader::Cpln { 2000 } else { 900 }),
            _ => name,
        };
    }

    fn list(&mut self, indent: usize, depth: u8) {
        for index in 0..self.rng.usize(1..4) {
            self.pad(if index == 0 { 0 } else { indent });
            self.text += "-";
            self.block_value(indent, depth, true);
        }
    }

    /// What follows a `:` or `-` of the block at `parent`, to the end of a line.
    fn block_value(&mut self, parent: usize, depth: u8, is_item: bool) {
        let choice = self.rng.u8(if depth == 0 { 4 } else { 0 }..14);
        let anchor = self.one_in(5).then(|| self.name());
        if let Some(name) = &anchor {
            self.text += &format!(" &{name}");
        }
        match choice {
            0..4 => {
                let is_map = choice < 2;
                let indent = parent + self.rng.usize(usize::from(is_map || is_item)..4);
                if is_item && anchor.is_none() && indent > parent + 1 {
                    self.pad(indent - parent - 1);
                } else {
                    self.line_end();
                    self.pad(indent);
                }
                if is_map { self.map(indent, depth - 1) } else { self.list(indent, depth - 1) }
            }
            4 | 5 => self.block_scalar(parent),
            // After an empty value, js-yaml can put the next item in the wrong list, or take the next key's tag for it.
            6 if self.loader == Loader::Helm || !is_item && anchor.is_none() => self.line_end(),
            _ => {
                if self.one_in(8) {
                    self.line_end();
                    self.pad(parent);
                }
                self.one_of(if is_item { &[" "] } else { &[" ", " ", " ", "   ", "  "] });
                self.inline(Some(parent), depth, anchor.is_none());
                if self.text.ends_with(['"', '\'', ']', '}']) && self.one_in(6) {
                    self.text += "# note";
                }
                self.line_end();
            }
        }
        self.maps.extend(anchor.clone().filter(|_| choice < 2));
        self.anchors.extend(anchor);
    }

    fn block_scalar(&mut self, parent: usize) {
        let (step, is_stated) = (self.rng.usize(1..4), self.one_in(4));
        self.one_of(&[" |", " >", " |-", " >-", " |+", " >+"]);
        if is_stated {
            self.text += &step.to_string();
        }
        self.one_of(&["\n", "\n", " # note\n", "\n\n"]);
        for index in 0..self.rng.usize(..5) {
            self.pad(parent + step);
            if index > 0 || is_stated {
                self.one_of(&["", "", "", "  ", "\t"]);
            }
            self.one_of(&["text", "a: b", "# no comment", "- 'a", "---", "é \\n ", "{{ x"]);
            self.one_of(&["\n", "\n", "\n", "\n\n", "\n \n\n"]);
        }
    }

    /// A scalar, an alias or brackets. There is no `parent` inside brackets.
    fn inline(&mut self, parent: Option<usize>, depth: u8, may_be_alias: bool) {
        match self.rng.u8(..14) {
            0..3 if depth > 0 => self.brackets(depth - 1),
            3 | 4 => self.quoted('\''),
            5 | 6 => self.quoted('"'),
            7 if may_be_alias && !self.anchors.is_empty() => {
                self.text += &format!("*{}", self.anchors[self.rng.usize(..self.anchors.len())]);
            }
            8 if self.rng.bool() => self.one_of(&TAGGED),
            8 => self.either(&["!!seq ", "!!map ", "!!set {a}"], &["!!binary aGk=", "!!binary '/+k='", "!own 1"]),
            9 | 10 => self.word_of(TYPED),
            11 if self.loader == Loader::Helm => self.word_of(TYPED_FOR_HELM),
            _ => {
                self.word_of(WORDS);
                while self.one_in(3) {
                    match parent.filter(|_| self.rng.bool()) {
                        Some(parent) => {
                            self.one_of(&["\n", " \n\n"]);
                            self.pad(parent + 1);
                            self.one_of(&["", "  ", "- ", "[", "'"]);
                        }
                        None => self.one_of(&[" ", "  ", "\t"]),
                    }
                    self.word_of(WORDS);
                }
            }
        }
    }

    fn quoted(&mut self, quote: char) {
        self.text.push(quote);
        for _ in 0..self.rng.usize(..6) {
            match self.rng.u8(..8) {
                0 | 1 => self.loose_line(),
                2 if quote == '"' => self.one_of(&ESCAPES),
                3 if quote == '"' => self.either(&[r"\/", r"\ud83d\ude00", "\u{7f}"], &[r"\'", "\u{85}", " \u{2028} "]),
                4 if quote == '"' => {
                    self.text += "\\";
                    self.loose_line();
                }
                2 | 3 if quote == '\'' => self.one_of(&["''", "\\", "\""]),
                _ => self.one_of(&["a", "é", " ", "\t", "a: b", " #", "- ", "{", "]", "%", "1"]),
            }
        }
        self.text.push(quote);
    }

    fn brackets(&mut self, depth: u8) {
        let is_map = self.rng.bool();
        self.text += if is_map { "{" } else { "[" };
        for index in (0..self.rng.usize(..4)).rev() {
            self.space_in_brackets();
            let has_key = is_map || self.one_in(8);
            if has_key {
                let name = self.name();
                let forms =
                    [format!("{name}: "), format!("\"{name}\":"), format!("? {name} :\t"), format!("{name}:\n")];
                self.one_of(&forms.each_ref().map(String::as_str));
            }
            if !has_key || !self.one_in(8) {
                self.inline(None, depth, true);
            }
            if index > 0 || self.one_in(4) {
                self.space_in_brackets();
                self.text += ",";
            }
        }
        self.space_in_brackets();
        self.text += if is_map { "}" } else { "]" };
    }

    fn space_in_brackets(&mut self) {
        match self.rng.u8(..8) {
            0 | 1 => self.loose_line(),
            2 => self.either(&[" # note\n", "\n\t"], &[" # note\n", "\t"]),
            _ => self.one_of(&["", " "]),
        }
    }
}
