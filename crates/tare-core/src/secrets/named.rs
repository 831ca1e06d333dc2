//! Secrets that only their place gives away: a password has no format, but it has a name.

use std::ops::Range;

/// Where a text comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// Masking too much of a command line costs nothing.
    Command,
    /// Output is often source code or help, in which a secret's name stands without its value.
    Output,
}

/// How a secret's name ends, in any case.
const ENDINGS: [&str; 11] = [
    "apikey",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "passphrase",
    "passwd",
    "password",
    "secret",
    "token",
];
/// These count only as the last word of several, as in `DB_PASS` and `--api-key`.
const LAST_WORDS: [&str; 6] = ["auth", "key", "key_base", "pass", "pat", "pwd"];
/// Commands with a short flag that takes a password.
const PASSWORD_FLAGS: [(&str, &str); 10] = [
    ("login", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("mongosh", "-p"),
    ("mysql", "-p"),
    ("mysqladmin", "-p"),
    ("mysqldump", "-p"),
    ("redis-cli", "-a"),
    ("sqlcmd", "-P"),
    ("sshpass", "-p"),
];
/// curl's long flags that take `user:password`.
const LOGIN_FLAGS: [&str; 2] = ["--user", "--proxy-user"];
/// No more of a value is read to judge it, which keeps the time linear in the text.
const JUDGED_BYTES: usize = 256;

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// Whether a variable, flag, header or field of this name holds a secret.
pub(super) fn is_secret(name: &[u8]) -> bool {
    let Some(last) = name.last().map(u8::to_ascii_lowercase) else { return false };
    let before = |ending: &&str| {
        let ending = Some(ending.as_bytes()).filter(|it| it.last() == Some(&last))?;
        let (start, end) = name.split_at(name.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending).then_some(start)
    };
    let has_word = |start: &[u8]| matches!(start, [.., b'_'] | [.., b'0'..=b'z', b'-']);
    ENDINGS.iter().any(|it| before(it).is_some())
        || LAST_WORDS.iter().filter_map(before).any(has_word)
        || name == b"--pass"
}

/// Whether a variable's name goes on after a secret's, as `DB_PASSWORD_PROD` and `API_KEY_2` do.
fn has_secret_within(name: &[u8]) -> bool {
    name.len() <= JUDGED_BYTES
        && !name.iter().any(u8::is_ascii_lowercase)
        && memchr::memchr_iter(b'_', name).any(|end| is_secret(&name[..end]))
}

/// Where the secrets in `text` are, in order.
pub(super) fn find(text: &[u8], source: Source) -> impl Iterator<Item = Range<usize>> {
    Scanner { text, source, at: 0, password_flag: None, is_curl: false }
}

struct Scanner<'a> {
    text: &'a [u8],
    source: Source,
    at: usize,
    /// The flag that would bring the password of a command that has begun.
    password_flag: Option<&'static str>,
    is_curl: bool,
}

impl Iterator for Scanner<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let start = self.end_of_run(self.at, |byte| !is_in_name(byte));
            if self.password_flag.is_some() && self.text[self.at..start].iter().any(ends_command) {
                self.password_flag = None;
            }
            self.at = self.end_of_run(start, is_in_name);
            if start == self.at {
                return None;
            }
            if let Some(secret) = self.after(start..self.at).filter(|it| !it.is_empty()) {
                self.at = self.at.max(secret.end);
                return Some(secret);
            }
        }
    }
}

