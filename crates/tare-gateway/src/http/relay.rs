//! Takes one request, has its results rewritten, and passes it to the provider.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::header::CONTENT_TYPE;
use hyper::http::request::Parts;
use tare_agents::json::{MAX_VALUES, has_too_many_values};
use tare_store::{Origin, Usage};
use tokio::task::spawn_blocking;

use super::coding::Coding;
use super::upstream::Client;
use super::usage::Meter;
use super::{Refusal, admission, headers, intake};
use crate::api::{Api, Route};
use crate::rewrite::Rewriter;
use crate::{Hosts, MAX_BODY_BYTES};

pub(super) struct Relay {
    pub hosts: Hosts,
    pub client: Client,
    pub rewriter: Arc<Rewriter>,
    pub ledger: Sender<(Origin, Usage)>,
    pub requests: Arc<AtomicU64>,
}

pub(super) async fn handle(State(relay): State<Arc<Relay>>, request: Request) -> Response {
    relay.requests.fetch_add(1, Ordering::Relaxed);
    let route = Route::of(request.method(), request.uri().path());
    let is_anthropic = request.headers().contains_key("anthropic-version");
    let api = route.map_or(if is_anthropic { Api::Messages } else { Api::Chat }, |it| it.api);
    relay.forward(request, route).await.unwrap_or_else(|Refusal(status, message)| {
        let error = api.error(status, &format!("tare gateway: {message}"));
        (status, [(CONTENT_TYPE, "application/json")], error.to_string()).into_response()
    })
}

impl Relay {
    async fn forward(
        self: Arc<Self>,
        request: Request,
        route: Option<Route>,
    ) -> Result<Response, Refusal> {
        let (parts, body) = request.into_parts();
        if let Err(refusal) = admission::check(&parts, &self.hosts) {
            intake::discard(body);
            return Err(refusal);
        }
        let mut body = intake::read(body).await?;
        let origin = headers::origin(&parts.headers, &self.rewriter.options.project);
        if let Some(route) = route {
            body = self.rewrite(route, &parts, body, origin.clone()).await?;
        }
        let response = self.client.send(parts, body).await.map_err(|error| {
            let upstream = &self.rewriter.options.upstream;
            Refusal(
                StatusCode::BAD_GATEWAY,
                format!("no answer from {upstream}: {}", causes(&*error)),
            )
        })?;

        let (mut parts, body) = response.into_parts();
        headers::remove_hop_by_hop(&mut parts.headers);
        parts.version = hyper::Version::default();
        let is_billed = parts.status.is_success() && self.rewriter.options.records_usage;
        let mut meter = route.filter(|_| is_billed).and_then(|route| {
            let ledger = self.ledger.clone();
            Meter::new(route.api, &parts.headers, move |usage| drop(ledger.send((origin, usage))))
        });
        let body = body.inspect_frame(move |frame| {
            if let (Some(meter), Some(bytes)) = (&mut meter, frame.data_ref()) {
                meter.feed(bytes);
            }
        });
        Ok(Response::from_parts(parts, Body::new(body)))
    }

    async fn rewrite(
        self: &Arc<Self>,
        route: Route,
        parts: &Parts,
        body: Bytes,
        origin: Origin,
    ) -> Result<Bytes, Refusal> {
        let Some(coding) = Coding::of(&parts.headers) else { return Ok(body) };
        let relay = Arc::clone(self);
        let work = spawn_blocking(move || {
            let Ok(plain) = coding.decode(&body, MAX_BODY_BYTES + 1) else { return Ok(body) };
            if plain.len() > MAX_BODY_BYTES {
                return Err(intake::too_large());
            }
            if has_too_many_values(&plain) {
                let message = format!("the request's body has over {MAX_VALUES} JSON values");
                return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, message));
            }
            match relay.rewriter.rewrite(route, &plain, &origin) {
                Ok(None) => Ok(body),
                Ok(Some(new)) => {
                    coding.encode(new).map(Bytes::from).map_err(|it| relay.unavailable(&it))
                }
                Err(error) => Err(relay.unavailable(&error)),
            }
        });
        work.await.unwrap_or_else(|panic| Err(self.unavailable(&panic)))
    }

    fn unavailable(&self, error: &dyn Error) -> Refusal {
        let folder = self.rewriter.options.store_folder.display();
        let message = format!(
            "cannot use the decisions in {folder}: {error}. Nothing was sent, since the \
             conversation's history could differ from what the provider has seen"
        );
        Refusal(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
