//! Where the webhook's certificate comes from: a folder that something else fills, or a Secret that all replicas share.
//!
//! A certificate of our own signs itself. It is renewed without a gap: the API server is told to trust the old and the
//! new one, and a replica only moves to the new one a round after that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::ValidatingWebhookConfiguration;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{Api, Patch, PatchParams, PostParams};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use serde_json::json;

use super::tls::{Served, identity};
use crate::args::Settings;
use crate::cluster::{Cluster, NAME, in_time};
use crate::error::Error;

/// Of the Service and of the Secret.
const WEBHOOK_NAME: &str = "aileron-operator-webhook";
/// With the version of its format.
const SECRET_TYPE: &str = "aileron.cpln.io/webhook-certificate-v1";
const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";
/// This certificate and the one before it.
const BUNDLE: &str = "ca.crt";
const RENEW_AT: &str = "renew-at";
const HOST: &str = "host";
const LONGEST_ROUND: Duration = Duration::from_secs(15);
const RETRY: Duration = Duration::from_secs(2);
/// The API server's clock may be behind ours.
const CLOCK_SKEW: Duration = Duration::from_secs(3600);

pub enum Source {
    Folder(PathBuf, Duration),
    Own(Box<Own>),
}

pub struct Own {
    secrets: Api<Secret>,
    configurations: Api<ValidatingWebhookConfiguration>,
    host: String,
    lifetime: Duration,
    /// The certificate that was in the Secret, and trusted, a round ago.
    trusted: Option<Vec<u8>>,
}

impl Source {
    pub async fn new(settings: &Settings) -> Result<Source, Error> {
        let (namespace, lifetime) = (&settings.lease_namespace, settings.webhook_cert_lifetime);
        if let Some(folder) = &settings.webhook_cert_dir {
            return Ok(Source::Folder(folder.clone(), lifetime));
        }
        let client = Cluster::connect().await?.client;
        let (secrets, configurations) = (Api::namespaced(client.clone(), namespace), Api::all(client));
        let host = format!("{WEBHOOK_NAME}.{namespace}.svc");
        Ok(Source::Own(Box::new(Own { secrets, configurations, host, lifetime, trusted: None })))
    }

    pub async fn keep_current(mut self, served: Arc<Served>) {
        let mut last_error = None;
        loop {
            let (result, lifetime) = match &mut self {
                Source::Folder(folder, lifetime) => (load(folder, &served), *lifetime),
                Source::Own(own) => (own.refresh(&served).await, own.lifetime),
            };
            let error = result.as_ref().err().filter(|error| !error.is_conflict()).map(ToString::to_string);
            if let Some(error) = error.as_ref().filter(|_| error != last_error) {
                tracing::warn!("the webhook's certificate is not up to date: {error}");
            }
            last_error = error;
            let round = (lifetime / 12).min(LONGEST_ROUND);
            tokio::time::sleep(if result.is_ok() { round } else { round.min(RETRY) }).await;
        }
    }
}

fn load(folder: &Path, served: &Served) -> Result<(), Error> {
    let read = |name: &str| {
        let path = folder.join(name);
        std::fs::read(&path).map_err(|cause| Error::Certificate(format!("{}: {cause}", path.display())))
    };
    serve(&read(CERTIFICATE)?, &read(KEY)?, served)
}

fn serve(certificate: &[u8], key: &[u8], served: &Served) -> Result<(), Error> {
    if served.set(identity(certificate, key)?) {
        tracing::info!("the webhook has a new certificate");
    }
    Ok(())
}

fn entry<'a>(secret: &'a Secret, key: &str) -> &'a [u8] {
    secret.data.as_ref().and_then(|data| data.get(key)).map_or(&[], |bytes| &bytes.0)
}

