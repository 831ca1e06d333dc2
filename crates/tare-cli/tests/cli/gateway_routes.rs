//! Where `tare gateway` would send an agent's requests. No agent runs, and nothing is sent.

use crate::sandbox::{Outcome, Sandbox};
use crate::support::as_saved;

const CODEX: &str = "home/.codex/config.toml";
const CLAUDE: &str = "home/.claude/settings.json";
const CHATGPT_LOGIN: (&str, &str) = ("home/.codex/auth.json", r#"{"auth_mode": "chatgpt"}"#);
const COMPANY: &str =
    "model_provider = 'corp'\n[model_providers.corp]\n  base_url = 'http://127.0.0.1:1'\n";

/// Runs `line` with these files. The agents are stand-ins that tell how they were started.
fn run(files: &[(&str, &str)], line: &str) -> Outcome {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    for agent in ["claude", "codex"].into_iter().filter(|_| !line.contains("--dry-run")) {
        sandbox.install(agent, "#!/bin/sh\necho \"$NO_PROXY|$no_proxy|$*\"; exit 3\n");
    }
    let Outcome { status, stdout, stderr } = sandbox.run(line);
    let port = regex::Regex::new(r"127\.0\.0\.1:\d{3,}").unwrap();
    let stderr = stderr.replace(sandbox.path("").to_str().unwrap(), "");
    Outcome { status, stdout: port.replace_all(&stdout, "GATEWAY").into(), stderr }
}

#[track_caller]
fn upstream(files: &[(&str, &str)], variables: &str, agent: &str) -> String {
    let said = run(files, &format!("{variables} tare gateway --dry-run -- {agent}"));
    assert!(said.status.success(), "{said:?}");
    said.stdout.split(' ').nth(5).unwrap().to_owned()
}

#[track_caller]
fn assert_refused(outcome: &Outcome, cause: &str) {
    assert!(outcome.status.code() == Some(1) && outcome.stdout.is_empty(), "{outcome:?}");
    assert!(outcome.stderr.contains(cause), "{outcome:?}");
}

#[test]
fn codex_is_relayed_to_where_its_login_belongs() {
    let (api, chatgpt) = ("https://api.openai.com", "https://chatgpt.com/backend-api/codex");
    let login = |json| [(CHATGPT_LOGIN.0, json)];
    assert_eq!(upstream(&[CHATGPT_LOGIN], "", "codex"), chatgpt);
    assert_eq!(upstream(&login(r#"{"OPENAI_API_KEY": null, "tokens": {}}"#), "", "codex"), chatgpt);
    assert_eq!(upstream(&login(r#"{"OPENAI_API_KEY": "dummy"}"#), "", "codex"), api);
    assert_eq!(upstream(&[CHATGPT_LOGIN], "CODEX_API_KEY=dummy", "codex exec go"), api);
    assert_eq!(upstream(&[CHATGPT_LOGIN], "CODEX_API_KEY=dummy", "codex"), chatgpt);
}

#[test]
fn codexs_own_base_url_is_the_upstream_wherever_it_is_set() {
    let own = "http://127.0.0.1:1";
    for text in as_saved(COMPANY).into_iter().chain([format!("openai_base_url = '{own}'")]) {
        assert_eq!(upstream(&[(CODEX, &text), CHATGPT_LOGIN], "", "codex"), own, "{text:?}");
    }
    let profile = [("home/.codex/work.config.toml", COMPANY), CHATGPT_LOGIN];
    for flag in ["-p work", "exec --profile=work", &format!("-c openai_base_url={own}")] {
        assert_eq!(upstream(&profile, "", &format!("codex {flag}")), own, "{flag}");
    }
    assert_eq!(upstream(&[("moved/config.toml", COMPANY)], "CODEX_HOME=../moved", "codex"), own);
    let key = (CHATGPT_LOGIN.0, r#"{"OPENAI_API_KEY": "dummy"}"#);
    assert_eq!(
        upstream(&[("home/.codex/.env", &format!("OPENAI_BASE_URL={own}")), key], "", "codex"),
        own
    );
    let cloned = [("project/.codex/config.toml", COMPANY), CHATGPT_LOGIN];
    assert!(upstream(&cloned, "", "codex").contains("chatgpt.com"));
}

#[test]
fn codex_is_redirected_in_its_own_provider_and_after_the_users_flags() {
    let said = run(&[(CODEX, COMPANY)], "tare gateway -- codex exec -c a=1 go -- -c b=2").stdout;
    let flag = "-c model_providers.corp.base_url=\"http://GATEWAY\"";
    assert!(said.ends_with(&format!("|exec -c a=1 {flag} go -- -c b=2\n")), "{said}");
}

#[test]
fn codex_is_refused_where_its_upstream_is_unclear() {
    let keyring = (CODEX, "cli_auth_credentials_store = 'keyring'");
    let old_profile = (CODEX, "profile = 'a'\n[profiles.a]\nmodel_provider = 'corp'");
    let cases: [(&[_], _, _); 8] = [
        (&[], "", "no login in home/.codex/auth.json"),
        (&[keyring, CHATGPT_LOGIN], "", "where tare does not look"),
        (&[(CODEX, "openai_base_url = 'http://a"), CHATGPT_LOGIN], "", "config.toml is not TOML"),
        (&[(CODEX, "model_provider = 'ollama'"), CHATGPT_LOGIN], "", "provider `ollama`"),
        (
            &[(CODEX, "chatgpt_base_url = 'http://127.0.0.1:1'"), CHATGPT_LOGIN],
            "",
            "chatgpt_base_url",
        ),
        (&[old_profile, CHATGPT_LOGIN], "", "does not read the profiles"),
        (&[CHATGPT_LOGIN], "OPENAI_BASE_URL=http://127.0.0.1:1", "OPENAI_BASE_URL is set"),
        (&[(CODEX, "openai_base_url = 'http://me:pw@127.0.0.1:1'")], "", "no user, password"),
    ];
    for (files, variables, cause) in cases {
        assert_refused(&run(files, &format!("{variables} tare gateway --dry-run -- codex")), cause);
    }
    let other = run(&[(CODEX, COMPANY)], "tare gateway --upstream http://localhost:1 -- codex");
    assert_refused(&other, "whose key it would be sent");
}

#[test]
fn pi_is_relayed_to_the_provider_that_it_starts_with() {
    let models = r#"{"providers": {"corp": {"baseUrl": "http://127.0.0.1:1/v1"}}} // ours"#;
    let settings = ("home/.pi/agent/settings.json", r#"{"defaultProvider": "corp"}"#);
    let files = [("home/.pi/agent/models.json", models), settings];
    assert_eq!(upstream(&files, "", "pi"), "http://127.0.0.1:1/v1");
    assert_eq!(upstream(&files, "", "pi --model openai/gpt"), "https://api.openai.com/v1");
    assert_eq!(upstream(&[], "", "pi"), "https://api.anthropic.com");
}

const TO_A_MOCK: &str = "tare gateway --upstream http://127.0.0.1:1";

#[test]
fn what_passes_the_gateway_by_is_said_before_claude_starts() {
    let own_url = r#"{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:2"},}"#;
    let cases: [(&[_], _, _, _); 5] = [
        (&[(CLAUDE, own_url)], "", "", "home/.claude/settings.json sets ANTHROPIC_BASE_URL"),
        (&[("project/.claude/settings.local.json", own_url)], "", "", "settings.local.json sets"),
        (&[("project/mine.json", own_url)], "", "--settings mine.json", "mine.json sets"),
        (&[], "CLAUDE_CODE_USE_BEDROCK=1", "", "to Amazon Bedrock"),
        (&[(CLAUDE, r#"{"env": {"CLAUDE_CODE_USE_VERTEX": 1}}"#)], "", "", "to Vertex AI"),
    ];
    for (files, variables, flags, cause) in cases {
        let said = run(files, &format!("{variables} {TO_A_MOCK} -- claude {flags} 2>&1")).stdout;
        let (first, agents) = said.split_once('\n').unwrap();
        assert!(
            first.contains(cause) && first.ends_with("will not go through the gateway"),
            "{said}"
        );
        assert!(agents.starts_with("127.0.0.1|"), "{said}");
    }
    let unread = format!("CLAUDE_CODE_USE_BEDROCK=0 {TO_A_MOCK} -- claude --setting-sources local");
    let said = run(&[(CLAUDE, own_url)], &unread).stderr;
    assert!(said.contains("no Remote Control") && !said.contains("will not go"), "{said}");
}

#[test]
fn a_companys_managed_settings_are_bypassed_only_with_the_flag() {
    let cache = "home/.claude/remote-settings.json";
    let login = r#"{"oauthAccount": {"organizationType": "claude_enterprise"}}"#;
    for file in
        [(cache, r#"{"permissions": {"deny": ["WebFetch"]}}"#), ("home/.claude.json", login)]
    {
        for start in ["-- claude", "--url-in ANTHROPIC_BASE_URL -- claude", "-- env A=1 claude"] {
            let refused = run(&[file], &format!("{TO_A_MOCK} {start}"));
            assert_refused(&refused, "add --bypass-managed-settings");
        }
        let agreed = run(&[file], &format!("{TO_A_MOCK} --bypass-managed-settings -- claude"));
        assert_eq!(agreed.status.code(), Some(3));
    }
    assert_eq!(run(&[(cache, "{}")], &format!("{TO_A_MOCK} -- claude")).status.code(), Some(3));
}

#[test]
fn the_gateway_is_excepted_from_a_proxy_and_the_users_exceptions_stay() {
    for (variables, told) in [
        ("", "127.0.0.1|127.0.0.1|\n"),
        ("no_proxy=localhost", "localhost,127.0.0.1|localhost,127.0.0.1|\n"),
        ("NO_PROXY=a no_proxy=127.0.0.1,b", "a,127.0.0.1|127.0.0.1,b|\n"),
        ("NO_PROXY='*'", "*|*|\n"),
    ] {
        assert_eq!(run(&[], &format!("{variables} {TO_A_MOCK} -- claude")).stdout, told);
    }
}

#[test]
fn settings_that_would_send_the_key_to_a_proxy_are_refused() {
    let line = |agent| format!("HTTPS_PROXY=http://127.0.0.1:2 {TO_A_MOCK} {agent}");
    for (file, agent) in [
        ((CLAUDE, r#"{"env": {"NO_PROXY": "localhost"}}"#), "-- claude"),
        (("home/.codex/.env", "export no_proxy='localhost'\r\n"), "-- codex"),
    ] {
        assert_refused(&run(&[file], &line(agent)), &format!("in {}", file.0));
        let mended = file.1.replace("localhost", "localhost,127.0.0.1");
        assert_eq!(run(&[(file.0, &mended)], &line(agent)).status.code(), Some(3));
    }
    assert!(run(&[], &line("--dry-run")).stderr.contains("add 127.0.0.1 to the agent's NO_PROXY"));
}
