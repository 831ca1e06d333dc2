//! The time that a plugin waits for one file read, by the size of the conversation before it.
//!
//! It is the whole life of the process: starting, reading the request, pointing back and saving.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const ROUNDS: usize = 41;
const READ_BYTES: usize = 10_000;

fn main() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let requests = [1, 100, 1000].map(request);
    let mut times = requests.each_ref().map(|_| Vec::new());
    // In turns, so that a busy moment weighs on all sizes alike.
    for _ in 0..ROUNDS {
        for (request, times) in requests.iter().zip(&mut times) {
            times.push(time(request, home.path())?);
        }
    }
    let medians = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    println!("conversation  median  to the smallest");
    for (request, median) in requests.iter().zip(medians) {
        let (megabytes, ratio) = (request.len() as f64 / 1e6, median.div_duration_f64(medians[0]));
        println!("{megabytes:9.2} MB {median:7.1?} {ratio:6.1}");
    }
    Ok(())
}

/// After so many reads of other files, the first is read again.
fn request(reads: usize) -> String {
    let read = |file: usize| -> Value {
        let line = |n| format!("{n}\t    let total_{file}_{n} = convert(\"rate\", {n})?;\n");
        let text: String = (1..=READ_BYTES / line(100).len()).map(line).collect();
        let input = json!({"file_path": format!("/src/{file}.rs")});
        json!({"id": file.to_string(), "tool": "Read", "input": input, "texts": [text]})
    };
    let (history, mut call) = (Vec::from_iter((0..reads).map(read)), read(0));
    let texts = call["texts"].take();
    (call["id"], call["texts"]) = ("again".into(), json!([]));
    json!({"version": 1, "ask": "result", "call": call, "texts": texts, "history": history})
        .to_string()
}

fn time(request: &str, home: &Path) -> Result<Duration, Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tare"));
    command.args(["hook", "claude", "--plugin"]).env_clear().env("HOME", home);
    let started = Instant::now();
    let mut tare = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    tare.stdin.take().ok_or("no stdin")?.write_all(request.as_bytes())?;
    let reply = String::from_utf8(tare.wait_with_output()?.stdout)?;
    let time = started.elapsed();
    reply.contains(" same as in ").then_some(time).ok_or_else(|| reply.into())
}
