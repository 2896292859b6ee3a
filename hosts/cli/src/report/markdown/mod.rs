//! The report as a pull-request comment. Text from manifests and servers only ever stands inside code.
//!
//! It is made of items, each of which is whole Markdown. `fit` leaves out whole parts of those, so the report never
//! ends inside a fence or a `<details>`.

mod fit;
mod item;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use aileron_runtime::wit::report::Entry;

use super::Heading;
use super::wording::{RunMode, is_noteworthy, summary};
use fit::LeftOut;
use item::{Item, Section};
use syntax::short_code;

/// GitHub takes 65,536 characters. The rest is for a workflow to add a marker or a link.
const MOST_BYTES: usize = 65_000;
/// Enough for the sections' titles, and for saying what was left out.
const FRAME_BYTES: usize = 1000;
const MOST_ORGS: usize = 5;

pub fn report(entries: &[Entry], mode: RunMode, heading: &Heading) -> String {
    let label = if mode == RunMode::Plan { "plan" } else { "result" };
    let mut out = format!("### Aileron {label}: {}\n{}", summary(entries, mode), target(entries, heading));

    let of_entries = entries.iter().filter(is_noteworthy).map(|entry| Item::of_entry(entry, mode));
    let mut items: Vec<Item> = of_entries.chain(heading.jobs.iter().map(|job| Item::of_job(job))).collect();
    let totals = Section::ALL.map(|section| items.iter().filter(|item| item.section == section).count());
    let needs_titles = items.iter().any(|item| item.section != Section::Other);
    let left_out = fit::fit(&mut items, MOST_BYTES.saturating_sub(out.len() + FRAME_BYTES));

    for (section, total) in Section::ALL.into_iter().zip(totals).filter(|(_, total)| *total > 0) {
        if needs_titles {
            out += &format!("\n#### {} ({total})\n", section.title());
        }
        let shown: Vec<String> = items.iter().filter(|item| item.section == section).map(Item::text).collect();
        out += &shown.concat();
        if shown.len() < total {
            out += &format!("\n*{} not listed.*\n", total - shown.len());
        }
    }
    out + &apology(&left_out)
}

/// The environment and the orgs, as a paragraph.
fn target(entries: &[Entry], heading: &Heading) -> String {
    let orgs: BTreeSet<&str> = entries.iter().map(|entry| entry.id.org.as_str()).collect();
    let mut names = orgs.iter().take(MOST_ORGS).map(|org| short_code(org)).collect::<Vec<_>>().join(", ");
    if orgs.len() > MOST_ORGS {
        names += &format!(" and {} more", orgs.len() - MOST_ORGS);
    }
    let plural = if orgs.len() > 1 { "s" } else { "" };
    match heading.environment.as_deref().map(short_code) {
        Some(environment) if orgs.is_empty() => format!("\nEnvironment {environment}.\n"),
        Some(environment) => format!("\nEnvironment {environment}, in org{plural} {names}.\n"),
        None if orgs.is_empty() => String::new(),
        None => format!("\nIn org{plural} {names}.\n"),
    }
}

fn apology(LeftOut { fields, diffs, notes, items }: &LeftOut) -> String {
    let parts =
        [("the fields of", fields), ("the diffs of", diffs), ("notes and long text of", notes), ("all of", items)];
    let part = |(what, count): (&str, &usize)| match count {
        0 => None,
        1 => Some(format!("{what} 1 entry")),
        _ => Some(format!("{what} {count} entries")),
    };
    let parts: Vec<String> = parts.into_iter().filter_map(part).collect();
    if parts.is_empty() {
        return String::new();
    }
    format!("\n---\n\n**Left out, to fit in a comment:** {}. `-o json` has every resource in full.\n", parts.join("; "))
}
