//! The syntax of `${{ SCOPE.NAME }}`.

const OPEN: &str = "${{";
const CLOSE: &str = "}}";

/// A part of a text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Placeholder {
        scope: &'a str,
        name: &'a str,
    },
    /// What follows is not quoted in any message, since it may be a secret.
    Malformed,
}

pub(crate) fn has_placeholder(text: &str) -> bool {
    text.contains(OPEN)
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// No piece of text is empty. Nothing follows a malformed one.
pub(crate) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once(OPEN) {
        if let Some(before) = before.strip_suffix('$') {
            pieces.extend([Piece::Text(before), Piece::Text(OPEN)]);
            rest = after;
            continue;
        }
        pieces.push(Piece::Text(before));
        let parsed = after.split_once(CLOSE).and_then(|(inside, after)| Some((inside.trim().split_once('.')?, after)));
        let (piece, after) = match parsed {
            Some(((scope, name), after)) if is_name(scope) && is_name(name) => {
                (Piece::Placeholder { scope, name }, after)
            }
            _ => (Piece::Malformed, ""),
        };
        pieces.push(piece);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}
