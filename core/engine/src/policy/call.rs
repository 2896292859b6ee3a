//! What passes between the engine and a policy, by way of the host.

/// Where a resource goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// Its org.
    pub org: Option<String>,
    /// Its GVC. For a GVC, its own name.
    pub gvc: Option<String>,
    /// The namespace of its Kubernetes object.
    pub namespace: Option<String>,
}

/// What the host is to run.
#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    /// Where the answers go: one for each policy that is called.
    pub slot: usize,
    /// Who is called.
    pub hook: Hook,
    /// How messages name the resource.
    pub title: String,
    /// The resource, as JSON.
    pub manifest: String,
    /// Where it goes.
    pub context: Context,
    /// `manifest` holds secret values, so what the plugin prints must be dropped.
    pub is_secret: bool,
}

/// Who is called, by index into [`super::Screening::policies`].
#[derive(Debug, PartialEq, Eq)]
pub enum Hook {
    /// A plugin's transform.
    Transform(usize),
    /// A plugin's check.
    Check(usize),
    /// Guardrails, and the fields that they cannot rely on.
    Guardrails(Vec<usize>, Vec<Ignored>),
}

/// A field whose value the manifest does not tell: it is under `ignore-fields`, or Terraform does not know it yet.
#[derive(Debug, PartialEq, Eq)]
pub struct Ignored {
    /// The keys and indices that lead to it.
    pub route: Vec<String>,
    /// How the manifest names it.
    pub name: String,
}

/// What a policy said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A transform's resource, as JSON.
    Changed(String),
    /// A check's findings; none for a transform that changes nothing.
    Remarks(Vec<Remark>),
    /// It gave no answer, for this reason.
    Failed(String),
}

/// One finding, as a policy words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// A plugin's warning. A guardrail's action is its own.
    pub is_warning: bool,
    /// What is wrong.
    pub message: String,
    /// The field, or nothing.
    pub path: String,
}

impl Call {
    /// Drops what a plugin prints if it is shown a value that is secret elsewhere in the input.
    pub(crate) fn mind(&mut self, holds_secret: impl FnOnce(&str) -> bool) {
        if !self.is_secret && !matches!(self.hook, Hook::Guardrails(..)) {
            self.is_secret = holds_secret(&self.manifest);
        }
    }
}

impl Context {
    pub(super) fn places(&self) -> [Option<&str>; 3] {
        [&self.org, &self.gvc, &self.namespace].map(Option::as_deref)
    }
}
