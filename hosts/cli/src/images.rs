//! Looking up and copying images, with each org's own token.

use aileron_client::{Client, Settings};
use aileron_runtime::wit::Image;

use crate::error::Error;

/// The user that Control Plane's registries take a token from.
const USER: &str = "<token>";

/// From a registry that is not an org's, with Docker's credentials.
pub fn digest(image: Image) -> Result<String, Error> {
    Ok(aileron_registry::image_digest(&aileron_registry::Image { reference: image.reference, login: None })?)
}

/// `source` is the org that `from` must be in, and `client` is of the org that `to` is in.
pub async fn copy(from: Image, source: Option<&(String, Settings)>, to: Image, client: &Client) -> Result<(), Error> {
    let (_, settings) = source.filter(|(org, _)| from.org.as_ref() == Some(org)).ok_or(Error::NoOrg)?;
    let from = with_login(from, &Client::new(settings.connection()?)?).await?;
    Ok(aileron_registry::copy_image(&from, &with_login(to, client).await?)?)
}

async fn with_login(image: Image, client: &Client) -> Result<aileron_registry::Image, Error> {
    let login = Some((USER.to_owned(), client.token().await?.expose().to_owned()));
    Ok(aileron_registry::Image { reference: image.reference, login })
}
