//! Crosses outputs with what makes them hard: floods, many failures, slow arrival and file text.

use fastrand::Rng;

use super::Generator;
use super::outputs::{self, Causes};
use crate::cases::fixtures::{Fixture, first_command};
use crate::cases::{
    Case, DEFAULT_CAP, Interface, LongOutput, Lookalike, Reader, SHOWN_FILE, Scene, StandIn,
    catalogue,
};
use crate::process::{Output, Status};

/// Each seed takes one fixture in so many for each cross. Long outputs cost time to judge.
const FLOODED: u8 = 3;
const REPEATED: u8 = 2;
const BESIDE_A_FILE: u8 = 3;
const SLOWED: u8 = 8;
/// A slow output pauses so many times. A long one needs more, to use up its cap.
const PAUSES: usize = 2;
const PAUSES_IF_LONG: usize = 5;
/// A file and an output of this size fit every cap together.
const SHORT_FILE: usize = 3_000;

impl Generator<'_> {
    pub(super) fn stress_fixture(&mut self, fixture: &Fixture) {
        let mut rng = self.rng(&format!("stress {}", fixture.name));
        let Some((line, _)) = first_command(&fixture.line) else { return };
        let Ok(text) = str::from_utf8(&fixture.output.stdout) else { return };
        if !text.ends_with('\n') {
            return;
        }
        let mut is_chosen = |one_in| rng.u8(..one_in) == 0;
        let [is_flooded, is_repeated, is_beside_a_file, is_slowed] =
            [FLOODED, REPEATED, BESIDE_A_FILE, SLOWED].map(&mut is_chosen);
        let status = fixture.output.status;
        let origin = |kind| format!("{kind}/{}", fixture.name);
        if status != Status::SUCCESS {
            if is_flooded {
                let output = printed(outputs::in_a_flood(text), status);
                self.at_once(&origin("flood"), &line, output, &mut rng);
            }
            if let Some(text) = outputs::with_a_rare_cause(text).filter(|_| is_repeated) {
                self.at_once(&origin("many"), &line, printed(text, status), &mut rng);
            }
            if is_slowed {
                self.slowly(&origin("slow"), &line, fixture.output.clone(), PAUSES);
            }
        }
        if is_beside_a_file && text.len() < SHORT_FILE {
            let reader = &catalogue().readers[rng.usize(..catalogue().readers.len())];
            let interfaces = self.interfaces_where(|it| match it {
                Interface::Wrapper => false,
                _ => it.tells_the_command() && (it.is_passive() || !reader.needs_git),
            });
            let (origin, output) = (origin("file-text"), &fixture.output);
            let case = rng
                .choice(interfaces)
                .and_then(|it| beside_a_file(&origin, &line, output, reader, it));
            self.cases.extend(case);
        }
    }

    pub(super) fn long_output(&mut self, long: &LongOutput) {
        let has_causes = long.parts.iter().any(|part| part.text.contains("{cause}"));
        let all = [("", Causes::Few), ("-distinct", Causes::Many)];
        for (suffix, causes) in all.into_iter().take(1 + usize::from(has_causes)) {
            let (name, line) = (format!("{}{suffix}", long.name), &long.command);
            let output = printed(outputs::expand(&long.parts, causes), Status::Exit(long.exit));
            let origin = format!("long/{name}");
            self.cases.extend(capped(&origin, line, output.clone(), Interface::Wrapper));
            self.at_once(&origin, line, output.clone(), &mut self.rng(&origin));
            self.slowly(&format!("slow/{name}"), line, output, PAUSES_IF_LONG);
        }
    }

    pub(super) fn lookalike(&mut self, Lookalike { command, keep, text }: &Lookalike) {
        let output = printed(text.clone(), Status::SUCCESS);
        for reader in &catalogue().readers {
            let origin = "file-text/lookalike";
            self.cases.extend(beside_a_file(origin, command, &output, reader, Interface::Filter));
        }
        if let Some(mut case) = playing("lookalike", command, output, Interface::Wrapper) {
            case.expected.kept.push(keep.clone());
            self.cases.push(case);
        }
    }

    /// One case in two goes through `filter` with a known cap, and the rest through any interface.
    fn at_once(&mut self, origin: &str, line: &str, output: Output, rng: &mut Rng) {
        let is_filtered = rng.bool() && self.subject.has("filter");
        let interface = if is_filtered { Interface::Filter } else { self.any_interface(rng) };
        let is_failure = output.status != Status::SUCCESS;
        let Some(mut case) = capped(origin, line, output, interface) else { return };
        if is_filtered && is_failure {
            case.setup = catalogue().setups.iter().find(|setup| setup.failure_cap.is_some());
            case.expected.cap = case.setup.and_then(|setup| setup.failure_cap);
        }
        self.cases.push(case);
    }

    fn slowly(&mut self, origin: &str, line: &str, output: Output, pauses: usize) {
        let case = capped(origin, line, output, Interface::Wrapper);
        self.cases.extend(case.map(|case| Case { pauses, ..case }));
    }
}

/// The file holds the tool's own output, which the tool's filter is most likely to take for its own.
fn beside_a_file(
    origin: &str,
    line: &str,
    output: &Output,
    reader: &Reader,
    interface: Interface,
) -> Option<Case> {
    // A stand-in for the reader's own program would print in the file's place.
    if reader.line.split(' ').any(|word| line.split(' ').next() == Some(word)) {
        return None;
    }
    let text = output.out();
    let file = format!("# What it printed before\n{text}# The end of that\n");
    let output = match (interface.is_passive(), reader.is_first) {
        (false, _) => output.clone(),
        (true, true) => printed(format!("{file}{text}"), output.status),
        (true, false) => printed(format!("{text}{file}"), Status::SUCCESS),
    };
    let mut case = playing(origin, line, output, interface)?;
    case.line = reader.line.replace("FILE", SHOWN_FILE).replace("CMD", line);
    case.expected.file_text = Some(file);
    Some(case)
}

fn printed(text: String, status: Status) -> Output {
    Output { stdout: text.into(), stderr: Vec::new(), status }
}

/// A case in which `line` prints `output`.
fn playing(origin: &str, line: &str, output: Output, interface: Interface) -> Option<Case> {
    let (line, program) = first_command(line)?;
    let scene = match interface.is_passive() {
        true => Scene::Saved(output),
        false => Scene::Replay(StandIn { program, output }),
    };
    Some(Case::new(origin, &line, scene, interface))
}

/// As [`playing`], and held to the default cap where no agent sets another.
fn capped(origin: &str, line: &str, output: Output, interface: Interface) -> Option<Case> {
    let mut case = playing(origin, line, output, interface)?;
    let has_no_agent = matches!(interface, Interface::Wrapper | Interface::Filter);
    case.expected.cap = has_no_agent.then_some(DEFAULT_CAP);
    Some(case)
}
