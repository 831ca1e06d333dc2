//! Points an agent at a proxy for one run, and changes none of its settings.

mod network;
mod route;

use std::ffi::OsString;
use std::io;

use tempfile::NamedTempFile;

pub use self::network::Network;
pub(crate) use self::route::SetVariable;
pub use self::route::{Destination, Launch, Route};

/// A model provider, as its SDKs know it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Provider {
    /// Where its SDKs look for another base URL.
    pub variable: &'static str,
    /// Its API's host.
    pub host: &'static str,
    /// Whether its base URL ends in `/v1`.
    wants_version: bool,
}

pub(crate) const ANTHROPIC: Provider =
    Provider { variable: "ANTHROPIC_BASE_URL", host: "api.anthropic.com", wants_version: false };
pub(crate) const OPENAI: Provider =
    Provider { variable: "OPENAI_BASE_URL", host: "api.openai.com", wants_version: true };

/// Node's variable for more certificate authorities.
pub(crate) const NODE_CERTIFICATES: &str = "NODE_EXTRA_CA_CERTS";

/// How one agent works with a proxy.
#[derive(Debug)]
#[non_exhaustive]
pub struct Proxying {
    /// How its `User-Agent` header starts.
    pub user_agent: &'static str,
    /// Where its requests usually go, if that can be told.
    pub provider: Option<&'static Provider>,
    /// The variable that names a file of more certificate authorities.
    pub certificates_in: &'static str,
    /// Where one run would send its requests, by its settings and its kind of login.
    pub route: fn(&Launch) -> Route,
    /// What makes it use a proxy, unless its [`Route`] knows better.
    pub redirect: fn(&Proxy) -> io::Result<Redirection>,
}

/// A proxy, and the provider behind it.
pub struct Proxy<'a> {
    /// The proxy's own URL.
    pub url: &'a str,
    /// The provider's URL.
    pub upstream: &'a str,
    /// The host in that URL.
    pub upstream_host: &'a str,
    /// Whether that URL has a path.
    pub upstream_has_path: bool,
    /// Looks up an environment variable.
    pub var: &'a dyn Fn(&str) -> Option<String>,
}

/// What an agent is started with. It must outlive the agent, which may read its file again.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Redirection {
    /// Assignments, as `env` takes them.
    pub variables: Vec<String>,
    /// Arguments, to stand before the user's.
    pub flags: Vec<OsString>,
    pub(crate) _file: Option<NamedTempFile>,
}

impl Proxy<'_> {
    /// For an agent that is not known, which reads its URL from `variable` or else from the SDKs'.
    pub fn redirect_any(&self, variable: Option<&str>) -> Redirection {
        // One provider must never be sent the other's key.
        let known = [ANTHROPIC, OPENAI].into_iter().find(|it| it.host == self.upstream_host);
        let variables = match (variable, known) {
            (Some(variable), _) => vec![format!("{variable}={}", self.url)],
            (None, Some(provider)) => vec![self.assignment(&provider)],
            (None, None) => vec![self.assignment(&ANTHROPIC), self.assignment(&OPENAI)],
        };
        Redirection { variables, ..Redirection::default() }
    }

    pub(crate) fn assignment(&self, provider: &Provider) -> String {
        format!("{}={}", provider.variable, self.url_for(provider))
    }

    pub(crate) fn url_for(&self, provider: &Provider) -> String {
        let lacks_version = provider.wants_version && !self.upstream_has_path;
        format!("{}{}", self.url, if lacks_version { "/v1" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to(upstream_host: &str) -> Proxy<'_> {
        Proxy { url: "URL", upstream: "", upstream_host, upstream_has_path: false, var: &|_| None }
    }

    #[test]
    fn only_the_variable_of_a_known_provider_is_set() {
        assert_eq!(to(OPENAI.host).redirect_any(None).variables, ["OPENAI_BASE_URL=URL/v1"]);
        assert_eq!(to(ANTHROPIC.host).redirect_any(None).variables, ["ANTHROPIC_BASE_URL=URL"]);
    }

    #[test]
    fn claude_keeps_its_tool_search_only_where_the_provider_has_it() {
        let redirect = crate::named("claude").unwrap().proxying.as_ref().unwrap().redirect;
        let keeps = |host| redirect(&to(host)).unwrap().variables.concat().contains("TOOL_SEARCH");
        assert!(keeps(ANTHROPIC.host) && !keeps("other.example"));
    }
}
