//! Measures output as the agent receives it.

use tare_agents::Agent;
use tare_engine::estimate_tokens;
use tare_store::Size;

/// The size of a text that arrives in pieces.
pub struct Tally {
    /// The agent shows the model no more than this, so no more is a cost or a saving.
    cap: usize,
    pub(crate) received: Vec<u8>,
    total_bytes: u64,
}

impl Tally {
    /// For an agent that passes on `cap` bytes.
    pub fn new(cap: usize) -> Self {
        Self { cap, received: Vec::new(), total_bytes: 0 }
    }

    /// Takes the next piece.
    pub fn add(&mut self, bytes: &[u8]) {
        let room = self.cap - self.received.len();
        self.received.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.total_bytes += bytes.len() as u64;
    }

    /// All that was added.
    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    /// What `agent` shows of it, which can be far less than its cap.
    pub fn received_by(&self, agent: Option<&Agent>, exit_code: Option<i32>) -> Size {
        let most = agent.map_or(self.cap, |agent| agent.shown_bytes(self.total_bytes, exit_code));
        Self::size(&self.received[..most.min(self.received.len())])
    }

    /// The size of a whole text.
    pub fn size(text: &[u8]) -> Size {
        Size { bytes: text.len() as u64, tokens: estimate_tokens(text) as u64 }
    }
}
