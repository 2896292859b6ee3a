//! Which login and certificates a server gets: those of the command's flags, or those that Helm has stored for it.

use std::path::PathBuf;

use aileron_registry::{Access, shown};
use url::Url;

use crate::helm_config::HelmConfig;
use crate::locate::{Place, Remote, alias};
use crate::{Renderer, TemplateError, wit};

/// What a server is to the command, which decides how much of the flags is meant for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It has the chart that the command names.
    Named,
    /// The same server, for a dependency.
    SameServer,
    /// It has all the missing dependencies of a chart on this machine.
    OnlyServer,
    /// It has some of them.
    OneOfSeveral,
    /// Another's chart names it.
    Stranger,
}

/// A chart's place, and the repository of `helm repo add` that was named for it.
pub struct Located<'a> {
    pub place: Place,
    pub named: Option<&'a wit::Repository>,
}

impl From<Place> for Located<'_> {
    fn from(place: Place) -> Self {
        Located { place, named: None }
    }
}

impl Renderer {
    /// `repository` is a URL, or `@NAME` or `alias:NAME`.
    pub(crate) fn in_repository(&self, repository: &str, chart: &str) -> Result<Located<'_>, TemplateError> {
        let named = match alias(repository) {
            Some(_) if self.options.helm.is_none() => return Err(TemplateError::NamesNotRead),
            Some(name) => Some(self.added_as(name)?.ok_or_else(|| TemplateError::NotAdded(name.to_owned()))?),
            None => None,
        };
        let place = Place::in_repository(named.map_or(repository, |named| &named.url), chart, &self.options)?;
        Ok(Located { place, named })
    }

    pub(crate) fn added_as(&self, name: &str) -> Result<Option<&wit::Repository>, TemplateError> {
        Ok(self.added_repositories()?.iter().find(|added| added.name == name))
    }

    pub(crate) fn access(
        &self,
        remote: &Remote,
        named: Option<&wit::Repository>,
        standing: Standing,
    ) -> Result<Access, TemplateError> {
        let mut stored = match (named, remote) {
            (Some(named), _) => access_of(named),
            (_, Remote::Oci(_)) => self.registry_access(),
            (_, Remote::Repository(url, _)) => self.repository_access(url)?,
            (_, Remote::Archive(url)) => self.stored_access(|added| shown(url).starts_with(added))?,
        };
        // A login in the URL wins over a stored one.
        if let (None, Remote::Repository(url, _) | Remote::Archive(url)) = (named, remote)
            && (!url.username().is_empty() || url.password().is_some())
        {
            stored.login = None;
        }
        Ok(with_flags(stored, self.options.flags.clone(), standing))
    }

    pub(crate) fn registry_access(&self) -> Access {
        Access { helm_logins: self.options.helm.as_ref().and_then(HelmConfig::logins), ..Access::default() }
    }

    pub(crate) fn repository_access(&self, url: &Url) -> Result<Access, TemplateError> {
        self.stored_access(|added| shown(url) == added)
    }

    /// Of the first repository whose address, with a last `/`, fits.
    fn stored_access(&self, fits: impl Fn(&str) -> bool) -> Result<Access, TemplateError> {
        let is_match = |added: &&wit::Repository| {
            Url::parse(&added.url).is_ok_and(|url| fits(&format!("{}/", shown(&url).trim_end_matches('/'))))
        };
        Ok(self.added_repositories()?.iter().find(is_match).map(access_of).unwrap_or_default())
    }
}

fn access_of(added: &wit::Repository) -> Access {
    let path = |text: &String| (!text.is_empty()).then(|| PathBuf::from(text));
    Access {
        login: (!added.username.is_empty()).then(|| (added.username.clone(), added.password.clone())),
        ca_file: path(&added.ca_file),
        cert_file: path(&added.cert_file),
        key_file: path(&added.key_file),
        skips_verifying: added.skips_verifying,
        passes_credentials: added.passes_credentials,
        ..Access::default()
    }
}

fn with_flags(mut access: Access, flags: Access, standing: Standing) -> Access {
    let has_chart = matches!(standing, Standing::Named | Standing::SameServer);
    let is_meant = has_chart || standing == Standing::OnlyServer;
    if flags.ca_file.is_some() && (is_meant || access.ca_file.is_none()) {
        (access.ca_file, access.trusts_system) = (flags.ca_file, !is_meant);
    }
    if flags.cert_file.is_some() && is_meant {
        (access.cert_file, access.key_file) = (flags.cert_file, flags.key_file);
    }
    if has_chart {
        access.login = flags.login.or(access.login);
    }
    if standing != Standing::Stranger {
        access.skips_verifying |= flags.skips_verifying;
        access.is_plain_http |= flags.is_plain_http;
    }
    // A dependency's index is not one that the user has chosen to trust.
    access.passes_credentials |= flags.passes_credentials && standing == Standing::Named;
    access
}
