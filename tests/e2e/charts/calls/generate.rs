//! Calls of template functions and methods, with arguments that mostly fit.

use aileron_chart::{Callable, callables};
use fastrand::Rng;

/// What these give is random or reads the clock, so only its type is compared.
#[rustfmt::skip]
const UNREPEATABLE: [&str; 13] = [
    "now", "ago", "randAlphaNum", "randAlpha", "randNumeric", "randAscii", "randBytes", "randInt", "shuffle", "uuidv4",
    "encryptAES", "keys", "values",
];
/// These take long, or mean something else to `helm lint`. Other tests have them.
const LEFT_OUT: [&str; 7] = ["gen", "buildCustomCert", "derivePassword", "bcrypt", "htpasswd", "required", "fail"];

// Each list has `¦` between its items. Those of strings are as they stand between quotes in a template.
const WORDS: &str = concat!(
    r#"¦a¦b¦ab¦Hello¦WORLD¦HTTPServer¦x2y¦42¦7¦ ¦  ¦\t¦\n¦\r\n¦-¦_¦.¦..¦/¦,¦:¦: ¦ #¦'¦\"¦\\¦<&>¦=¦$1¦%¦`¦é¦É¦ß¦"#,
    r#"ñu¦世界¦😀¦\u00a0¦\u200b¦\x00¦\x1b¦\xff¦\xc3¦\xe4\xb8"#,
);
const NUMERALS: &str = concat!(
    "0¦1¦-7¦+3¦010¦0x1F¦0b11¦1_000¦1__0¦1.0¦2.50¦.5¦1e3¦0x1p-2¦inf¦NaN¦ 1¦9223372036854775808¦1e999¦true¦no¦",
    "~¦1:30¦2024-03-01",
);
const LAYOUTS: &str = concat!(
    "2006¦06¦01¦1¦Jan¦January¦02¦2¦_2¦002¦__2¦Mon¦Monday¦15¦03¦3¦04¦4¦05¦5¦PM¦pm¦.000¦.999¦,000000¦MST¦",
    "Z07:00¦-0700¦-07¦Z070000¦-07:00:00¦Month¦_2006¦-¦:¦ ¦T¦/",
);
const DATES: &str = concat!(
    r#""2006-01-02" "2024-02-29"¦"2006-01-02" "2023-10-31"¦"2006-01-02" "2023-02-29"¦"#,
    r#""2006-01-02T15:04:05Z07:00" "2024-03-31T01:30:00.25+05:30"¦"#,
    r#""2006-01-02T15:04:05Z07:00" "1969-12-31T23:59:59Z"¦"Jan _2 06 3:04PM MST" "mar  5 68 12:07AM CET"¦"#,
    r#""2006 002 -0700" "1883 366 -0000"¦"2006 002 MST" "2400 366 GMT+3"¦"15:04:05.000" "13:14:15.016"¦"#,
    r#""2006-01-02 15" "9999-12-31 23""#,
);
const ZONES: &str = concat!(
    "UTC¦Local¦¦Europe/Berlin¦America/New_York¦Asia/Kathmandu¦Australia/Lord_Howe¦Etc/GMT+5¦europe/berlin¦",
    "Nowhere",
);
const DURATIONS: &str = "1h¦-90m¦1.5h¦2h45m10.5s¦300ms¦1µs¦0¦+.5s¦1d¦5¦8761h¦721h¦2562048h¦1..5s";
const VERSIONS: &str = concat!(
    "1.2.3¦v1.2.3¦1.2¦1¦0.0.0¦0.0.3¦0.2.0¦1.3.0¦2.0.0¦1.2.3-rc.1¦1.2.3-rc.10+b5¦1.2.0-0¦01.2.3¦1.2.3-01¦",
    "1.2.3.4¦1.x¦",
);
const OPERATORS: &str = "¦=¦!=¦>¦<¦>=¦<=¦=>¦~¦~>¦^¦>= ";
const BOUNDS: &str = "1.2.3¦v1.2¦1¦1.x¦1.2.*¦*¦0¦0.0¦0.0.3¦0.2.0¦1.2-0¦1.2.3-rc.2¦2.0.0-0¦1.0 - 1.2¦a";
const URL_PARTS: [&str; 5] = [
    "¦http://¦HTTPS://¦postgres://¦//¦mailto:¦file:///¦:",
    "¦¦u@¦u:p%40ss@¦u:p@ss!@¦a b@",
    "¦example.com¦example.com:80¦a:1,b:2¦[::1]:443¦[a]¦h:x¦é.com¦a b",
    "¦/¦/a/b¦/a%20b¦/a b¦/%zz¦/é",
    "¦?¦?a=b&c=%20¦#top¦?q#a%20b!",
];
const ENCODED: &str = r"YQ==¦YWI=¦YWJj¦w6l=¦/w==¦YQ¦=¦\n¦ ¦ME======¦MFRGG===¦MFRGGZDF¦M";
const PATTERNS: &str = r"a¦[a-z]+¦\\d+¦(\\w)(\\w)¦^¦$¦.¦\\s*¦(?i)hello¦\\pL¦[\\w-.]¦|¦(";
const DOCUMENTS: &str = concat!(
    r#"¦null¦{}¦[]¦a: 1¦a: [1, b, {c: null}]¦- 1\n- on¦{\"a\": {\"b\": [1.5, 1e21, \"\\u00e9\"]}}¦"#,
    r#"[1, \"a\", null]¦\"\\ud83d\"¦[\"\\ud83d\\ude00\\udc00\"]¦{\"a\": 1¦1¦a = 1¦a = 1.0\n[t]\nb = [\"x\"]¦"#,
    r#"d = 2020-01-02T03:04:05.5+01:00¦d = 2020-01-02¦d = 2020-01-02 03:04:05¦d = 03:04:05¦f = -inf¦a = "#,
);
const FLAGS: &str = "¦¦¦+¦-¦#¦ ¦0¦+#¦-0¦# ";
const WIDTHS: &str = "¦¦¦¦3¦12¦.0¦.2¦9.4¦*¦.*¦[1]¦[2]¦[9]";
const VERBS: &str = "v¦v¦v¦s¦s¦d¦d¦q¦x¦X¦f¦e¦g¦G¦t¦T¦c¦U¦b¦o¦O¦%¦z";
const LITERALS: &str = concat!(
    r"0x1p10¦0x1.8p-1¦0X_1F¦-0x1e¦0o17¦017¦09¦09.5¦0b1_0¦1_000¦1_¦1_0.2_5¦1e2¦1E-2¦.5¦5.¦+5¦-0.0¦1i¦0i¦1.5-2i¦",
    r"1e2+1e-1i¦1+2¦'a'¦'é'¦'\xff'¦'\377'¦'\u4e16'¦'\''¦'ab'¦''¦9223372036854775807¦-9223372036854775808¦",
    r"9223372036854775808¦18446744073709551616¦1e400¦0x¦0x1.8¦1a",
);
const INTS: &str = "0¦1¦2¦3¦4¦5¦8¦12¦-1¦-3¦2.0¦'\\n'";
const FLOATS: &str = concat!(
    r#"0.0¦1.0¦0.5¦-2.5¦3.14159¦0.1¦(float64 1e6)¦(float64 123456789.125)¦1e21¦1e-7¦(float64 "NaN")¦"#,
    r#"(float64 "-Inf")"#,
);
const OTHERS: &str = concat!(
    r#"nil¦.Values.absent¦(.Values.absent)¦true¦false¦(int64 7)¦(int64 -9223372036854775808)¦"#,
    r#"(int64 1700000000)¦(index "a" 0)¦(semver "1.2.3").Minor¦1.5i¦(.Files.GetBytes "files/bytes")¦"#,
    r#".Capabilities.KubeVersion"#,
);
const LISTS: &str = concat!(
    r#"(list)¦(rest (list))¦(splitList "," "b,a,b")¦(regexFindAll "x" "" -1)¦(until 3)¦(chunk 2 (until 3))¦"#,
    r#".Values.list"#,
);
const MAPS: &str = concat!(
    r#"(dict)¦(fromYaml "")¦(fromJson "null")¦(deepCopy .Values)¦(deepCopy .Values.map)¦(split "," "a,b")¦"#,
    r#".Chart.Annotations"#,
);
/// These get more than their share of calls.
const INTRICATE: &str = concat!(
    "toYaml¦toYamlPretty¦toJson¦toToml¦merge¦mergeOverwrite¦semverCompare¦urlParse¦eq¦toDate¦dateInZone¦",
    "snakecase",
);
const KEYS: &str = "a¦a¦b¦b¦map¦list¦map.b¦map.b.c¦a b¦¦a10¦a2¦_0";

