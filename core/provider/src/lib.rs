//! Between our resources and those of the vendor's Terraform provider, which Pulumi's is a bridge to.
//!
//! ```text
//! Subject ──tables──▶ Program ──▶ hcl, or pulumi and one of its languages
//! manifests ◀──tables── `terraform show -json`
//! ```
//!
//! `docs/schemas.md` describes the tables.

mod convert;
mod hcl;
mod paths;
mod program;
mod pulumi;
pub mod state;
mod table;
mod text;

pub use program::{Program, Subject};

/// What a program is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    Terraform,
    Python,
    TypeScript,
    Go,
    CSharp,
}

/// One file of a project.
#[derive(Debug)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    /// Its content.
    pub text: String,
    /// It holds secret values.
    pub is_private: bool,
}

impl File {
    fn new(path: &str, text: impl Into<String>) -> File {
        File { path: path.to_owned(), text: text.into(), is_private: false }
    }

    fn private(path: &str, text: String) -> File {
        File { is_private: true, ..File::new(path, text) }
    }
}

impl Program {
    /// The first file is the program itself, which holds no secret value.
    pub fn files(&self, language: Language) -> Vec<File> {
        match language {
            Language::Terraform => hcl::files(self),
            Language::Python => pulumi::files(self, &pulumi::Python),
            Language::TypeScript => pulumi::files(self, &pulumi::TypeScript),
            Language::Go => pulumi::files(self, &pulumi::Go),
            Language::CSharp => pulumi::files(self, &pulumi::CSharp),
        }
    }
}
