//! Digests, passwords and random values.

use aes::Aes256;
use aes::cipher::{BlockDecrypt, BlockEncrypt, KeyInit};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha512};

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::value::Value;

const BLOCK: usize = 16;
const BCRYPT_COST: u32 = 10;

pub static ALL: &[Function] = &[
    plain("sha1sum", "s", |it| ok(format!("{:x}", sha1::Sha1::digest(it.bytes(0))))),
    plain("sha256sum", "s", |it| ok(format!("{:x}", Sha256::digest(it.bytes(0))))),
    plain("sha512sum", "s", |it| ok(format!("{:x}", Sha512::digest(it.bytes(0))))),
    plain("adler32sum", "s", |it| ok(adler2::adler32_slice(it.bytes(0)).to_string())),
    plain("bcrypt", "s", |it| ok(bcrypt(it, 0)?)),
    plain("htpasswd", "ss", |it| match it.text(0) {
        user if user.contains(':') => ok(format!("invalid username: {user}")),
        user => ok(format!("{user}:{}", bcrypt(it, 1)?)),
    }),
    plain("encryptAES", "ss", encrypt),
    plain("decryptAES", "ss", decrypt),
    plain("randAlphaNum", "i", |it| random_text(it, char::is_ascii_alphanumeric)),
    plain("randAlpha", "i", |it| random_text(it, char::is_ascii_alphabetic)),
    plain("randNumeric", "i", |it| random_text(it, char::is_ascii_digit)),
    plain("randAscii", "i", |it| random_text(it, |_| true)),
    plain("randBytes", "i", |it| {
        let count = it.count(0, 2)?;
        ok(draw(it, || BASE64_STANDARD.encode((0..count).map(|_| it.world.below(256) as u8).collect::<Vec<_>>()))?)
    }),
    plain("randInt", "ii", |it| match (it.int(0), it.int(1)) {
        (least, end) if least < end => {
            let text = draw(it, || least.wrapping_add_unsigned(it.world.below(end.abs_diff(least))).to_string())?;
            Ok(text.parse().map_or_else(|_| text.into(), Value::Int))
        }
        _ => Err("the range is empty".to_owned()),
    }),
    plain("shuffle", "s", |it| {
        ok(draw(it, || {
            let mut chars: Vec<char> = it.text(0).chars().collect();
            (1..chars.len()).for_each(|index| chars.swap(index, it.world.below(index as u64 + 1) as usize));
            String::from_iter(chars)
        })?)
    }),
    plain("uuidv4", "", |it| {
        let digit = |c| match c {
            'x' => format!("{:x}", it.world.below(16)),
            'v' => format!("{:x}", 8 + it.world.below(4)),
            _ => c.into(),
        };
        ok(draw(it, || "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx".chars().map(digit).collect())?)
    }),
    // They are known, so that a chart that calls one only in a branch that is off still renders.
    plain("genCA", "a*", unavailable),
    plain("genCAWithKey", "a*", unavailable),
    plain("genSelfSignedCert", "a*", unavailable),
    plain("genSelfSignedCertWithKey", "a*", unavailable),
    plain("genSignedCert", "a*", unavailable),
    plain("genSignedCertWithKey", "a*", unavailable),
    plain("buildCustomCert", "a*", unavailable),
    plain("genPrivateKey", "a*", unavailable),
    plain("derivePassword", "a*", unavailable),
];

fn unavailable(_: &Arguments) -> Returned {
    Err("Aileron does not have this function; make the key or certificate yourself, and pass it with --set-file".into())
}

fn draw(it: &Arguments, make: impl Fn() -> String) -> Result<String, String> {
    it.world.draw(|| Ok(make()), |_| None)
}

fn random_block(it: &Arguments) -> [u8; BLOCK] {
    std::array::from_fn(|_| it.world.below(256) as u8)
}

fn random_text(it: &Arguments, allows: fn(&char) -> bool) -> Returned {
    let alphabet: Vec<char> = (' '..='~').filter(allows).collect();
    let count = it.count(0, 1)?;
    ok(draw(it, || (0..count).map(|_| alphabet[it.world.below(alphabet.len() as u64) as usize]).collect())?)
}

fn bcrypt(it: &Arguments, index: usize) -> Result<String, String> {
    const ENCODING: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD);
    const LONGEST: usize = 72;
    let password =
        Some(it.bytes(index)).filter(|it| it.len() <= LONGEST).ok_or("the password is longer than 72 bytes")?;
    let key: Vec<u8> = password.iter().copied().chain([0]).take(LONGEST).collect();
    let prefix = format!("$2a${BCRYPT_COST}$");
    // The crate's own way to this text would link the system's randomness.
    let with_salt = |salt: [u8; BLOCK]| {
        let hash = bcrypt::bcrypt(BCRYPT_COST, salt, &key);
        format!("{prefix}{}{}", ENCODING.encode(salt), ENCODING.encode(&hash[..23]))
    };
    let salt_of = |hash: &str| ENCODING.decode(hash.strip_prefix(&prefix)?.get(..22)?).ok()?.try_into().ok();
    it.world.draw(|| Ok(with_salt(random_block(it))), |live| salt_of(live).map(with_salt))
}

/// Sprig's key is the password itself, cut or padded with zeros.
fn cipher(password: &[u8]) -> Aes256 {
    Aes256::new(&std::array::from_fn::<u8, 32, _>(|index| password.get(index).copied().unwrap_or(0)).into())
}

/// CBC with PKCS #7 padding, after its initial vector.
fn encrypt(it: &Arguments) -> Returned {
    let (cipher, text) = (cipher(it.bytes(0)), it.bytes(1));
    if text.is_empty() {
        return ok("");
    }
    let padding = BLOCK - text.len() % BLOCK;
    let with_vector = |vector: [u8; BLOCK]| {
        let mut out = vector.to_vec();
        for plain in [text, &vec![padding as u8; padding]].concat().chunks(BLOCK) {
            let mut block = std::array::from_fn::<u8, BLOCK, _>(|at| plain[at] ^ out[out.len() - BLOCK + at]).into();
            cipher.encrypt_block(&mut block);
            out.extend(block);
        }
        BASE64_STANDARD.encode(out)
    };
    let vector_of = |sealed: &str| BASE64_STANDARD.decode(sealed).ok()?.first_chunk().copied();
    ok(it.world.draw(|| Ok(with_vector(random_block(it))), |live| vector_of(live).map(with_vector))?)
}

fn decrypt(it: &Arguments) -> Returned {
    let (cipher, mut out) = (cipher(it.bytes(0)), Vec::new());
    let sealed = BASE64_STANDARD.decode(it.bytes(1)).map_err(|_| "the text is not base64")?;
    let (blocks, []) = sealed.as_chunks::<BLOCK>() else { return Err("the text is not whole blocks".to_owned()) };
    for pair in blocks.windows(2) {
        let mut block = pair[1].into();
        cipher.decrypt_block(&mut block);
        out.extend(block.iter().zip(pair[0]).map(|(a, b)| a ^ b));
    }
    let end = out.len().checked_sub(out.last().copied().unwrap_or_default().into()).ok_or("the password is wrong")?;
    Ok(Value::of_bytes(&out[..end]))
}
