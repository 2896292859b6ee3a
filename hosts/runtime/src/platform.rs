//! The engine's functions on namespaces and Aileron's own kinds.

use crate::{Engine, EngineError, json_schema, wit};

impl Engine {
    /// What holds in a namespace, or in one that is not known yet. The inner error is a mistake in `house`.
    pub fn precinct_of(
        &self,
        house: &wit::House,
        namespace: Option<&String>,
        providers: &[String],
    ) -> Result<Result<wit::Precinct, String>, EngineError> {
        self.call(|exports, store| {
            exports.aileron_engine_platform().call_precinct_of(store, house, namespace, providers)
        })
    }

    /// How to log in for a ProviderConfig, unless it is invalid.
    pub fn login_of(&self, provider: &String) -> Result<Option<wit::Login>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_platform().call_login_of(store, provider))
    }

    /// The kind that a Blueprint defines, if it is in one of these groups.
    pub fn served_by(&self, blueprint: &String, groups: &[String]) -> Result<Option<wit::ServedKind>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_platform().call_served_by(store, blueprint, groups))
    }

    /// The next step for a Release, a Blueprint, an instance of one, or a ProviderConfig.
    pub fn steward(
        &self,
        object: &String,
        visit: &wit::Visit,
        replies: &[wit::Reply],
    ) -> Result<wit::Errand, EngineError> {
        self.call(|exports, store| exports.aileron_engine_platform().call_steward(store, object, visit, replies))
    }

    /// The Releases and instances in some files, or the first mistake in one.
    pub fn expansions(
        &self,
        sources: &[wit::Source],
    ) -> Result<Result<Vec<wit::Expansion>, wit::Problem>, EngineError> {
        let found = self.call(|exports, store| exports.aileron_engine_platform().call_expansions(store, sources))?;
        Ok(found.and_then(|all| all.iter().find_map(breach_of_schema).map_or(Ok(all), Err)))
    }

    /// The manifests of one, given what its order was rendered to.
    pub fn expand(&self, expansion: &wit::Expansion, rendered: &str) -> Result<Result<String, String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_platform().call_expand(store, expansion, rendered))
    }
}

/// In a cluster, the API server checks this.
fn breach_of_schema(wit::Expansion { origin, title, check, .. }: &wit::Expansion) -> Option<wit::Problem> {
    let (schema, spec) = check.as_ref()?;
    let [schema, spec] = [schema, spec].map(|json| serde_json::from_str(json).unwrap_or_default());
    let message = match json_schema::check(&schema, &spec) {
        Ok(mistakes) => mistakes.first().map(|(field, cause)| format!("{title}: spec{field}: {cause}"))?,
        Err(cause) => format!("{title}: its Blueprint's schema cannot be used: {cause}"),
    };
    Some(wit::Problem { severity: wit::Severity::Error, origin: origin.clone(), message })
}
