//! Shares the files among several instances of the engine. What each finds in a piece by itself comes back to this
//! one, so the result does not depend on who checked what.

use aileron_lint::Settings;
use aileron_manifest::read::GvcUse;
use aileron_manifest::read::file::Member;
use aileron_manifest::redact::Found;
use aileron_manifest::resource::{KubernetesMeta, Resource};
use aileron_model::Object;
use aileron_model::document::Position;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{self, FileRole, Share};
use aileron_protocol::policy::PolicySet;
use aileron_protocol::report::{CheckedPiece, CheckedShare};
use aileron_protocol::{Host, Origin};

use super::alone::CheckedFile;
use super::finding::Finding;
use super::pieces::{self, CutFile, Piece};
use super::secrets::FoundSecrets;
use crate::error::CommandError;
use crate::input::{Input, Need};

/// With fewer shares than this, starting an instance takes longer than it saves.
const LEAST_SHARES_EACH: usize = 4;
/// This many wait for each other instance, so that it is not idle while this one is busy.
const MOST_QUEUED_EACH: usize = 4;

/// A member without its file, and whether it is sound.
type Packed = (ResourceId, Object, Option<KubernetesMeta>, Position, bool);

/// Each of the input's files, checked by itself in at most `instances`, of which this is one.
pub(super) async fn check_files(
    input: &Input<'_>,
    settings: &[Settings],
    instances: u32,
) -> (Vec<CheckedFile>, FoundSecrets) {
    let files: Vec<CutFile> = input.files.iter().map(CutFile::new).collect();
    let shares = divide(files.iter().flat_map(CutFile::pieces));
    let check = |share: &[Piece]| share.iter().map(|piece| piece.check(input, settings)).collect::<Vec<_>>();
    let others = (instances as usize).min(shares.len() / LEAST_SHARES_EACH).saturating_sub(1);
    let mut secrets = FoundSecrets::new(input);
    let done = if others > 0 { share_out(input, &shares, others, check, &mut secrets).await } else { Vec::new() };
    // Where another instance failed, this one does its work, and meets the cause if that is in the file.
    let mut done = done.into_iter();
    let mut checked = shares.iter().flat_map(|share| done.next().flatten().unwrap_or_else(|| check(share)));
    let join = |file: &CutFile| file.join(&mut checked).unwrap_or_else(|| file.whole().check(input, settings));
    (files.iter().map(join).collect(), secrets)
}

/// Small files go together.
fn divide<'a>(all: impl Iterator<Item = Piece<'a>>) -> Vec<Vec<Piece<'a>>> {
    let (mut shares, mut bytes) = (Vec::<Vec<Piece>>::new(), 0);
    for piece in all {
        let size = piece.bytes().len();
        match shares.last_mut() {
            Some(last) if bytes + size <= pieces::BYTES => last.push(piece),
            _ => {
                shares.push(vec![piece]);
                bytes = 0;
            }
        }
        bytes += size;
    }
    shares
}

/// Between shares of its own, this instance tops up the others' queue. So each takes as many as it has time for.
async fn share_out(
    input: &Input<'_>,
    shares: &[Vec<Piece<'_>>],
    others: usize,
    check: impl Fn(&[Piece]) -> Vec<CheckedFile>,
    secrets: &mut FoundSecrets,
) -> Vec<Option<Vec<CheckedFile>>> {
    input.host.start_checkers(for_others(input), others as u32).await;
    let mut done: Vec<Option<Vec<CheckedFile>>> = shares.iter().map(|_| None).collect();
    let (mut left, mut queued, mut is_over) = (shares.iter().enumerate(), 0, false);
    while !is_over {
        // Near the end, they get no more than their part of what is left.
        let room = (others * MOST_QUEUED_EACH).min((left.len() + queued) * others / (others + 1));
        let copy = |(number, share): (usize, &Vec<Piece>)| Share {
            number: number as u32,
            pieces: share.iter().map(Piece::copy).collect(),
        };
        let more: Vec<Share> = left.by_ref().take(room.saturating_sub(queued)).map(copy).collect();
        queued += more.len();
        let mut returned = input.host.queue_shares(more).await.unwrap_or_default();
        match left.next() {
            Some((number, share)) => secrets.take_from(done[number].insert(check(share))),
            None => {
                returned.extend(input.host.finish_checkers().await.unwrap_or_default());
                is_over = true;
            }
        }
        for CheckedShare { number, pieces } in returned {
            let Some((share, slot)) = shares.get(number as usize).zip(done.get_mut(number as usize)) else { continue };
            *slot = pieces.into_iter().zip(share).map(|(checked, piece)| unpack(checked, piece.name())).collect();
            secrets.take_from(slot.as_deref_mut().unwrap_or_default());
            queued = queued.saturating_sub(1);
        }
    }
    done
}

/// Its one file has the Namespaces, since a piece may need one from any other.
fn for_others(input: &Input) -> command::Input {
    let source = input.namespaces.to_source();
    command::Input {
        files: vec![command::InputFile { source, role: FileRole::Stream, project: None, is_policy: false }],
        policies: PolicySet { namespace: input.namespaces.implied.clone(), ..PolicySet::default() },
        projects: input.projects.clone(),
        org: input.defaults.org.clone(),
        gvc: input.defaults.gvc.clone(),
        rules: input.rules.clone(),
        external: input.external.clone(),
        ..command::Input::default()
    }
}

/// The job of one of the other instances.
pub(crate) async fn check_shares(host: &Host, input: command::Input) -> Result<(), CommandError> {
    let mut input = Input::unrendered(host, input, Need::Nothing)?;
    input.find_namespaces()?;
    let (settings, mut last) = (super::settings(&input)?, None);
    while let Some(Share { number, pieces }) = host.next_share(last).await? {
        let pieces = pieces.iter().map(|piece| pack(pieces::check_copy(piece, input.placing(), &settings)));
        last = Some(CheckedShare { number, pieces: pieces.collect() });
    }
    Ok(())
}

fn pack(CheckedFile { members, findings, skipped, secrets, gvcs, .. }: CheckedFile) -> CheckedPiece {
    let packed = |Member { resource: Resource { id, fields, kubernetes, origin }, is_sound, .. }| -> Packed {
        (id, fields, kubernetes, origin.position, is_sound)
    };
    let members: Vec<Packed> = members.into_iter().map(packed).collect();
    let resources = serde_json::to_string(&(members, secrets, gvcs)).unwrap_or_default();
    CheckedPiece { findings: findings.into_iter().map(Finding::into).collect(), skipped, resources }
}

fn unpack(CheckedPiece { findings, skipped, resources }: CheckedPiece, name: &str) -> Option<CheckedFile> {
    let (members, secrets, gvcs): (Vec<Packed>, Vec<Found>, GvcUse) = serde_json::from_str(&resources).ok()?;
    let member = |(id, fields, kubernetes, position, is_sound): Packed| Member {
        resource: Resource { id, fields, kubernetes, origin: Origin::new(name, position) },
        document: None,
        is_sound,
    };
    let trails = members.iter().map(|_| None).collect();
    let (members, findings) = (members.into_iter().map(member).collect(), findings.into_iter().map(Finding::from));
    Some(CheckedFile { members, trails, findings: findings.collect(), skipped, secrets, gvcs, is_in_place: false })
}
