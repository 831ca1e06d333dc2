//! Plays an agent and its provider, with the gateway between them.

mod conversation;
mod wire;

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;

use rustix::process::{Pid, Signal, kill_process_group};

pub use self::conversation::{Conversation, Exchange};
pub use self::wire::Message;
use self::wire::Upstream;
use super::Reply;
use crate::cases::Provider;
use crate::files;
use crate::process::Output;
use crate::sandbox::Sandbox;
use crate::subject::Subject;
use crate::text::pattern;

/// These turn filtering off, so a gateway that forgot what it sent would send other bytes.
const NEW_SETTINGS: &str = "[[pipeline]]\ntools = [\"*\"]\nstages = []\n";

pub(super) fn ask(
    subject: &Subject,
    sandbox: &Sandbox,
    provider: &Provider,
    line: &str,
    raw: &Output,
) -> anyhow::Result<Reply> {
    let Some(conversation) = converse(subject, sandbox, provider, line, raw)? else {
        let defect = Some("the gateway did not start".to_owned());
        return Ok(Reply { defect, ..Reply::default() });
    };
    Reply::of_conversation(subject, sandbox, conversation, &provider.frame, raw)
}

/// Before the last request the gateway is killed, and started again with other settings.
fn converse(
    subject: &Subject,
    sandbox: &Sandbox,
    provider: &Provider,
    line: &str,
    raw: &Output,
) -> anyhow::Result<Option<Conversation>> {
    let upstream = Upstream::bind()?;
    let mut conversation = Conversation::plan(provider, line, raw);
    let last = conversation.exchanges.len() - 1;
    let (before, after) = conversation.exchanges.split_at_mut(last);
    for (exchanges, is_restart) in [(before, false), (after, true)] {
        let Some((_running, address)) = start(subject, sandbox, upstream.address()?, is_restart)?
        else {
            return Ok(None);
        };
        for it in exchanges {
            (it.forwarded, it.relayed) =
                upstream.exchange(address, &it.request, &it.response, sandbox.time_left())?;
        }
    }
    Ok(Some(conversation))
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // The binary may be a script with the gateway as its child. This fails only if all have ended.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

fn start(
    subject: &Subject,
    sandbox: &Sandbox,
    upstream: SocketAddr,
    is_restart: bool,
) -> anyhow::Result<Option<(Running, SocketAddr)>> {
    let mut command = sandbox.command(&subject.path);
    let upstream = format!("http://{upstream}");
    command.args(["gateway", "--listen", "127.0.0.1:0", "--upstream", &upstream]);
    if is_restart {
        let folder = sandbox.temporary();
        files::write(&folder.join("tare/config.toml"), NEW_SETTINGS)?;
        command.arg("--no-references").env("XDG_CONFIG_HOME", folder);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let mut running = Running(command.spawn()?);
    let (stdout, (sender, first_line)) = (running.0.stdout.take(), mpsc::channel());
    thread::spawn(move || {
        sender.send(stdout.and_then(|it| BufReader::new(it).lines().next()?.ok()))
    });
    let line = first_line.recv_timeout(sandbox.time_left()).ok().flatten().unwrap_or_default();
    let address = pattern!(r"127\.0\.0\.1:\d+").find(&line).and_then(|it| it.as_str().parse().ok());
    Ok(address.map(|address| (running, address)))
}
