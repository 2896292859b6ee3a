//! The `release` interface.

use aileron_engine::read::Source;
use aileron_engine::release::{
    self, Basis, Charted, Draft, Entry, Halt, Intent, Ledger, Milestone, Proposal, Reckoning, Row,
};

use crate::Component;
use crate::bindings::exports::aileron::engine::release as wit;
use crate::manifests::{lift_all, lift_setting, lower};
use crate::reconcile::{lift_replies, lower_leftovers, lower_owner, lower_request};

type Halted<T> = Result<Result<T, wit::Halt>, wit::Misuse>;

impl wit::Guest for Component {
    fn list_releases(org: String, replies: Vec<wit::Reply>) -> Halted<Vec<wit::Revision>> {
        Ok(release::list(&org, &lift_replies(replies)).map(lower_rows).map_err(lower_halt))
    }

    fn open(org: String, name: String, replies: Vec<wit::Reply>) -> Halted<wit::Ledger> {
        let ledger = Ledger::open(&org, &name, &lift_replies(replies));
        Ok(ledger.map(|ledger| serde_json::json!(ledger).to_string()).map_err(lower_halt))
    }

    fn history(ledger: wit::Ledger) -> Halted<Vec<wit::Revision>> {
        Ok(lift_ledger(&ledger)?.history().map(lower_rows).map_err(lower_halt))
    }

    fn basis_of(ledger: wit::Ledger, install: bool, upgrade: bool, gvc: Option<wit::Setting>) -> Halted<wit::Basis> {
        let lower = |Basis { gvc, values, value_files, assignments, seed, is_installed }| wit::Basis {
            gvc,
            values,
            value_files,
            assignments,
            seed,
            is_installed,
        };
        Ok(lift_ledger(&ledger)?.basis(install, upgrade, gvc.map(lift_setting).as_ref()).map(lower).map_err(lower_halt))
    }

    fn recall(ledger: wit::Ledger, revision: Option<u32>) -> Halted<wit::Source> {
        let lower = |Source { name, bytes }| wit::Source { name, bytes };
        Ok(lift_ledger(&ledger)?.recall(revision).map(lower).map_err(lower_halt))
    }

    fn propose(ledger: wit::Ledger, proposal: wit::Proposal, replies: Vec<wit::Reply>) -> Halted<wit::Draft> {
        let wit::Proposal { intent, resources, include_data, description, now } = proposal;
        let proposal =
            Proposal { intent: lift_intent(intent), resources: lift_all(resources)?, include_data, description, now };
        let Draft { resources, leftovers, owner, is_redundant, follows_pending, entry } =
            match Draft::new(lift_ledger(&ledger)?, proposal, &lift_replies(replies)) {
                Ok(draft) => draft,
                Err(halt) => return Ok(Err(lower_halt(halt))),
            };
        Ok(Ok(wit::Draft {
            resources: resources.into_iter().map(lower).collect::<Result<_, _>>()?,
            leftovers: lower_leftovers(leftovers)?,
            owner: lower_owner(owner)?,
            is_redundant,
            follows_pending,
            entry: serde_json::json!(entry).to_string(),
        }))
    }

    fn commit(entry: String, milestone: wit::Milestone, replies: Vec<wit::Reply>) -> Halted<u32> {
        let entry: Entry = serde_json::from_str(&entry).map_err(|_| "a release's entry is damaged")?;
        let milestone = match milestone {
            wit::Milestone::Begin => Milestone::Begin,
            wit::Milestone::Confirm => Milestone::Confirm,
            wit::Milestone::End(wit::Reckoning { failure, remaining, most_revisions, now }) => {
                Milestone::End(Reckoning { failure, remaining, most_revisions: most_revisions as usize, now })
            }
        };
        Ok(entry.record(&milestone, &lift_replies(replies)).map_err(lower_halt))
    }
}

fn lift_ledger(ledger: &str) -> Result<Ledger, wit::Misuse> {
    serde_json::from_str(ledger).map_err(|_| "a release's ledger is damaged".to_owned())
}

fn lift_intent(intent: wit::Intent) -> Intent {
    match intent {
        wit::Intent::Deploy(wit::Charted { metadata, defaults, values, value_files, manifest, notes, gvc, seed }) => {
            Intent::Deploy(Box::new(Charted { metadata, defaults, values, value_files, manifest, notes, gvc, seed }))
        }
        wit::Intent::Rollback(number) => Intent::Rollback(number),
        wit::Intent::Uninstall => Intent::Uninstall,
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

fn lower_halt(halt: impl Into<Halt>) -> wit::Halt {
    match halt.into() {
        Halt::Send(requests) => wit::Halt::Send(requests.into_iter().map(lower_request).collect()),
        Halt::Failed(error) => wit::Halt::Failed(error.to_string()),
    }
}
