//! Digests, passwords and random values.

use aes::Aes256;
use aes::cipher::{BlockDecrypt, BlockEncrypt, KeyInit};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha512};

use super::base_n::decode_base64;
use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::value::Value;

const BLOCK: usize = 16;
const BCRYPT_COST: u32 = 10;

pub static ALL: &[Function] = &[
    plain("sha1sum", "s", |args| ok(format!("{:x}", sha1::Sha1::digest(args.bytes(0))))),
    plain("sha256sum", "s", |args| ok(format!("{:x}", Sha256::digest(args.bytes(0))))),
    plain("sha512sum", "s", |args| ok(format!("{:x}", Sha512::digest(args.bytes(0))))),
    plain("adler32sum", "s", |args| ok(adler2::adler32_slice(args.bytes(0)).to_string())),
    plain("bcrypt", "s", |args| ok(bcrypt(args, 0)?)),
    plain("htpasswd", "ss", |args| match args.bytes(0) {
        user if user.contains(&b':') => ok([b"invalid username: ", user].concat()),
        user => ok([user, b":", bcrypt(args, 1)?.as_bytes()].concat()),
    }),
    plain("encryptAES", "ss", encrypt),
    plain("decryptAES", "ss", decrypt),
    plain("randAlphaNum", "i", |args| random_text(args, char::is_ascii_alphanumeric)),
    plain("randAlpha", "i", |args| random_text(args, char::is_ascii_alphabetic)),
    plain("randNumeric", "i", |args| random_text(args, char::is_ascii_digit)),
    plain("randAscii", "i", |args| random_text(args, |_| true)),
    plain("randBytes", "i", |args| {
        let count = args.count(0, 2)?;
        let bytes = || (0..count).map(|_| args.context.random_below(256) as u8).collect::<Vec<_>>();
        ok(draw(args, || BASE64_STANDARD.encode(bytes())))
    }),
    plain("randInt", "ii", random_int),
    plain("shuffle", "s", |args| ok(draw(args, || shuffle(args)))),
    plain("uuidv4", "", |args| {
        let digit = |c| match c {
            'x' => format!("{:x}", args.context.random_below(16)),
            'v' => format!("{:x}", 8 + args.context.random_below(4)),
            _ => c.into(),
        };
        ok(draw(args, || "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx".chars().map(digit).collect()))
    }),
];

fn draw(args: &Arguments, generate: impl Fn() -> String) -> String {
    args.context.draw(generate, |_| None)
}

fn random_int(args: &Arguments) -> CallResult {
    let (start, end) = (args.int(0), args.int(1));
    if start >= end {
        return Err("the range is empty".to_owned());
    }
    let text = draw(args, || start.wrapping_add_unsigned(args.context.random_below(end.abs_diff(start))).to_string());
    Ok(text.parse().map_or_else(|_| text.into(), Value::Int))
}

fn shuffle(args: &Arguments) -> String {
    let mut chars: Vec<char> = args.text(0).chars().collect();
    for index in 1..chars.len() {
        chars.swap(index, args.context.random_below(index as u64 + 1) as usize);
    }
    String::from_iter(chars)
}

fn random_block(args: &Arguments) -> [u8; BLOCK] {
    std::array::from_fn(|_| args.context.random_below(256) as u8)
}

fn random_text(args: &Arguments, allows: fn(&char) -> bool) -> CallResult {
    let alphabet: Vec<char> = (' '..='~').filter(allows).collect();
    let count = if args.int(0) < 0 { 0 } else { args.count(0, 1)? };
    ok(draw(args, || (0..count).map(|_| alphabet[args.context.random_below(alphabet.len() as u64) as usize]).collect()))
}

fn bcrypt(args: &Arguments, index: usize) -> Result<String, String> {
    const ENCODING: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD);
    const MAX_LENGTH: usize = 72;
    let password = args.bytes(index);
    if password.len() > MAX_LENGTH {
        return Err("the password is longer than 72 bytes".to_owned());
    }
    let key: Vec<u8> = password.iter().copied().chain([0]).take(MAX_LENGTH).collect();
    let prefix = format!("$2a${BCRYPT_COST}$");
    // The crate's own way to this text would link the system's randomness.
    let with_salt = |salt: [u8; BLOCK]| {
        let hash = bcrypt::bcrypt(BCRYPT_COST, salt, &key);
        format!("{prefix}{}{}", ENCODING.encode(salt), ENCODING.encode(&hash[..23]))
    };
    let salt_of = |hash: &str| ENCODING.decode(hash.strip_prefix(&prefix)?.get(..22)?).ok()?.try_into().ok();
    Ok(args.context.draw(|| with_salt(random_block(args)), |live| salt_of(live).map(with_salt)))
}

/// Sprig's key is the password itself, cut or padded with zeros.
fn cipher(password: &[u8]) -> Aes256 {
    Aes256::new(&std::array::from_fn::<u8, 32, _>(|index| password.get(index).copied().unwrap_or(0)).into())
}

/// CBC with PKCS #7 padding, after its initial vector.
fn encrypt(args: &Arguments) -> CallResult {
    let (cipher, text) = (cipher(args.bytes(0)), args.bytes(1));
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
    let vector_of = |ciphertext: &str| BASE64_STANDARD.decode(ciphertext).ok()?.first_chunk().copied();
    ok(args.context.draw(|| with_vector(random_block(args)), |live| vector_of(live).map(with_vector)))
}

fn decrypt(args: &Arguments) -> CallResult {
    let (cipher, mut out) = (cipher(args.bytes(0)), Vec::new());
    if args.bytes(1).is_empty() {
        return ok("");
    }
    let ciphertext = decode_base64(args.bytes(1)).map_err(|_| "the text is not base64")?;
    let (blocks @ [_, _, ..], []) = ciphertext.as_chunks::<BLOCK>() else {
        return Err("the text is not whole blocks".to_owned());
    };
    for pair in blocks.windows(2) {
        let mut block = pair[1].into();
        cipher.decrypt_block(&mut block);
        out.extend(block.iter().zip(pair[0]).map(|(a, b)| a ^ b));
    }
    let end = out.len().checked_sub(out.last().copied().unwrap_or_default().into()).ok_or("the password is wrong")?;
    Ok(out[..end].into())
}
