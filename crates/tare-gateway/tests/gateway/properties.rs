//! What must hold of any conversation. `SEED` picks other cases, and `PROPTEST_CASES` more.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;
use tare_gateway::Options;

use crate::conversation::{APIS, Step, read, shell, source, test_run, write};
use crate::reader;
use crate::results::sparse_line_numbers;
use crate::rig::Rig;

const PATHS: [&str; 3] = ["/app/a/mod.rs", "/app/b/mod.rs", "/app/main.rs"];
/// Lines that recur in a file, look like a listing's own marks, or need escapes in JSON.
const AWKWARD: [&str; 8] = [
    "[20]",
    "",
    "}",
    "        return Ok(());",
    "20\tlooks numbered",
    "\t\"é\\😀\u{2028}\"",
    "crlf;\r",
    "  ",
];
const CONFIGS: [fn(&mut Options); 6] = [
    |_| {},
    |options| options.sparse_line_numbers = false,
    sparse_line_numbers,
    |options| options.refers_back = false,
    |options| options.settings.lossless = true,
    |options| options.shrinks = false,
];

#[derive(Clone, Debug)]
enum Act {
    Read(Index, Index),
    ReadAll,
    Cat,
    Write,
    Test,
    Insert(Index, &'static str),
    Delete(Index),
}

/// An agent's work on files that change under it, and that have some text in common.
fn session() -> impl Strategy<Value = Vec<Step>> {
    let act = prop_oneof![
        3 => (any::<Index>(), any::<Index>()).prop_map(|(from, to)| Act::Read(from, to)),
        5 => select(vec![Act::ReadAll, Act::ReadAll, Act::Cat, Act::Write, Act::Test]),
        6 => (any::<Index>(), select(&AWKWARD[..])).prop_map(|(at, line)| Act::Insert(at, line)),
        1 => any::<Index>().prop_map(Act::Delete),
    ];
    prop::collection::vec((0..PATHS.len(), act), 8..28).prop_map(|acts| {
        let mut files = ["a", "b", "c"].map(|it| [source("all", 15), source(it, 70)].concat());
        files[0].push(String::new());
        let mut steps = Vec::new();
        for (number, act) in acts {
            let (path, file) = (PATHS[number], &mut files[number]);
            let length = file.len();
            match act {
                Act::Read(from, to) => {
                    let from = from.index(length);
                    steps.push(read(path, file, from..from + 1 + to.index(length - from)));
                }
                Act::ReadAll => steps.push(read(path, file, 0..length)),
                Act::Cat => steps.push(shell(&format!("cat {path}"), file.join("\n"))),
                Act::Write => steps.push(write(path, file)),
                Act::Test => steps.push(test_run()),
                Act::Insert(at, line) => file.insert(at.index(length), line.to_owned()),
                Act::Delete(at) => drop(file.remove(at.index(length))),
            }
        }
        steps
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap())),
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_history_is_stable_through_restarts_with_other_settings(
        api in select(&APIS[..]),
        steps in session(),
        restarts in prop::collection::vec(prop::option::weighted(0.3, 0..CONFIGS.len()), 28),
    ) {
        let (mut rig, mut before) = (Rig::new(), String::new());
        for (count, restart) in (1..=steps.len()).zip(restarts) {
            if let Some(config) = restart {
                rig.restart(CONFIGS[config]);
            }
            let sent = rig.pass(api.path(), &api.body(&steps[..count]).to_string());
            prop_assert!(sent.starts_with(&before), "{before}\n{sent}");
            before = sent.strip_suffix("]}").unwrap().to_owned();
        }
    }

    #[test]
    fn only_the_bytes_of_results_change_and_none_grows(api in select(&APIS[..]), steps in session()) {
        let rig = Rig::new();
        for count in 1..=steps.len() {
            let mut body = api.body(&steps[..count]);
            // Spellings that a parser would not write back.
            let spelled = |body: &Value| {
                format!("{body:#}\r\n").replacen("\"m\"", r#""\u006d\/", "top_p" : 1.0e0"#, 1)
            };
            let sent = rig.pass(api.path(), &spelled(&body));
            for (at, result) in api.results(&sent).into_iter().enumerate() {
                prop_assert!(result.len() <= steps[at].result.len());
                *body.pointer_mut(&api.pointer(at)).unwrap() = result.into();
            }
            prop_assert_eq!(sent, spelled(&body));
        }
    }

    #[test]
    fn every_line_of_a_file_stands_where_the_notes_say(
        api in select(&APIS[..]),
        steps in session(),
        config in select(&CONFIGS[..3]),
    ) {
        let mut rig = Rig::new();
        rig.restart(config);
        let results = rig.play(api, &steps).into_iter();
        let shown: Vec<_> =
            steps.iter().zip(results).map(|(step, result)| Step { result, ..step.clone() }).collect();
        for (at, step) in steps.iter().enumerate().filter(|(_, it)| it.result != test_run().result) {
            let restored = reader::restore(&shown[..=at]);
            prop_assert_eq!(restored, reader::lines(step.tool, &step.result), "{}", shown[at].result);
        }
    }

    #[test]
    fn every_note_is_still_true_once_a_turn_is_dropped(steps in session(), dropped in any::<Index>()) {
        prop_assume!(steps.len() > 1);
        let (rig, api, dropped) = (Rig::new(), APIS[0], dropped.index(steps.len()));
        rig.play(api, &steps);
        let (mut body, mut steps) = (api.body(&steps), steps);
        body["messages"].as_array_mut().unwrap().drain(1 + 2 * dropped..3 + 2 * dropped);
        steps.remove(dropped);
        let results = api.results(&rig.pass(api.path(), &body.to_string()));
        let shown: Vec<_> = steps.iter().zip(results).map(|(step, result)| Step { result, ..step.clone() }).collect();
        for (at, step) in steps.iter().enumerate().filter(|(_, it)| it.result != test_run().result) {
            prop_assert_eq!(reader::restore(&shown[..=at]), reader::lines(step.tool, &step.result));
        }
    }
}
