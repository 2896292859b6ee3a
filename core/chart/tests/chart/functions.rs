//! Template functions, where Go's or Sprig's behaviour is not the obvious one. The end-to-end tests compare every
//! function with Helm.

use aileron_chart::Job;

use crate::{assert_fails, assert_prints, job, print_with};

#[test]
fn numbers_from_values_are_floats() {
    assert_prints(
        "{few: 3, many: 2000000}",
        &[
            (
                "{{ .Values.few }} {{ .Values.many }} {{ int .Values.many }} {{ typeOf .Values.few }}",
                "3 2e+06 2000000 float64",
            ),
            (r#"{{ printf "%d" .Values.few }} {{ eq .Values.few 3.0 }}"#, "%!d(float64=3) true"),
        ],
    );
    let cause = "1:4: eq: cannot compare float64 with int; numbers from values are floats, so use `int`";
    assert_fails("few: 3", &[("{{ eq .Values.few 3 }}", cause)]);
}

#[test]
fn arithmetic() {
    assert_prints(
        "",
        &[
            (
                r#"{{ int "0x10" }} {{ int "20.00" }} {{ int "100" }} {{ int "2.5" }} {{ int "2." }} {{ int 2.5 }}"#,
                "16 20 100 0 0 2",
            ),
            (r#"{{ add 1 "2" 3.9 }} {{ div -9 2 }} {{ mod -9 2 }} {{ max 1 5 2 }}"#, "6 -4 -1 5"),
            ("{{ addf 0.1 0.7 }} {{ divf 1 3 }} {{ round 2.345 1 }}", "0.8 0.3333333333333333 2.3"),
            ("{{ divf 2 3 }} {{ divf -5 1e17 }} {{ addf 1e17 1 -1e17 }}", "0.6666666666666667 -1e-16 1"),
            ("{{ until 3 }} {{ untilStep 9 0 -4 }} {{ seq 3 1 }}", "[0 1 2] [9 5 1] 3 2 1"),
        ],
    );
    assert_fails(
        "",
        &[
            ("{{ mod 1 0 }}", "1:4: mod: cannot divide by zero"),
            ("{{ divf 1 2 0 }}", "1:4: divf: cannot divide by zero"),
        ],
    );
}

#[test]
fn printing() {
    assert_prints(
        "",
        &[
            (r#"{{ print 1 2 "a" 3 }}"#, "1 2a3"),
            (
                r#"{{ printf "%04d|%-4s|%+.1f|% d|%#x|%e" -7 "a" 1.25 3 255 1500.0 }}"#,
                "-007|a   |+1.2| 3|0xff|1.500000e+03",
            ),
            (
                r#"{{ printf "%[2]s %[1]q" "a" "b" }} {{ printf "%s %s" "a" }} {{ printf "a" 1 }}"#,
                r#"b "a" a %!s(MISSING) a%!(EXTRA int=1)"#,
            ),
            (r#"{{ dict "b" (list 1 nil) "a" true }}"#, "map[a:true b:[1 <nil>]]"),
        ],
    );
}

#[test]
fn strings() {
    assert_prints(
        "",
        &[
            (r#"{{ upper "aß" }} {{ title "a-b c_d" }} {{ swapcase "aB cD" }}"#, "Aß A-B C_d Ab Cd"),
            (r#"{{ snakecase "myHTTPServer" }} {{ camelcase "my_http_server" }}"#, "my_http_server MyHttpServer"),
            (r#"{{ trunc -3 "release" }} {{ substr 2 99 "release" }} {{ abbrev 6 "release" }}"#, "ase lease rel..."),
            (r#"{{ nindent 2 "a\nb" }}"#, "\n  a\n  b"),
            (r#"{{ quote "a\"\n" nil 1 }} {{ squote "a" }}"#, r#""a\"\n" "1" 'a'"#),
            (r#"{{ splitn "" 2 "abc" }} {{ splitList "," "a,,b" | join "+" }}"#, "map[_0:a _1:bc] a++b"),
            (
                r#"{{ wrap 4 "a b longword c" }}|{{ wrapWith 4 "/" "a b longword c" }}"#,
                "a b\nlongword\nc|a b/long/word/c",
            ),
            (
                r#"{{ urlquery "a b+%20é" }} {{ html "<'>" }} {{ js "'<" }}"#,
                r"a+b%2B%2520%C3%A9 &lt;&#39;&gt; \'\u003C",
            ),
        ],
    );
}

#[test]
fn maps_are_shared_and_lists_are_copied() {
    assert_prints(
        "",
        &[
            (
                r#"{{ $a := dict }}{{ $b := $a }}{{ $c := deepCopy $a }}{{ $_ := set $a "k" 1 }}{{ $b }}{{ $c }}"#,
                "map[k:1]map[]",
            ),
            ("{{ $a := list 1 }}{{ append $a 2 }}{{ $a }}", "[1 2][1]"),
            (r#"{{ merge (dict "a" 1 "b" false) (dict "a" 2 "b" true) }}"#, "map[a:1 b:true]"),
            (r#"{{ mergeOverwrite (dict "m" (dict "a" 1 "b" 1)) (dict "m" (dict "b" 0)) }}"#, "map[m:map[a:1 b:0]]"),
            (
                r#"{{ dig "a" "b" "none" (dict "a" (dict)) }} {{ uniq (list 1 1.0 1) }} {{ slice (list 1 2 3) 1 }}"#,
                "none [1 1] [2 3]",
            ),
        ],
    );
    assert_fails(
        "",
        &[
            ("{{ index (list 1) -1 }}", "1:4: index: there is no item -1"),
            ("{{ slice (list 1) 0 2 }}", "1:4: slice: the range is outside the list"),
        ],
    );
}

#[test]
fn encodings() {
    assert_prints(
        "",
        &[
            (
                r#"{{ toJson (dict "a" "<" "b" (list 1.0 1e21 nil)) }} {{ toRawJson "<" }}"#,
                r#"{"a":"\u003c","b":[1,1e+21,null]} "<""#,
            ),
            (r#"{{ toPrettyJson (dict "a" (list 1 (dict))) }}"#, "{\n  \"a\": [\n    1,\n    {}\n  ]\n}"),
            (r#"{{ toToml (dict "t" (dict "x" 1.0) "a b" "c") }}"#, "\"a b\" = \"c\"\n\n[t]\n  x = 1.0\n"),
            (r#"{{ hasKey (fromJson "[") "Error" }} {{ b64enc "hi" }} {{ b64dec "aGk=" }}"#, "true aGk= hi"),
            (r#"{{ sha256sum "" | trunc 16 }}"#, "e3b0c44298fc1c14"),
        ],
    );
}

#[test]
fn patterns_paths_and_dates() {
    assert_prints(
        "",
        &[
            (r#"{{ regexReplaceAll "(a+)b" "aab ab" "<${1}>" }} {{ regexMatch "^a{x}$" "a{x}" }}"#, "<aa> <a> true"),
            (r#"{{ regexSplit ", *" "a, b," -1 | toJson }} {{ regexQuoteMeta "a.b-c" }}"#, r#"["a","b",""] a\.b-c"#),
            (r#"{{ clean "a/./b/../../../c" }} {{ base "a/b/" }} {{ ext "a.b/c" }}."#, "../c b ."),
            (r#"{{ urlJoin (dict "scheme" "s" "host" "h" "path" "/a b;=@$&+,:") }}"#, "s://h/a%20b;=@$&+,:"),
            (
                r#"{{ toDate "2 Jan 2006" "29 feb 2024" | dateModify "36h" | date "Mon 2006-01-02 3PM" }}"#,
                "Fri 2024-03-01 12PM",
            ),
        ],
    );
    assert_fails(
        "",
        &[(r#"{{ mustToDate "2006-01-02" "2023-02-29" }}"#, "1:4: mustToDate: the text does not fit the layout")],
    );
}

#[test]
fn the_built_in_objects() {
    let files = [("conf/a.ini", "x\ny\n"), ("conf/deep/b.ini", "z"), ("conf/c.txt", "")];
    let job = Job { namespace: Some("space".into()), is_upgrade: true, ..job(&files) };
    for (template, expected) in [
        ("{{ .Release.Name }} {{ .Release.Namespace }} {{ .Release.IsInstall }}", "rel space false"),
        (
            "{{ .Chart.Name }}-{{ .Chart.Version }} {{ .Chart.APIVersion }} {{ .Template.BasePath }}",
            "c-1.0.0 v2 c/templates",
        ),
        (
            r#"{{ .Files.Lines "conf/a.ini" }} [{{ .Files.Get "absent" }}] {{ .Files.GetBytes "conf/deep/b.ini" }}"#,
            "[x y] [] [122]",
        ),
        (r#"{{ (.Files.Glob "conf/**.ini").AsConfig }}"#, "a.ini: |\n  x\n  y\nb.ini: z"),
    ] {
        assert_eq!(print_with(job.clone(), template).unwrap(), expected);
    }
}

/// Releases store the seed, so these values are a stored format.
#[test]
fn what_a_seed_gives_never_changes() {
    let template =
        r#"{{ randAlphaNum 12 }} {{ randInt 0 1000 }} {{ shuffle "abcdef" }} {{ randBytes 3 }} {{ uuidv4 }}"#;
    assert_eq!(
        print_with(Job { seed: vec![1; 32], ..job(&[]) }, template).unwrap(),
        "26GgMk43fgw5 323 dcbfae hAOU 9f2946bd-60e3-4850-b998-690c381e4f89"
    );
}

#[test]
fn output_has_a_limit() {
    assert_fails("", &[(r#"{{ repeat 40000000 "a" }}"#, "1:4: repeat: the output is larger than 32 MiB")]);
}
