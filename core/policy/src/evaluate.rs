//! One resource through the policies that match it.

use std::borrow::Cow;

use aileron_manifest::digest::digest_of;
use aileron_manifest::redact::{self, Reason};
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_manifest::{ignore, tags};
use aileron_model::Object;
use aileron_model::path::FieldPath;
use aileron_protocol::Severity;
use aileron_protocol::policy::{Answer, Call, Capabilities, Context, Hook, Ignored, PolicyMessage, State};
use serde_json::json;

use crate::{Action, Outline, Policy, PolicyKind, transform, unknown, view};

/// The most findings of one policy on one resource, and the most bytes in one.
const MOST_MESSAGES: usize = 100;
const LONGEST_MESSAGE: usize = 800;

/// The policies in force, and what they have answered so far.
#[derive(Clone, Debug, Default)]
pub struct PolicyEvaluation {
    /// In any order. Calls name them by their indices here.
    pub policies: Vec<Policy>,
    /// So many of the first are an administrator's, whose plugins run after the others.
    pub imposed: usize,
    /// For each [`Call::slot`], the answers to its calls, in order.
    pub answers: Vec<Vec<Answer>>,
    /// The namespace of what names none.
    pub namespace: Option<String>,
    /// The resources are to become Kubernetes objects, whichever form they are in.
    pub expects_namespaces: bool,
    /// The time by which exceptions expire. Without one, none holds.
    pub now: Option<u64>,
}

/// What the policies made of a resource.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Evaluated {
    /// After each transform that changed something.
    pub stages: Vec<Stage>,
    pub violations: Vec<Violation>,
    /// A transform is missing, so the resource is not what would be sent.
    pub is_unfinished: bool,
}

/// The fields as one plugin left them. `policy` is its index.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Stage {
    pub policy: usize,
    pub plugin: String,
    pub fields: Object,
}

/// A policy's finding. Nothing in it shows a secret's value.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Violation {
    pub rule: String,
    pub action: Action,
    pub cause: Cause,
    pub message: String,
    pub path: FieldPath,
    /// The index of the guardrail's exception that makes it an audit.
    pub exception: Option<u32>,
}

/// What a violation comes from: a policy's answer, a call that failed, or a policy that is not ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Cause {
    Verdict,
    Failure,
    Broken,
    Loading,
}

impl PolicyEvaluation {
    pub(crate) fn context(&self, Resource { id, kubernetes, .. }: &Resource) -> Context {
        Context {
            org: Some(id.org.clone()).filter(|org| !org.is_empty()),
            gvc: if id.kind.cascades { Some(id.name.clone()) } else { id.stated_gvc().map(str::to_owned) },
            namespace: kubernetes.as_ref().and_then(|meta| meta.namespace.clone()).or_else(|| self.namespace.clone()),
        }
    }

    /// Plugins by `order` and then by name, and guardrails by name.
    pub(crate) fn in_order(&self, resource: &Resource, context: &Context) -> Vec<usize> {
        let outline = |index: &usize| &self.policies[*index].outline;
        let could_be_anywhere = unknown::covers(&unknown::fields(&resource.fields), &["gvc"]);
        let may_hold = |index: &usize| could_be_anywhere || outline(index).scope.may_hold(&resource.id, context);
        let mut indices: Vec<_> = (0..self.policies.len()).filter(may_hold).collect();
        indices.sort_by_key(|index| {
            (outline(index).kind, *index < self.imposed, outline(index).order, &outline(index).name)
        });
        indices
    }

    /// Changes whenever the outcome for this manifest might. `None` if no policy is about it.
    pub fn digest(&self, resource: &Resource) -> Option<String> {
        let fingerprint = |index: &usize| {
            let Policy { outline, state } = &self.policies[*index];
            let state = match state {
                State::Loading => json!(null),
                State::Broken(cause) => json!({"broken": cause}),
                State::Ready(Capabilities { code, .. }) => json!(code),
            };
            let mut parts = vec![outline.rule().into(), outline.digest.as_str().into(), state];
            parts.extend(outline.exceptions.iter().map(|exception| exception.holds_at(self.now).into()));
            json!(parts)
        };
        let indices = self.in_order(resource, &self.context(resource));
        (!indices.is_empty()).then(|| digest_of(indices.iter().map(fingerprint).collect()))
    }

    /// The error is the calls whose answers must be added to this slot first.
    pub fn evaluate(&self, slot: usize, resource: &Resource) -> Result<Evaluated, Vec<Call>> {
        if self.policies.is_empty() {
            return Ok(Evaluated::default());
        }
        let context = self.context(resource);
        self.evaluate_through(&self.in_order(resource, &context), slot, resource, context)
    }