pub const VALUES: &str = "a: 1\nlist: [b, 2, null, {a: 1}]\nmap: {a: '', b: {c: true}, list: []}\n";
pub const FILES: [(&str, &[u8]); 2] = [("files/a.txt", b"one\ntwo\n"), ("files/bytes", b"a\xff\n\xe4\xb8")];

pub struct Generator {
    rng: Rng,
    callables: Vec<Callable>,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let is_kept = |callable: &Callable| !LEFT_OUT.iter().any(|start| callable.name.starts_with(start));
        Generator { rng: Rng::with_seed(seed), callables: callables().filter(is_kept).collect() }
    }

    /// A template that shows the result of one call. They go through all that can be called in turn.
    pub fn template(&mut self, number: usize) -> String {
        let callable = self.callables[number / 2 % self.callables.len()];
        let call = match (number % 2, self.rng.u8(..8)) {
            (0, _) => self.call(callable),
            (_, 0) => self.pick(LITERALS).to_owned(),
            (_, 1..=3) => self.printf(),
            _ => {
                let name = self.pick(INTRICATE);
                self.call(*self.callables.iter().find(|callable| callable.name == name).unwrap())
            }
        };
        // Sprig tries to merge a struct field by field with whatever it meets, and mostly crashes. For a struct
        // with a private field in a list, Helm writes TOML with a comma in the wrong place.
        if ["merge", "totoml"].iter().any(|name| call.to_lowercase().contains(name)) && call.contains(".KubeVersion") {
            return self.template(number);
        }
        let shown = match call.split(' ').next().unwrap() {
            name if UNREPEATABLE.contains(&name) => "",
            // Our errors are in our own words.
            "toToml" if call.contains("1.5i") => "",
            "fromYaml" | "fromJson" | "fromToml" => {
                r#"{{ if hasKey $r "Error" }}error{{ else }}{{ $r }} {{ toJson $r }} {{ toToml $r }}{{ end }}"#
            }
            "fromYamlArray" | "fromJsonArray" => r#"{{ if eq (len $r) 1 }}one{{ else }}{{ toJson $r }}{{ end }}"#,
            _ => "{{ $r }} {{ toJson $r }}",
        };
        format!("{{{{ $r := {call} }}}}{{{{ typeOf $r }}}} {shown}")
    }

    fn pick(&mut self, list: &'static str) -> &'static str {
        self.rng.choice(list.split('¦').collect::<Vec<_>>()).unwrap()
    }

    fn several(&mut self, most: usize, separator: &str, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| one(self)).collect::<Vec<_>>().join(separator)
    }

    fn quoted(&mut self, list: &'static str, most: usize) -> String {
        format!("\"{}\"", self.several(most, "", |this| this.pick(list).to_owned()))
    }

    fn call(&mut self, Callable { receiver, name, signature }: Callable) -> String {
        let mut letters: Vec<u8> = signature.trim_end_matches('*').into();
        if signature.ends_with('*') {
            let repeated = letters.pop().unwrap();
            letters.extend(vec![repeated; self.rng.usize(..3)]);
        }
        match self.rng.u8(..60) {
            0 => _ = letters.pop(),
            1 => letters.push(b'a'),
            _ => {}
        }
        let mut words =
            vec![receiver.map_or(name.to_owned(), |receiver| format!("{}.{name}", self.receiver(receiver)))];
        if name.ends_with("oDate") && self.rng.bool() {
            let layout = self.quoted(LAYOUTS, 6);
            return format!("{name} {layout} ({}.Format {layout})", self.value(b't', 0));
        }
        for (index, letter) in letters.iter().enumerate() {
            let special = self.special(name, index, letters.len());
            let letter = if self.rng.u8(..16) == 0 { b'a' } else { *letter };
            words.push(special.unwrap_or_else(|| self.value(letter, 2)));
        }
        words.join(" ")
    }

    fn receiver(&mut self, type_name: &str) -> String {
        match type_name {
            "engine.files" => self.pick(r#".Files¦(.Files.Glob "**.txt")¦(.Files.Glob "x")"#).to_owned(),
            "common.Values" => "(deepCopy .Values)".to_owned(),
            "time.Time" => self.value(b't', 0),
            "time.Duration" => format!("({}.Sub {})", self.value(b't', 0), self.value(b't', 0)),
            "semver.Version" => self.value(b'v', 0) + self.pick("¦¦.IncPatch"),
            "common.VersionSet" => ".Capabilities.APIVersions".to_owned(),
            "common.KubeVersion" => ".Capabilities.KubeVersion".to_owned(),
            // The rest tells how Helm was built.
            _ => "(dict \"Copy\" .Capabilities.Copy.APIVersions)".to_owned(),
        }
    }

    /// An argument that has a meaning of its own.
    fn special(&mut self, name: &str, index: usize, count: usize) -> Option<String> {
        let name = name.to_lowercase().replace("must", "").replace('_', "");
        Some(match (name.as_str(), index) {
            ("date" | "dateinzone" | "format" | "todate", 0) | ("appendformat", 1) => self.quoted(LAYOUTS, 6),
            ("date" | "dateinzone", 1) | ("htmldate" | "htmldateinzone", 0) => self.value(b't', 0),
            ("dateinzone", 2) | ("htmldateinzone", 1) => self.quoted(ZONES, 1),
            ("datemodify" | "durationround", 0) => self.quoted(DURATIONS, 2),
            ("semver", 0) | ("semvercompare", 1) => self.quoted(VERSIONS, 1),
            ("setprerelease" | "setmetadata", 0) => self.quoted("¦rc.1¦01¦a+b¦a..b¦x-y", 1),
            ("semvercompare", 0) => {
                let separator = self.pick(" ¦, ¦,¦ || ");
                format!(
                    "\"{}\"",
                    self.several(2, separator, |this| this.pick(OPERATORS).to_owned() + this.pick(BOUNDS))
                )
            }
            ("urlparse", 0) => self.url(),
            ("urljoin", 0) => format!("(urlParse {})", self.url()),
            ("b64dec" | "b32dec", 0) => self.quoted(ENCODED, 3),
            ("chunk", 0) => self.pick("0¦1¦2¦3").to_owned(),
            ("atoi", 0) => self.quoted(NUMERALS, 1),
            ("tpl", 0) => self.quoted(r"{{ . }}¦a¦\xff¦{{ `\xff` }}¦{{ .a }}¦{{- /* \xff */ -}}¦ ¦{{", 3),
            ("get" | "getbytes" | "lines" | "glob", 0) if count == 1 => {
                self.quoted("files/a.txt¦files/bytes¦files/*¦*¦**¦**.{txt,md}¦[", 1)
            }
            ("table" | "pathvalue" | "pluck", 0) | ("get" | "set" | "unset" | "haskey", 1) | ("pick" | "omit", 1..) => {
                self.quoted(KEYS, 1)
            }
            ("dig", _) if index + 1 == count => self.value(b'm', 2),
            ("dig", _) => self.quoted(KEYS, 1),
            ("index", 1..) if self.rng.bool() => self.quoted(KEYS, 1),
            ("index" | "slice", 1..) => self.value(b'i', 0),
            ("totoml", 0) if self.rng.u8(..4) > 0 => self.value(b'm', 3),
            (_, 0) if name.starts_with("regex") => self.quoted(PATTERNS, 2),
            (_, 0) if name.starts_with("from") => self.quoted(DOCUMENTS, 1),
            _ => return None,
        })
    }

    fn url(&mut self) -> String {
        format!("\"{}\"", URL_PARTS.map(|part| self.pick(part)).concat())
    }

    fn printf(&mut self) -> String {
        let format =
            self.several(2, "|", |this| format!("%{}{}{}", this.pick(FLAGS), this.pick(WIDTHS), this.pick(VERBS)));
        // Under most verbs, Go prints a time's insides, with an address in memory.
        let operand = |this: &mut Self| loop {
            let value = this.value(b'a', 1);
            if !value.contains("toDate") && !value.contains("(semver") {
                return value;
            }
        };
        format!("printf \"{format}\" {}", self.several(2, " ", operand))
    }

    fn value(&mut self, letter: u8, depth: usize) -> String {
        match letter {
            b's' if self.rng.u8(..6) == 0 => self.quoted(NUMERALS, 1),
            b's' => {
                let most = if self.rng.u8(..10) == 0 { 60 } else { 5 };
                self.quoted(WORDS, most)
            }
            b'i' | b'u' => self.pick(INTS).to_owned(),
            b'f' => self.pick(FLOATS).to_owned(),
            b'b' => self.pick("true¦false").to_owned(),
            b'd' => self.pick("0¦7¦-1000¦1e9¦6e10¦3.6e12¦6.048e14").to_owned(),
            b'y' => self.pick(r#"nil¦(.Files.GetBytes "files/bytes")"#).to_owned(),
            b't' => format!("(toDate {})", self.pick(DATES)),
            b'z' => format!("{}.Location", self.value(b't', 0)),
            b'v' => format!("(semver {})", self.quoted(VERSIONS, 1)),
            b'l' | b'L' if depth == 0 || self.rng.u8(..3) == 0 => self.pick(LISTS).to_owned(),
            b'l' | b'L' => format!("(list {})", self.several(4, " ", |this| this.value(b'a', depth - 1))),
            b'm' if depth == 0 || self.rng.u8(..4) == 0 => self.pick(MAPS).to_owned(),
            b'm' => {
                let entry = |this: &mut Self| {
                    let (key, letter) = (
                        if this.rng.u8(..8) == 0 { this.value(b's', 0) } else { this.quoted(KEYS, 1) },
                        *this.rng.choice(b"aam").unwrap(),
                    );
                    format!("{key} {}", this.value(letter, depth - 1))
                };
                format!("(dict {})", self.several(3, " ", entry))
            }
            _ => match self.rng.u8(..24) {
                0..4 => self.pick(OTHERS).to_owned(),
                4 => self.value(b't', 0) + self.pick("¦¦.Month"),
                5 => "(semver \"v1.2.3-rc\")".to_owned(),
                _ => {
                    let letter = *self.rng.choice(b"sssiifflm").unwrap();
                    self.value(letter, depth)
                }
            },
        }
    }
}
