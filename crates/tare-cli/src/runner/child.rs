//! The process that runs the user's program.

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Pid, WaitOptions, getpid, waitpid};
use rustix::stdio::{dup2_stderr, dup2_stdout};
use tare_core::Context;

use super::destination::Stderr;
use super::exec::exec;
use super::fork::fork;
use super::signals::{self, Deferral, Inbox};

/// A running program, to which tare's signals are forwarded.
pub struct Child {
    pid: Pid,
    /// Tells when the child has ended, or a signal has been forwarded.
    pub inbox: Inbox,
}

impl Child {
    /// Starts `argv`, and gives the pipes that it writes to: its stdout, and its stderr if that
    /// stays apart. All else it inherits.
    pub fn spawn(
        context: &Context,
        argv: &[OsString],
        route: Stderr,
    ) -> io::Result<(Self, Vec<PipeReader>)> {
        let (stdout_reader, stdout) = io::pipe()?;
        let (stderr_reader, stderr) = (route == Stderr::Apart).then(io::pipe).transpose()?.unzip();
        let child = Self::start(context, argv, || {
            // These fail only for a descriptor that is not open.
            let _ = dup2_stdout(&stdout);
            if route != Stderr::Discarded {
                let _ = dup2_stderr(stderr.as_ref().unwrap_or(&stdout));
            }
        })?;
        Ok((child, [stdout_reader].into_iter().chain(stderr_reader).collect()))
    }

    /// Starts `argv`, once `prepare` has run in the new process.
    fn start(context: &Context, argv: &[OsString], prepare: impl FnOnce()) -> io::Result<Self> {
        let inbox = Inbox::open()?;
        let tare = getpid();
        let deferral = Deferral::begin();
        let pid = fork(|| {
            die_with(tare);
            prepare();
            deferral.restore();
            exec(context, argv)
        })?;
        inbox.forward_to(pid, deferral);
        Ok(Self { pid, inbox })
    }

    /// The child's status, if it has ended.
    pub fn reap(&self) -> Option<ExitStatus> {
        let (_, status) = waitpid(Some(self.pid), WaitOptions::NOHANG).ok()??;
        signals::stop_forwarding();
        Some(ExitStatus::from_raw(status.as_raw()))
    }

    /// Starts `argv` with tare's own streams, and so the terminal. tare must have one thread.
    pub fn attach(context: &Context, argv: &[OsString]) -> io::Result<Self> {
        Self::start(context, argv, || {})
    }

    /// Forwards signals until it ends.
    pub fn wait(self) -> ExitStatus {
        loop {
            if let Some(status) = self.reap() {
                return status;
            }
            self.inbox.read();
        }
    }
}

/// SIGKILL cannot be forwarded, so the kernel is asked to pass it on.
#[cfg(target_os = "linux")]
fn die_with(parent: Pid) {
    use rustix::process::{Signal, getppid, set_parent_process_death_signal};
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
    if getppid() != Some(parent) {
        signals::die_by(libc::SIGKILL);
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with(_parent: Pid) {}
