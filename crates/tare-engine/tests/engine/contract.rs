//! The contract, on arbitrary bytes and on mangled captures, however they are split.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tare_engine::{Engine, Objection, Settings, estimate_tokens, view};
use tare_shell::CommandLine;

use crate::captures::{self, Fixture};
use crate::planted;

static FIXTURES: LazyLock<Vec<Fixture>> = LazyLock::new(captures::all);

const ERROR: &[u8] = b"\nerror: the planted fault in ledger.rs:4711\n";

const TOTALS: &[u8] = b"\n8123 failed, 9456 passed in 2.50s\n";

/// What parsers trip over.
const SHARDS: &[&[u8]] = &[
    b"\n",
    b"\r",
    b"\r\n",
    b"\x1b[31m",
    b"\x1b[",
    b"\x1b]0;",
    b"\x08",
    b"\0",
    b"\xff",
    b"\xe2\x82",
    b"\xe2\x82\xac",
    b"\t",
    b"    ",
    b":",
    b"/",
    b"\"",
    b"{",
    b"]",
    b"99999999999999999999",
    b"50%",
];

#[derive(Clone, Debug)]
struct Capture {
    command: CommandLine,
    output: Vec<u8>,
    exit_code: Option<i32>,
}

/// A stretch of real output, some arbitrary bytes, or a shard.
fn part(fixture: &'static Fixture) -> impl Strategy<Value = Vec<u8>> {
    let stretch = |fixture: &Fixture, a: Index, b: Index| {
        let (a, b) = (a.index(fixture.output.len() + 1), b.index(fixture.output.len() + 1));
        fixture.output[a.min(b)..a.max(b)].to_vec()
    };
    prop_oneof![
        4 => any::<(Index, Index)>().prop_map(move |(a, b)| stretch(fixture, a, b)),
        1 => any::<(Index, Index, Index)>().prop_map(move |(other, a, b)| stretch(other.get(&FIXTURES), a, b)),
        1 => prop::collection::vec(any::<u8>(), 0..200),
        3 => select(SHARDS).prop_map(<[u8]>::to_vec),
    ]
}

fn capture() -> impl Strategy<Value = Capture> {
    any::<Index>().prop_flat_map(|index| {
        let fixture = index.get(&FIXTURES);
        let command = select(vec![fixture.command.clone(), CommandLine::parse("./ci.sh")]);
        let parts = prop::collection::vec(part(fixture), 0..7);
        (command, parts, select(vec![None, Some(0), Some(1)])).prop_map(
            |(command, parts, exit_code)| Capture { command, output: parts.concat(), exit_code },
        )
    })
}

/// Feeds the output in chunks, and pauses after those whose flag is set.
fn streamed(capture: &Capture, settings: &Settings, splits: &[(Index, bool)]) -> Vec<u8> {
    let mut engine = Engine::new(&capture.command, "3f9a1c", settings);
    let (mut rest, mut shown) = (capture.output.as_slice(), Vec::new());
    for (index, pauses) in splits {
        engine.feed(rest.split_off(..index.index(rest.len() + 1)).unwrap());
        shown.extend(if *pauses { engine.release() } else { engine.release_full() });
    }
    engine.feed(rest);
    let view = engine.finish(capture.exit_code);
    assert!(!matches!(view.report.objection, Some(Objection::Panicked(_))), "{:?}", view.report);
    [shown, view.text].concat()
}

fn splits() -> impl Strategy<Value = Vec<(Index, bool)>> {
    prop::collection::vec(any::<(Index, bool)>(), 0..5)
}

