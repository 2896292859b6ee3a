//! Private keys. No error tells anything of one.

use std::convert::Infallible;

use ed25519_dalek::pkcs8::KeypairBytes;
use p256::ecdsa::signature::Signer;
use p256::elliptic_curve::Generate;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use rsa::rand_core::{TryCryptoRng, TryRng, utils};
use sha2::{Digest, Sha256};
use x509_cert::der::asn1::{ObjectIdentifier, UintRef};
use x509_cert::der::{Any, Decode, Encode};
use x509_cert::spki::AlgorithmIdentifierOwned;

use super::{Seed, pem};

const RSA_LABEL: &str = "RSA PRIVATE KEY";
const EC_LABEL: &str = "EC PRIVATE KEY";
const DSA_LABEL: &str = "DSA PRIVATE KEY";
const PKCS8_LABEL: &str = "PRIVATE KEY";

const SHA256_WITH_RSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.11");
const ECDSA_WITH_SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.4.3.2");
const ECDSA_WITH_SHA384: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.4.3.3");
const ECDSA_WITH_SHA512: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.4.3.4");
const ED25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");

#[derive(Clone, Copy)]
pub enum Algorithm {
    /// With this many bits.
    Rsa(usize),
    Ecdsa,
    Ed25519,
    Dsa,
}

pub enum Key {
    Rsa(Box<rsa::pkcs1v15::SigningKey<rsa::sha2::Sha256>>),
    P256(p256::SecretKey),
    P384(p384::SecretKey),
    P521(p521::SecretKey),
    Ed25519(ed25519_dalek::SecretKey),
    /// In DER. Go puts no such key into a certificate, and signs none with it.
    Dsa(Vec<u8>),
}

impl Algorithm {
    pub fn label(self) -> &'static str {
        match self {
            Algorithm::Rsa(_) => RSA_LABEL,
            Algorithm::Ecdsa => EC_LABEL,
            Algorithm::Ed25519 => PKCS8_LABEL,
            Algorithm::Dsa => DSA_LABEL,
        }
    }
}

impl Key {
    pub fn generate(algorithm: Algorithm, seed: &Seed) -> Option<Key> {
        let mut stream = Stream { seed: *seed, counter: 0 };
        Some(match algorithm {
            Algorithm::Rsa(bits) => Key::rsa(rsa::PrivateKey::new(&mut stream, bits).ok()?),
            Algorithm::Ecdsa => Key::P256(p256::SecretKey::generate_from_rng(&mut stream)),
            Algorithm::Ed25519 => Key::Ed25519(*seed),
            Algorithm::Dsa => Key::Dsa(generate_dsa(&mut stream)?),
        })
    }

    fn rsa(key: rsa::PrivateKey) -> Key {
        Key::Rsa(Box::new(key.into()))
    }

    pub fn from_pem(text: &str) -> Option<Key> {
        let (label, der) = pem::decode(text)?;
        match label {
            RSA_LABEL => rsa::PrivateKey::from_pkcs1_der(&der).ok().map(Key::rsa),
            EC_LABEL => (p256::SecretKey::from_sec1_der(&der).map(Key::P256).ok())
                .or_else(|| p384::SecretKey::from_sec1_der(&der).map(Key::P384).ok())
                .or_else(|| p521::SecretKey::from_sec1_der(&der).map(Key::P521).ok()),
            PKCS8_LABEL => (rsa::PrivateKey::from_pkcs8_der(&der).map(Key::rsa))
                .or_else(|_| p256::SecretKey::from_pkcs8_der(&der).map(Key::P256))
                .or_else(|_| p384::SecretKey::from_pkcs8_der(&der).map(Key::P384))
                .or_else(|_| p521::SecretKey::from_pkcs8_der(&der).map(Key::P521))
                .or_else(|_| KeypairBytes::from_pkcs8_der(&der).map(|pair| Key::Ed25519(pair.secret_key)))
                .ok(),
            DSA_LABEL if Vec::<UintRef>::from_der(&der).is_ok_and(|numbers| numbers.len() == 6) => Some(Key::Dsa(der)),
            _ => None,
        }
    }

