//! What a project, a command or an operator says about the rules.

use std::collections::HashMap;
use std::sync::OnceLock;

use aileron_model::kind::{KINDS, Kind};
use aileron_model::link::ResourceId;

use crate::cursor::Quoted;
use crate::external::External;
use crate::manifest::{EVERY_RULE, Manifest, SettingsView};
use crate::rule::{Level, Rule};
use crate::rules::{all_rules, grouped_rules, is_rule_or_group, rule_named, rule_suggestion};

/// The one quota that counts no kind: the replicas of a workload in a location.
const REPLICAS: &str = "replicas";

/// Levels, and facts about the org that no manifest holds.
#[derive(Clone, Debug)]
pub struct Settings {
    /// In the order of [`all_rules`].
    levels: Vec<Level>,
    /// For each kind, the rules that are on and their groups. It is worked out when first needed.
    by_kind: [OnceLock<Vec<(&'static str, &'static Rule)>>; KINDS.len()],
    external: Vec<External>,
    quotas: HashMap<&'static str, usize>,
}

/// Why a setting cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SettingError {
    #[error("{} is neither a rule nor a group; {}", Quoted(.0), rule_suggestion(.0))]
    UnknownRule(String),
    #[error("{} is not a level; use `error`, `warning` or `off`", Quoted(.0))]
    UnknownLevel(String),
    #[error("`{0}` is always an error, since nothing can be done with what cannot be read")]
    NotOptional(&'static str),
    #[error("{} is not a link such as `//secret/NAME` or `//gvc/GVC/identity/*`", Quoted(.0))]
    NotALink(String),
    #[error("{} is not a kind; use one such as `workload` or `domain`, or else `replicas`", Quoted(.0))]
    UnknownKind(String),
    #[error("expected NAME=LEVEL, such as `reserved-port=off`, but got {}", Quoted(.0))]
    NoLevel(String),
}

impl Default for Settings {
    fn default() -> Settings {
        let levels = all_rules().map(|rule| rule.level).collect();
        Settings { levels, by_kind: Default::default(), external: Vec::new(), quotas: HashMap::new() }
    }
}

impl Settings {
    /// Sets the levels of rules, groups or `all`. In whatever order they come, the narrower name wins. An error comes
    /// with the index of its pair.
    pub fn set_levels(&mut self, pairs: &[(&str, &str)]) -> Result<(), (usize, SettingError)> {
        let mut by_width: Vec<_> = pairs.iter().enumerate().collect();
        by_width.sort_by_key(|(_, (name, _))| (*name != EVERY_RULE, rule_named(name).is_some()));
        for (index, (name, level)) in by_width {
            self.set_level(name, level).map_err(|error| (index, error))?;
        }
        Ok(())
    }

    /// The same from `NAME=LEVEL`, as a flag has it.
    pub fn assign(&mut self, assignments: &[String]) -> Result<(), SettingError> {
        let texts = assignments.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
        let pairs = texts.map(|text| text.split_once('=').ok_or_else(|| SettingError::NoLevel(text.to_owned())));
        self.set_levels(&pairs.collect::<Result<Vec<_>, _>>()?).map_err(|(_, error)| error)
    }

    fn set_level(&mut self, name: &str, level: &str) -> Result<(), SettingError> {
        if !is_rule_or_group(name) {
            return Err(SettingError::UnknownRule(name.to_owned()));
        }
        let level = match level {
            "off" => Level::Off,
            "warning" | "warn" => Level::Warning,
            "error" => Level::Error,
            _ => return Err(SettingError::UnknownLevel(level.to_owned())),
        };
        let named = grouped_rules().find(|(group, rule)| name == rule.name || name == *group).map(|(_, rule)| rule);
        if let Some(rule) = named.filter(|rule| !rule.is_optional() && level != Level::Error) {
            return Err(SettingError::NotOptional(rule.name));
        }
        self.by_kind = Default::default();
        for ((group, rule), slot) in grouped_rules().zip(&mut self.levels) {
            // `all` is for loosening or tightening what is on, and opts in to nothing.
            let is_meant = name == rule.name || name == group || name == EVERY_RULE && *slot != Level::Off;
            if is_meant && rule.is_optional() {
                *slot = level;
            }
        }
        Ok(())
    }

    /// Says that what this link names exists, although no manifest at hand defines it.
    pub fn declare(&mut self, link: &str) -> Result<(), SettingError> {
        self.external.push(External::parse(link).ok_or_else(|| SettingError::NotALink(link.to_owned()))?);
        Ok(())
    }

    /// Says how many of a kind an org, or for a GVC-scoped kind each GVC, may hold. With `replicas` in the place of
    /// a kind, it says how many of those a workload may have.
    pub fn set_quota(&mut self, kind: &str, most: usize) -> Result<(), SettingError> {
        let key = match Kind::named(kind) {
            Some(kind) => kind.name,
            None if kind == REPLICAS => REPLICAS,
            None => return Err(SettingError::UnknownKind(kind.to_owned())),
        };
        self.quotas.insert(key, most);
        Ok(())
    }

    /// The rules that are on for a manifest's kind, and that it does not suppress.
    pub(crate) fn rules_for(&self, manifest: &Manifest) -> impl Iterator<Item = &'static Rule> {
        let kind = manifest.id.kind;
        let enabled = self.by_kind[kind.rank()].get_or_init(|| {
            let on = grouped_rules().zip(&self.levels).filter(|(_, level)| **level != Level::Off).map(|(rule, _)| rule);
            on.filter(|(_, rule)| rule.kinds.is_empty() || rule.kinds.contains(&kind.name)).collect()
        });
        let is_suppressed = |group: &str, rule: &Rule| {
            manifest.suppressed.iter().any(|name| [rule.name, group, EVERY_RULE].contains(name))
        };
        enabled.iter().filter(move |(group, rule)| !is_suppressed(group, rule)).map(|(_, rule)| *rule)
    }

    pub(crate) fn level(&self, rule: &Rule) -> Level {
        all_rules().zip(&self.levels).find(|(known, _)| known.name == rule.name).map_or(rule.level, |(_, level)| *level)
    }
}

impl SettingsView for Settings {
    fn is_declared(&self, id: &ResourceId) -> bool {
        self.external.iter().any(|external| external.covers(id))
    }

    fn quota(&self, kind: &Kind) -> Option<usize> {
        self.quotas.get(kind.name).copied()
    }

    fn replica_quota(&self) -> Option<usize> {
        self.quotas.get(REPLICAS).copied()
    }

    fn runs(&self, name: &str, manifest: &Manifest) -> bool {
        self.rules_for(manifest).any(|rule| rule.name == name)
    }
}
