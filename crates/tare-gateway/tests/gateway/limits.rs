//! What the gateway does at its limits. The benchmark `relay` shows the time and the memory.

use serde_json::json;
use tare_agents::json::MAX_VALUES;

use crate::conversation::{APIS, Api, Step, read, source, test_run};
use crate::rig::{Rig, status};

#[test]
fn a_body_of_too_many_values_gets_413() {
    let rig = Rig::new();
    let step = Step { tool: "plot", input: json!({"points": vec![0; MAX_VALUES]}), ..test_run() };
    for api in APIS {
        let body = api.body(std::slice::from_ref(&step)).to_string();
        assert_eq!(status(&rig.exchange(&rig.head(api.path()), body)), 413, "{api:?}");
    }
    assert!(rig.received().is_empty());
}

#[test]
fn past_a_million_lines_nothing_points_back_and_the_request_still_goes_through() {
    let file = || read("/a.rs", &source("a", 60), 0..60);
    let points_back_after = |lines: usize| {
        let (rig, content) = (Rig::new(), "\n".repeat(lines));
        let blank = Step { tool: "Write", input: json!({"content": content}), result: "ok".into() };
        rig.play(Api::Messages, &[file(), blank, file()])[2].contains(" same as ")
    };
    assert_eq!([1000, 1 << 20].map(points_back_after), [true, false]);
}

#[test]
fn more_requests_than_are_rewritten_at_once_wait_their_turn() {
    let (rig, api) = (Rig::new(), Api::Chat);
    rig.store();
    let holder = rusqlite::Connection::open(rig.folder().join("tare.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let begin = |n: usize| {
        let step = Step { input: json!({"command": "cargo test", "n": n}), ..test_run() };
        rig.begin(&rig.head(api.path()), api.body(&[step]).to_string())
    };
    let waiting: Vec<_> = (0..24).map(begin).collect();
    drop(holder);
    assert!(waiting.into_iter().all(|mut it| status(&it.receive().unwrap()) == 200));
    assert_eq!(rig.report().own.total.commands, 24);
}

#[test]
fn a_response_too_long_to_read_usage_from_is_relayed_whole() {
    for (padding, is_counted) in [(3 << 20, true), (5 << 20, false)] {
        let reply =
            json!({"model": "m", "text": "x".repeat(padding), "usage": {"input_tokens": 5}});
        let (reply, expected) = (reply.to_string(), reply.to_string());
        let mut rig = Rig::answering(move |mut connection| {
            connection.send("HTTP/1.1 200 OK\r\ncontent-type: application/json", reply.as_bytes());
            Some(connection)
        });
        assert!(rig.exchange(&rig.head(Api::Messages.path()), "{}").body == expected.as_bytes());
        rig.stop();
        assert_eq!(rig.report().billed.values().any(|it| it.usage.fresh == 5), is_counted);
    }
}
