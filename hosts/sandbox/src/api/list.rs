//! Lists and query results, a page at a time.

use axum::http::Method;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::query::Query;
use super::route::Route;
use super::{Api, Reply, Request};
use crate::address::{Address, Collection};
use crate::guess::Alternative;
use crate::json::{set, take};
use crate::refusal::Refusal;
use crate::status;
use crate::store::Resource;

/// Where the next page starts. It names the last item rather than an offset, so writes between pages neither repeat
/// nor skip the other items, and it carries the query, so the server remembers nothing.
#[derive(Deserialize, Serialize)]
struct Cursor {
    gvc: Option<String>,
    name: String,
    sort_key: Value,
    query: Value,
}

impl Cursor {
    fn of(request: &Request) -> Result<Option<Self>, Refusal> {
        let decode = |text| serde_json::from_slice(&URL_SAFE_NO_PAD.decode(text).ok()?).ok();
        let invalid = || Refusal::Invalid("the cursor is not valid".to_owned());
        request.parameter("cursor").map(|text| decode(text).ok_or_else(invalid)).transpose()
    }

    fn encode(&self) -> String {
        URL_SAFE_NO_PAD.encode(json!(self).to_string())
    }

    fn address_in(&self, collection: &Collection) -> Address {
        Address { gvc: self.gvc.clone(), ..collection.item(&self.name) }
    }
}

/// The reply that a list or a query would get if there were no items. Other requests have none.
pub(crate) fn empty_page(request: &Request) -> Option<Reply> {
    let (kind, item_kind) = match (request.method, Route::parse(request.path)?) {
        (&Method::GET, Route::Collection(collection)) => ("list", collection.kind.name()),
        (&Method::GET, Route::Commands(_, None)) => ("list", "command"),
        (&Method::GET | &Method::POST, Route::Query(collection)) => ("queryresult", collection.kind.name()),
        _ => return None,
    };
    let links = json!([{ "rel": "self", "href": request.path }]);
    Some(Reply::ok(json!({ "kind": kind, "itemKind": item_kind, "items": [], "links": links })))
}

impl Api {
    pub(super) fn list(&self, collection: &Collection, request: &Request) -> Result<Reply, Refusal> {
        self.page(collection, &collection.to_string(), &Value::Null, Cursor::of(request)?).map(Reply::ok)
    }

    /// A POST asks the query, and a GET follows a `next` link.
    pub(super) fn query(&self, collection: &Collection, request: &Request) -> Result<Reply, Refusal> {
        let cursor = Cursor::of(request)?;
        let query = match &cursor {
            Some(cursor) => cursor.query.clone(),
            None if request.method == Method::POST => request.object()?,
            None => return Err(Refusal::NotAllowed("a query starts with a POST".to_owned())),
        };
        let mut page = self.page(collection, &format!("{collection}/-query"), &query, cursor)?;
        set(&mut page, "kind", "queryresult");
        set(&mut page, "query", query);
        Ok(Reply::ok(page))
    }

    fn page(&self, collection: &Collection, path: &str, body: &Value, after: Option<Cursor>) -> Result<Value, Refusal> {
        let query = Query::parse(body, &self.options)?;
        let size = self.options.page_size;
        let mut found = self.select(collection, &query, after, size.saturating_add(1));
        let has_more = found.len() > size;
        found.truncate(size);

        let mut links = vec![json!({ "rel": "self", "href": path })];
        if let Some((address, resource)) = found.last().filter(|_| has_more) {
            let sort_key = query.sort.map(|sort| sort.key(&resource.object).clone()).unwrap_or_default();
            let next = Cursor { gvc: address.gvc.clone(), name: address.name.clone(), sort_key, query: body.clone() };
            links.push(json!({ "rel": "next", "href": format!("{path}?cursor={}", next.encode()) }));
        }
        let mut items: Vec<Value> =
            found.iter().map(|(address, item)| status::view(&self.store, address, item)).collect();
        for item in items.iter_mut().filter(|_| self.options.chose(Alternative::NoListHealth)) {
            take(item, "health");
        }
        Ok(json!({ "kind": "list", "itemKind": collection.kind.name(), "items": items, "links": links }))
    }

    /// Only a sorted query reads its whole collection for each page.
    fn select<'a>(
        &'a self,
        collection: &'a Collection,
        query: &Query,
        after: Option<Cursor>,
        limit: usize,
    ) -> Vec<(&'a Address, &'a Resource)> {
        let selected = |(_, resource): &(&Address, &Resource)| query.selects(&resource.object);
        let Some(sort) = &query.sort else {
            let start = after.map(|cursor| cursor.address_in(collection));
            return self.store.members(collection, start).filter(selected).take(limit).collect();
        };
        let mut found: Vec<_> = self.store.members(collection, None).filter(selected).collect();
        if let Some(cursor) = after {
            let last = cursor.address_in(collection);
            found.retain(|(address, resource)| {
                sort.compare(sort.key(&resource.object), &cursor.sort_key).then_with(|| (*address).cmp(&last)).is_gt()
            });
        }
        // The sort is stable, so equal keys stay in order of address, as the cursor expects.
        found.sort_by(|(_, a), (_, b)| sort.compare(sort.key(&a.object), sort.key(&b.object)));
        found.truncate(limit);
        found
    }
}
