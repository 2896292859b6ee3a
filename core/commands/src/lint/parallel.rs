//! Shares the files among several instances of the engine. What each finds in a file by itself comes back to this one,
//! so the result does not depend on how they were shared.

use std::cmp::Reverse;

use aileron_lint::Settings;
use aileron_manifest::read::file::{Keep, Member};
use aileron_manifest::redact::Found;
use aileron_manifest::resource::{KubernetesMeta, Resource};
use aileron_model::Object;
use aileron_model::document::Position;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{self, FileRole, Portion, Share};
use aileron_protocol::{Host, Origin, report};

use super::alone::CheckedFile;
use super::finding::Finding;
use crate::error::CommandError;
use crate::input::{Input, InputFile, Need};

/// For less than this, starting an instance takes longer than it saves.
const LEAST_BYTES_EACH: usize = 256 << 10;

/// A member without its file, and whether it is sound.
type Packed = (ResourceId, Object, Option<KubernetesMeta>, Position, bool);

/// The index of a file, and which of its resources.
type Piece = (usize, Portion);

/// Each of the input's files, checked by itself in at most `instances`, of which this is one.
pub(super) async fn check_files(input: &Input<'_>, settings: &[Settings], instances: u32) -> Vec<CheckedFile> {
    let (pieces, shares) = divide(&input.files, instances as usize);
    let check = |(index, portion): Piece| check_here(input, settings, &input.files[index], portion);
    let mut checked: Vec<Option<CheckedFile>> = pieces.iter().map(|_| None).collect();
    if let [own, others @ ..] = &shares[..]
        && !others.is_empty()
        && input.host.start_checks(others.iter().map(|share| task(input, &pieces, share)).collect()).await.is_ok()
    {
        for &at in own {
            checked[at] = Some(check(pieces[at]));
        }
        for (share, files) in others.iter().zip(input.host.finish_checks().await.unwrap_or_default()) {
            for (&at, file) in share.iter().zip(files) {
                checked[at] = unpack(file, &input.files[pieces[at].0].source.name);
            }
        }
    }
    let mut files: Vec<CheckedFile> = Vec::new();
    for (piece, checked) in pieces.iter().zip(checked) {
        // Where another instance failed, this one does its work, and meets the cause if that is in the file.
        let checked = checked.unwrap_or_else(|| check(*piece));
        match files.last_mut() {
            Some(first_half) if piece.1 == Portion::SecondHalf => first_half.append(checked),
            _ => files.push(checked),
        }
    }
    files
}

/// The job of one of the other instances.
pub(crate) fn check_share(host: &Host, share: Share) -> Result<Vec<report::CheckedFile>, CommandError> {
    let input = Input::unrendered(host, share.input, Need::Nothing)?;
    let settings = super::settings(&input)?;
    let pieces = input.files.iter().zip(share.portions);
    Ok(pieces.map(|(file, portion)| pack(check_here(&input, &settings, file, portion))).collect())
}

/// Only one file's trees are held at a time. All of it is read, since its other resources may say which GVC is meant.
fn check_here(input: &Input, settings: &[Settings], file: &InputFile, portion: Portion) -> CheckedFile {
    let mut read = input.parse_one(file, Keep::Documents);
    let middle = read.members.len() / 2;
    match portion {
        Portion::All => {}
        Portion::FirstHalf => read.members.truncate(middle),
        Portion::SecondHalf => {
            read.members.drain(..middle);
            (read.syntax_errors, read.problems) = Default::default();
        }
    }
    CheckedFile::new(file, settings, read, &mut std::iter::empty())
}

/// The pieces in order, and the indices of those for each instance, about equal in bytes.
fn divide(files: &[InputFile], instances: usize) -> (Vec<Piece>, Vec<Vec<usize>>) {
    let total: usize = files.iter().map(|file| file.source.bytes.len()).sum();
    let count = instances.min(total / LEAST_BYTES_EACH);
    let (mut pieces, mut sizes) = (Vec::new(), Vec::new());
    for (index, size) in files.iter().map(|file| file.source.bytes.len()).enumerate() {
        let is_too_much_for_one = count > 1 && size > total / count / 2 * 3;
        let portions: &[Portion] =
            if is_too_much_for_one { &[Portion::FirstHalf, Portion::SecondHalf] } else { &[Portion::All] };
        for portion in portions {
            sizes.push((Reverse(size / portions.len()), pieces.len()));
            pieces.push((index, *portion));
        }
    }
    sizes.sort();
    let mut shares = vec![(0, Vec::new()); count.min(pieces.len())];
    for (Reverse(size), at) in sizes {
        if let Some((bytes, share)) = shares.iter_mut().min_by_key(|(bytes, _)| *bytes) {
            *bytes += size;
            share.push(at);
        }
    }
    (pieces, shares.into_iter().map(|(_, share)| share).collect())
}

fn task(input: &Input, pieces: &[Piece], share: &[usize]) -> Share {
    let file = |at: &usize| {
        let InputFile { source, project, .. } = &input.files[pieces[*at].0];
        command::InputFile { source: source.clone(), role: FileRole::Stream, project: *project, is_policy: false }
    };
    let input = command::Input {
        files: share.iter().map(file).collect(),
        projects: input.projects.clone(),
        org: input.defaults.org.clone(),
        gvc: input.defaults.gvc.clone(),
        rules: input.rules.clone(),
        external: input.external.clone(),
        ..command::Input::default()
    };
    Share { input, portions: share.iter().map(|at| pieces[*at].1).collect() }
}

fn pack(CheckedFile { members, findings, skipped, secrets, .. }: CheckedFile) -> report::CheckedFile {
    let packed = |Member { resource: Resource { id, fields, kubernetes, origin }, is_sound, .. }| -> Packed {
        (id, fields, kubernetes, origin.position, is_sound)
    };
    let members: Vec<Packed> = members.into_iter().map(packed).collect();
    let resources = serde_json::to_string(&(members, secrets)).unwrap_or_default();
    report::CheckedFile { findings: findings.into_iter().map(Finding::into).collect(), skipped, resources }
}

fn unpack(
    report::CheckedFile { findings, skipped, resources }: report::CheckedFile,
    name: &str,
) -> Option<CheckedFile> {
    let (members, secrets): (Vec<Packed>, Vec<Found>) = serde_json::from_str(&resources).ok()?;
    let member = |(id, fields, kubernetes, position, is_sound): Packed| Member {
        resource: Resource { id, fields, kubernetes, origin: Origin::new(name, position) },
        document: None,
        is_sound,
    };
    let trails = members.iter().map(|_| None).collect();
    let (members, findings) = (members.into_iter().map(member).collect(), findings.into_iter().map(Finding::from));
    Some(CheckedFile { members, trails, findings: findings.collect(), skipped, secrets })
}
