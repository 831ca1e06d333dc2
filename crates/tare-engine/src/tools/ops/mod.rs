//! Containers, clouds, systems and the network.

mod ansible;
mod apk;
mod apt;
mod aws;
mod curl;
mod df;
mod docker;
mod docker_build;
mod docker_compose;
mod gcloud;
mod helm;
mod iptables;
mod journalctl;
mod jq;
mod kubectl;
mod markdownlint;
mod ps;
mod psql;
mod scripts;
mod shellcheck;
mod sockets;
mod sqlite3;
mod ssh;
mod systemctl;
mod terraform;
mod warnings;
mod yamllint;

use tare_shell::Invocation;

use super::Tool;
use crate::readers;

pub(super) static TOOLS: &[&Tool] = &[
    &ansible::TOOL,
    &apk::TOOL,
    &apt::TOOL,
    &aws::TOOL,
    &curl::TOOL,
    &df::TOOL,
    &docker::TOOL,
    &docker_build::TOOL,
    &docker_compose::TOOL,
    &gcloud::TOOL,
    &helm::TOOL,
    &iptables::TOOL,
    &journalctl::TOOL,
    &jq::TOOL,
    &kubectl::TOOL,
    &markdownlint::TOOL,
    &ps::TOOL,
    &psql::TOOL,
    &scripts::TOOL,
    &shellcheck::TOOL,
    &sockets::TOOL,
    &sqlite3::TOOL,
    &ssh::TOOL,
    &systemctl::TOOL,
    &terraform::TOOL,
    &warnings::TOOL,
    &yamllint::TOOL,
];

/// Whether the output is that of a program in a container, and not the container tool's own.
fn runs_a_program(invocation: &Invocation) -> bool {
    invocation.operands().any(|word| ["exec", "run"].contains(&word))
}

/// Whether that program prints a file, as in `docker exec web cat app.py`.
fn runs_a_reader(invocation: &Invocation) -> bool {
    runs_a_program(invocation) && readers::runs_a_reader(invocation)
}
