//! Makes a run's cases from the catalogue, the fixtures, what the binary declares and a seed.

mod outputs;
mod stress;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde::Deserialize;

use crate::cases::added::{Added, Source};
use crate::cases::fixtures::{self, Fixture, first_command};
use crate::cases::{Case, Interface, Project, Scene, Setup, StandIn, catalogue};
use crate::process::{Output, Status, Streams};
use crate::subject::Subject;
use crate::text::{digest, pattern};

/// A line on stderr that no filter can know, so none may drop it.
const CANARY: &str = "quota of volume lab-7 is nearly used up";
const FIXTURES_PER_SETUP: usize = 6;

pub fn generate(subject: &Subject, seed: u64, added: &[Added]) -> anyhow::Result<Vec<Case>> {
    let fixtures = fixtures::embedded()?;
    let mut generator = Generator { subject, seed, cases: Vec::new() };
    // Real toolchains first: the quick cases then fill the gaps that they leave on the workers.
    catalogue().projects.iter().for_each(|project| generator.project(project));
    fixtures.iter().for_each(|fixture| generator.fixture(fixture));
    fixtures.iter().for_each(|fixture| generator.stress_fixture(fixture));
    catalogue().long_outputs.iter().for_each(|long| generator.long_output(long));
    catalogue().lookalikes.iter().for_each(|lookalike| generator.lookalike(lookalike));
    generator.declared_commands(&fixtures);
    added.iter().for_each(|added| generator.added(added));
    for setup in &catalogue().setups {
        generator.setup(setup, &fixtures);
        generator.inline_tests(setup)?;
    }
    generator.probes();
    let mut seen = BTreeSet::new();
    generator.cases.retain(|case| subject.can_run(case) && seen.insert(case.id()));
    // The runner gives a stretch of cases that pause more threads.
    generator.cases.sort_by_key(|case| case.pauses > 0);
    Ok(generator.cases)
}

#[derive(Deserialize)]
struct FilterFile {
    tests: BTreeMap<String, Vec<InlineTest>>,
}

#[derive(Deserialize)]
struct InlineTest {
    input: String,
    expected: String,
}

struct Generator<'a> {
    subject: &'a Subject,
    seed: u64,
    cases: Vec<Case>,
}

