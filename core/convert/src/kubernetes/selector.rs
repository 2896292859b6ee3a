//! Label selectors, and the workloads that they pick.

use foldhash::HashMap;

use super::objects::labels;
use crate::source::Field;

pub type Labels<'a> = HashMap<&'a str, &'a str>;

#[derive(Default)]
pub struct Selector<'a> {
    equal: Vec<(&'a str, &'a str)>,
    /// A key, an operator and values.
    expressions: Vec<(&'a str, &'static str, Vec<&'a str>)>,
}

impl<'a> Selector<'a> {
    pub fn read(selector: Field<'a>) -> Selector<'a> {
        let expressions = selector.get("matchExpressions").items().filter_map(|expression| {
            expression.required("operator");
            let operator = expression.get("operator").choice(&["In", "NotIn", "Exists", "DoesNotExist"]);
            Some((expression.required("key")?, operator?, expression.get("values").texts()))
        });
        Selector { equal: labels(selector.get("matchLabels")), expressions: expressions.collect() }
    }

    /// As a Service has it.
    pub fn of_map(map: Field<'a>) -> Selector<'a> {
        Selector { equal: labels(map), expressions: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.equal.is_empty() && self.expressions.is_empty()
    }

    pub fn mentions(&self, word: &str) -> bool {
        let mut labels = self.equal.iter().flat_map(|(key, value)| [key, value]);
        labels.any(|text| text.contains(word))
            || self
                .expressions
                .iter()
                .any(|(_, operator, values)| *operator == "In" && values.iter().any(|value| value.contains(word)))
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        let holds = |(key, operator, values): &(&str, &str, Vec<&str>)| {
            let is_listed = labels.get(key).is_some_and(|value| values.contains(value));
            match *operator {
                "In" => is_listed,
                "NotIn" => !is_listed,
                _ => labels.contains_key(key) == (*operator == "Exists"),
            }
        };
        self.equal.iter().all(|(key, value)| labels.get(key) == Some(value)) && self.expressions.iter().all(holds)
    }
}

pub struct Pod<'a> {
    pub namespace: &'a str,
    pub labels: Labels<'a>,
    pub named_ports: HashMap<&'a str, u16>,
    pub account: &'a str,
    /// A StatefulSet's `serviceName`.
    pub subdomain: Option<&'a str>,
}

/// One for each workload, in their order.
#[derive(Default)]
pub struct Pods<'a> {
    pub all: Vec<Pod<'a>>,
    by_label: HashMap<(&'a str, &'a str), Vec<usize>>,
}

impl<'a> Pods<'a> {
    pub fn add(&mut self, pod: Pod<'a>) {
        for (key, value) in &pod.labels {
            self.by_label.entry((key, value)).or_default().push(self.all.len());
        }
        self.all.push(pod);
    }

    /// Only those with the selector's rarest label are looked at.
    pub fn select(&self, selector: &Selector<'a>, is_in_namespace: impl Fn(&str) -> bool) -> Vec<usize> {
        let with_label = selector.equal.iter().map(|label| self.by_label.get(label).map_or(&[][..], Vec::as_slice));
        let mut found =
            with_label.min_by_key(|pods| pods.len()).map_or_else(|| (0..self.all.len()).collect(), <[usize]>::to_vec);
        found.retain(|index| is_in_namespace(self.all[*index].namespace) && selector.matches(&self.all[*index].labels));
        found
    }
}
