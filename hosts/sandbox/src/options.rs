//! The settings of a sandbox, which are also its command-line flags.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use humantime::parse_duration;

use crate::guess::Alternative;
use crate::{ExtraDefault, Fault, Guess, GvcToken, ImageReference, OrgToken, RegistryUrl};

// How the sandbox listens and behaves. A doc comment would replace the summary of `aileron sandbox`.
#[allow(missing_docs)]
#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// Loopback address to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    pub listen: SocketAddr,

    /// Org in which the GVCs of --gvc are made; every org exists on first use
    #[arg(long, default_value = "demo")]
    pub org: String,

    /// A GVC that exists from the start (repeatable)
    #[arg(long = "gvc", value_name = "NAME")]
    pub gvcs: Vec<String>,

    /// The only accepted token, besides those of --gvc-token and --org-token; without this flag any is
    #[arg(long)]
    pub token: Option<String>,

    /// A token that may only read one GVC and work inside it (repeatable)
    #[arg(long = "gvc-token", value_name = "TOKEN=GVC")]
    pub gvc_tokens: Vec<GvcToken>,

    /// A token that may do anything in one org, and nothing elsewhere (repeatable)
    #[arg(long = "org-token", value_name = "TOKEN=ORG")]
    pub org_tokens: Vec<OrgToken>,

    /// An image that the built-in registry holds from the start (repeatable)
    #[arg(long = "image", value_name = "ORG/NAME:TAG")]
    pub images: Vec<ImageReference>,

    /// A real registry on loopback, such as `http://127.0.0.1:5000`, in place of the built-in one
    #[arg(long, value_name = "URL")]
    pub registry: Option<RegistryUrl>,

    /// Time added to every API request, such as 50ms
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = parse_duration)]
    pub latency: Duration,

    /// API requests allowed in a second, and in a burst; the rest get 429
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub rate_limit: Option<u32>,

    /// Items in a page of a list or a query result
    #[arg(long, value_name = "N", default_value = "100")]
    pub page_size: usize,

    /// Time until a workload's new version is ready
    #[arg(long, value_name = "DURATION", default_value = "300ms", value_parser = parse_duration)]
    pub ready_after: Duration,

    /// Time that a job takes; by default that of --ready-after
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub job_duration: Option<Duration>,

    /// Time until a logged line can be read
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = parse_duration)]
    pub log_delay: Duration,

    /// Time for which a deleted workload or volume set stays readable
    #[arg(long, value_name = "DURATION", default_value = "100ms", value_parser = parse_duration)]
    pub delete_after: Duration,

    /// A default that no client knows, such as 'workload:spec.containers.*.newField=true' (repeatable)
    #[arg(long = "extra-default", value_name = "KIND:PATH=JSON")]
    pub extra_defaults: Vec<ExtraDefault>,

    /// A kind, or *, whose PUT keeps the fields that it omits; by default only identity (repeatable)
    #[arg(long, value_name = "KIND")]
    pub merge: Vec<String>,

    /// A kind, or *, whose PUT removes the fields that it omits (repeatable)
    #[arg(long, value_name = "KIND")]
    pub replace: Vec<String>,

    /// Let a PUT keep the tags that it omits
    #[arg(long)]
    pub merge_tags: bool,

    /// Another answer where the sandbox guesses, such as version-bump=on-change (repeatable)
    #[arg(long = "guess", value_name = "NAME=VALUE")]
    pub guesses: Vec<Guess>,

    /// A failure to inject, such as 'method=PUT,times=2,status=503' (repeatable)
    #[arg(long = "fault", value_name = "SPEC")]
    pub faults: Vec<Fault>,

    /// Seed for the faults that have a rate
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,

    /// File to which one JSON line is appended per request
    #[arg(long, value_name = "FILE")]
    pub request_log: Option<PathBuf>,
}

impl Options {
    /// The last guess of a name counts.
    pub(crate) fn chose(&self, alternative: Alternative) -> bool {
        self.guesses.iter().rfind(|guess| guess.alternative == alternative).is_some_and(|guess| guess.chosen)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            org: "demo".to_owned(),
            gvcs: Vec::new(),
            token: None,
            gvc_tokens: Vec::new(),
            org_tokens: Vec::new(),
            images: Vec::new(),
            registry: None,
            latency: Duration::ZERO,
            rate_limit: None,
            page_size: 100,
            ready_after: Duration::from_millis(300),
            job_duration: None,
            log_delay: Duration::ZERO,
            delete_after: Duration::from_millis(100),
            extra_defaults: Vec::new(),
            merge: Vec::new(),
            replace: Vec::new(),
            merge_tags: false,
            guesses: Vec::new(),
            faults: Vec::new(),
            seed: 0,
            request_log: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::Options;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: Options,
    }

    #[test]
    fn default_equals_the_defaults_of_the_flags() {
        let parsed = Command::parse_from(["sandbox"]).options;
        assert_eq!(format!("{parsed:?}"), format!("{:?}", Options::default()));
    }
}
