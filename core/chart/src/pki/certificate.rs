//! X.509 certificates, with the fields and extensions that Go gives Sprig's.

use std::net::IpAddr;

use sha2::{Digest, Sha256};
use x509_cert::der::asn1::{BitStringRef, Ia5String, OctetString, PrintableStringRef, UintRef};
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::{rfc4519, rfc5280};
use x509_cert::der::{self, AnyRef, Decode, Encode, Tag, TagNumber};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
    SubjectKeyIdentifier,
};
use x509_cert::spki::SubjectPublicKeyInfoRef;

use super::{Key, Seed, pem};
use crate::go::time::Time;

pub struct Certificate(x509_cert::Certificate);

/// What a certificate is to say.
pub struct Request {
    pub common_name: String,
    pub addresses: Vec<IpAddr>,
    pub dns_names: Vec<String>,
    pub is_authority: bool,
}

impl Certificate {
    pub const LABEL: &str = "CERTIFICATE";

    pub fn from_pem(text: &str) -> Option<Certificate> {
        x509_cert::Certificate::from_der(&pem::decode(text)?.1).ok().map(Certificate)
    }

    pub fn is_for(&self, key: &Key) -> bool {
        self.0.tbs_certificate().subject_public_key_info().to_der().ok() == key.public()
    }

    fn key_id(&self) -> Option<OctetString> {
        Some(self.0.tbs_certificate().get_extension::<SubjectKeyIdentifier>().ok()??.1.0)
    }

    /// Whether it names the key of `authority` as its signer's. One that has its signer's own name names none.
    pub fn names_signer(&self, authority: &Certificate) -> bool {
        let extension = self.0.tbs_certificate().get_extension::<AuthorityKeyIdentifier>().ok().flatten();
        extension.is_some_and(|(_, signer)| signer.key_identifier == authority.key_id())
    }
}

impl Request {
    /// In PEM. Without an `issuer`, the certificate is its own.
    pub fn sign(
        &self,
        key: &Key,
        issuer: Option<&Certificate>,
        signer: &Key,
        validity: [Time; 2],
        seed: &Seed,
    ) -> Result<String, String> {
        const UNFIT: &str = "a DSA key cannot be used for a certificate";
        let (public, algorithm) = (key.public().ok_or(UNFIT)?, signer.signature_algorithm().ok_or(UNFIT)?);
        if !validity.iter().all(|time| (0..=9999).contains(&time.civil().year)) {
            return Err("the number of days is out of range".to_owned());
        }
        let unwritable = |_| "a name cannot be written into a certificate".to_owned();
        let algorithm = algorithm.to_der().map_err(unwritable)?;
        let body = self.body(&public, issuer, &algorithm, &validity, seed).map_err(unwritable)?;
        let signature = signer.sign(&body).ok_or("the key cannot sign")?;
        let signature = BitStringRef::from_bytes(&signature).and_then(|bits| bits.to_der()).map_err(unwritable)?;
        Ok(pem::encode(Certificate::LABEL, &sequence(&[&body, &algorithm, &signature]).map_err(unwritable)?))
    }

    fn body(
        &self,
        public: &[u8],
        issuer: Option<&Certificate>,
        algorithm: &[u8],
        validity: &[Time; 2],
        seed: &Seed,
    ) -> der::Result<Vec<u8>> {
        const VERSION_3: u8 = 2;
        let subject = self.subject()?;
        let issuer_name = issuer.map_or(Ok(subject.clone()), |issuer| issuer.0.tbs_certificate().subject().to_der())?;
        let signer_id = issuer.filter(|_| issuer_name != subject).and_then(Certificate::key_id);
        sequence(&[
            &numbered(0, &VERSION_3.to_der()?)?,
            &UintRef::new(&seed[..16])?.to_der()?,
            algorithm,
            &issuer_name,
            &sequence(&[&time(&validity[0])?, &time(&validity[1])?])?,
            &subject,
            public,
            &numbered(3, &self.extensions(public, signer_id)?.to_der()?)?,
        ])
    }

    fn subject(&self) -> der::Result<Vec<u8>> {
        let name = &self.common_name;
        if name.is_empty() {
            return sequence(&[]);
        }
        let tag = if PrintableStringRef::new(name).is_ok() { Tag::PrintableString } else { Tag::Utf8String };
        let attribute = sequence(&[&rfc4519::CN.to_der()?, &tagged(tag, name.as_bytes())?])?;
        sequence(&[&tagged(Tag::Set, &attribute)?])
    }

    fn extensions(&self, public: &[u8], signer_id: Option<OctetString>) -> der::Result<Vec<Extension>> {
        let mut usage = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment;
        if self.is_authority {
            usage |= KeyUsages::KeyCertSign;
        }
        let mut all = vec![
            extension(&KeyUsage(usage), true)?,
            extension(&ExtendedKeyUsage(vec![rfc5280::ID_KP_SERVER_AUTH, rfc5280::ID_KP_CLIENT_AUTH]), false)?,
            extension(&BasicConstraints { ca: self.is_authority, path_len_constraint: None }, true)?,
        ];
        if self.is_authority {
            let digest = Sha256::digest(SubjectPublicKeyInfoRef::from_der(public)?.subject_public_key.raw_bytes());
            all.push(extension(&SubjectKeyIdentifier(OctetString::new(&digest[..20])?), false)?);
        }
        if signer_id.is_some() {
            all.push(extension(&AuthorityKeyIdentifier { key_identifier: signer_id, ..Default::default() }, false)?);
        }
        let mut names = Vec::new();
        for name in &self.dns_names {
            names.push(GeneralName::DnsName(Ia5String::new(name)?));
        }
        for address in &self.addresses {
            names.push(GeneralName::IpAddress(match address.to_canonical() {
                IpAddr::V4(address) => OctetString::new(address.octets())?,
                IpAddr::V6(address) => OctetString::new(address.octets())?,
            }));
        }
        if !names.is_empty() {
            all.push(extension(&SubjectAltName(names), self.common_name.is_empty())?);
        }
        Ok(all)
    }
}

fn extension<T: AssociatedOid + Encode>(value: &T, critical: bool) -> der::Result<Extension> {
    Ok(Extension { extn_id: T::OID, critical, extn_value: OctetString::new(value.to_der()?)? })
}

fn time(time: &Time) -> der::Result<Vec<u8>> {
    let is_near = (1950..2050).contains(&time.civil().year);
    let (tag, layout) =
        if is_near { (Tag::UtcTime, "060102150405Z") } else { (Tag::GeneralizedTime, "20060102150405Z") };
    tagged(tag, &time.format(layout.as_bytes()))
}

fn tagged(tag: Tag, content: &[u8]) -> der::Result<Vec<u8>> {
    AnyRef::new(tag, content)?.to_der()
}

fn sequence(parts: &[&[u8]]) -> der::Result<Vec<u8>> {
    tagged(Tag::Sequence, &parts.concat())
}

fn numbered(number: u32, content: &[u8]) -> der::Result<Vec<u8>> {
    tagged(Tag::ContextSpecific { constructed: true, number: TagNumber(number) }, content)
}