impl Own {
    async fn refresh(&mut self, served: &Served) -> Result<(), Error> {
        let secret = match in_time(self.secrets.get_opt(WEBHOOK_NAME)).await? {
            Some(secret) if secret.type_.as_deref() != Some(SECRET_TYPE) => {
                return Err(Error::Certificate(format!("the Secret {WEBHOOK_NAME} is not one that this version made")));
            }
            Some(secret) if self.is_good(&secret) => secret,
            // Of replicas that get here together, all but one lose with a conflict, and then take the winner's.
            Some(old) => {
                in_time(self.secrets.replace(WEBHOOK_NAME, &PostParams::default(), &self.renewed(old)?)).await?
            }
            None => in_time(self.secrets.create(&PostParams::default(), &self.renewed(Secret::default())?)).await?,
        };
        self.publish(entry(&secret, BUNDLE)).await?;
        let (certificate, bundle) = (entry(&secret, CERTIFICATE), entry(&secret, BUNDLE));
        let earlier = self.trusted.replace(certificate.to_vec());
        let can_wait = earlier.is_some_and(|earlier| earlier != certificate && bundle.ends_with(&earlier));
        if can_wait { Ok(()) } else { serve(certificate, entry(&secret, KEY), served) }
    }

    fn is_good(&self, secret: &Secret) -> bool {
        let renew_at = humantime::parse_rfc3339(&String::from_utf8_lossy(entry(secret, RENEW_AT)));
        renew_at.is_ok_and(|time| SystemTime::now() < time)
            && entry(secret, HOST) == self.host.as_bytes()
            && entry(secret, BUNDLE).starts_with(entry(secret, CERTIFICATE))
            && identity(entry(secret, CERTIFICATE), entry(secret, KEY)).is_ok()
    }

    fn renewed(&self, mut secret: Secret) -> Result<Secret, Error> {
        let now = SystemTime::now();
        let make = || -> Result<(String, String), rcgen::Error> {
            let (key, mut parameters) = (KeyPair::generate()?, CertificateParams::new([self.host.clone()])?);
            parameters.distinguished_name.push(DnType::CommonName, WEBHOOK_NAME);
            parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
            (parameters.not_before, parameters.not_after) = ((now - CLOCK_SKEW).into(), (now + self.lifetime).into());
            Ok((parameters.self_signed(&key)?.pem(), key.serialize_pem()))
        };
        let (certificate, key) = make().map_err(|error| Error::Certificate(error.to_string()))?;
        let previous = Some(entry(&secret, CERTIFICATE)).filter(|old| identity(old, entry(&secret, KEY)).is_ok());
        let data = [
            (BUNDLE, [certificate.as_bytes(), previous.unwrap_or_default()].concat()),
            (CERTIFICATE, certificate.into()),
            (KEY, key.into()),
            (HOST, self.host.clone().into()),
            (RENEW_AT, humantime::format_rfc3339_seconds(now + self.lifetime * 2 / 3).to_string().into()),
        ];
        secret.data = Some(BTreeMap::from(data.map(|(key, bytes)| (key.to_owned(), ByteString(bytes)))));
        secret.metadata.name = Some(WEBHOOK_NAME.to_owned());
        Ok(Secret { type_: Some(SECRET_TYPE.to_owned()), ..secret })
    }

    /// Has the API server trust these certificates.
    async fn publish(&self, bundle: &[u8]) -> Result<(), Error> {
        let configuration = in_time(self.configurations.get(NAME)).await?;
        let bundle = ByteString(bundle.to_vec());
        let mut webhooks = Vec::new();
        for webhook in configuration.webhooks.iter().flatten() {
            if webhook.client_config.ca_bundle.as_ref() != Some(&bundle) {
                webhooks.push(json!({"name": webhook.name, "clientConfig": {"caBundle": bundle}}));
            }
        }
        if !webhooks.is_empty() {
            let metadata = json!({"resourceVersion": configuration.metadata.resource_version});
            let patch = Patch::Strategic(json!({"metadata": metadata, "webhooks": webhooks}));
            let parameters = PatchParams { field_manager: Some(NAME.to_owned()), ..PatchParams::default() };
            in_time(self.configurations.patch(NAME, &parameters, &patch)).await?;
        }
        Ok(())
    }
}
