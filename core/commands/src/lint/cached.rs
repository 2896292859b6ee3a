//! Checks only the pieces that an editor's earlier checks have not seen. Rules and policies alike see one resource at
//! a time here, so the result is that of checking them all.

use aileron_lint::Settings;
use aileron_manifest::read::file::File;
use aileron_policy::Cause;

use super::alone::CheckedFile;
use super::pieces::{CutFile, Piece};
use crate::cache::{Cache, digest};
use crate::error::CommandError;
use crate::input::Input;

/// Exceptions to guardrails end with a day, in whichever time zone.
const QUARTER_HOUR_MS: u64 = 15 * 60_000;

/// Each of the input's files, checked by itself.
pub(super) async fn check_files(
    input: &Input<'_>,
    settings: &[Settings],
    cache: &Cache,
) -> Result<Vec<CheckedFile>, CommandError> {
    let files: Vec<CutFile> = input.files.iter().map(CutFile::new).collect();
    let pieces: Vec<Piece> = files.iter().flat_map(CutFile::pieces).collect();
    let mut checked = check_pieces(input, settings, cache, pieces.clone()).await?;

    // A document is broken for most of the keystrokes that make it, and that must not cost all of a large file.
    let broken = checked.iter_mut().zip(pieces).filter(|(checked, _)| checked.has_unread());
    let (slots, in_place): (Vec<_>, _) = broken.filter_map(|(slot, piece)| Some((slot, piece.in_place()?))).unzip();
    for (slot, again) in slots.into_iter().zip(check_pieces(input, settings, cache, in_place).await?) {
        *slot = CheckedFile { is_in_place: true, ..again };
    }
    let mut checked = checked.into_iter();
    let joined: Vec<Option<CheckedFile>> = files.iter().map(|file| file.join(&mut checked)).collect();

    let doubtful = files.iter().zip(&joined).filter(|(_, joined)| joined.is_none()).map(|(file, _)| file.whole());
    let mut whole = check_pieces(input, settings, cache, doubtful.collect()).await?.into_iter();
    Ok(joined.into_iter().filter_map(|joined| joined.or_else(|| whole.next())).collect())
}

async fn check_pieces(
    input: &Input<'_>,
    settings: &[Settings],
    cache: &Cache,
    pieces: Vec<Piece<'_>>,
) -> Result<Vec<CheckedFile>, CommandError> {
    let context = context(input, cache);
    let keys: Vec<u64> = pieces.iter().map(|piece| digest((context, piece.identity()))).collect();
    let known: Vec<Option<CheckedFile>> = keys.iter().map(|key| cache.pieces.get(*key)).collect();
    let is_new = known.iter().map(Option::is_none);
    let new = pieces.into_iter().zip(keys).zip(is_new).filter_map(|(piece, is_new)| is_new.then_some(piece));

    let mut checked = Vec::new();
    if input.policies.policies.is_empty() {
        checked.extend(new.map(|(piece, key)| cache.pieces.insert(key, piece.check(input, settings))));
    } else {
        let read: Vec<(Piece, u64, File)> = new.map(|(piece, key)| (piece, key, piece.read(input))).collect();
        let members = read.iter().flat_map(|(_, _, file)| &file.members);
        let sound: Vec<_> = members.filter(|member| member.is_sound).map(|member| &member.resource).collect();
        // The secrets only decide whose logs are dropped, and an editor shows none.
        let evaluated = input.policies.clone().evaluate_all(input.host, &sound, Default::default).await?;
        let mut evaluated = evaluated.into_iter();
        for (piece, key, file) in read {
            let own: Vec<_> =
                evaluated.by_ref().take(file.members.iter().filter(|member| member.is_sound).count()).collect();
            // A call may have failed for want of time, or because others had.
            let has_failed =
                own.iter().flat_map(|own| &own.violations).any(|violation| violation.cause == Cause::Failure);
            let file = piece.check_read(file, settings, &mut own.into_iter());
            checked.push(if has_failed { file } else { cache.pieces.insert(key, file) });
        }
    }
    let mut checked = checked.into_iter();
    Ok(known.into_iter().filter_map(|known| known.or_else(|| checked.next())).collect())
}

/// A digest of all else that the check of a piece depends on.
fn context(input: &Input, cache: &Cache) -> u64 {
    let projects: Vec<&[u8]> = input.projects.iter().map(|project| &project.bytes[..]).collect();
    let settings = (projects, &input.rules, &input.external, input.has_unread);
    let time = input.policies.now.map(|now| now / QUARTER_HOUR_MS);
    digest((input.placing_digest(), settings, cache.policies, time))
}
