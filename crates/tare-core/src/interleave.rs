//! Joins stdout and stderr into one original, without putting one's text inside the other's line.

/// The line that each stream has begun and not ended.
pub(crate) struct Interleaver(Vec<Vec<u8>>);

impl Interleaver {
    pub fn new(streams: usize) -> Self {
        Self(vec![Vec::new(); streams])
    }

    /// Gives `append` the lines that `bytes` end.
    pub fn add(&mut self, stream: usize, bytes: &[u8], mut append: impl FnMut(&[u8])) {
        let begun = &mut self.0[stream];
        let (ended, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1));
        if !ended.is_empty() {
            append(&std::mem::take(begun));
            append(ended);
        }
        begun.extend_from_slice(rest);
    }

    /// Gives `append` the lines that have only begun.
    pub fn flush(&mut self, mut append: impl FnMut(&[u8])) {
        self.0.iter_mut().for_each(|begun| append(&std::mem::take(begun)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stays_whole_while_the_other_stream_prints() {
        let (mut streams, mut original) = (Interleaver::new(2), Vec::<u8>::new());
        for (stream, text) in [(0, "one\ntest "), (0, "a ... "), (1, "warning\n"), (0, "ok\nend")] {
            streams.add(stream, text.as_bytes(), |bytes| original.extend(bytes));
        }
        streams.flush(|bytes| original.extend(bytes));
        assert_eq!(original, b"one\nwarning\ntest a ... ok\nend");
    }
}
