//! Image references, as the platform reads them.

const LONGEST_PART: usize = 128;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("a link to an image is `//image/NAME:TAG`, with no spaces")]
    Link,
    #[error("its name may only have lower-case letters, digits, `-`, `.`, `_` and `/`, and not digits alone")]
    Name,
    #[error("its tag is empty")]
    EmptyTag,
    #[error("its tag may only have letters, digits, `_`, `-` and `.`, with no `-` or `.` first")]
    Tag,
    #[error("its name or tag has more than {LONGEST_PART} characters")]
    TooLong,
    #[error("its digest is not `sha256:` and 64 lower-case hexadecimal digits")]
    Digest,
}

pub fn check(reference: &str) -> Result<(), ImageError> {
    let reference = reference.trim();
    if reference.starts_with('/') {
        return check_link(reference);
    }
    let (image, digest) = reference.split_once('@').map_or((reference, None), |(image, digest)| (image, Some(digest)));
    if digest.is_some_and(|digest| !is_digest(digest)) {
        return Err(ImageError::Digest);
    }
    match image.rsplit_once(':') {
        Some((_, "")) => Err(ImageError::EmptyTag),
        Some((name, tag)) if name.contains(':') || !starts_with_port(tag) => check_name(name).and(check_tag(tag)),
        _ => check_name(image),
    }
}

/// The platform looks no further than the kind.
fn check_link(link: &str) -> Result<(), ImageError> {
    let in_org = link.strip_prefix("//").or_else(|| Some(link.strip_prefix("/org/")?.split_once('/')?.1));
    let name = in_org.and_then(|rest| rest.trim_matches('/').strip_prefix("image/"));
    if name.is_none() || link.contains(char::is_whitespace) { Err(ImageError::Link) } else { Ok(()) }
}

/// Whether what follows a colon is a registry's port and a path.
fn starts_with_port(text: &str) -> bool {
    text.split_once('/').is_some_and(|(port, _)| is_digits(port))
}

fn check_name(name: &str) -> Result<(), ImageError> {
    let is_plain = |text: &str| {
        !text.is_empty()
            && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'/'))
    };
    let is_valid = match name.split_once(':') {
        Some((host, rest)) => is_plain(host) && starts_with_port(rest) && is_plain(rest),
        None => is_plain(name) && !is_digits(name),
    };
    if !is_valid {
        return Err(ImageError::Name);
    }
    if name.len() > LONGEST_PART { Err(ImageError::TooLong) } else { Ok(()) }
}

fn check_tag(tag: &str) -> Result<(), ImageError> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    if tag.starts_with(['-', '.']) || !tag.bytes().all(is_allowed) {
        return Err(ImageError::Tag);
    }
    if tag.len() > LONGEST_PART { Err(ImageError::TooLong) } else { Ok(()) }
}

fn is_digest(text: &str) -> bool {
    text.strip_prefix("sha256:")
        .is_some_and(|hex| hex.len() == 64 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registry_a_tag_and_a_digest_may_each_be_left_out() {
        for registry in ["", "registry.example.com/", "localhost:5000/team/"] {
            for tag in ["", ":7", ":V1.2_rc-3"] {
                for digest in [String::new(), format!("@sha256:{}", "0f".repeat(32))] {
                    let reference = format!("{registry}my_api{tag}{digest}");
                    assert_eq!(check(&reference), Ok(()), "{reference}");
                }
            }
        }
    }

    #[test]
    fn the_faulty_part_is_named() {
        for (reference, fault) in [
            ("/image/api:1", ImageError::Link),
            ("//image/", ImageError::Link),
            (":1", ImageError::Name),
            ("api:1:2", ImageError::Name),
            ("my api:1", ImageError::Name),
            ("localhost:5000/api:", ImageError::EmptyTag),
            ("api:1.0+build", ImageError::Tag),
            ("api@sha512:0f", ImageError::Digest),
        ] {
            assert_eq!(check(reference), Err(fault), "{reference}");
        }
    }
}
