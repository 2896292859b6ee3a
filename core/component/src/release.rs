//! The `release` interface.

use aileron_engine::release::{self, Ledger, Row};

use crate::Component;
use crate::api::{lift_replies, lower_halt};
use crate::bindings::exports::aileron::engine::release as wit;

type Halted<T> = Result<Result<T, wit::Halt>, wit::Misuse>;

impl wit::Guest for Component {
    fn list_releases(org: String, replies: Vec<wit::Reply>) -> Halted<Vec<wit::Revision>> {
        Ok(release::list(&org, &lift_replies(replies)).map(lower_rows).map_err(lower_halt))
    }

    fn history(org: String, name: String, replies: Vec<wit::Reply>) -> Halted<Vec<wit::Revision>> {
        let rows = Ledger::open(&org, &name, &lift_replies(replies)).and_then(|ledger| Ok(ledger.history()?));
        Ok(rows.map(lower_rows).map_err(lower_halt))
    }
}

fn lower_rows(rows: Vec<Row>) -> Vec<wit::Revision> {
    let lower = |Row { name, number, gvc, updated, status, chart, version, app_version, description }| wit::Revision {
        name,
        number,
        gvc,
        updated,
        status,
        chart,
        version,
        app_version,
        description,
    };
    rows.into_iter().map(lower).collect()
}
