//! llama.cpp's server, whose own count of cached tokens shows whether the history is stable.
//! `tests/judge/run` starts it.

use serde_json::Value;

use crate::conversation::{APIS, Api, Step, read, shell, source};
use crate::rig::{Rig, json_of, status};

/// The end of a prompt, where the model's answer begins, may be split into other tokens later.
const SEAM_TOKENS: u64 = 8;

/// The prompt's tokens, and how many of them the server had in its cache.
fn ask(rig: &Rig, api: Api, steps: &[Step]) -> (u64, u64) {
    let mut body = api.body(steps);
    body[if api == Api::Responses { "max_output_tokens" } else { "max_tokens" }] = 1.into();
    // The server would otherwise take the cache from the conversation of the API before.
    body[api.list()][0]["content"] = format!("{api:?}: mend the ledger.").into();
    let key = std::env::var("LLAMA_API_KEY").unwrap();
    let head = format!("POST {} HTTP/1.1\r\nhost: localhost", api.path());
    let response =
        rig.exchange(&format!("{head}\r\nauthorization: Bearer {key}"), body.to_string());
    assert_eq!(status(&response), 200, "{}", String::from_utf8_lossy(&response.body));
    let usage = json_of(&response)["usage"].take();
    let count = |pointer| usage.pointer(pointer).and_then(Value::as_u64).unwrap();
    match api {
        Api::Messages => {
            let cached = count("/cache_read_input_tokens");
            (count("/input_tokens") + cached, cached)
        }
        Api::Chat => (count("/prompt_tokens"), count("/prompt_tokens_details/cached_tokens")),
        Api::Responses => (count("/input_tokens"), count("/input_tokens_details/cached_tokens")),
    }
}

#[test]
#[ignore = "needs llama.cpp's server"]
fn the_servers_cache_holds_through_a_restart_and_breaks_without_the_decisions() {
    let passes: String = (0..24).map(|n| format!("test a::case_{n} ... ok\n")).collect();
    let run = shell("cargo test", passes + "test result: ok. 24 passed; 0 failed");
    let file = read("/a.rs", &source("a", 8), 0..8);
    let steps = [run, file, shell("ls", "a.rs"), shell("cat /a.rs", source("a", 8).join("\n"))];
    let upstream: tare_gateway::Upstream = std::env::var("LLAMA_URL").unwrap().parse().unwrap();
    for api in APIS {
        let mut rig = Rig::new();
        let (mut before, mut cached_in_all) = (0_u64, 0);
        for count in 1..=steps.len() {
            rig.restart(|options| {
                options.upstream = upstream.clone();
                // Were the test run decided again, it would now keep its passing tests.
                options.settings.lossless = count == 3;
            });
            let (prompt, cached) = ask(&rig, api, &steps[..count]);
            assert!(cached + SEAM_TOKENS >= before, "{api:?}: {cached} of {before} were cached");
            (before, cached_in_all) = (prompt, cached_in_all + cached);
        }
        rig.stop();
        let billed = rig.report().billed.pop_first().unwrap().1;
        assert_eq!((billed.requests, billed.usage.cache_read), (4, cached_in_all), "{api:?}");

        rig.sql("DELETE FROM decisions");
        rig.restart(|options| options.upstream = upstream.clone());
        let (prompt, cached) = ask(&rig, api, &steps);
        assert!(prompt > before + 100 && cached < before / 2, "{api:?}: {cached} of {prompt}");
    }
}
