//! The engine's functions.

use crate::{Engine, EngineError, wit};

/// A result, or the calls whose answers must be added to the screening first.
pub type Screened<T> = Result<Result<T, wit::Calls>, EngineError>;

/// What settings say, or their first mistake.
type Read<T> = Result<Result<T, wit::Problem>, EngineError>;

/// Answers by link, or the requests whose replies must be added first.
type Replayed = Result<Result<Vec<(String, String)>, Vec<wit::Request>>, EngineError>;

impl Engine {
    /// Files to resources, as the plugins leave them.
    pub fn read(
        &self,
        sources: &[wit::Source],
        defaults: &wit::Defaults,
        screening: &wit::Screening,
        with_edits: bool,
    ) -> Screened<wit::Reading> {
        self.call(|it, store| it.aileron_engine_manifests().call_read(store, sources, defaults, screening, with_edits))
    }

    /// Resources to text.
    pub fn render(
        &self,
        resources: &[wit::Resource],
        form: &wit::Form,
        syntax: wit::Syntax,
    ) -> Result<wit::Rendering, EngineError> {
        self.call(|exports, store| exports.aileron_engine_manifests().call_render(store, resources, form, syntax))
    }

    /// Resources to the files of an export.
    pub fn write(&self, resources: &[wit::Resource], output: &wit::Output) -> Result<wit::Written, EngineError> {
        self.call(|exports, store| exports.aileron_engine_exporting().call_write(store, resources, output))
    }

