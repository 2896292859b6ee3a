//! Keys and certificates. Each is a draw of its own, so one may be live while another is new. A new one that does not
//! belong with a live one is withheld: a chart may go on with it, as with a key that it never writes, but not print it.

use super::base_n::decode_base64;
use super::{Arguments, CallResult, Function, ok, plain};
use crate::context::Origin;
use crate::go::string::lossy;
use crate::go::time::{DAY, Time};
use crate::go::value::{Field, Value};
use crate::pki::{Algorithm, Certificate, Key, Request};

const BAD_KEY: &str = "the key is not a private key in PEM, or is encrypted";
const BAD_CERTIFICATE: &str = "the certificate is not one in PEM";

pub static ALL: &[Function] = &[
    plain("genPrivateKey", "s", |args| match args.bytes(0) {
        b"" | b"rsa" => ok(draw_key(args, Algorithm::Rsa(4096))?),
        b"dsa" => ok(draw_key(args, Algorithm::Dsa)?),
        b"ecdsa" => ok(draw_key(args, Algorithm::Ecdsa)?),
        b"ed25519" => ok(draw_key(args, Algorithm::Ed25519)?),
        other => ok([b"Unknown type ", other].concat()),
    }),
    plain("genCA", "si", |args| authority(args, None)),
    plain("genCAWithKey", "sis", |args| authority(args, Some(2))),
    plain("genSelfSignedCert", "sLLi", |args| leaf(args, None, None)),
    plain("genSelfSignedCertWithKey", "sLLis", |args| leaf(args, None, Some(4))),
    plain("genSignedCert", "sLLic", |args| leaf(args, Some(Pair::of(args.value(4))), None)),
    plain("genSignedCertWithKey", "sLLics", |args| leaf(args, Some(Pair::of(args.value(4))), Some(5))),
    plain("buildCustomCert", "ss", custom),
];

/// Both are in PEM.
struct Pair {
    certificate: String,
    key: String,
}

impl Pair {
    fn of(value: &Value) -> Pair {
        let field = |name| {
            let found = if let Value::Struct(own) = value { own.get(name).and_then(Value::as_text) } else { None };
            lossy(found.unwrap_or_default()).into_owned()
        };
        Pair { certificate: field("Cert"), key: field("Key") }
    }

    fn into_value(self) -> Value {
        Value::structure("sprig.certificate", [Field::new("Cert", self.certificate), Field::new("Key", self.key)])
    }
}

fn draw_key(args: &Arguments, algorithm: Algorithm) -> Result<String, String> {
    args.context.draw_pem(algorithm.label(), |seed| {
        Key::generate(algorithm, seed).and_then(|key| key.to_pem()).ok_or_else(|| "no key could be made".to_owned())
    })
}

/// The argument at `index` as Go would write it again, or else a new key.
fn own_key(args: &Arguments, index: Option<usize>) -> Result<String, String> {
    let Some(given) = index.map(|index| args.text(index)) else { return draw_key(args, Algorithm::Rsa(2048)) };
    if args.context.origin(&given) != Origin::Given {
        return Ok(given.trim_end().to_owned() + "\n");
    }
    Ok(Key::from_pem(&given).and_then(|key| key.to_pem()).ok_or(BAD_KEY)?)
}

fn custom(args: &Arguments) -> CallResult {
    let decoded = |index| match decode_base64(args.bytes(index)) {
        Ok(bytes) => Ok(lossy(&bytes).into_owned()),
        Err(_) => Err(format!("argument {} is not base64", index + 1)),
    };
    let (certificate, key) = (decoded(0)?, decoded(1)?);
    if args.context.origin(&certificate) == Origin::Given {
        Certificate::from_pem(&certificate).ok_or(BAD_CERTIFICATE)?;
    }
    if args.context.origin(&key) == Origin::Given {
        Key::from_pem(&key).ok_or(BAD_KEY)?;
    }
    Ok(Pair { certificate, key }.into_value())
}

fn authority(args: &Arguments, key_index: Option<usize>) -> CallResult {
    let request =
        Request { common_name: args.text(0).into(), addresses: Vec::new(), dns_names: Vec::new(), is_authority: true };
    issue(args, &request, args.int(1), own_key(args, key_index)?, None)
}

fn leaf(args: &Arguments, authority: Option<Pair>, key_index: Option<usize>) -> CallResult {
    let strings = |index| {
        let texts =
            args.list(index).iter().map(|item| Some(lossy(item.as_text()?).into_owned())).collect::<Option<Vec<_>>>();
        texts.ok_or_else(|| format!("argument {} must be a list of strings", index + 1))
    };
    let addresses = strings(1)?.iter().map(|address| address.parse()).collect::<Result<_, _>>();
    let addresses = addresses.map_err(|_| "argument 2 must be a list of IP addresses")?;
    let request = Request { common_name: args.text(0).into(), addresses, dns_names: strings(2)?, is_authority: false };
    issue(args, &request, args.int(3), own_key(args, key_index)?, authority)
}

fn issue(args: &Arguments, request: &Request, days: i64, key: String, authority: Option<Pair>) -> CallResult {
    let certificate = args.context.draw_pem(Certificate::LABEL, |seed| {
        let (own, start) = (Key::from_pem(&key).ok_or(BAD_KEY)?, Time::local(args.context.now()));
        let validity = [start.clone(), start.plus(i128::from(days) * DAY)];
        let Some(authority) = &authority else { return request.sign(&own, None, &own, validity, seed) };
        let issuer = Certificate::from_pem(&authority.certificate).ok_or(BAD_CERTIFICATE)?;
        let signer = Key::from_pem(&authority.key).ok_or(BAD_KEY)?;
        let certificate = request.sign(&own, Some(&issuer), &signer, validity, seed)?;
        if !issuer.is_for(&signer) {
            if args.context.origin(&authority.certificate) != Origin::Live {
                return Err("the authority's key is not that of its certificate".to_owned());
            }
            args.context.withhold(&certificate);
        }
        Ok(certificate)
    })?;
    let pair = Pair { certificate, key };
    if args.context.origin(&pair.certificate) == Origin::Live {
        withhold_strangers(args, &pair, authority.as_ref());
    }
    Ok(pair.into_value())
}

/// For a pair whose certificate is live.
fn withhold_strangers(args: &Arguments, pair: &Pair, authority: Option<&Pair>) {
    let (context, Some(live)) = (args.context, Certificate::from_pem(&pair.certificate)) else { return };
    if Key::from_pem(&pair.key).is_some_and(|key| !live.is_for(&key)) {
        match context.origin(&pair.key) {
            Origin::New => context.withhold(&pair.key),
            Origin::Given => context.withhold(&pair.certificate),
            Origin::Live => {}
        }
    }
    if let Some(Pair { certificate, .. }) = authority
        && context.origin(certificate) == Origin::New
        && Certificate::from_pem(certificate).is_some_and(|authority| !live.names_signer(&authority))
    {
        context.withhold(certificate);
    }
}
