//! The provider's address, and the client that talks to it. It adds no header and follows no
//! redirect, so a credential goes nowhere but to the upstream.

use std::error::Error;
use std::pin::Pin;
use std::str::FromStr;
use std::task::{Context, Poll};
use std::time::Duration;
use std::{fmt, io};

use axum::body::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{CONTENT_LENGTH, EXPECT, HOST};
use hyper::http::request::Parts;
use hyper::{Request, Response, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tower_service::Service;

use super::headers;
use super::network::Network;

const CONNECT_TIME: Duration = Duration::from_secs(30);
/// There is no limit on an answer, which may take many minutes. Probes find a dead connection.
const PROBE_AFTER: Duration = Duration::from_secs(60);

type AnyError = Box<dyn Error + Send + Sync>;

/// A provider's URL. Each request's path is added to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upstream(Uri);

/// Why a text is no [`Upstream`]. It does not quote the text, which may hold a credential.
#[derive(Debug, thiserror::Error)]
#[error("the upstream must be an http or https URL with no user, password or query")]
#[non_exhaustive]
pub struct BadUpstream;

impl Upstream {
    /// The provider's host name.
    pub fn host(&self) -> &str {
        self.0.host().unwrap_or_default()
    }

    /// The folders after the host, such as `/v1`. Empty if there are none.
    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }
}

impl FromStr for Upstream {
    type Err = BadUpstream;

    fn from_str(text: &str) -> Result<Self, BadUpstream> {
        let uri: Uri = text.parse().map_err(|_| BadUpstream)?;
        let is_plain =
            uri.authority().is_some_and(|it| !it.as_str().contains('@') && !it.host().is_empty());
        let is_valid =
            is_plain && uri.query().is_none() && matches!(uri.scheme_str(), Some("http" | "https"));
        if is_valid { Ok(Self(uri)) } else { Err(BadUpstream) }
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.to_string().trim_end_matches('/'))
    }
}

pub(super) struct Client {
    base: String,
    transport: Transport,
}

/// A plain upstream needs no root certificates, which a system may lack.
enum Transport {
    Plain(legacy::Client<HttpConnector, Full<Bytes>>),
    Secure(legacy::Client<HttpsConnector<Dialer>, Full<Bytes>>),
}

impl Client {
    pub fn new(upstream: &Upstream, network: &Network) -> io::Result<Self> {
        let mut direct = HttpConnector::new();
        direct.enforce_http(false);
        direct.set_nodelay(true);
        direct.set_connect_timeout(Some(CONNECT_TIME));
        direct.set_keepalive(Some(PROBE_AFTER));
        let mut builder = legacy::Client::builder(TokioExecutor::new());
        builder.pool_timer(TokioTimer::new());
        let transport = if upstream.0.scheme_str() == Some("https") {
            let secure = HttpsConnectorBuilder::new().with_tls_config(network.tls()?);
            let dialer = Dialer::new(direct, upstream, network);
            Transport::Secure(
                builder.build(secure.https_only().enable_http1().wrap_connector(dialer)),
            )
        } else {
            Transport::Plain(builder.build(direct))
        };
        Ok(Self { base: upstream.to_string(), transport })
    }

    pub async fn send(
        &self,
        from_agent: Parts,
        body: Bytes,
    ) -> Result<Response<Incoming>, AnyError> {
        let Parts { method, uri, mut headers, .. } = from_agent;
        headers::remove_hop_by_hop(&mut headers);
        headers.remove(HOST);
        headers.remove(EXPECT);
        if !body.is_empty() {
            headers.insert(CONTENT_LENGTH, body.len().into());
        }
        // Any other target would run on into the upstream's host name.
        let target = uri.path_and_query().map(|it| it.as_str()).filter(|it| it.starts_with('/'));
        let uri = format!("{}{}", self.base, target.unwrap_or("/"));
        let mut request = Request::builder().method(method).uri(uri).body(Full::new(body))?;
        *request.headers_mut() = headers;
        let response = match &self.transport {
            Transport::Plain(client) => client.request(request),
            Transport::Secure(client) => client.request(request),
        };
        Ok(response.await?)
    }
}

/// Opens the connection that TLS runs over, through a proxy where that applies.
#[derive(Clone)]
enum Dialer {
    Direct(HttpConnector),
    Proxied(Tunnel<HttpConnector>),
}

impl Dialer {
    fn new(direct: HttpConnector, upstream: &Upstream, network: &Network) -> Self {
        let Some(proxy) = network.proxies().intercept(&upstream.0) else {
            return Self::Direct(direct);
        };
        let tunnel = Tunnel::new(proxy.uri().clone(), direct);
        Self::Proxied(match proxy.basic_auth() {
            Some(credential) => tunnel.with_auth(credential.clone()),
            None => tunnel,
        })
    }
}

impl Service<Uri> for Dialer {
    type Response = TokioIo<TcpStream>;
    type Error = AnyError;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Response, AnyError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), AnyError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, uri: Uri) -> Self::Future {
        let dialer = self.clone();
        Box::pin(async move {
            match dialer {
                Self::Direct(mut direct) => Ok(direct.call(uri).await?),
                Self::Proxied(mut tunnel) => Ok(tunnel.call(uri).await?),
            }
        })
    }
}
