use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "too-many-tags",
    level: Level::Error,
    kinds: &[],
    summary: "A resource has more than 50 tags, or one that the platform does not take.",
    reason: "The platform refuses that many, a tag with no key, and a `cpln/logMetadata` of more than 63 \
             characters. The tag that names a resource's owner counts there too, so leave room for it.",
    example: Example {
        wrong: "
kind: agent
name: office
tags: {
  a0: 1, a1: 1, a2: 1, a3: 1, a4: 1, a5: 1, a6: 1, a7: 1, a8: 1, b0: 1, b1: 1, b2: 1, b3: 1, b4: 1, b5: 1,
  c0: 1, c1: 1, c2: 1, c3: 1, c4: 1, c5: 1, c6: 1, c7: 1, c8: 1, d0: 1, d1: 1, d2: 1, d3: 1, d4: 1, d5: 1,
  e0: 1, e1: 1, e2: 1, e3: 1, e4: 1, e5: 1, e6: 1, e7: 1, e8: 1, f0: 1, f1: 1, f2: 1, f3: 1, f4: 1, f5: 1,
  y0: 1, y1: 1, y2: 1, y3: 1, y4: 1,
  y5: 1 }
",
        change: (",\n  y5: 1", ""),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let tags = manifest.get("tags");
    let count = tags.entries().filter(|(key, value)| value.exists() && !key.starts_with("aileron.cpln.io/")).count();
    if count > 50 {
        report.add(tags, format!("the resource has {count} tags"), "use at most 50");
    }
    if tags.key("").exists() {
        report.add(tags.key(""), "a tag has no key", "give it one, or remove it").on_key();
    }
    let metadata = tags.key("cpln/logMetadata");
    if metadata.text().is_some_and(|text| text.encode_utf16().count() > 63) {
        report.add(metadata, "`cpln/logMetadata` is too long", "use at most 63 characters");
    }
}
