//! Gives each ProviderConfig's account its token, from a Secret or a file that may rotate.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use aileron_client::Token;
use aileron_runtime::wit::operator::{Credentials, Login};
use url::Url;

use crate::operator::Operator;

const PACE: Duration = Duration::from_secs(1);

/// The first round is over when this returns, so that a restart shows no token as missing.
pub fn start(operator: Arc<Operator>) {
    let mut accounts = refresh(&operator, &HashSet::new());
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(PACE).await;
            accounts = refresh(&operator, &accounts);
        }
    });
}

fn refresh(operator: &Arc<Operator>, before: &HashSet<String>) -> HashSet<String> {
    let (default, mut accounts) = (&operator.settings.api_url, HashSet::new());
    let providers = if operator.namespaces.config.is_namespaced { operator.namespaces.providers() } else { Vec::new() };
    for provider in providers {
        let inspected = operator.engine.inspect(&provider).ok();
        let Some(Login { account, endpoint, credentials }) = inspected.and_then(|found| found.login) else { continue };
        let token = match credentials {
            Credentials::Secret(name) => operator.org(&name).current_login().map(|login| login.token.clone()),
            Credentials::File(path) => std::fs::read_to_string(operator.settings.credentials_dir.join(path))
                .ok()
                .and_then(|text| Token::new(&text).ok()),
        };
        // A token must not go to the default API for a slip in its own endpoint.
        match endpoint.as_deref().map_or(Ok(default.clone()), Url::parse) {
            Ok(endpoint) => operator.set_token(&account, token, &endpoint),
            Err(_) => operator.set_token(&account, None, default),
        }
        accounts.insert(account);
    }
    for gone in before.difference(&accounts) {
        operator.set_token(gone, None, default);
    }
    accounts
}