    pub(crate) fn evaluate_through(
        &self,
        indices: &[usize],
        slot: usize,
        resource: &Resource,
        context: Context,
    ) -> Result<Evaluated, Vec<Call>> {
        let answers = self.answers.get(slot).map_or(&[][..], Vec::as_slice).iter();
        let (policies, result) = (&self.policies, Evaluated::default());
        let mut evaluator = Evaluator { policies, slot, resource, context, answers, result, now: self.now };
        for &index in indices {
            evaluator.transform(index).map_err(|call| vec![*call])?;
            if evaluator.result.is_unfinished {
                return Ok(evaluator.result);
            }
        }
        evaluator.check(indices)?;
        Ok(evaluator.result)
    }
}

struct Evaluator<'a> {
    policies: &'a [Policy],
    slot: usize,
    resource: &'a Resource,
    context: Context,
    answers: std::slice::Iter<'a, Answer>,
    result: Evaluated,
    now: Option<u64>,
}

impl<'a> Evaluator<'a> {
    fn fields(&self) -> &Object {
        self.result.stages.last().map_or(&self.resource.fields, |stage| &stage.fields)
    }

    fn call(&self, hook: Hook, sees_secrets: bool) -> Call {
        let id = &self.resource.id;
        let fields = match hook {
            Hook::Transform(_) => Cow::Borrowed(self.fields()),
            _ => view::without_terraform_marks(self.fields()),
        };
        let manifest = if sees_secrets { view::manifest(id, &fields) } else { view::public_manifest(id, &fields) };
        let is_secret = !matches!(hook, Hook::Guardrails(..)) && !self.secrets_seen(sees_secrets).is_empty();
        Call { slot: self.slot as u32, hook, title: id.to_string(), manifest, context: self.context.clone(), is_secret }
    }

    /// The secret values that a policy may have been shown. Any policy sees those outside secret fields.
    fn secrets_seen(&self, sees_secrets: bool) -> Vec<String> {
        let versions = self.result.stages.iter().map(|stage| &stage.fields).chain([&self.resource.fields]);
        let found = versions.flat_map(|fields| redact::find(self.resource.id.kind, fields));
        let seen = found.filter(|found| sees_secrets || matches!(found.reason, Reason::Credential | Reason::Marked));
        seen.map(|found| found.text).collect()
    }

    fn transform(&mut self, index: usize) -> Result<(), Box<Call>> {
        let (Policy { outline, state }, id) = (&self.policies[index], &self.resource.id);
        if outline.kind != PolicyKind::Plugin || !outline.scope.holds(id, &self.context, self.fields(), &[]) {
            return Ok(());
        }
        let State::Ready(capabilities) = state else {
            self.result.is_unfinished = true;
            self.unavailable(outline, state);
            return Ok(());
        };
        if !capabilities.transforms {
            return Ok(());
        }
        let answer =
            self.answers.next().ok_or_else(|| self.call(Hook::Transform(index as u32), outline.sees_secrets))?;
        let outcome = match answer {
            Answer::Messages(_) => return Ok(()),
            Answer::Failed(cause) => Err(cause.clone()),
            Answer::Changed(output) => {
                transform::accept(output, id, self.fields(), outline.sees_secrets).map_err(|error| error.to_string())
            }
        };
        match outcome {
            Ok(fields) if fields == *self.fields() => {}
            Ok(fields) => self.result.stages.push(Stage { policy: index, plugin: outline.name.clone(), fields }),
            Err(cause) => {
                self.result.is_unfinished = true;
                self.fail(outline, &cause);
            }
        }
        Ok(())
    }

    fn check(&mut self, indices: &[usize]) -> Result<(), Vec<Call>> {
        let (policies, unknown, mut asked) = (self.policies, unknown::fields(self.fields()), Vec::new());
        for &index in indices {
            let Policy { outline, state } = &policies[index];
            match state {
                // A check also holds for what may match once its GVC and tags are known.
                _ if !outline.scope.holds(&self.resource.id, &self.context, self.fields(), &unknown) => {}
                State::Ready(Capabilities { checks: true, .. }) => asked.push(index),
                State::Ready(_) => {}
                _ => self.unavailable(outline, state),
            }
        }
        if self.answers.len() < asked.len() {
            return Err(self.calls_to(&asked[self.answers.len()..]));
        }
        for (index, answer) in asked.into_iter().zip(self.answers.clone()) {
            let (outline, first) = (&policies[index].outline, self.result.violations.len());
            match answer {
                Answer::Messages(messages) => self.add_messages(outline, messages),
                Answer::Failed(cause) => self.fail(outline, cause),
                Answer::Changed(_) => self.fail(outline, "it returned a resource from a check"),
            }
            self.except(outline, first, &unknown);
            // Unlike an expression, a plugin does not show which fields it read.
            if outline.kind == PolicyKind::Plugin && tags::get(self.fields(), tags::IGNORE_FIELDS).is_some() {
                let message = format!("{} could not check the fields under `ignore-fields`", outline.title());
                self.report(outline, Action::Warn, Cause::Verdict, message);
            }
            if outline.kind == PolicyKind::Plugin && !unknown.is_empty() {
                let (title, fields) = (outline.title(), first_few(&unknown));
                let message = format!("{title} could not check {fields}, which Terraform does not know yet");
                self.report(outline, Action::Warn, Cause::Verdict, message);
            }
        }
        Ok(())
    }

