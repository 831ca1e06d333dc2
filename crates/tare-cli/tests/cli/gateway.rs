//! `tare gateway` as a command. What it relays is tested in its own crate.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::Running;

/// For tests that send no request.
const UPSTREAM: &str = "http://127.0.0.1:1";

/// What an agent called `name` is told, with `PORT` for the gateway's.
fn told(name: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.install(name, "#!/bin/sh\nenv | grep _URL= | sort; echo \"$@\"; exit 3\n");
    let outcome = sandbox.run(&format!("tare gateway {flags} -- {name} go"));
    assert_eq!(outcome.status.code(), Some(3), "{outcome:?}");
    regex::Regex::new(r"127\.0\.0\.1:\d+").unwrap().replace_all(&outcome.stdout, "PORT").into()
}

#[test]
fn each_agent_is_pointed_at_the_gateway_in_its_own_way() {
    let flags = format!("--upstream {UPSTREAM}");
    assert_eq!(told("claude", &flags), "ANTHROPIC_BASE_URL=http://PORT\ngo\n");
    assert_eq!(told("codex", &flags), "-c openai_base_url=\"http://PORT/v1\" go\n");
    assert_eq!(told("codex", &format!("{flags}/api")), "-c openai_base_url=\"http://PORT\" go\n");
    assert_eq!(told("other", &format!("{flags} --url-in MY_URL")), "MY_URL=http://PORT\ngo\n");
    let both = "ANTHROPIC_BASE_URL=http://PORT\nOPENAI_BASE_URL=http://PORT/v1\ngo\n";
    assert_eq!(told("other", &flags), both);
}

#[test]
fn a_signal_reaches_the_agent_and_its_death_is_the_gateways() {
    let sandbox = Sandbox::new();
    let agent = ["gateway", "--upstream", UPSTREAM, "--", "sh", "-c", "echo up; exec sleep 600"];
    let mut running = Running::start(sandbox.tare(&agent));
    running.expect("up");
    running.signal(Signal::TERM);
    assert_eq!(running.finish().0.signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn an_agent_that_went_around_the_gateway_is_reported() {
    let outcome = Sandbox::new().run(&format!("tare gateway --upstream {UPSTREAM} -- true"));
    assert!(outcome.status.success() && outcome.stderr.contains("no request went through"));
}

#[test]
fn alone_it_says_where_it_listens() {
    let sandbox = Sandbox::new();
    let alone = ["gateway", "--listen", "127.0.0.1:0", "--upstream", UPSTREAM];
    let mut running = Running::start(sandbox.tare(&alone));
    assert!(running.expect(&format!(" relays to {UPSTREAM}")).starts_with("http://127.0.0.1:"));
}

#[test]
fn a_mistake_is_named_and_a_password_is_not_repeated() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen = format!("--upstream {UPSTREAM} --listen {}", taken.local_addr().unwrap());
    let cases = [
        ("--upstream http://me:hunter2@127.0.0.1:1", "no user, password or query"),
        ("-- true", "name the provider of true with --upstream"),
        ("--upstream http://127.0.0.1:1 -- absent", "absent is not on PATH; install it"),
        (&listen, "cannot listen on 127.0.0.1:"),
        (&listen, "; give --listen a free HOST:PORT"),
    ];
    for (flags, message) in cases {
        let outcome = Sandbox::new().run(&format!("tare gateway {flags}"));
        assert!(!outcome.status.success() && outcome.stderr.contains(message), "{outcome:?}");
        assert!(!outcome.stderr.contains("hunter2"));
    }
}

/// Relays one turn with a long result to a mock. Gives what arrived there, and `tare gain`'s JSON.
fn relayed(variable: (&str, &str)) -> (String, Value) {
    let (sandbox, provider) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let upstream = format!("http://{}", provider.local_addr().unwrap());
    // The agent tells its URL, and stays until its stdin is closed.
    let agent = "echo \"at $URL.\"; cat";
    let flags = ["gateway", "--upstream", &upstream, "--url-in", "URL", "--", "sh", "-c", agent];
    let mut command = sandbox.tare(&flags);
    command.env(variable.0, variable.1);
    let mut running = Running::start(command);
    let said = running.expect(".\n");
    let address = regex::Regex::new(r"127\.0\.0\.1:\d+").unwrap().find(said).unwrap().as_str();

    let call = json!({"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": "job"}});
    let text = "still waiting for the job\n".repeat(99);
    let result = json!({"type": "tool_result", "tool_use_id": "a", "content": text});
    let turns =
        json!([{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]);
    let send = |mut stream: &TcpStream, start: &str, body: Value| {
        let body = format!("{body}\n");
        let headers = "host: localhost\r\nconnection: close\r\ncontent-type: application/json";
        write!(stream, "{start}\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    };
    let client = TcpStream::connect(address).unwrap();
    send(&client, "POST /v1/messages HTTP/1.1", json!({"messages": turns}));
    let server = provider.accept().unwrap().0;
    let arrived =
        BufReader::new(&server).lines().map(Result::unwrap).find(|it| it.starts_with('{'));
    send(&server, "HTTP/1.1 200 OK", json!({"model": "m", "usage": {"input_tokens": 5}}));
    io::read_to_string(client).unwrap();
    drop(running.child.stdin.take());
    assert!(running.finish().0.success());
    let gain = sandbox.run("tare gain --format json").success();
    (arrived.unwrap(), serde_json::from_str(&gain).unwrap())
}

#[test]
fn rtks_switches_keep_output_and_usage_out_of_the_store() {
    for (variable, is_shrunk, has_usage) in [
        (("RTK_TEE", "1"), true, true),
        (("RTK_TEE", "0"), false, true),
        (("RTK_TRACKING_DISABLED", "1"), false, false),
    ] {
        let (arrived, gain) = relayed(variable);
        assert_eq!(arrived.matches("still waiting").count() < 99, is_shrunk, "{variable:?}");
        assert_eq!(gain["summary"]["total_commands"], u8::from(is_shrunk), "{variable:?}");
        assert_eq!(gain["gateway"][0]["fresh"] == 5, has_usage, "{variable:?}: {gain}");
    }
}
