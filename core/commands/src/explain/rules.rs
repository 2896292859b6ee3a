//! Rules, for the terminal and for the manual.

use aileron_lint::{Example, GROUPS, Group, Rule};

use super::wrap;

pub(super) fn rule(rule: &Rule) -> String {
    let example: String = diff(&rule.example).iter().map(|line| format!("  {line}\n")).collect();
    format!("{}  {}\n\n{}\n{}\n{example}", rule.name, facts(rule), wrap(rule.summary, 0), wrap(rule.reason, 0))
}

pub(super) fn group(group: &Group) -> String {
    let line = |rule: &&Rule| format!("  {:32}{:9}{}\n", rule.name, rule.level.name(), rule.summary);
    format!("Rules in the group {}:\n{}", group.name, group.rules.iter().map(line).collect::<String>())
}

/// Every rule, as a page of Markdown.
pub(crate) fn reference() -> String {
    let mut page = "# Rules\n\n<!-- `make generate` writes this page from core/lint/src/rules. -->\n\n".to_owned();
    page.push_str(
        "[Lint](lint.md) says how to set a rule's level. Each example shows a mistake and what mends it.\n\n",
    );
    page.push_str("| Group | Rules |\n|---|---|\n");
    for Group { name, rules } in &GROUPS {
        let links: Vec<String> = rules.iter().map(|rule| format!("[{0}](#{0})", rule.name)).collect();
        page.push_str(&format!("| `{name}` | {} |\n", links.join(", ")));
    }
    for group in &GROUPS {
        page.push_str(&format!("\n## The group `{}`\n", group.name));
        for rule in group.rules {
            let text = wrap(&format!("{} {}", rule.summary, rule.reason), 0);
            let example = diff(&rule.example).join("\n");
            page.push_str(&format!("\n### {}\n\n*{}*\n\n{text}\n```diff\n{example}\n```\n", rule.name, facts(rule)));
        }
    }
    page
}

fn facts(rule: &Rule) -> String {
    let kinds = (!rule.kinds.is_empty()).then(|| format!("on {}", rule.kinds.join(", ")));
    let scope = rule.needs_others().then(|| "across resources".to_owned());
    [Some(rule.level.name().to_owned()), kinds, scope].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// An example has one change, so all that differs lies between the lines that its two versions start and end with.
fn diff(example: &Example) -> Vec<String> {
    let corrected = example.corrected();
    let (old, new): (Vec<&str>, Vec<&str>) = (example.mistaken().lines().collect(), corrected.lines().collect());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let parts = [(' ', &old[..head]), ('-', &old[head..old_end]), ('+', &new[head..new_end]), (' ', &old[old_end..])];
    parts.into_iter().flat_map(|(mark, lines)| lines.iter().map(move |line| format!("{mark} {line}"))).collect()
}
