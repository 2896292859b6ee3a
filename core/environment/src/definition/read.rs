//! From the document of `aileron.yaml` to its environments.

use std::rc::Rc;

use aileron_manifest::settings_file::{At, Mistake, help_with};
use aileron_model::document::Content;

use super::{Chart, Definition, Environment, Job, Layer, Source, Written};
use crate::placeholder::{Piece, pieces};
use crate::tree::{Place, Tree};

/// Those at the top of the file that are for environments.
pub const KEYS: [&str; 6] = ["name", "sources", "vars", "varFiles", "deploy", "environments"];
const OF_ENVIRONMENTS: [&str; 12] = [
    "org", "gvc", "token", "profile", "expires", "sources", "vars", "varFiles", "deploy", "overlays", "values",
    "shared",
];
pub(super) const LABEL: &str = "use lower-case letters, digits and `-`, with a letter or a digit at each end";
/// The platform's limit on a job.
const LONGEST_JOB_MS: u64 = 24 * 3_600_000;

type Result<T> = std::result::Result<T, Mistake>;

pub(super) fn is_label(text: &str) -> bool {
    let is_legal = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && text.bytes().all(is_legal) && !text.starts_with('-') && !text.ends_with('-')
}

impl Definition {
    /// `None` for a project that has no environments.
    pub fn read(root: &At, file: &str) -> Result<Option<Definition>> {
        if KEYS.iter().all(|key| root.get(key).is_none()) {
            return Ok(None);
        }
        let (reader, all, name) = (Reader(file.into()), root.required("environments")?, root.required("name")?);
        if !is_label(name.text()?) {
            return Err(name.mistake(LABEL));
        }
        let (common, mut environments) = (reader.layer(root)?, Vec::new());
        for ((key, at), entry) in all.entries()?.into_iter().zip(all.node.entries()) {
            if !is_label(&key.strip_suffix('*').map_or(key.to_owned(), |prefix| format!("{prefix}1"))) || key == "*" {
                let cause = format!("{key:?} cannot name an environment: {LABEL}. A pattern adds `*` to a prefix");
                return Err(Mistake { position: entry.position, ..all.mistake(cause) });
            }
            let name = Written { text: key.to_owned(), place: Place { position: entry.position, ..reader.place(&at) } };
            environments.push(reader.environment(name, &at, &common)?);
        }
        if environments.is_empty() {
            return Err(all.mistake("there is no environment"));
        }
        Ok(Some(Definition { name: name.text()?.to_owned(), common, environments, place: reader.place(&all) }))
    }
}

/// With the file's name.
struct Reader(Rc<str>);

impl Reader {
    fn place(&self, at: &At) -> Place {
        Place { file: self.0.clone(), position: at.node.position, last_line: at.node.end.line, ..Place::default() }
    }

    fn written(&self, at: &At) -> Result<Written> {
        Ok(Written { text: at.text()?.to_owned(), place: self.place(at) })
    }

    fn optional(&self, parent: &At, key: &str) -> Result<Option<Written>> {
        parent.get(key).map(|at| self.written(&at)).transpose()
    }

    fn list(&self, parent: &At, key: &str) -> Result<Vec<Written>> {
        one_or_more(parent.get(key))?.iter().map(|item| self.written(item)).collect()
    }

    fn environment(&self, name: Written, at: &At, common: &Layer) -> Result<Environment> {
        at.only(&OF_ENVIRONMENTS)?;
        let (own, mut values) = (self.layer(at)?, Vec::new());
        if own.sources.is_empty() && common.sources.is_empty() {
            return Err(at.mistake("neither it nor the project has `sources`"));
        }
        let chart_name = |source: &Source| match source {
            Source::Chart(chart) => Some(chart.name.as_ref().unwrap_or(&chart.chart).text.clone()),
            Source::Manifests(_) => None,
        };
        let charts: Vec<String> = common.sources.iter().chain(&own.sources).filter_map(chart_name).collect();
        if let Some(by_chart) = at.get("values") {
            for (chart, files) in by_chart.entries()? {
                if !charts.iter().any(|known| known == chart) {
                    let known: Vec<&str> = charts.iter().map(String::as_str).collect();
                    let help = if known.is_empty() { "there is none".to_owned() } else { help_with(chart, &known) };
                    return Err(files.mistake(format_args!("no chart among the sources has this name; {help}")));
                }
                values.push((chart.to_owned(), self.list(&by_chart, chart)?));
            }
        }
        if let (Some(_), Some(profile)) = (at.get("token"), at.get("profile")) {
            return Err(profile.mistake("give `token` or `profile`, and not both"));
        }
        Ok(Environment {
            name,
            org: self.written(&at.required("org")?)?,
            gvc: self.written(&at.required("gvc")?)?,
            token_variable: at.get("token").map(|token| token_variable(&token)).transpose()?,
            profile: at.text_at("profile")?,
            expires_ms: at.get("expires").map(|expires| duration(&expires)).transpose()?,
            own,
            overlays: self.list(at, "overlays")?,
            values,
            shared: self.list(at, "shared")?,
        })
    }

