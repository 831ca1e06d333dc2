//! A folder to run the lab in, and copies of tare to run it on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const LAB: &str = env!("CARGO_BIN_EXE_tare-lab");
const FAILURE: &str = "<script>alert(1)</script>\nsrc/a.c:3:1: error: no such type\n";

/// A folder away from the checkout, with one added case: a failure that prints markup.
pub struct Desk(pub TempDir);

pub fn tare() -> PathBuf {
    let tare = Path::new(LAB).with_file_name("tare");
    assert!(tare.exists(), "build tare first, or test the whole workspace");
    tare
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::write(
            desk.path("saved"),
            "waiting for the lock on the build folder\n".repeat(30) + FAILURE,
        )
        .unwrap();
        let add = [
            "add",
            "mine",
            "--command=./build.sh",
            "--output=saved",
            "--exit-code=2",
            "--keep=alert",
        ];
        assert!(desk.lab(&add).status.success());
        desk
    }

    /// With a second added case: a search of two files.
    pub fn with_a_search() -> Self {
        let desk = Self::new();
        let matches = |file, fruit| {
            (1..9).map(move |line| format!("src/depot/{file}.py:{line}:crate({line}, {fruit})\n"))
        };
        let found = String::from_iter(matches("north", "apples").chain(matches("south", "plums")));
        fs::write(desk.path("found"), found).unwrap();
        let add = ["add", "search", "--command=grep -rn crate src", "--output=found"];
        assert!(desk.lab(&add).status.success());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn lab(&self, args: &[&str]) -> Output {
        Command::new(LAB).args(args).current_dir(&self.0).output().unwrap()
    }

    /// A copy of tare, named `copy`, that runs `script` with the real one in `$tare`.
    pub fn plant(&self, script: &str) -> &'static str {
        let script = format!("#!/bin/sh\ntare='{}'\n{script}\n", tare().display());
        fs::write(self.path("script"), script).unwrap();
        // A file that this process has open for writing while another test forks cannot be run.
        let mut install = Command::new("install");
        assert!(install.args(["script", "copy"]).current_dir(&self.0).status().unwrap().success());
        "copy"
    }

    pub fn run(&self, binary: &str, args: &[&str]) -> (i32, Value) {
        let usual = ["run", "--binary", binary, "--out=out", "--time-limit=300"];
        let output = self.lab(&[&usual, args].concat());
        let report = fs::read(self.path("out/report.json"));
        let report =
            report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        (output.status.code().unwrap(), serde_json::from_slice(&report).unwrap())
    }
}

pub fn oracles(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["oracle"].as_str().unwrap()).collect()
}
