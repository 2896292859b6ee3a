//! A large file is checked a few documents at a time, so that instances can share it and none holds all its trees.

use std::borrow::Cow;
use std::hash::Hash;

use aileron_lint::Settings;
use aileron_manifest::read::excerpt::{self, Excerpt};
use aileron_manifest::read::file::{File, Keep};
use aileron_manifest::read::{GvcUse, Placing};
use aileron_model::document::Cause;
use aileron_policy::Evaluated;
use aileron_protocol::{Source, command};

use super::alone::{CheckedFile, settings_of};
use super::finding::Finding;
use crate::input::{Input, InputFile};

/// About this much is checked at a time.
pub(super) const BYTES: usize = 48 << 10;

/// A file, as one or more pieces.
pub(super) struct CutFile<'a> {
    file: &'a InputFile,
    /// Empty if it is checked whole.
    excerpts: Vec<Excerpt<'a>>,
    sole_gvc: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    of: &'a CutFile<'a>,
    excerpt: Option<&'a Excerpt<'a>>,
    /// So many empty lines are put before it.
    padding: u32,
}

impl<'a> CutFile<'a> {
    pub fn new(file: &'a InputFile) -> CutFile<'a> {
        let excerpts = excerpt::cut(&file.source.bytes, BYTES);
        CutFile { file, sole_gvc: excerpt::guess_sole_gvc(&excerpts), excerpts }
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let whole = self.excerpts.is_empty().then_some(None);
        self.excerpts.iter().map(Some).chain(whole).map(|excerpt| Piece { of: self, excerpt, padding: 0 })
    }

    pub fn whole(&self) -> Piece<'_> {
        Piece { of: self, excerpt: None, padding: 0 }
    }

    /// Takes what was found in each of its pieces. `None` if checking it [whole](CutFile::whole) may give another result.
    pub fn join(&self, checked: &mut impl Iterator<Item = CheckedFile>) -> Option<CheckedFile> {
        if self.excerpts.is_empty() {
            return checked.next();
        }
        let (mut all, mut gvcs, mut is_sound) = (CheckedFile::default(), GvcUse::default(), true);
        // An excerpt's aliases have a smaller limit than its file's.
        let is_of_aliases = |finding: &Finding| finding.shown.message == Cause::AliasExpansion.to_string();
        for (excerpt, mut part) in self.excerpts.iter().zip(checked) {
            is_sound &= !part.has_unread() || part.is_in_place && !part.findings.iter().any(is_of_aliases);
            gvcs.merge(std::mem::take(&mut part.gvcs));
            let lines_before = if part.is_in_place { 0 } else { excerpt.lines_before };
            all.append(part, lines_before);
        }
        (is_sound && gvcs.confirms(self.sole_gvc.as_deref())).then_some(all)
    }
}

impl Piece<'_> {
    pub fn bytes(&self) -> &[u8] {
        self.excerpt.map_or(&self.of.file.source.bytes, |excerpt| excerpt.bytes)
    }

    /// An excerpt at its own lines, for when its messages may name one.
    pub fn in_place(self) -> Option<Self> {
        Some(Piece { padding: self.excerpt?.lines_before, ..self })
    }

    pub fn read(self, input: &Input) -> File {
        match self.excerpt {
            Some(_) => File::of_excerpt(&self.source(), input.placing(), self.of.sole_gvc.as_deref()),
            None => input.parse_one(self.of.file, Keep::Documents),
        }
    }

    /// `evaluated` is for each sound resource that was read, if there are policies.
    pub fn check_read(
        self,
        read: File,
        settings: &[Settings],
        evaluated: &mut impl Iterator<Item = Evaluated>,
    ) -> CheckedFile {
        CheckedFile::new(&self.source(), settings_of(self.of.file.project, settings), read, evaluated)
    }

    pub fn check(self, input: &Input, settings: &[Settings]) -> CheckedFile {
        self.check_read(self.read(input), settings, &mut std::iter::empty())
    }

    fn source(&self) -> Cow<'_, Source> {
        match self.excerpt {
            Some(excerpt) => {
                let bytes = [&b"\n".repeat(self.padding as usize), excerpt.bytes].concat();
                Cow::Owned(Source { name: self.name().to_owned(), bytes })
            }
            None => Cow::Borrowed(&self.of.file.source),
        }
    }

    /// All that sets it apart from the other pieces of an input.
    pub fn identity(&self) -> impl Hash {
        (self.name(), self.bytes(), self.padding, self.of.file.project, self.excerpt.map(|_| &self.of.sole_gvc))
    }

    pub fn name(&self) -> &str {
        &self.of.file.source.name
    }

    /// With all that it takes to check it.
    pub fn copy(&self) -> command::Piece {
        command::Piece {
            source: self.source().into_owned(),
            project: self.of.file.project,
            is_excerpt: self.excerpt.is_some(),
            sole_gvc: self.of.sole_gvc.clone(),
        }
    }
}

pub(super) fn check_copy(piece: &command::Piece, placing: Placing, settings: &[Settings]) -> CheckedFile {
    let command::Piece { source, project, is_excerpt, sole_gvc } = piece;
    let read = if *is_excerpt {
        File::of_excerpt(source, placing, sole_gvc.as_deref())
    } else {
        File::read(source, placing, Keep::Documents)
    };
    CheckedFile::new(source, settings_of(*project, settings), read, &mut std::iter::empty())
}