    fn layer(&self, at: &At) -> Result<Layer> {
        let mut before = None;
        if let Some(deploy) = at.get("deploy") {
            deploy.only(&["before"])?;
            if deploy.node.entry("before").is_some() {
                before = Some(deploy.get("before").map(|job| self.job(&job)).transpose()?);
            }
        }
        let vars = at.get("vars").map(|vars| vars.entries().map(|_| Tree::of(vars.node, &self.0, &[])));
        Ok(Layer {
            sources: one_or_more(at.get("sources"))?.iter().map(|source| self.source(source)).collect::<Result<_>>()?,
            vars: vars.transpose()?,
            var_files: self.list(at, "varFiles")?,
            before,
        })
    }

    fn source(&self, at: &At) -> Result<Source> {
        if at.node.text().is_some() {
            return Ok(Source::Manifests(self.written(at)?));
        }
        at.only(&["chart", "version", "repo", "name", "values"])?;
        let (chart, version, repository) =
            (self.written(&at.required("chart")?)?, self.optional(at, "version")?, at.text_at("repo")?);
        let has_tag = chart.text.rsplit('/').next().is_some_and(|name| name.contains([':', '@']));
        let has_versions = chart.text.starts_with("catalog/") || chart.text.starts_with("oci://") && !has_tag;
        if version.is_none() && (has_versions || repository.is_some()) {
            return Err(at.mistake("`version` is missing, and without one any deploy could upgrade the chart"));
        }
        if let Some(latest) = at.get("version").filter(|version| version.node.text() == Some("latest")) {
            return Err(latest
                .mistake("name a version, or any deploy could upgrade the chart; `aileron catalog show` lists them"));
        }
        Ok(Source::Chart(Chart {
            chart,
            version,
            repository,
            name: self.optional(at, "name")?,
            values: self.list(at, "values")?,
        }))
    }

    fn job(&self, at: &At) -> Result<Job> {
        at.only(&["workload", "container", "command", "args", "timeout"])?;
        let words = |key: &str| -> Result<Vec<Written>> {
            let Some(list) = at.get(key) else { return Ok(Vec::new()) };
            let word = |item: &At| {
                let text = item.node.text().ok_or_else(|| item.mistake("expected text"))?;
                Ok(Written { text: text.to_owned(), place: self.place(item) })
            };
            let not_a_list = |_| list.mistake("expected a list of words, such as [bin/rails, \"db:migrate\"]");
            list.some_items().map_err(not_a_list)?.iter().map(word).collect()
        };
        let timeout_ms = match at.get("timeout") {
            Some(timeout) if duration(&timeout)? > LONGEST_JOB_MS => {
                return Err(timeout.mistake("a job can take 24h at most"));
            }
            timeout => timeout.map(|timeout| duration(&timeout)).transpose()?,
        };
        let (workload, container) = (self.written(&at.required("workload")?)?, self.optional(at, "container")?);
        Ok(Job { workload, container, command: words("command")?, args: words("args")?, timeout_ms })
    }
}

/// One path may stand for a list of it.
fn one_or_more(at: Option<At<'_>>) -> Result<Vec<At<'_>>> {
    match at {
        Some(at) if matches!(at.node.content, Content::List(_)) => at.items(),
        other => Ok(other.into_iter().collect()),
    }
}

fn token_variable(at: &At) -> Result<String> {
    match pieces(at.text()?)[..] {
        [Piece::Placeholder { scope: "secrets", name }] => Ok(name.to_owned()),
        _ => Err(at.mistake("a token does not belong in this file; name its variable, as `${{ secrets.NAME }}`")),
    }
}

fn duration(at: &At) -> Result<u64> {
    let parsed = humantime::parse_duration(at.text()?).ok().and_then(|time| u64::try_from(time.as_millis()).ok());
    parsed.filter(|ms| *ms >= 1000).ok_or_else(|| at.mistake("expected a time such as 30m, 12h or 5d"))
}