fn count(text: &[u8], needle: &str) -> usize {
    memchr::memmem::find_iter(text, needle).count()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig {
        // `PROPTEST_CASES` scales every test alike.
        cases: (usual.cases / 256 * cases).max(1),
        rng_seed: RngSeed::Fixed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap())),
        failure_persistence: None,
        max_shrink_time: 10_000,
        ..usual
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_view_is_never_larger_and_no_filter_panics(capture in capture(), splits in splits()) {
        let shown = streamed(&capture, &Settings::default(), &splits);
        prop_assert!(shown.len() <= capture.output.len());
        prop_assert!(estimate_tokens(&shown) <= estimate_tokens(&capture.output));
    }

    #[test]
    fn how_the_bytes_arrive_does_not_matter(capture in capture(), splits in any::<[Index; 4]>()) {
        let settings = Settings::default();
        let whole = view(&capture.command, &capture.output, capture.exit_code, "3f9a1c", &settings);
        prop_assert_eq!(streamed(&capture, &settings, &splits.map(|at| (at, false))), whole.text);
    }

    #[test]
    fn an_error_its_place_and_the_totals_stand_in_the_view_itself(
        mut capture in capture(),
        at in any::<[Index; 2]>(),
        splits in splits(),
        filler in select(vec![0, 400]),
    ) {
        for (at, planted) in at.into_iter().zip([TOTALS, ERROR]) {
            // At the start of a line, so that one cannot land inside the other.
            let starts = (0..=capture.output.len()).filter(|&at| at == 0 || capture.output[at - 1] == b'\n');
            let at = *at.get(&starts.collect::<Vec<_>>());
            capture.output.splice(at..at, planted.iter().copied());
        }
        let [before, after] = ["early", "late"].map(|word| planted::lines(word, filler));
        capture.output = [before.as_bytes(), &capture.output, b"\n", after.as_bytes()].concat();
        let splits: Vec<_> = splits.into_iter().map(|(at, _)| (at, false)).collect();
        let shown = streamed(&capture, &Settings { cap: 10_000, ..Settings::default() }, &splits);
        let is_counted_out = count(&shown, "left out of this view") > 0;
        for fact in ["planted fault", "ledger.rs", "4711"] {
            prop_assert!(is_counted_out || count(&shown, fact) > 0, "{}", String::from_utf8_lossy(&shown));
        }
        prop_assert!(count(&shown, "8123 failed, 9456 passed") > 0, "{}", String::from_utf8_lossy(&shown));
    }

    #[test]
    fn lossless_leaves_nothing_to_recall(capture in capture(), splits in splits()) {
        let shown = streamed(&capture, &Settings { lossless: true, ..Settings::default() }, &splits);
        prop_assert_eq!(count(&shown, "[tare: cut"), 0);
    }

    #[test]
    fn every_cut_comes_with_the_handle(capture in capture(), splits in splits(), cap in 2000..9000_usize) {
        let shown = streamed(&capture, &Settings { cap, ..Settings::default() }, &splits);
        prop_assert!(count(&shown, "[tare: cut") == 0 || count(&shown, "tare recall 3f9a1c") > 0);
    }

    #[test]
    fn a_view_fits_any_cap(mut capture in capture(), times in 1..6_usize, cap in 500..4000_usize) {
        capture.command = CommandLine::parse("./ci.sh");
        capture.output = capture.output.repeat(times);
        let shown = streamed(&capture, &Settings { cap, ..Settings::default() }, &[]);
        prop_assert!(shown.len() <= cap, "{} bytes:\n{}", shown.len(), String::from_utf8_lossy(&shown));
    }

    #[test]
    fn bytes_that_are_not_text_get_through(capture in capture(), at: Index) {
        const LATIN_1: &[u8] = b"\ncaf\xe9 \x1b[1m\0\r opens\n";
        let mut capture = capture;
        let at = at.index(capture.output.len() + 1);
        capture.output.splice(at..at, LATIN_1.iter().copied());
        let shown = streamed(&capture, &Settings { cap: usize::MAX, ..Settings::default() }, &[]);
        prop_assert!(memchr::memmem::find(&shown, &LATIN_1[1..]).is_some());
    }
}

#[test]
fn an_error_and_the_totals_are_shown_from_inside_any_stretch_that_a_filter_cuts() {
    let mut stretches = 0;
    for fixture in FIXTURES.iter() {
        let steps = fixture.view(&Settings { explain: true, ..Settings::default() }).report.steps;
        let cuts = steps.iter().filter(|step| step.to_string().contains(" cut: "));
        let Some(longest) = cuts.max_by_key(|step| step.lines.end() - step.lines.start()) else {
            continue;
        };
        let middle = longest.lines.start().midpoint(*longest.lines.end()) as usize;
        let mut lines: Vec<_> = fixture.output.split_inclusive(|&byte| byte == b'\n').collect();
        lines.splice(middle - 1..middle - 1, [&ERROR[1..], &TOTALS[1..]]);
        let code = Some(fixture.exit_code);
        let shown =
            view(&fixture.command, &lines.concat(), code, "3f9a1c", &Settings::default()).text;
        for fact in ["planted fault", "ledger.rs:4711", "8123 failed"] {
            assert!(count(&shown, fact) > 0, "{} lost {fact}", fixture.path.display());
        }
        stretches += 1;
    }
    assert!(stretches > 30);
}
