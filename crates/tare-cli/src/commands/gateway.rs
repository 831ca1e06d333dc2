//! `tare gateway`: serves the proxy, alone or for as long as an agent runs.

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, anyhow};
use tare_agents::launch::{Proxy, Proxying};
use tare_core::Context;
use tare_gateway::{Gateway, Options, Upstream};

use crate::runner::{self, Child};

/// Shrink tool results between an agent and its provider, and keep the prompt cache intact
#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on [default: 127.0.0.1:8273, or a free port with an agent]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The provider, such as https://api.anthropic.com [default: the agent's usual one]
    #[arg(long, value_name = "URL", required_unless_present = "agent")]
    upstream: Option<String>,
    /// Filter results, but never point back to earlier text
    #[arg(long)]
    no_references: bool,
    /// Another name by which clients may reach the gateway
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Give the agent the gateway's URL in this variable
    #[arg(long, value_name = "VARIABLE", requires = "agent")]
    url_in: Option<String>,
    /// An agent to run through the gateway, such as claude, codex or pi, and its arguments
    #[arg(last = true, value_name = "AGENT")]
    agent: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<ExitCode> {
    let program = args.agent.first();
    let known = program.filter(|_| args.url_in.is_none()).and_then(|it| proxying(it.as_ref()));
    let usual = || match known.and_then(|known| known.provider) {
        Some(it) => context.text_var(it.variable).or(Some(format!("https://{}", it.host))),
        None => context.text_var(args.url_in.as_ref()?),
    };
    let upstream = args.upstream.clone().or_else(usual).with_context(|| {
        format!("name the provider of {} with --upstream", args.agent[0].display())
    });
    // Parsed here, since clap would repeat a URL that holds a password.
    let upstream: Upstream = upstream?.parse()?;
    if let Some(agent) = program
        && runner::find_program(context, agent).is_none()
    {
        log::warn!("{} is not on PATH; install it or give its path", agent.display());
        return Ok(runner::NOT_FOUND.into());
    }
    let usual_address = if program.is_some() { "127.0.0.1:0" } else { "127.0.0.1:8273" };
    let wanted = args.listen.as_deref().unwrap_or(usual_address);
    let listener = TcpListener::bind(wanted).map_err(|error| {
        anyhow!("cannot listen on {wanted}: {error}; give --listen a free HOST:PORT")
    })?;
    let address = listener.local_addr()?;
    if !address.ip().is_loopback() {
        log::warn!("{address} is open to other machines, with no encryption");
    }

    let mut options = Options::new(upstream.clone(), context.data_dir()?);
    options.project = context.origin().project;
    options.settings = context.settings();
    let policy = context.policy();
    options.exclude = policy.exclude;
    options.shrinks = policy.is_on;
    (options.saves_output, options.never_save) = (policy.keeps_originals, policy.never_save);
    options.store_limits = context.store_limits();
    options.records_usage = policy.keeps_ledger;
    if !policy.keeps_originals {
        log::warn!("the settings forbid saving output, so none is shrunk");
    }
    options.refers_back = policy.points_back && !args.no_references;
    options.sparse_line_numbers = policy.sparse_line_numbers;
    options.hosts = args.allow_host;

    let url = format!("http://{address}");
    let Some(program) = program else {
        runner::survive_file_size_limit();
        let _gateway = Gateway::start(listener, options)?;
        writeln!(io::stdout(), "{url} relays to {upstream}")?;
        // A signal may end this at any time: every decision is stored before it is sent.
        loop {
            std::thread::park();
        }
    };
    let proxy = Proxy {
        url: &url,
        upstream: &upstream.to_string(),
        upstream_host: upstream.host(),
        upstream_has_path: !upstream.path().is_empty(),
        var: &|name| context.text_var(name),
    };
    let redirection = match known {
        Some(known) => (known.redirect)(&proxy)?,
        None => proxy.redirect_any(args.url_in.as_deref()),
    };
    let mut argv = vec![OsString::from("env")];
    argv.extend(redirection.variables.iter().map(OsString::from).chain([program.clone()]));
    argv.extend(redirection.flags.iter().chain(&args.agent[1..]).cloned());
    // The agent is forked while tare has one thread. Its requests wait on the bound port.
    let agent = Child::attach(context, &argv)?;
    let gateway = Gateway::start(listener, options)?;
    let status = agent.wait();
    if gateway.requests() == 0 && status.success() {
        log::warn!("no request went through the gateway; the agent may have a base URL of its own");
    }
    drop((gateway, redirection));
    Ok(runner::end_as(status))
}

fn proxying(program: &Path) -> Option<&'static Proxying> {
    let name = program.file_name()?;
    tare_agents::all().iter().find(|agent| name == agent.program)?.proxying.as_ref()
}
