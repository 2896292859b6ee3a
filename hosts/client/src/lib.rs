//! A client for the Control Plane API. It moves bytes: what they mean is the engine's business.

mod client;
mod error;
mod pace;
mod profile;
mod proxy;
mod retry;
mod sender;
mod settings;
mod socket;
mod token;

pub use client::{Client, Options, Response};
pub use error::{Error, SettingsError};
pub use proxy::{parse_proxy, proxy_for};
pub use reqwest::Method;
pub use retry::Retry;
pub use sender::Handling;
pub use settings::{DEFAULT_SOCKET, Flags, Setting, Settings};
pub use socket::open_socket;
pub use token::{Credentials, Token};
