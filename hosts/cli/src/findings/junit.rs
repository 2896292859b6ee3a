//! JUnit XML: a suite for each file, and a case for each finding. A clean file has one case, which passes.

use std::collections::HashMap;
use std::io;

use aileron_runtime::wit::report::Finding;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Findings, message_and_help, severity, text};
use crate::terminal::printable;
use crate::workflow::defuse_inline;

type Xml = Writer<Vec<u8>>;

pub fn write(findings: &Findings) -> io::Result<String> {
    let mut by_file: HashMap<&str, Vec<&Finding>> = HashMap::new();
    for finding in findings.all {
        by_file.entry(&finding.origin.file).or_default().push(finding);
    }
    let of_file = |file: &String| by_file.get(file.as_str()).map_or(&[][..], Vec::as_slice);
    let cases: usize = findings.files.iter().map(|file| of_file(file).len().max(1)).sum();
    let failures = findings.all.iter().filter(|finding| findings.fails(finding)).count();

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes([("name", "aileron lint"), ("tests", &cases.to_string()), ("failures", &failures.to_string())])
        .write_inner_content(|xml| {
            findings.files.iter().try_for_each(|file| suite(xml, file, of_file(file), findings))
        })?;
    Ok(defuse_inline(&String::from_utf8_lossy(&xml.into_inner()), "&#35;") + "\n")
}

fn suite(xml: &mut Xml, file: &str, found: &[&Finding], run: &Findings) -> io::Result<()> {
    let (file, failures) = (clean(file), found.iter().filter(|finding| run.fails(finding)).count().to_string());
    let attributes = [("name", &*file), ("tests", &found.len().max(1).to_string()), ("failures", &failures)];
    xml.create_element("testsuite").with_attributes(attributes).write_inner_content(|xml| {
        if found.is_empty() {
            xml.create_element("testcase").with_attributes([("name", "lint"), ("classname", &file)]).write_empty()?;
        }
        found.iter().try_for_each(|finding| case(xml, &file, finding, run.fails(finding)))
    })?;
    Ok(())
}

fn case(xml: &mut Xml, file: &str, finding: &Finding, fails: bool) -> io::Result<()> {
    let name = format!("{} at {}:{}", finding.rule, finding.origin.position.line, finding.origin.position.column);
    let detail = clean(&text::in_brief(finding));
    let attributes =
        [("name", &*name), ("classname", file), ("file", file), ("line", &finding.origin.position.line.to_string())];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        let message = clean(&message_and_help(finding));
        let element = if fails {
            xml.create_element("failure").with_attributes([("type", severity(finding)), ("message", &message)])
        } else {
            xml.create_element("system-out")
        };
        element.write_text_content(BytesText::new(&detail)).map(drop)
    })?;
    Ok(())
}

/// XML has no way of writing control characters, nor these two.
fn clean(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
