//! Finds credentials in command lines and in output, so that they stay out of the store.
//!
//! A secret is known by its format (`formats`), by the name that it is given (`named`), or by being
//! the value of one of this process's own secret variables.

mod formats;
mod named;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;

use self::named::Source;

const MASK: &str = "***";
/// A shorter value of a variable could be any word.
const LEAST_VALUE_BYTES: usize = 8;

/// `echo $TOKEN` prints a secret with no name, and a shell expands one before tare sees its line.
static OWN_VALUES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let secret = std::env::vars_os().filter(|(name, _)| named::is_secret(name.as_encoded_bytes()));
    let values = secret.filter_map(|(_, value)| value.into_string().ok());
    values.filter(|it| it.len() >= LEAST_VALUE_BYTES && !it.starts_with(['/', '~'])).collect()
});

/// The command line, with `***` in place of each secret.
pub(crate) fn mask(command: &str) -> Cow<'_, str> {
    let mut found: Vec<_> = named::find(command.as_bytes(), Source::Command).collect();
    found.extend(own_values(command));
    if !found.is_empty() || command.lines().any(formats::may_be_in) {
        found.extend(formats::find(command));
    }
    if found.is_empty() {
        return command.into();
    }
    found.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::new(), 0);
    for (place, secret) in found.into_iter().enumerate() {
        if place == 0 || secret.start > done {
            masked.extend([command.get(done..secret.start).unwrap_or_default(), MASK]);
        }
        done = done.max(secret.end);
    }
    (masked + command.get(done..).unwrap_or_default()).into()
}

/// Whether an output holds something like a secret.
pub(crate) fn are_in(output: &[u8]) -> bool {
    let text = String::from_utf8_lossy(output);
    let text = without_colours(&text);
    if named::find(text.as_bytes(), Source::Output).chain(own_values(&text)).next().is_some() {
        return true;
    }
    let suspects: String = text.split_inclusive('\n').filter(|it| formats::may_be_in(it)).collect();
    !suspects.is_empty() && !formats::find(&suspects).is_empty()
}

fn own_values(text: &str) -> impl Iterator<Item = Range<usize>> {
    OWN_VALUES.iter().flat_map(|value| {
        memmem::find_iter(text.as_bytes(), value).map(|start| start..start + value.len())
    })
}

/// A search colours its match, which parts a name from its value.
fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((plain, rest)) = text.split_once("\x1b[") else { return text.into() };
    let after_codes = rest.split("\x1b[").map(|part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix(['m', 'K']).unwrap_or(part)
    });
    [plain].into_iter().chain(after_codes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `@@` stands for a secret.
    #[test]
    fn a_secret_is_masked_and_the_rest_of_its_line_stays() {
        let lines = [
            "curl -H 'Authorization: @@' -s http://a.example",
            "curl -H \"X-Api-Key: @@\" -H 'Accept: */*'",
            "curl -H 'Cookie: @@' -H PRIVATE-TOKEN:@@ x",
            "curl -u me:@@ x && curl --proxy-user=me:@@ y",
            "curl 'http://a.example/?page=2&access_token=@@&b=3'",
            r#"curl -d '{"password": "@@","user":"me"}'"#,
            r#"curl -d "{\"clientSecret\":\"@@\"}""#,
            "git clone https://me:@@@git.example/a.git",
            "redis-cli -u redis://:@@@cache:6379 ping",
            "PGPASSWORD=@@ psql; export DB_PASS='@@'|cat",
            "env 'STRIPE_KEY=@@' make",
            "deploy --token @@ --api-key=@@ --password '@@' --now",
            "java -Dapp.db.password=@@ -jar app.jar",
            "curl -sSu me:@@ x; curl -ume:@@ y; deploy --pass @@",
            "mysql -uroot -p@@ shop",
            "sshpass -p @@ ssh -p 22 host",
            "cd app && docker login -u me -p @@ registry.example",
            "aws configure set aws_secret_access_key @@",
            "npm config set //registry.example/:_authToken @@",
        ];
        for line in lines {
            assert_eq!(mask(&line.replace("@@", "hunter2é")), line.replace("@@", MASK));
        }
        assert_eq!(
            mask("curl -b 'id=7' --password '$ecret' x"),
            "curl -b '***' --password '***' x"
        );
        assert_eq!(mask(r#"login --password 'a b'"'"'c d' x"#), "login --password '***' x");
    }

    #[test]
    fn a_token_is_known_by_its_format_alone() {
        let token = ["ghp", "_", &"q8Zr2LmX0vTb".repeat(3)].concat();
        let of_a_new_length = ["sk", "-proj-", "q8Zr2LmX0vTb7KpW"].concat();
        assert_eq!(mask(&format!("echo {token} {of_a_new_length}|login")), "echo *** ***|login");
        for output in [token.clone(), format!("\x1b[01;31m\x1b[K{token}\x1b[m\n")] {
            assert!(are_in(output.as_bytes()), "{output:?}");
        }
    }

    #[test]
    fn a_line_with_no_secret_stays_as_it_is() {
        let lines = [
            "git show 3f9a1c0de5b7a2c4e6f8091b3d5f7a9c1e3b5d7f -- src/token.rs",
            "grep -rn password src && mkdir -p build && ssh -p 2222 host",
            "curl -H \"Authorization: Bearer $TOKEN\" http://localhost:8080/a@b",
            "TOKEN=$(pass show ci) deploy --password-stdin --max-tokens 100 --token-file ci.txt",
            "docker run -u 1000:1000 -p 80:80 app && sort --key=2 a && cargo test auth::login",
            "cargo test sk_buff_has_a_very_long_name_v2 -- --nocapture",
        ];
        lines.into_iter().for_each(|line| assert_eq!(mask(line), line));
    }

    #[test]
    fn output_is_judged_by_its_values_and_not_by_its_words() {
        let key = ["-----BEGIN RSA PRIVATE", " KEY-----\nMIIE\n"].concat();
        let secret = [
            "HOME=/root\r\nPGPASSWORD=hunter\r\n",
            "password: hunter2pw\n",
            "DB_PASSWORD_PROD=hunter2pw\n",
            "API_KEY_2=hunter2pw\n",
            "{\"token\": \"hunter2pw\"}\n",
            "STRIPE_KEY: hunter2pw\n",
            "< set-cookie: sid=91b3d5f7; Path=/\n",
            "root 12 server --token 91b3d5f7\n",
            "origin\thttps://me:pw@git.example/a.git (fetch)\n",
            "\x1b[31mAPI_KEY\x1b[m=91b3d5f7\n",
            "machine a.example login me password hunter2pw\n",
            &key,
        ];
        secret.into_iter().for_each(|text| assert!(are_in(text.as_bytes()), "{text}"));
        let plain = [
            "PWD=/src/app\nOLDPWD=/src\nAPI_TOKEN=\nSSH_KEY=/home/dev/.ssh/id\nMAX_TOKENS=4096\n",
            "TOKEN_LIMIT=4096\nSSH_AUTH_SOCK=/tmp/ssh-1/agent.22\n",
            "let token = lexer.next_token();\nconnect(password=password)\npassword: String,\n",
            "  --password PASSWORD  the password to use\n  --token=<TOKEN>\n",
            "test auth::rejects_an_expired_token ... ok\n",
            "commit 3f9a1c0de5b7a2c4e6f8091b3d5f7a9c1e3b5d7f\nAuthor: Dev <dev@example.com>\n",
        ];
        plain.into_iter().for_each(|text| assert!(!are_in(text.as_bytes()), "{text}"));
    }
}
