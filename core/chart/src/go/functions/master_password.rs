//! `derivePassword`, which is version 3 of the Master Password algorithm.

use hmac::{Hmac, Mac};
use sha2::Sha256;

use super::{Arguments, CallResult, Function, ok, plain};

const SCOPE: &[u8] = b"com.lyndir.masterpassword";
/// Each type of password has these shapes, with a letter for the class of each character.
const SHAPES: [(&str, &str); 6] = [
    ("maximum", "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno"),
    (
        "long",
        "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno CvcvnoCvccCvcv \
         CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv \
         CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno",
    ),
    ("medium", "CvcnoCvc CvcCvcno"),
    ("short", "Cvcn"),
    ("basic", "aaanaaan aannaaan aaannaaa"),
    ("pin", "nnnn"),
];

pub static ALL: &[Function] = &[plain("derivePassword", "ussss", derive)];

fn class(letter: u8) -> &'static [u8] {
    const ANY: &[u8] = b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()";
    match letter {
        b'v' => &ANY[5..10],
        b'C' => &ANY[10..31],
        b'c' => &ANY[31..52],
        b'a' => &ANY[..52],
        b'n' => &ANY[52..62],
        b'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        _ => ANY,
    }
}

fn derive(args: &Arguments) -> CallResult {
    const FAILED: &str = "no password could be derived";
    let Some((_, shapes)) = SHAPES.iter().find(|(name, _)| name.as_bytes() == args.bytes(1)) else {
        return ok([b"cannot find password template ", args.bytes(1)].concat());
    };
    let scoped = |name: &[u8]| [SCOPE, &(name.len() as u32).to_be_bytes(), name].concat();
    let (mut key, cost) = ([0; 64], scrypt::Params::new(15, 8, 2).map_err(|_| FAILED)?);
    scrypt::scrypt(args.bytes(2), &scoped(args.bytes(3)), &cost, &mut key).map_err(|_| FAILED)?;
    let site = Hmac::<Sha256>::new(&key.into()).chain_update(scoped(args.bytes(4)));
    let seed = site.chain_update((args.int(0) as u32).to_be_bytes()).finalize().into_bytes();

    let shapes: Vec<&str> = shapes.split(' ').collect();
    let shape = shapes[usize::from(seed[0]) % shapes.len()];
    let choose = |(letter, byte): (u8, &u8)| class(letter)[usize::from(*byte) % class(letter).len()];
    ok(shape.bytes().zip(&seed[1..]).map(choose).collect::<Vec<u8>>())
}
