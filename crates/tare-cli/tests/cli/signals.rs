//! Signals reach the program once, and tare ends by the one that ended it.

use std::fs;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::sandbox::{Outcome, Sandbox};
use crate::support::{Running, until};

#[test]
fn tare_dies_by_the_signal_that_killed_the_program() {
    let sandbox = Sandbox::new();
    for signal in [Signal::TERM, Signal::KILL, Signal::SEGV, Signal::ABORT, Signal::PIPE] {
        let script = format!("ulimit -c 0; echo last words; kill -{} $$", signal.as_raw());
        let outcome = Outcome::of(&mut sandbox.tare(&["sh", "-c", &script]));
        assert_eq!(outcome.status.signal(), Some(signal.as_raw()));
        assert_eq!(outcome.stdout, "last words\n");
        assert!(!outcome.status.core_dumped());
    }
}

/// Runs `script` under tare, until it has made the file `ready`.
fn start(sandbox: &Sandbox, script: &str) -> Running {
    let run = Running::start(sandbox.tare(&["sh", "-c", script]));
    until(|| fs::remove_file(sandbox.path("project/ready")).ok());
    run
}

#[test]
fn a_signal_to_tare_ends_the_program_and_held_output_is_shown() {
    let sandbox = Sandbox::new();
    for signal in [Signal::TERM, Signal::USR1, Signal::USR2, Signal::ALARM] {
        let mut run = start(&sandbox, "echo serving; touch ready; read never");
        run.signal(signal);
        let (status, shown) = run.finish();
        assert_eq!((status.signal(), shown), (Some(signal.as_raw()), "serving\n"));
    }
}

#[test]
fn a_reader_that_takes_nothing_does_not_keep_a_stopped_tare_alive() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.config/tare/config.toml", "lossless = true");
    let mut run = Running::start(sandbox.tare(&["seq", "inf"]));
    run.expect("1\n");
    run.signal(Signal::TERM);
    assert_eq!(run.wait().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn an_ignored_signal_costs_a_slow_reader_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.config/tare/config.toml", "lossless = true");
    let line = "trap '' HUP; set -o pipefail
                tare sh -c 'kill -HUP $PPID; seq 50000' | { read first; sleep 3; tail -1; }";
    assert_eq!(sandbox.run(line).success(), "50000\n");
}

#[test]
fn a_program_that_handles_the_signal_decides_the_status() {
    let sandbox = Sandbox::new();
    let mut run =
        start(&sandbox, "trap 'echo tidy; exit 9' TERM; touch ready; while sleep 0.05; do :; done");
    run.signal(Signal::TERM);
    let (status, shown) = run.finish();
    assert_eq!((status.code(), shown), (Some(9), "tidy\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_does_not_outlive_a_killed_tare() {
    let sandbox = Sandbox::new();
    let mut run = Running::start(sandbox.tare(&["sh", "-c", "echo $$; read never"]));
    let stat = format!("/proc/{}/stat", run.expect("\n").trim());
    run.signal(Signal::KILL);
    until(|| fs::read_to_string(&stat).map_or(Some(()), |stat| stat.contains(") Z").then_some(())));
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_inherits_ignored_and_blocked_signals() {
    let sandbox = Sandbox::new();
    let show = "grep -E '^Sig(Ign|Blk)' /proc/self/status";
    for state in
        ["--default-signal", "--ignore-signal=PIPE,INT,HUP,CHLD", "--block-signal=TERM,CHLD"]
    {
        let bare = sandbox.run(&format!("env {state} {show}")).success();
        for tare in ["tare", "tare proxy", "TARE_DISABLED=1 tare"] {
            assert_eq!(
                sandbox.run(&format!("env {state} {tare} {show}")).success(),
                bare,
                "{tare}"
            );
        }
    }
}

/// Types Ctrl-C at a tare that leads a terminal's session, while it is stopped. The program has
/// handled its own copy of the signal by the time tare could send it a second.
#[test]
#[cfg(target_os = "linux")]
fn a_terminals_interrupt_is_not_doubled() {
    use std::io::Write;
    use std::os::unix::process::CommandExt;

    use rustix::process::{ioctl_tiocsctty, setsid};

    let sandbox = Sandbox::new();
    let (mut keyboard, terminal) = crate::support::open_terminal();
    let script = "trap 'echo interrupt; : > handled' INT; trap 'exit 0' TERM; : > ready
                  while test -d $HOME; do sleep 0.05; done";
    let mut tare = sandbox.command("env");
    tare.args(["--default-signal", "tare", "sh", "-c", script]);
    #[expect(unsafe_code, reason = "a terminal can be taken only between fork and exec")]
    // SAFETY: both are bare system calls.
    unsafe {
        tare.pre_exec(move || Ok(setsid().and_then(|_| ioctl_tiocsctty(&terminal))?))
    };
    let mut run = Running::start(tare);
    until(|| fs::metadata(sandbox.path("project/ready")).ok());
    run.signal(Signal::STOP);
    keyboard.write_all(b"\x03").unwrap();
    until(|| fs::metadata(sandbox.path("project/handled")).ok());
    run.signal(Signal::CONT);
    run.expect("interrupt\n");
    run.signal(Signal::TERM);
    assert_eq!(run.finish().1, "interrupt\n");
}

#[test]
fn a_tare_that_was_held_up_does_not_take_that_for_the_programs_pause() {
    // The second half waits in the pipe, and a signal ends tare's wait before it has looked there.
    let script = "half() { for n in 1 2 3 4 5 6 7 8; do echo still waiting for the job; done; }
        half; sleep 0.5; kill -STOP $PPID; sleep 0.3; half; sleep 2
        kill -CHLD $PPID; kill -CONT $PPID; sleep 0.2";
    let sandbox = Sandbox::new();
    sandbox.install("job", &format!("#!/bin/sh\n{script}\n"));
    // A busy machine can make a real pause of the first sleep.
    assert!((0..3).any(|_| sandbox.run("tare job; :").stdout.ends_with("[tare: 16 times]\n")));
}
