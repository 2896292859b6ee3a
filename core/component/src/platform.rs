//! The `platform` interface.

use aileron_engine::platform::expand::{self, Expansion};
use aileron_engine::platform::{
    self, ChartSource, Context, Credentials, House, Order, Precinct, Provider, Rendered, ServedKind, Step,
};
use serde_json::{Value, json};

use crate::Component;
use crate::api::{lift_replies, lower_request};
use crate::bindings::exports::aileron::engine::platform as wit;
use crate::generated::lower_drawing;
use crate::manifests::{lift_source, lower_origin, lower_problem};

impl wit::Guest for Component {
    fn precinct_of(
        house: wit::House,
        namespace: Option<String>,
        providers: Vec<String>,
    ) -> Result<Result<wit::Precinct, String>, wit::Misuse> {
        let (house, namespace) = (lift_house(house), namespace.as_deref().map(parse).transpose()?);
        let providers = providers.iter().map(|it| parse(it)).collect::<Result<Vec<_>, _>>()?;
        let lower = |it: Precinct| wit::Precinct {
            is_elsewhere: !it.is_unknown && !it.is_in(&house),
            document: json!(it).to_string(),
        };
        Ok(Precinct::new(&house, namespace.as_ref(), &providers).map(lower))
    }

    fn login_of(provider: String) -> Result<Option<wit::Login>, wit::Misuse> {
        let lower = |provider: Provider| wit::Login {
            account: provider.account(),
            credentials: match provider.credentials {
                Credentials::Secret(name) => wit::Credentials::Secret(name),
                Credentials::File(path) => wit::Credentials::File(path),
            },
            endpoint: provider.endpoint,
        };
        Ok(Provider::read(&parse(&provider)?).ok().map(lower))
    }

    fn served_by(blueprint: String, groups: Vec<String>) -> Result<Option<wit::ServedKind>, wit::Misuse> {
        let lower = |ServedKind { group, version, kind, plural }| wit::ServedKind { group, version, kind, plural };
        Ok(platform::served_kind(&parse(&blueprint)?, &groups).map(lower))
    }

    fn steward(object: String, visit: wit::Visit, replies: Vec<wit::Reply>) -> Result<wit::Errand, wit::Misuse> {
        let wit::Visit { house, precinct, plural, blueprint, now, seed, has_token, is_in_use, rendered } = visit;
        let lift = |wit::Rendered { text, draws }| Rendered { text, draws };
        let rendered = rendered.into_iter().map(|it| it.map(lift)).collect();
        let (house, precinct) = (lift_house(house), lift_precinct(&precinct)?);
        let context = Context { house, precinct, plural, blueprint, now, seed, has_token, is_in_use, rendered };
        Ok(match platform::steward(parse(&object)?, &context, &lift_replies(replies)) {
            Step::Send(request) => wit::Errand::Call(lower_request(request)),
            Step::Ask(account, request) => wit::Errand::Send((account, lower_request(request))),
            Step::Render(order) => wit::Errand::Render(lower_order(*order)),
            Step::Done(again) => wit::Errand::Done(again),
        })
    }

    fn expansions(sources: Vec<wit::Source>) -> Result<Result<Vec<wit::Expansion>, wit::Problem>, wit::Misuse> {
        let lower = |Expansion { origin, title, release, order, check }| wit::Expansion {
            origin: lower_origin(origin),
            title,
            release: release.to_string(),
            order: lower_order(order),
            check: check.map(|(schema, spec)| (schema.to_string(), spec.to_string())),
        };
        let found = expand::expansions(&sources.into_iter().map(lift_source).collect::<Vec<_>>());
        Ok(found.map(|all| all.into_iter().map(lower).collect()).map_err(lower_problem))
    }

    fn expand(expansion: wit::Expansion, rendered: String) -> Result<Result<String, String>, wit::Misuse> {
        let wit::Order { name, namespace, org, gvc, .. } = expansion.order;
        let (value_files, literals, seed, pins, is_decoy, now) = Default::default();
        let order = Order {
            chart: ChartSource::Archive(Vec::new()),
            name,
            namespace,
            value_files,
            literals,
            org,
            gvc,
            seed,
            pins,
            is_decoy,
            now,
        };
        Ok(expand::manifests(&parse(&expansion.release)?, &order, &rendered))
    }
}

fn parse(json: &str) -> Result<Value, wit::Misuse> {
    serde_json::from_str(json).map_err(|_| "an object is not JSON".to_owned())
}

pub fn lift_precinct(document: &str) -> Result<Precinct, wit::Misuse> {
    serde_json::from_str(document).map_err(|_| "a precinct is damaged".to_owned())
}

fn lift_house(house: wit::House) -> House {
    let wit::House {
        is_namespaced,
        management,
        drift,
        shards,
        shard,
        namespace,
        chart_sources,
        blueprint_groups,
        interval_ms,
    } = house;
    House { is_namespaced, management, drift, shards, shard, namespace, chart_sources, blueprint_groups, interval_ms }
}

fn lower_order(order: Order) -> wit::Order {
    let Order { chart, name, namespace, value_files, literals, org, gvc, seed, pins, is_decoy, now } = order;
    let chart = match chart {
        ChartSource::Archive(bytes) => wit::ChartSource::Archive(bytes),
        ChartSource::Remote { repository, name, version } => {
            wit::ChartSource::Remote(wit::RemoteChart { repository, name, version })
        }
    };
    wit::Order {
        chart,
        name,
        namespace,
        value_files,
        literals,
        org,
        gvc,
        seed,
        drawing: lower_drawing(pins, is_decoy),
        now,
    }
}