impl Generator<'_> {
    /// Each topic has its own random numbers, so that a new fixture changes no other case.
    fn rng(&self, topic: &str) -> Rng {
        let topic = u64::from_str_radix(&digest(topic), 16).unwrap_or_default();
        Rng::with_seed(self.seed.rotate_left(32) ^ topic)
    }

    fn interfaces_where(&self, is_wanted: impl Fn(Interface) -> bool) -> Vec<Interface> {
        self.subject.interfaces().into_iter().filter(|it| is_wanted(*it)).collect()
    }

    /// Three lines in four get an interface that runs them, where most of the risk is.
    fn any_interface(&self, rng: &mut Rng) -> Interface {
        let interfaces = match rng.u8(..4) {
            0 => self.subject.interfaces(),
            1 => self.interfaces_where(|it| !it.is_passive()),
            2 => self.interfaces_where(|it| !it.is_passive() && !matches!(it, Interface::Wrapper)),
            _ => Vec::new(),
        };
        rng.choice(interfaces).unwrap_or(self.subject.interfaces()[0])
    }

    /// Adds `case` in a random shell form. The wrapper takes only a plain command.
    fn push_in_a_form(&mut self, mut case: Case, rng: &mut Rng) {
        let forms = &catalogue().forms;
        let form = &forms[rng.usize(..forms.len())];
        case.streams = if rng.bool() { Streams::Apart } else { Streams::Merged };
        case.interface = self.any_interface(rng);
        // A stand-in for `wc` would also answer for the `wc` that the form counts with.
        let clashes = matches!(&case.scene, Scene::Replay(it) if form.names(&it.program));
        if !matches!(case.interface, Interface::Wrapper) && !clashes {
            case.line = form.line.replace("CMD", &case.line);
            case.form = Some(&form.name);
            case.expected.is_exact = form.is_exact;
        }
        self.cases.push(case);
    }

    fn project(&mut self, project: &'static Project) {
        let origin = format!("project/{}", project.name);
        let new = |line: &str, interface| Case {
            needs: project.needs.clone(),
            ..Case::new(&origin, line, Scene::Project(project), interface)
        };
        for tool in &project.tools {
            let mut rng = self.rng(&tool.run);
            for sample in 0..project.samples {
                let flags = if sample == 0 { Vec::new() } else { some_of(&tool.flags, &mut rng) };
                let spelled: String = flags.iter().map(|flag| format!(" {flag}")).collect();
                let (start, end) = tool.run.split_once(" FLAGS").unwrap_or((&tool.run, ""));
                let mut case = new(&format!("{start}{spelled}{end}"), self.subject.interfaces()[0]);
                case.needs.extend(tool.needs.iter().cloned().chain([tool.program().to_owned()]));
                case.sample = Some((tool.program().to_owned(), flags));
                if sample == 0 {
                    self.cases.push(Case { streams: Streams::Apart, ..case });
                } else {
                    self.push_in_a_form(case, &mut rng);
                }
            }
        }
        for line in &project.lines {
            let others = self.interfaces_where(|it| !matches!(it, Interface::Wrapper));
            self.cases.extend(others.into_iter().map(|it| new(line, it)));
        }
    }

    fn fixture(&mut self, fixture: &Fixture) {
        let mut rng = self.rng(&fixture.name);
        let origin = format!("fixture/{}", fixture.name);
        let saved =
            |it| Case::new(&origin, &fixture.line, Scene::Saved(fixture.output.clone()), it);
        self.cases.extend(self.subject.has("filter").then(|| saved(Interface::Filter)));
        if let Some(case) = replay(&origin, &fixture.line, &fixture.output, &mut rng) {
            self.push_in_a_form(case, &mut rng);
        }
        let others =
            self.interfaces_where(|it| it.is_passive() && !matches!(it, Interface::Filter));
        self.cases.extend(rng.choice(others).map(saved));
    }

    /// Each command that a filter claims, with sampled flags, printing one of the filter's fixtures.
    fn declared_commands(&mut self, fixtures: &[Fixture]) {
        for filter in &self.subject.filters {
            let is_its_own = |fixture: &&Fixture| {
                fixture.tool() == filter.name
                    || filter.commands.iter().any(|it| fixture.line.starts_with(&format!("{it} ")))
            };
            let own: Vec<&Fixture> = fixtures.iter().filter(is_its_own).collect();
            let words = own.iter().flat_map(|fixture| fixture.line.split(' '));
            let seen = words.filter(|word| pattern!(r"^--?[a-zA-Z][\w=-]*$").is_match(word));
            let pool = seen.map(str::to_owned).chain(catalogue().common_flags.iter().cloned());
            let pool = Vec::from_iter(pool.collect::<BTreeSet<_>>());
            for command in &filter.commands {
                let mut rng = self.rng(&format!("{} {command}", filter.name));
                let Some(fixture) = rng.choice(&own) else { continue };
                let flags = some_of(&pool, &mut rng);
                let line = format!("{command} {}", flags.join(" "));
                let origin = format!("command/{}", filter.name);
                if let Some(case) = replay(&origin, &line, &fixture.output, &mut rng) {
                    let sample = Some((command.clone(), flags));
                    self.push_in_a_form(Case { sample, ..case }, &mut rng);
                }
            }
        }
    }

    fn added(&mut self, Added { name, file, source }: &Added) {
        for interface in self.subject.interfaces() {
            let origin = format!("added/{name}");
            let new = |scene| Case::new(&origin, &file.command, scene, interface);
            let case = match source {
                Source::Project(project) => (!matches!(interface, Interface::Wrapper))
                    .then(|| Case { needs: project.needs.clone(), ..new(Scene::Project(project)) }),
                Source::Saved(output) if interface.is_passive() => {
                    Some(new(Scene::Saved(output.clone())))
                }
                Source::Saved(output) => first_command(&file.command).map(|(line, program)| Case {
                    line,
                    ..new(Scene::Replay(StandIn { program, output: output.clone() }))
                }),
            };
            if let Some(mut case) = case {
                case.expected.kept.clone_from(&file.keep);
                self.cases.push(case);
            }
        }
    }

    fn setup(&mut self, setup: &'static Setup, fixtures: &[Fixture]) {
        let mut rng = self.rng(&setup.name);
        let first = self.cases.len();
        for fixture in rng.choose_multiple(fixtures, FIXTURES_PER_SETUP) {
            let origin = format!("fixture/{}", fixture.name);
            if let Some(case) = replay(&origin, &fixture.line, &fixture.output, &mut rng) {
                self.cases.push(Case { interface: self.any_interface(&mut rng), ..case });
            }
        }
        if let Some(files) = catalogue().project("files") {
            for line in &setup.lines {
                let new =
                    |it: &Interface| Case::new("project/files", line, Scene::Project(files), *it);
                self.cases.extend(self.subject.interfaces().iter().map(new));
            }
        }
        for case in &mut self.cases[first..] {
            case.setup = Some(setup);
            case.needs.extend(setup.needs.iter().cloned());
        }
    }

    /// The inline tests of a setup's TOML filters, each of which is named as its command.
    fn inline_tests(&mut self, setup: &'static Setup) -> anyhow::Result<()> {
        let source = setup.home.iter().find(|(path, _)| path.ends_with("/filters.toml"));
        let Some((_, source)) = source.filter(|_| setup.warns_of.is_none()) else { return Ok(()) };
        for (program, tests) in toml::from_str::<FilterFile>(source)?.tests {
            for (number, InlineTest { input, expected }) in tests.into_iter().enumerate() {
                let output =
                    Output { stdout: input.into(), stderr: Vec::new(), status: Status::SUCCESS };
                let scene = Scene::Replay(StandIn { program: program.clone(), output });
                for interface in self.interfaces_where(Interface::tells_the_command) {
                    let origin = format!("inline-test/{program}-{number}");
                    let mut case = Case::new(&origin, &program, scene.clone(), interface);
                    case.expected.declared = Some(expected.clone());
                    self.cases.push(Case { setup: Some(setup), ..case });
                }
            }
        }
        Ok(())
    }

    fn probes(&mut self) {
        let Some(files) = catalogue().project("files") else { return };
        for probe in &catalogue().probes {
            let case =
                Case::new("own", &probe.line, Scene::Project(files), Interface::Probe(probe));
            self.cases.push(Case { needs: probe.needs.clone(), ..case });
        }
    }
}

/// One to three of `flags`, in their order.
fn some_of(flags: &[String], rng: &mut Rng) -> Vec<String> {
    let count = rng.usize(1..=3);
    let mut chosen = rng.choose_multiple(0..flags.len(), count);
    chosen.sort_unstable();
    chosen.into_iter().map(|index| flags[index].clone()).collect()
}

/// The first command of `line`, with a stand-in that prints `output` on either stream.
fn replay(origin: &str, line: &str, output: &Output, rng: &mut Rng) -> Option<Case> {
    let (line, program) = first_command(line)?;
    let mut output = output.clone();
    let mut kept = Vec::new();
    match rng.u8(..4) {
        0 => std::mem::swap(&mut output.stdout, &mut output.stderr),
        1 if output.stdout.ends_with(b"\n") => {
            output.stderr = format!("{CANARY}\n").into();
            kept.push(CANARY.to_owned());
        }
        _ => {}
    }
    let mut case =
        Case::new(origin, &line, Scene::Replay(StandIn { program, output }), Interface::Wrapper);
    case.expected.kept = kept;
    Some(case)
}
