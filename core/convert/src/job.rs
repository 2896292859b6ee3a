//! What crosses between a host and the converter.

/// What to convert, with the files that have been read so far.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// Files and folders, as the user named them.
    pub paths: Vec<String>,
    /// What is at each path that was wanted. A stream or a rendered chart is a file here.
    pub entries: Vec<(String, Entry)>,
    /// The paths of all YAML and JSON below each folder that was wanted.
    pub listings: Vec<(String, Vec<String>)>,
    /// For each rendered chart, where its documents came from.
    pub templates: Vec<(String, Vec<Template>)>,
    /// The absolute path that the others start from.
    pub working_folder: String,
    /// The process's environment, for Compose to interpolate.
    pub variables: Vec<(String, String)>,
    /// Read in the place of `.env`.
    pub env_files: Vec<String>,
    /// The Compose profiles to enable.
    pub profiles: Vec<String>,
    /// The app's name, over the one that its files give.
    pub name: Option<String>,
    /// Only the `crd` form needs one.
    pub org: Option<String>,
    /// One that exists. Without it, the output defines a GVC.
    pub gvc: Option<String>,
    /// Write the `crd` form.
    pub is_crd: bool,
    /// For objects in that form.
    pub namespace: Option<String>,
    /// Write a project, and not one stream.
    pub is_project: bool,
}

/// What is at a path.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A regular file.
    File(Vec<u8>),
    /// A folder.
    Folder,
    /// Nothing.
    Missing,
    /// With the cause.
    Unreadable(String),
}

/// Where one document of a rendered chart came from.
#[derive(Clone, Debug)]
pub struct Template {
    /// The template's path.
    pub file: String,
    /// The line of the stream on which the document starts.
    pub first_line: u32,
    /// For that line and each after it, the template's.
    pub lines: Vec<u32>,
}

/// How far a job got.
#[derive(Debug)]
pub enum Outcome {
    /// These must be added to the job first.
    Wants(Wants),
    /// It is converted, though findings may say that the result is not whole.
    Done(Conversion),
    /// The input cannot be read, for these reasons.
    Refused(Vec<Finding>),
}

/// What the host is to look up.
#[derive(Debug, Default)]
pub struct Wants {
    /// For [`Job::entries`].
    pub entries: Vec<String>,
    /// For [`Job::listings`].
    pub listings: Vec<String>,
}

/// The result.
#[derive(Debug)]
pub struct Conversion {
    /// In the order of the input.
    pub findings: Vec<Finding>,
    /// The files that were read, as findings name them.
    pub inputs: Vec<String>,
    /// A project's files that may be committed, or else one stream with everything.
    pub files: Vec<File>,
    /// A project's secret values.
    pub secrets: Option<SecretFile>,
    /// A summary, and the next steps.
    pub notes: Vec<String>,
}

/// A file to write.
#[derive(Debug)]
pub struct File {
    /// It is relative to the project, and never leaves it.
    pub path: String,
    /// Its content.
    pub text: String,
}

/// A file that must not reach Git in plain text.
#[derive(Debug)]
pub struct SecretFile {
    /// In plain text.
    pub file: File,
    /// What has Git ignore it, unless it is encrypted.
    pub ignore_file: File,
}

/// One way in which the result differs from the input. It never quotes a secret's value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    /// Such as `convert/init-container`.
    pub rule: String,
    /// What the rule finds.
    pub summary: String,
    /// The app would be broken, or lose data.
    pub is_error: bool,
    /// What will differ.
    pub message: String,
    /// What to do.
    pub help: String,
    /// Empty if it is about no file.
    pub file: String,
    /// The first is 1.
    pub line: u32,
    /// The first is 1.
    pub column: u32,
    /// The service or object.
    pub subject: Option<String>,
    /// The field, from there.
    pub path: String,
}
