//! A company's proxy and certificate authorities, as an agent would use them.

use std::net::IpAddr;

use super::Route;

const PROXIES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
const PLAIN_PROXIES: [&str; 2] = ["HTTP_PROXY", "http_proxy"];
const EXCEPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];

/// An agent's environment, under the variables that its settings set.
pub struct Network<'a> {
    route: &'a Route,
    var: &'a dyn Fn(&str) -> Option<String>,
}

impl<'a> Network<'a> {
    /// `var` looks up an environment variable.
    pub fn new(route: &'a Route, var: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { route, var }
    }

    /// A variable as the user, or their company, has set it for the agent.
    pub fn var(&self, name: &str) -> Option<String> {
        let mut set = self.route.variables.iter().filter(|it| !it.is_from_project);
        let value = set.rfind(|it| it.name == name).map(|it| it.value.clone());
        value.or_else(|| (self.var)(name)).filter(|value| !value.is_empty())
    }

    /// The proxy for `https`, and the hosts that are reached without it.
    pub fn proxy(&self) -> Option<(String, String)> {
        let first = |names: &[&str]| names.iter().find_map(|name| self.var(name));
        Some((first(&PROXIES)?, first(&EXCEPTIONS).unwrap_or_default()))
    }

    /// Assignments that keep the agent from sending requests for `gateway` to a proxy. Those would
    /// be in plain HTTP, with the key. Agents differ in which spelling they read.
    pub fn exceptions(&self, gateway: IpAddr) -> [String; 2] {
        let inherited = EXCEPTIONS.map(self.var);
        [0, 1].map(|own| {
            let hosts = match inherited[own].as_ref().or(inherited[1 - own].as_ref()) {
                Some(hosts) if covers(hosts, gateway) => hosts.clone(),
                Some(hosts) => format!("{hosts},{}", spellings(gateway)),
                None => spellings(gateway),
            };
            format!("{}={hosts}", EXCEPTIONS[own])
        })
    }

    /// The setting that would undo [`exceptions`](Self::exceptions), if there is a proxy.
    pub fn overruling_setting(&self, gateway: IpAddr) -> Option<String> {
        let mut set = EXCEPTIONS.iter().filter_map(|name| self.route.variable(name));
        let variable = set.find(|it| !covers(&it.value, gateway)).filter(|_| self.has_proxy())?;
        Some(format!("{} in {}", variable.name, variable.source))
    }

    /// Whether a client with this environment would send requests for `gateway` to a proxy.
    pub fn diverts(&self, gateway: IpAddr) -> bool {
        let is_excepted = |name: &&str| self.var(name).is_some_and(|it| covers(&it, gateway));
        self.has_proxy() && !EXCEPTIONS.iter().any(is_excepted)
    }

    fn has_proxy(&self) -> bool {
        let is_set = |name: &&str| self.route.variable(name).is_some() || self.var(name).is_some();
        PROXIES.iter().chain(&PLAIN_PROXIES).any(is_set)
    }
}

/// Only the address itself counts: to some agents, neither `localhost` nor a range stands for it.
fn covers(hosts: &str, address: IpAddr) -> bool {
    let address = address.to_string();
    hosts.trim() == "*" || hosts.split([',', ' ']).any(|host| host == address)
}

fn spellings(address: IpAddr) -> String {
    if address.is_ipv6() { format!("{address},[{address}]") } else { address.to_string() }
}
