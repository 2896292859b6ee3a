//! Which proxy the variables choose for a server. The API, the status socket and Kubernetes all ask here.

use hyper_util::client::proxy::matcher::Matcher;
use url::{Host, Url};

use crate::SettingsError;

const FOR_HTTPS: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
const FOR_HTTP: [&str; 4] = ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
const EXEMPT: [&str; 2] = ["NO_PROXY", "no_proxy"];

/// The proxy for an http or https URL. It may hold a password, and must not be shown.
pub fn proxy_for(url: &Url) -> Result<Option<Url>, SettingsError> {
    choose(url, |name| std::env::var(name).ok())
}

/// An http or https proxy. As in Go, one with no scheme is http.
pub fn parse_proxy(text: &str) -> Option<Url> {
    let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
    url.ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn choose(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Url>, SettingsError> {
    let first = |names: &[&'static str]| {
        names.iter().find_map(|name| Some((*name, variable(name).filter(|value| !value.trim().is_empty())?)))
    };
    let Some((name, proxy)) = first(if url.scheme() == "https" { &FOR_HTTPS } else { &FOR_HTTP }) else {
        return Ok(None);
    };
    if is_loopback(url) || first(&EXEMPT).is_some_and(|(_, list)| is_listed(url, &list)) {
        return Ok(None);
    }
    // Going direct instead would take the traffic past the proxy unnoticed.
    parse_proxy(proxy.trim()).map(Some).ok_or(SettingsError::BadProxy(name))
}

fn is_listed(url: &Url, list: &str) -> bool {
    // The matcher's `*` leaves out addresses, such as the API server's in a pod, and it knows no `*.DOMAIN`.
    let entries = list.split(',').map(|entry| match entry.trim() {
        "*" => "*,0.0.0.0/0,::/0",
        entry => entry.strip_prefix("*.").unwrap_or(entry),
    });
    // It answers only by choosing a proxy or none, so it is given one that is never dialled.
    let matcher = Matcher::builder().all("http://proxy.invalid").no(Vec::from_iter(entries).join(",")).build();
    url.origin().ascii_serialization().parse().is_ok_and(|origin| matcher.intercept(&origin).is_none())
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.to_canonical().is_loopback(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, String> {
        let variable = |name: &str| Some(variables.iter().find(|(key, _)| *key == name)?.1.to_owned());
        choose(&url.parse().unwrap(), variable).map(|proxy| proxy.map(String::from)).map_err(|error| error.to_string())
    }

    #[test]
    fn no_proxy_takes_names_domains_networks_and_a_star() {
        for (host, list, is_direct) in [
            ("api.a.test", "api.a.test", true),
            ("api.a.test", ",b.test, .a.test,", true),
            ("api.a.test", "a.test", true),
            ("api.a.test", "*.a.test", true),
            ("api.aa.test", "a.test,*.a.test", false),
            ("api.a.test", "b.test,*", true),
            ("192.0.2.1:6443", "192.0.2.0/24", true),
            ("192.0.2.1", "198.51.100.0/24,/,[", false),
            ("192.0.2.1", "*", true),
            ("[2001:db8::1]", "2001:db8::/32", true),
            ("[2001:db8::1]", "*", true),
            ("[2001:db8::1]", "192.0.2.0/24", false),
            ("localhost", "", true),
            ("127.0.0.2", "", true),
            ("[::1]:1", "", true),
        ] {
            let proxy = chosen(&format!("https://{host}"), &[("HTTPS_PROXY", "p.test:1"), ("no_proxy", list)]);
            assert_eq!(proxy, Ok((!is_direct).then(|| "http://p.test:1/".to_owned())), "{host} with {list}");
        }
    }

    #[test]
    fn the_scheme_picks_the_variable_and_an_empty_one_is_unset() {
        let variables = [("HTTPS_PROXY", ""), ("https_proxy", "https://u:p@s.test")];
        assert_eq!(chosen("https://a.test", &variables), Ok(Some("https://u:p@s.test/".to_owned())));
        assert_eq!(chosen("http://a.test", &variables), Ok(None));
    }

    #[test]
    fn an_unusable_proxy_is_an_error_where_it_would_be_used_and_is_not_shown() {
        for proxy in ["socks5://u:canary@p.test", "http://u:canary@", "u:canary@p.test:port"] {
            let error = chosen("https://a.test", &[("HTTPS_PROXY", proxy)]).unwrap_err();
            assert!(error.starts_with("HTTPS_PROXY ") && !error.contains("canary"), "{error}");
            assert_eq!(chosen("https://localhost", &[("HTTPS_PROXY", proxy)]), Ok(None));
        }
    }
}
