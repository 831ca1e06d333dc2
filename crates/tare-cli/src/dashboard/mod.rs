//! The dashboard's server: a page built into the binary, and the JSON that it polls.
//!
//! It keeps nothing but its token. Each request opens the stores anew, so it sees a store that is
//! made later and holds no lock in between.

mod api;
mod assets;
mod comparison;
mod excerpt;
mod guard;
mod marks;
mod selection;
mod tally;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::anyhow;
use axum::middleware::{from_fn, from_fn_with_state};

use self::guard::Token;

/// Requests beyond this wait, which bounds the memory that comparisons take.
const WORKERS: usize = 4;

/// A server that has its port, and does not answer yet.
pub struct Dashboard {
    listener: TcpListener,
    token: Token,
}

impl Dashboard {
    /// Takes `port` on loopback, or any free one for 0.
    pub fn bind(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            anyhow!("cannot listen on 127.0.0.1:{port}: {error}; try another --port")
        })?;
        Ok(Self { listener, token: Token::random()? })
    }

    /// The page's address. The token is in the fragment, which a browser sends to nobody.
    pub fn link(&self) -> io::Result<String> {
        Ok(format!("http://{}/#token={}", self.listener.local_addr()?, self.token.as_str()))
    }

    /// Answers until the process is ended.
    pub fn serve(self) -> io::Result<()> {
        let data = api::routes().layer(from_fn_with_state(self.token, guard::require_token));
        let routes = assets::routes()
            .nest("/api", data)
            .layer(from_fn(guard::require_local))
            .layer(from_fn(guard::restrict_browser));
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.max_blocking_threads(WORKERS).enable_all().build()?.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
        })
    }
}
