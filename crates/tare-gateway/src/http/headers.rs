//! The headers that belong to one connection, and those that tell who is asking.

use hyper::HeaderMap;
use hyper::header::{CONNECTION, USER_AGENT};
use tare_store::Origin;

const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

const SESSION_HEADERS: [&str; 2] = ["x-claude-code-session-id", "session-id"];

pub(super) fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let lists = headers.get_all(CONNECTION).iter().filter_map(|list| list.to_str().ok());
    let named: Vec<_> =
        lists.flat_map(|list| list.split(',')).map(|it| it.trim().to_owned()).collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}

pub(super) fn origin(headers: &HeaderMap, project: &str) -> Origin {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let user_agent = text(USER_AGENT.as_str()).unwrap_or_default();
    let agent = tare_agents::all().iter().find(|agent| {
        agent.proxying.as_ref().is_some_and(|it| user_agent.starts_with(it.user_agent))
    });
    // Only a known agent's header is sure to hold an id and no secret.
    let session = agent.and_then(|_| SESSION_HEADERS.into_iter().find_map(text));
    Origin {
        agent: agent.map_or("", |agent| agent.name).to_owned(),
        session: session.unwrap_or_default().to_owned(),
        ..Origin::project(project)
    }
}
