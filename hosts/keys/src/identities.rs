//! Reading age's secret keys, which it calls identities.

use std::io::Read;

use age::armor::ArmoredReader;
use age::{DecryptError, Decryptor, Identity, pq, x25519};

use crate::{KeyError, Source, text};

type Key = Box<dyn Identity + Send + Sync>;

/// What one source gave. A bad line does not hide the keys around it.
#[derive(Default)]
pub struct Identities {
    keys: Vec<Key>,
    pub problem: Option<KeyError>,
}

impl Identities {
    pub fn failed(problem: KeyError) -> Identities {
        Identities { keys: Vec::new(), problem: Some(problem) }
    }

    pub fn parse(bytes: &[u8], source: &Source) -> Identities {
        let text = text::decode(bytes);
        if ["age-encryption.org/", "-----BEGIN AGE ENCRYPTED"].iter().any(|start| text.trim_start().starts_with(start))
        {
            return Identities::failed(KeyError::Passphrase(source.clone()));
        }
        let mut identities = Identities::default();
        for (line, number) in text.lines().zip(1..) {
            let mut is_comment = false;
            // Files joined with `cat` bring their byte order marks along.
            for word in line.split(|c: char| c.is_whitespace() || c == '\u{feff}').filter(|word| !word.is_empty()) {
                is_comment |= word.starts_with('#');
                // A plugin's key is for `sops` to use.
                if is_comment || word.starts_with("AGE-PLUGIN-") {
                    continue;
                }
                match key(word) {
                    Some(key) => identities.keys.push(key),
                    None => _ = identities.problem.get_or_insert(KeyError::NotAKey(source.clone(), number)),
                }
            }
        }
        identities
    }

    /// What an armored age file holds, if it is for one of these keys.
    pub fn open(&self, stanza: &str) -> Result<Option<Vec<u8>>, KeyError> {
        if self.keys.is_empty() {
            return Ok(None);
        }
        let file = Decryptor::new_buffered(ArmoredReader::new(stanza.trim().as_bytes()));
        let keys = self.keys.iter().map(|key| key.as_ref() as &dyn Identity);
        let mut reader = match file.and_then(|file| file.decrypt(keys)) {
            Ok(reader) => reader,
            Err(DecryptError::NoMatchingKeys) => return Ok(None),
            Err(_) => return Err(KeyError::DamagedStanza),
        };
        let mut data_key = Vec::new();
        reader.read_to_end(&mut data_key).map_err(|_| KeyError::DamagedStanza)?;
        Ok(Some(data_key))
    }
}

fn key(word: &str) -> Option<Key> {
    if let Ok(key) = word.parse::<x25519::Identity>() {
        return Some(Box::new(key));
    }
    Some(Box::new(word.parse::<pq::Identity>().ok()?))
}
