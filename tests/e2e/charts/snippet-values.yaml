text: Hello World
blank: ""
nothing: null
int: 3
big: 1000000
huge: 123456789012345678901234
float: 1.5
tiny: 0.00001
octal: 0755
newOctal: 0o17
hex: 0x1F
underscored: 1_000
sexagesimal: 12:30
exponent: 1e3
yesWord: yes
offWord: off
day: 2024-01-02
tilde: ~
list: [b, a, c, a]
numbers: [3, 1, 2]
mixed: [1, a, true, null, {k: v}, [x]]
none: []
hollow: {}
map: {b: 2, a: 1, c: {z: 1, y: [1, 2]}}
keys: {1: one, true: yes, a10: x, a2: x, B: x, _: x, "y": x}
base: &base {p: 1, q: 2}
merged: {<<: *base, q: 3}
script: |
  line one
    line two
long: a very long sentence that goes on and on and on until it is well past the width at which a writer folds it over
tricky: ["on", "1.10", "0755", "null", "a: b", " x", "x ", "- x", "#x", "é😀", "a\tb", "", "'", "\"", "<&>", "1e3", "12:30", "2024-01-02", "a\n", "a\n\n", " a\nb", "~", "*a", "="]
template: "{{ .Values.text | upper }}-{{ include \"greet\" \"x\" }}"
