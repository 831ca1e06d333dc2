//! The server: its threads, from its start to its end.

mod admission;
mod coding;
mod headers;
mod intake;
pub(crate) mod network;
mod relay;
pub(crate) mod upstream;
mod usage;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use hyper::StatusCode;
use tokio::runtime::{Builder, Runtime};

use self::relay::Relay;
use self::upstream::Client;
use crate::rewrite::Rewriter;
use crate::{Hosts, Options};

/// How many requests are rewritten at once. Each holds a few copies of its body meanwhile.
const REWRITING_THREADS: usize = 8;
/// How long work in hand may take at the end. The store waits up to 10 seconds for a lock.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(15);

pub(crate) struct Server {
    runtime: Option<Runtime>,
    /// Disconnects when the last usage is in the ledger.
    ledger_end: Receiver<()>,
    requests: Arc<AtomicU64>,
}

/// An answer in the gateway's own name. It never quotes the request, which holds credentials.
struct Refusal(StatusCode, String);

impl Server {
    pub fn start(listener: TcpListener, options: Options) -> io::Result<Self> {
        let ((ledger, bills), (ending, ledger_end)) = (channel(), channel());
        let takes_any_address = !listener.local_addr()?.ip().is_loopback();
        let relay = Arc::new(Relay {
            hosts: Hosts { names: options.hosts.clone(), takes_any_address },
            client: Client::new(&options.upstream, &options.network)?,
            rewriter: Arc::new(Rewriter::new(options)),
            ledger,
            requests: Arc::default(),
        });
        let (rewriter, requests) = (Arc::clone(&relay.rewriter), Arc::clone(&relay.requests));
        // Not the runtime's thread, which drops the work that is queued when it stops.
        thread::Builder::new().spawn(move || {
            for (origin, usage) in bills {
                // Trouble with the ledger is not the request's.
                let _ = rewriter.store().map(|store| store.record_usage(&origin, &usage));
            }
            drop((rewriter, ending));
        })?;
        // With one worker, each piece of a stream is written before the next is read. With more, a
        // stream that breaks off could lose its last events.
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .max_blocking_threads(REWRITING_THREADS)
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        // Without it, a small event may wait for the one before to be acknowledged.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let router = Router::new().fallback(relay::handle).with_state(relay);
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Self { runtime: Some(runtime), ledger_end, requests })
    }

    pub fn requests(&self) -> u64 {
        self.requests.load(Ordering::Relaxed)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(SHUTDOWN_WAIT);
        }
        let _ = self.ledger_end.recv_timeout(SHUTDOWN_WAIT);
    }
}