    pub fn to_pem(&self) -> Option<String> {
        Some(match self {
            Key::Rsa(key) => pem::encode(RSA_LABEL, (**key).as_ref().to_pkcs1_der().ok()?.as_bytes()),
            Key::P256(key) => pem::encode(EC_LABEL, &key.to_sec1_der().ok()?),
            Key::P384(key) => pem::encode(EC_LABEL, &key.to_sec1_der().ok()?),
            Key::P521(key) => pem::encode(EC_LABEL, &key.to_sec1_der().ok()?),
            Key::Ed25519(key) => {
                // Many programs cannot read the form that has the public key too.
                let pair = KeypairBytes { secret_key: *key, public_key: None };
                pem::encode(PKCS8_LABEL, pair.to_pkcs8_der().ok()?.as_bytes())
            }
            Key::Dsa(der) => pem::encode(DSA_LABEL, der),
        })
    }

    /// As a certificate has it, in DER.
    pub fn public(&self) -> Option<Vec<u8>> {
        let document = match self {
            Key::Rsa(key) => (**key).as_ref().to_public_key().to_public_key_der(),
            Key::P256(key) => key.public_key().to_public_key_der(),
            Key::P384(key) => key.public_key().to_public_key_der(),
            Key::P521(key) => key.public_key().to_public_key_der(),
            Key::Ed25519(key) => ed25519_dalek::SigningKey::from_bytes(key).verifying_key().to_public_key_der(),
            Key::Dsa(_) => return None,
        };
        Some(document.ok()?.into_vec())
    }

    pub fn signature_algorithm(&self) -> Option<AlgorithmIdentifierOwned> {
        let (oid, parameters) = match self {
            Key::Rsa(_) => (SHA256_WITH_RSA, Some(Any::null())),
            Key::P256(_) => (ECDSA_WITH_SHA256, None),
            Key::P384(_) => (ECDSA_WITH_SHA384, None),
            Key::P521(_) => (ECDSA_WITH_SHA512, None),
            Key::Ed25519(_) => (ED25519, None),
            Key::Dsa(_) => return None,
        };
        Some(AlgorithmIdentifierOwned { oid, parameters })
    }

    /// None of these needs anything random.
    pub fn sign(&self, message: &[u8]) -> Option<Vec<u8>> {
        match self {
            Key::Rsa(key) => signed::<rsa::pkcs1v15::Signature>(&**key, message),
            Key::P256(key) => signed::<p256::ecdsa::DerSignature>(&p256::ecdsa::SigningKey::from(key), message),
            Key::P384(key) => signed::<p384::ecdsa::DerSignature>(&p384::ecdsa::SigningKey::from(key), message),
            Key::P521(key) => signed::<p521::ecdsa::DerSignature>(&p521::ecdsa::SigningKey::from(key), message),
            Key::Ed25519(key) => {
                signed::<ed25519_dalek::Signature>(&ed25519_dalek::SigningKey::from_bytes(key), message)
            }
            Key::Dsa(_) => None,
        }
    }
}

fn signed<S: rsa::signature::SignatureEncoding>(key: &impl Signer<S>, message: &[u8]) -> Option<Vec<u8>> {
    Some(key.try_sign(message).ok()?.to_vec())
}

/// In OpenSSL's layout: a version, the parameters, and the public and the private number.
fn generate_dsa(stream: &mut Stream) -> Option<Vec<u8>> {
    // Keys may share their parameters, which are public, and finding new ones can outlast the time limit. These are
    // from `openssl genpkey -genparam -algorithm DSA -pkeyopt pbits:2048 -pkeyopt qbits:256`.
    let group = dsa::Components::from_der(&pem::decode(include_str!("dsa-group.pem"))?.1).ok()?;
    let key = dsa::SigningKey::try_generate_from_rng_with_components(stream, group.clone()).ok()?;
    let numbers: [&dsa::BoxedUint; 6] =
        [&dsa::BoxedUint::zero(), group.p(), group.q(), group.g(), key.verifying_key().y(), key.x()];
    let bytes = numbers.map(|number| number.to_be_bytes());
    bytes.iter().map(|bytes| UintRef::new(bytes).ok()).collect::<Option<Vec<_>>>()?.to_der().ok()
}

/// Hashes of a seed and a counter.
struct Stream {
    seed: Seed,
    counter: u64,
}

impl TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for block in bytes.chunks_mut(Sha256::output_size()) {
            self.counter += 1;
            let hash = Sha256::new_with_prefix(self.seed).chain_update(self.counter.to_le_bytes()).finalize();
            block.copy_from_slice(&hash[..block.len()]);
        }
        Ok(())
    }
}

impl TryCryptoRng for Stream {}