impl Scanner<'_> {
    /// The secret that the word at `place` announces.
    fn after(&mut self, place: Range<usize>) -> Option<Range<usize>> {
        let (word, rest) = (&self.text[place.clone()], &self.text[place.end..]);
        if rest.starts_with(b"://") {
            return self.password_in_address(place.end + 3);
        }
        if word == b"PRIVATE" && (rest.starts_with(b" KEY-") || rest.starts_with(b" KEY BLOCK-")) {
            // The key's last line repeats the word.
            let end =
                memchr::memmem::find(rest, b"PRIVATE KEY").map_or(rest.len(), |it| it + word.len());
            return Some(place.end..place.end + end);
        }
        if is_secret(word) || rest.starts_with(b"=") && has_secret_within(word) {
            return self.value_of(place);
        }
        (self.source == Source::Command).then(|| self.after_flag(place)).flatten()
    }

    /// In `user:password@host`, which starts at `start`.
    fn password_in_address(&self, start: usize) -> Option<Range<usize>> {
        let end = self.end_of_run(start, |byte| !b" \t\r\n/\"'".contains(&byte));
        let authority = &self.text[start..end];
        let (colon, at_sign) =
            (memchr::memchr(b':', authority)?, memchr::memrchr(b'@', authority)?);
        Some(start + colon + 1..start + at_sign).filter(|it| self.is_literal(it.start))
    }

    fn after_flag(&mut self, place: Range<usize>) -> Option<Range<usize>> {
        let word = &self.text[place.clone()];
        if let Some(flag) = self.password_flag.filter(|it| word.starts_with(it.as_bytes())) {
            self.password_flag = None;
            let start = self.end_of_run(place.start + flag.len(), |byte| byte == b' ');
            return self.word_at(start, None).filter(|_| self.text.get(start) != Some(&b'-'));
        }
        // Short flags come in clusters, as in `-sSu`, and may be joined to their value.
        let is_short = matches!(word, [b'-', b'a'..=b'z' | b'A'..=b'Z', ..]);
        let value = || self.end_of_run(place.end, |it| it == b' ' || it == b'=');
        if self.is_curl && is_short && word.ends_with(b"b") {
            return self.word_at(value(), None).filter(|it| self.text[it.clone()].contains(&b'='));
        }
        let is_joined = word.starts_with(b"-u") && self.text.get(place.end) == Some(&b':');
        let is_login = is_joined
            || is_short && matches!(word, [.., b'u' | b'U'])
            || LOGIN_FLAGS.iter().any(|flag| flag.as_bytes() == word);
        if self.is_curl && is_login {
            let login = self.word_at(if is_joined { place.start } else { value() }, None)?;
            self.at = login.end;
            let start = login.start + memchr::memchr(b':', &self.text[login.clone()])? + 1;
            return self.is_literal(start).then_some(start..login.end);
        }
        let command = PASSWORD_FLAGS.iter().find(|(command, _)| command.as_bytes() == word);
        self.password_flag = command.map(|it| it.1).or(self.password_flag);
        self.is_curl |= word == b"curl";
        None
    }

    /// The value that is given to the name at `place`.
    fn value_of(&self, place: Range<usize>) -> Option<Range<usize>> {
        let (name, is_command) = (&self.text[place.clone()], self.source == Source::Command);
        let name_end = self.end_of_run(place.end, |byte| byte == b'\\' || is_quote(byte));
        // As in `'Cookie: a=1; b=2'`, where the value runs on to the closing quote.
        let open_quote = self.text[..place.start].last().copied();
        let open_quote = open_quote.filter(|&byte| is_quote(byte) && name_end == place.end);
        let start = self.end_of_run(name_end + 1, |byte| byte == b' ');
        let judged = || {
            let rest = self.text.get(start..).unwrap_or_default().iter().take(JUDGED_BYTES);
            rest.take_while(|byte| !byte.is_ascii_whitespace())
        };
        // A made-up value has a digit, and an expression has brackets.
        let looks_made_up = || {
            judged().count() >= 8
                && judged().any(u8::is_ascii_digit)
                && !judged().any(|byte| b"([{<".contains(byte))
        };
        let is_variable = !name.iter().any(u8::is_ascii_lowercase);
        let is_given = match self.text.get(name_end..)? {
            [b'=', b'=' | b' ', ..] | [b':', b':', ..] => false,
            [b'=', ..] if !is_secret(name) => looks_made_up(),
            [b'=', ..] => is_command || is_variable || name[0] == b'-' && looks_made_up(),
            [b':', ..] => is_command || looks_made_up(),
            [b' ', ..] if name_end > place.end || self.text.get(start) == Some(&b'-') => false,
            [b' ', ..] if is_command => name[0] == b'-' || looks_made_up(),
            // A listing of processes, or a `.netrc`.
            [b' ', ..] => (name[0] == b'-' || name == b"password") && looks_made_up(),
            _ => false,
        };
        let value = is_given.then(|| self.word_at(start, open_quote))??;
        // As in `Bearer $TOKEN`.
        let last_word = memchr::memrchr(b' ', &self.text[value.clone()]).map_or(0, |it| it + 1);
        (!self.is_expanded(value.start + last_word)).then_some(value)
    }

    /// The shell word or the string at `start`, without its quotes, unless it only names a value.
    fn word_at(&self, start: usize, open_quote: Option<u8>) -> Option<Range<usize>> {
        let own_quote = match self.text.get(start..)? {
            _ if open_quote.is_some() => 0,
            [b'\\', quote, ..] if is_quote(*quote) => 2,
            [first, ..] => usize::from(is_quote(*first)),
            [] => return None,
        };
        let mut quote = open_quote.or((own_quote > 0).then(|| self.text[start + own_quote - 1]));
        let start = Some(start + own_quote).filter(|&start| self.is_literal(start))?;
        let mut end = start;
        while let Some(closing) = quote {
            end = self.end_of_run(end, |byte| byte != closing && byte != b'\n');
            quote = match self.text.get(end + 1..) {
                // A shell word goes on in another kind of quote.
                Some(&[next, ..]) if is_quote(next) && next != closing && own_quote < 2 => {
                    end += 2;
                    Some(next)
                }
                _ => return Some(start..end - usize::from(own_quote == 2 && end > start)),
            };
        }
        Some(start..self.end_of_run(start, |byte| !b" \t\r\n;&|)\"'".contains(&byte)))
    }

    /// Not a variable, a substitution, a placeholder, a path or a mask.
    fn is_literal(&self, start: usize) -> bool {
        let elsewhere: &[u8] = if self.source == Source::Command { b"`" } else { b"`<{*/~" };
        self.text.get(start).is_some_and(|it| !elsewhere.contains(it)) && !self.is_expanded(start)
    }

    /// Whether a `$` stands at `start`, and not straight after a single quote.
    fn is_expanded(&self, start: usize) -> bool {
        self.text.get(start) == Some(&b'$') && !self.text[..start].ends_with(b"'")
    }

    /// Where the run of such bytes from `start` ends.
    fn end_of_run(&self, start: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        let rest = self.text.get(start..).unwrap_or_default();
        start + rest.iter().take_while(|&&byte| is_skipped(byte)).count()
    }
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

fn ends_command(byte: &u8) -> bool {
    b";&|".contains(byte)
}
