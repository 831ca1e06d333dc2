//! A line on the terminal that tells how far the reading has got.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    is_shown: bool,
    total: usize,
    transcripts: usize,
    results: u64,
    drawn: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self {
            is_shown: io::stderr().is_terminal(),
            total,
            transcripts: 0,
            results: 0,
            drawn: None,
        }
    }

    /// For work that nobody at the terminal waits for.
    pub fn hidden() -> Self {
        Self { is_shown: false, ..Self::new(0) }
    }

    pub fn next_transcript(&mut self) {
        self.transcripts += 1;
        self.draw();
    }

    pub fn next_result(&mut self) {
        self.results += 1;
        self.draw();
    }

    pub fn clear(&mut self) {
        if self.drawn.take().is_some() {
            write("");
        }
    }

    fn draw(&mut self) {
        if self.is_shown && self.drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW) {
            let Self { transcripts, total, results, .. } = self;
            let results = (*results > 0).then(|| format!("; results so far: {results}"));
            let results = results.unwrap_or_default();
            write(&format!("Reading transcript {transcripts} of {total}{results}"));
            self.drawn = Some(Instant::now());
        }
    }
}

fn write(line: &str) {
    // The report matters, and this does not.
    let _ = io::stderr().write_all(format!("{ERASE_LINE}{line}").as_bytes());
}
