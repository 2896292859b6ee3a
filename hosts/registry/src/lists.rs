//! A registry's tags and repositories. It chooses the size of a page, and its `Link` header leads to the next.

use std::collections::HashSet;

use reqwest::header::LINK;
use reqwest::{Method, Request};
use serde_json::Value;

use crate::connection::Connection;
use crate::http::follow;
use crate::reference::Reference;
use crate::{LARGEST, RegistryError};

const MOST_PAGES: usize = 10_000;

impl Connection {
    pub async fn tags(&self, reference: &Reference) -> Result<Vec<String>, RegistryError> {
        self.list(&format!("{}/tags/list", reference.repository), "tags", reference).await
    }

    /// All that the registry of `reference` has.
    pub async fn repositories(&self, reference: &Reference) -> Result<Vec<String>, RegistryError> {
        self.list("_catalog", "repositories", reference).await
    }

    /// A list that cannot be had whole is an error, since a part of one would give the wrong newest version.
    async fn list(&self, path: &str, key: &str, subject: &Reference) -> Result<Vec<String>, RegistryError> {
        let (mut request, mut items, mut size) = (self.request(Method::GET, path), Vec::new(), 0);
        let mut seen = HashSet::new();
        while seen.insert(request.url().clone()) && seen.len() <= MOST_PAGES {
            let response = self.send(request, subject).await?;
            let mut links = response.headers().get_all(LINK).iter().filter_map(|header| header.to_str().ok());
            let next = links.find_map(next_link).map(|link| follow(response.url(), link));
            let body = self.server.body(response).await?;
            size += body.len();
            if size > LARGEST {
                return Err(RegistryError::TooLarge);
            }
            let page: Value =
                serde_json::from_slice(&body).map_err(|_| self.server.fault(format!("its {key} are not JSON")))?;
            // Some registries write an empty page as null.
            items.extend(page[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned));
            match next {
                None => return Ok(items),
                Some(None) => return Err(RegistryError::BadLink(subject.registry.clone())),
                Some(Some(url)) => request = Request::new(Method::GET, url),
            }
        }
        Err(self.server.fault(format!("its list of {key} does not end")))
    }
}

/// The target in a header such as `</a>; rel="prev", </b>; rel="next"`. One with no relation counts, as for Helm.
fn next_link(header: &str) -> Option<&str> {
    for link in header.split('<').skip(1) {
        let (target, parameters) = link.split_once('>')?;
        let mut parameters = parameters.split([';', ',']).filter_map(|parameter| parameter.split_once('='));
        let relation = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"));
        if relation.is_none_or(|(_, names)| names.split(['"', ' ']).any(|name| name.eq_ignore_ascii_case("next"))) {
            return Some(target);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_page_is_found_among_other_links() {
        for (header, next) in [
            (r#"</v2/a/tags/list?last=x%3D&n=2>; rel="next""#, Some("/v2/a/tags/list?last=x%3D&n=2")),
            (r#"</a>; rel="prev", </b,c>;REL=next, </d>; rel=last"#, Some("/b,c")),
            (r#"</a>; rel="last next""#, Some("/a")),
            ("</a>", Some("/a")),
            (r#"</a>; rel="prev""#, None),
            ("", None),
        ] {
            assert_eq!(next_link(header), next, "{header}");
        }
    }
}
