//! A proxy between a coding agent and its model's provider, which shrinks tool results.
//!
//! It only translates: `http` relays requests, `history` reads a body as a neutral conversation, and
//! `rewrite` writes the core's edits back into it.

mod api;
mod history;
mod hosts;
mod http;
mod rewrite;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;

use tare_engine::Settings;
use tare_store::Limits;

pub use self::hosts::Hosts;
pub use self::http::network::Network;
pub use self::http::upstream::{BadUpstream, Upstream};

/// A request with a larger body gets 413. Providers take no more than 50 MB.
pub const MAX_BODY_BYTES: usize = 64 << 20;

/// How a gateway behaves. Start from [`Options::new`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Where requests go.
    pub upstream: Upstream,
    /// How an `https` upstream is reached.
    pub network: Network,
    /// The one store that holds the decisions. Another would give another history.
    pub store_folder: PathBuf,
    /// The project that the ledger credits.
    pub project: String,
    /// For the engine. The cap is not used, since the agent has applied it already.
    pub settings: Settings,
    /// Commands whose output is left alone.
    pub exclude: Vec<String>,
    /// Whether output may be saved. If not, no new result is shrunk and no original is restored.
    pub saves_output: bool,
    /// Commands whose output is never saved, and so is not shrunk.
    pub never_save: Vec<String>,
    /// How long the store keeps originals, and how much of them.
    pub store_limits: Limits,
    /// Whether new results are shrunk. Those decided earlier are sent as before in any case.
    pub shrinks: bool,
    /// Whether new results may point back to earlier text.
    pub refers_back: bool,
    /// Whether most line numbers are left out of new file reads.
    pub sparse_line_numbers: bool,
    /// Whether the provider's usage goes into the ledger.
    pub records_usage: bool,
    /// Names that clients may use for the gateway, beside `localhost` and its addresses.
    pub hosts: Vec<String>,
}

impl Options {
    /// The defaults.
    pub fn new(upstream: Upstream, store_folder: PathBuf) -> Self {
        Self {
            upstream,
            network: Network::default(),
            store_folder,
            project: String::new(),
            settings: Settings::default(),
            exclude: Vec::new(),
            saves_output: true,
            never_save: Vec::new(),
            store_limits: Limits::default(),
            shrinks: true,
            refers_back: true,
            sparse_line_numbers: true,
            records_usage: true,
            hosts: Vec::new(),
        }
    }
}

/// A gateway that serves on threads of its own until it is dropped.
pub struct Gateway {
    server: http::Server,
}

impl Gateway {
    /// Starts to serve `listener`. Fails if an `https` upstream could not be verified, because the
    /// system has no root certificates.
    pub fn start(listener: TcpListener, options: Options) -> io::Result<Self> {
        http::Server::start(listener, options).map(|server| Self { server })
    }

    /// How many requests it has received.
    pub fn requests(&self) -> u64 {
        self.server.requests()
    }
}
