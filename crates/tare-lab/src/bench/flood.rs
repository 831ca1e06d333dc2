//! Peak memory and time on one very long test run.
//!
//! GNU time takes the memory. A child of the lab would be charged with the lab's own.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, ensure};

use super::table::{Measurement, Unit};
use super::{Pair, both, enter};
use crate::process::{Status, Streams};
use crate::sandbox::Programs;
use crate::subject::Subject;
use crate::text::excerpt;

const MEGABYTE: u64 = 1_000_000;
const FAILURE: &str = "ledger::balances_after_a_refund";
const STAND_IN: &str = "#!/bin/sh\ncat \"${0%/*}/output\"\nexit 101\n";
const NEEDS_TIME: &str = "the flood needs GNU time, as `time` or `gtime` on the PATH. \
    Install it, or leave the flood out with --parts savings,time";

pub fn measure(
    subjects: &Pair<Subject>,
    programs: &Programs,
    megabytes: u32,
) -> anyhow::Result<[Measurement; 2]> {
    let time = ["gtime", "time"].into_iter().find(|name| is_gnu_time(name)).context(NEEDS_TIME)?;
    let folder = tempfile::tempdir_in(programs.folder())?;
    let (cargo, peak) = (folder.path().join("cargo"), folder.path().join("peak"));
    fs::write(&cargo, STAND_IN)?;
    fs::set_permissions(&cargo, Permissions::from_mode(0o755))?;
    write_test_run(&folder.path().join("output"), u64::from(megabytes) * MEGABYTE)
        .context("cannot write the flood to the temp folder")?;

    let figures = both(subjects.each_ref(), |subject| {
        let sandbox = enter("files", subject, programs)?;
        let mut command = sandbox.command_without_spies(time.as_ref(), &[folder.path()]);
        command.args(["--quiet", "--format=%M", "--output"]).arg(&peak);
        command.arg(&subject.path).args(["cargo", "test"]);
        let start = Instant::now();
        let output = sandbox.run(&mut command, b"", Streams::Merged)?;
        let (seconds, version) = (start.elapsed().as_secs_f64(), &subject.version);
        ensure!(
            output.status == Status::Exit(101),
            "{version} ended the flood with {}, not exit 101: {}",
            output.status,
            excerpt(&output.text()),
        );
        let kibibytes: f64 = fs::read_to_string(&peak)?.trim().parse().context(NEEDS_TIME)?;
        Ok((kibibytes * 1024.0 / MEGABYTE as f64, seconds))
    })?;
    let of = |measure| format!("{measure} on {megabytes} MB of output");
    Ok([
        Measurement::new(of("Peak memory"), Unit::Megabytes, figures.map(|(memory, _)| memory)),
        Measurement::new(of("Time"), Unit::Seconds, figures.map(|(_, seconds)| seconds)),
    ])
}

fn is_gnu_time(name: &str) -> bool {
    let version = std::process::Command::new(name).arg("--version").output();
    version.is_ok_and(|output| output.status.success())
}

/// No two lines are alike, so that nothing is gained by folding repeats.
fn write_test_run(path: &Path, bytes: u64) -> io::Result<()> {
    let line = |test: u64| format!("test part_{:03}::handles_case_{test:010} ... ok\n", test % 997);
    let passed = bytes / line(0).len() as u64;
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "\nrunning {} tests", passed + 1)?;
    for test in 0..passed {
        file.write_all(line(test).as_bytes())?;
    }
    writeln!(
        file,
        "test {FAILURE} ... FAILED\n\nfailures:\n    {FAILURE}\n\ntest result: FAILED. {passed} passed; \
         1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 60.00s"
    )?;
    file.flush()
}
