//! Workflow commands, which GitHub Actions shows as annotations.

use aileron_runtime::wit::report::Finding;

use crate::terminal::printable;
use crate::workflow::defuse;

pub fn annotation(finding: &Finding) -> String {
    let data = |text: &str| defuse(&printable(&text.replace('%', "%25").replace('\n', "%0A"))).into_owned();
    let origin = &finding.origin;
    let file = data(origin.file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let place = format!(
        "file={file},line={},col={},endColumn={}",
        origin.position.line, origin.position.column, finding.end_column
    );
    let (severity, message) = (super::severity(finding), data(&super::message_and_help(finding)));
    format!("::{severity} {place},title={}::{message}\n", finding.rule)
}