    /// The manifests in what `terraform show -json` printed, if the file is that.
    pub fn convert_terraform(
        &self,
        file: &wit::Source,
        org: Option<&str>,
    ) -> Result<Option<wit::Converted>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_exporting().call_from_terraform(store, file, org))
    }

    /// The references between resources, as a drawing.
    pub fn draw(&self, resources: &[wit::Resource], language: wit::Language) -> Result<String, EngineError> {
        self.call(|exports, store| exports.aileron_engine_manifests().call_draw(store, resources, language))
    }

    /// The findings of lint and the policies on some files, or the setting that cannot be used.
    pub fn check(&self, job: &wit::Job, screening: &wit::Screening) -> Screened<Result<wit::Checked, wit::Problem>> {
        self.call(|exports, store| exports.aileron_engine_lint().call_check(store, job, screening))
    }

    /// The Guardrails and Plugins in some files.
    pub fn read_policies(&self, sources: &[wit::Source]) -> Result<wit::PolicyFiles, EngineError> {
        self.call(|exports, store| exports.aileron_engine_policy().call_read_policies(store, sources))
    }

    /// What an `aileron.yaml` says.
    pub fn read_project(&self, file: &wit::Source) -> Read<wit::Project> {
        self.call(|exports, store| exports.aileron_engine_gitops().call_read_project(store, file))
    }

    /// An Application's parameters, from Argo CD's variables over these defaults.
    pub fn for_application(&self, defaults: &wit::Parameters, variables: &[(String, String)]) -> Read<wit::Parameters> {
        self.call(|exports, store| exports.aileron_engine_gitops().call_for_application(store, defaults, variables))
    }

    /// A KRM function's parameters, from its input.
    pub fn for_function(&self, input: &wit::Source) -> Read<wit::Parameters> {
        self.call(|exports, store| exports.aileron_engine_gitops().call_for_function(store, input))
    }

    /// The parameters for Argo CD's form, with a chart's own values.
    pub fn announce(&self, defaults: &wit::Parameters, chart: &[(String, String)]) -> Result<String, EngineError> {
        self.call(|exports, store| exports.aileron_engine_gitops().call_announce(store, defaults, chart))
    }

    /// The resources as Kubernetes objects, among the other objects of their sources.
    pub fn assemble(
        &self,
        sources: &[wit::Source],
        resources: &[wit::Resource],
        assembly: &wit::Assembly,
    ) -> Result<wit::Rendering, EngineError> {
        self.call(|exports, store| exports.aileron_engine_gitops().call_assemble(store, sources, resources, assembly))
    }

    /// The policy paths that a file of test cases names, or its first mistake.
    pub fn suite_policy(&self, suite: &wit::Source) -> Read<Vec<String>> {
        self.call(|exports, store| exports.aileron_engine_policy().call_suite_policy(store, suite))
    }

    /// How each of its cases went.
    pub fn run_suite(&self, suite: &wit::Source, screening: &wit::Screening) -> Screened<Vec<wit::CaseOutcome>> {
        self.call(|exports, store| exports.aileron_engine_policy().call_run_suite(store, suite, screening))
    }

    /// What is wrong with these `NAME=LEVEL` settings, if anything.
    pub fn check_rules(&self, rules: &[String]) -> Result<Option<String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_lint().call_check_rules(store, rules))
    }

    /// What a rule or a field is, or why the topic is neither.
    pub fn explain(&self, topic: Option<&str>) -> Result<Result<String, String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_lint().call_explain(store, topic))
    }

    /// Every rule, as a page of Markdown.
    pub fn reference(&self) -> Result<String, EngineError> {
        self.call(|exports, store| exports.aileron_engine_lint().call_reference(store))
    }

    /// JSON Schema for editors; `None` if the kind is unknown.
    pub fn json_schema(&self, options: &wit::SchemaOptions) -> Result<Option<String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_lint().call_json_schema(store, options))
    }

    /// For a chart that is to be printed: the rendering to add next, if any, or why it cannot be printed.
    pub fn next_drawing(
        &self,
        renderings: &[Option<wit::RenderedChart>],
        seed: Option<&[u8]>,
    ) -> Result<Result<Option<wit::Drawing>, String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_generated().call_next_drawing(store, renderings, seed))
    }

    /// The resources with their generated values tagged, given all the renderings of each chart.
    pub fn mark(
        &self,
        resources: &[wit::Resource],
        charts: &[Vec<Option<wit::RenderedChart>>],
    ) -> Result<Vec<wit::Resource>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_generated().call_mark(store, resources, charts))
    }

    /// Every kind in the group `cpln.io`.
    pub fn kinds(&self) -> Result<Vec<wit::CrdKind>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_kinds(store))
    }

    /// Their CustomResourceDefinitions and those of Aileron's own kinds, as YAML.
    pub fn definitions(&self) -> Result<String, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_definitions(store))
    }

    /// A Kubernetes object in brief.
    pub fn survey(&self, subject: &wit::Subject, screening: &wit::Screening) -> Result<wit::Summary, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_survey(store, subject, screening))
    }

    /// Whether the screening has every answer that [`Engine::operate`] needs.
    pub fn screen(&self, subject: &wit::Subject, screening: &wit::Screening) -> Screened<()> {
        let calls =
            self.call(|exports, store| exports.aileron_engine_operate().call_screen(store, subject, screening))?;
        Ok(if calls.is_empty() { Ok(()) } else { Err(calls) })
    }

    /// The resources in one page of a list.
    pub fn sightings(&self, items: &str, socket_up: bool) -> Result<Vec<wit::Sighting>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_sightings(store, &items.to_owned(), socket_up))
    }

    /// The next move for a Kubernetes object.
    pub fn operate(
        &self,
        subject: &wit::Subject,
        screening: &wit::Screening,
        situation: &wit::Situation,
        replies: &[wit::Reply],
    ) -> Result<wit::Move, EngineError> {
        self.call(|exports, store| {
            exports.aileron_engine_operate().call_operate(store, subject, screening, situation, replies)
        })
    }

    /// For each of `leaving` in the org of `link`: its link, and whether anything needs it.
    pub fn needed(&self, link: &str, leaving: &[String], wanted: &[String], replies: &[wit::Reply]) -> Replayed {
        self.call(|exports, store| exports.aileron_engine_operate().call_needed(store, link, leaving, wanted, replies))
    }

    /// The answer to an AdmissionReview of a resource.
    pub fn review(
        &self,
        body: &[u8],
        rules: &[String],
        precinct: &String,
        screening: &wit::Screening,
    ) -> Screened<wit::Reviewed> {
        self.call(|exports, store| {
            exports.aileron_engine_operate().call_review(store, body, rules, precinct, screening)
        })
    }

    /// The Guardrail or Plugin whose `spec` an AdmissionReview sets, if it does.
    pub fn policy_in_review(&self, body: &[u8]) -> Result<Option<String>, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_policy_in_review(store, body))
    }

    /// Allows the write in an AdmissionReview unless there are errors.
    pub fn answer_review(&self, body: &[u8], errors: &[String]) -> Result<wit::Reviewed, EngineError> {
        self.call(|exports, store| exports.aileron_engine_operate().call_answer_review(store, body, errors))
    }

    /// The status that a Guardrail or Plugin should have, unless it has it.
    pub fn policy_status(
        &self,
        object: &String,
        state: &wit::State,
        violators: &[String],
        now: u64,
    ) -> Result<Option<String>, EngineError> {
        self.call(|it, store| it.aileron_engine_operate().call_policy_status(store, object, state, violators, now))
    }
}
