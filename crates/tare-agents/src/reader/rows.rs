//! Reads JSON lines in bounded memory.

use std::io::{self, BufRead, Read};

use serde_json::Value;

/// The longest row that is read. Rows with several pictures in them stay well below it.
pub const MAX_ROW_BYTES: usize = 32 << 20;

/// The rows of a file of JSON lines. One that is too large or is not JSON is skipped, and counted.
pub struct Rows<R> {
    input: R,
    line: Vec<u8>,
    skipped: u64,
}

impl<R: BufRead> Rows<R> {
    /// Reads from `input`.
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), skipped: 0 }
    }

    /// How many rows have been skipped so far.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    pub(crate) fn starts_with(&mut self, bytes: &[u8]) -> io::Result<bool> {
        Ok(self.input.fill_buf()?.starts_with(bytes))
    }

    fn next_row(&mut self) -> io::Result<Option<Value>> {
        loop {
            self.line.clear();
            let mut limited = self.input.by_ref().take(MAX_ROW_BYTES as u64 + 1);
            if limited.read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            if self.line.len() > MAX_ROW_BYTES && !self.line.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                self.skipped += 1;
                continue;
            }
            let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
            match crate::json::parse(line) {
                Some(row) => return Ok(Some(row)),
                None => self.skipped += u64::from(!line.trim_ascii().is_empty()),
            }
        }
    }
}

impl<R: BufRead> Iterator for Rows<R> {
    type Item = io::Result<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_past_the_limit_is_skipped_without_being_held() {
        let long = io::repeat(b'x').take(3 * MAX_ROW_BYTES as u64);
        let input = b"1\n\"".chain(long).chain(&b"\"\n2"[..]);
        let mut rows = Rows::new(io::BufReader::new(input));
        assert_eq!(rows.by_ref().map(Result::unwrap).collect::<Vec<_>>(), [1, 2]);
        assert_eq!(rows.skipped(), 1);
        assert!(rows.line.capacity() < 3 * MAX_ROW_BYTES);
    }

    #[test]
    fn a_row_of_too_many_values_is_skipped() {
        let input = format!("[{}0]\n2", "0,".repeat(crate::json::MAX_VALUES));
        let mut rows = Rows::new(input.as_bytes());
        assert!(rows.by_ref().map(Result::unwrap).eq([2]));
        assert_eq!(rows.skipped(), 1);
    }
}
