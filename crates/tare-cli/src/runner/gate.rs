//! Keeps output from the engine until it is about to go out, where who reads it can change.

use std::mem;

/// As much as the engine holds before a piece is due.
const MAX_BYTES: usize = 1 << 20;

/// Output as it came, with its stream.
pub type Chunks = Vec<(usize, Vec<u8>)>;

pub struct Gate {
    /// Whether what is written now goes to the model unparsed.
    is_listening: Box<dyn Fn() -> bool>,
    chunks: Chunks,
    bytes: usize,
}

impl Gate {
    pub fn new(is_listening: Box<dyn Fn() -> bool>) -> Self {
        Self { is_listening, chunks: Vec::new(), bytes: 0 }
    }

    pub fn hold(&mut self, stream: usize, bytes: &[u8]) {
        self.chunks.push((stream, bytes.to_vec()));
        self.bytes += bytes.len();
    }

    pub fn is_holding(&self) -> bool {
        self.bytes > 0
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// Gives up what is held, and says whether it may be shrunk.
    pub fn open(&mut self) -> (Chunks, bool) {
        self.bytes = 0;
        (mem::take(&mut self.chunks), (self.is_listening)())
    }
}