    /// Applies the policy's exceptions to its violations, which start at `first`.
    fn except(&mut self, outline: &Outline, first: usize, unknown: &[FieldPath]) {
        let all = outline.exceptions.iter().zip(0..);
        let covering = all
            .filter(|(exception, _)| !exception.others.holds(&self.resource.id, &self.context, self.fields(), unknown));
        let Some((exception, index)) = covering.max_by_key(|(exception, _)| exception.expires_ms) else { return };
        for violation in &mut self.result.violations[first..] {
            violation.message += &exception.note(self.now);
            if exception.holds_at(self.now) {
                (violation.action, violation.exception) = (Action::Audit, Some(index));
            }
        }
    }

    /// Guardrails come last in `asked`, and share one call.
    fn calls_to(&self, asked: &[usize]) -> Vec<Call> {
        let (mut calls, mut guardrails) = (Vec::new(), Vec::new());
        for &index in asked {
            let outline = &self.policies[index].outline;
            match outline.kind {
                PolicyKind::Plugin => calls.push(self.call(Hook::Check(index as u32), outline.sees_secrets)),
                PolicyKind::Guardrail => guardrails.push(index as u32),
            }
        }
        if !guardrails.is_empty() {
            calls.push(self.call(Hook::Guardrails((guardrails, self.ignored())), false));
        }
        calls
    }

    fn ignored(&self) -> Vec<Ignored> {
        let (fields, mut ignored) = (self.fields(), Vec::new());
        for path in [tags::ignored_fields(fields).unwrap_or_default(), unknown::fields(fields)].concat() {
            for route in ignore::routes(&path, self.resource.id.kind.schema(), fields) {
                ignored.push(Ignored { route, name: path.to_string() });
            }
        }
        ignored
    }

    fn add_messages(&mut self, outline: &Outline, messages: &[PolicyMessage]) {
        for PolicyMessage { is_warning, message, path } in messages.iter().take(MOST_MESSAGES) {
            let paths = FieldPath::parse_list(&self.sanitize(outline, path)).unwrap_or_default();
            let path = paths.into_iter().next().unwrap_or_default();
            let action = if *is_warning { Action::Warn } else { outline.action };
            let (rule, message) = (outline.rule(), self.sanitize(outline, message));
            self.result.violations.push(Violation {
                rule,
                action,
                cause: Cause::Verdict,
                message,
                path,
                exception: None,
            });
        }
    }

    fn fail(&mut self, outline: &Outline, cause: &str) {
        let message = format!("{} failed on {}: {}", outline.title(), self.resource.id, self.sanitize(outline, cause));
        self.report(outline, outline.action, Cause::Failure, message);
    }

    /// Even a guardrail that only warns stops writes then: its `action` may be the very thing that is wrong.
    fn unavailable(&mut self, outline: &Outline, state: &State) {
        let (cause, message) = match state {
            State::Broken(why) => (Cause::Broken, format!("{} cannot be loaded: {why}", outline.title())),
            _ => (Cause::Loading, format!("{} is still being loaded", outline.title())),
        };
        self.report(outline, Action::Deny, cause, message);
    }

    fn report(&mut self, outline: &Outline, action: Action, cause: Cause, message: String) {
        let (rule, path) = (outline.rule(), FieldPath::default());
        self.result.violations.push(Violation { rule, action, cause, message, path, exception: None });
    }

    /// Without secrets, on one line, and not too long.
    fn sanitize(&self, outline: &Outline, text: &str) -> String {
        let text = &text[..text.floor_char_boundary(4 * LONGEST_MESSAGE)];
        let mut text = redact::without(text, self.secrets_seen(outline.sees_secrets));
        // The dots let a later mask know another resource's secret that is cut short here.
        if text.len() > LONGEST_MESSAGE {
            text.truncate(text.floor_char_boundary(LONGEST_MESSAGE - '…'.len_utf8()));
            text.push('…');
        }
        text.trim().replace(char::is_control, " ")
    }
}

impl Violation {
    /// That of a problem which reports it.
    pub fn severity(&self) -> Severity {
        match self.action {
            Action::Deny => Severity::Error,
            Action::Warn => Severity::Warning,
            Action::Audit => Severity::Audit,
        }
    }

    /// As the webhook and a status say it.
    pub fn line(&self) -> String {
        let place = if self.path.0.is_empty() { String::new() } else { format!("{}: ", self.path) };
        format!("{place}{} [{}]", self.message, self.rule).replace(char::is_control, " ")
    }
}
