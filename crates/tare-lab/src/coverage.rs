//! The coverage gate: whatever the binary declares, some case must have exercised.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::cases::{Case, Interface, catalogue};
use crate::record::{Record, Verdict};
use crate::subject::Subject;
use crate::text::pattern;

/// An interface that never changes anything passes every oracle, so only a saving counts.
const SHRINKING: &str = "ways that shrink";
const REFERENCES: &str = "back-references";

#[derive(Default, Serialize)]
pub struct Coverage {
    /// For each kind of thing declared, how many cases exercised each.
    pub declared: BTreeMap<&'static str, BTreeMap<String, usize>>,
    pub forms: BTreeMap<&'static str, usize>,
    /// The tools' own flags that this seed chose.
    pub sampled_flags: BTreeMap<String, BTreeSet<String>>,
}

impl Coverage {
    pub fn of(subject: &Subject, cases: &[Case], records: &[Record]) -> Self {
        let mut coverage = Self::default();
        let ran: Vec<_> =
            cases.iter().zip(records).filter(|it| it.1.verdict != Verdict::Skipped).collect();
        if subject.is_tare() {
            coverage.declare(subject, &ran);
        }
        ran.iter().for_each(|(case, record)| coverage.count(subject, case, record));
        coverage
    }

    /// What has no case, such as `flags: gain --daily`.
    pub fn gaps(&self) -> Vec<String> {
        let items =
            self.declared.iter().flat_map(|(kind, items)| items.iter().map(move |it| (kind, it)));
        items
            .filter(|(_, (_, cases))| **cases == 0)
            .map(|(kind, (name, _))| format!("{kind}: {name}"))
            .collect()
    }

    fn declare(&mut self, subject: &Subject, ran: &[(&Case, &Record)]) {
        let mut add =
            |kind, name: &str| self.declared.entry(kind).or_default().insert(name.to_owned(), 0);
        // Reading the declarations has run every `--help`.
        for (command, flags) in &subject.commands {
            if !command.is_empty() {
                add("subcommands", command);
            }
            for flag in flags.iter().filter(|flag| *flag != "--help") {
                add("flags", format!("{command} {flag}").trim_start());
            }
        }
        for filter in &subject.filters {
            add("filters", &filter.name);
            for command in &filter.commands {
                add("commands", command);
            }
        }
        for agent in &subject.agents {
            add("agents", agent);
        }
        for interface in subject.interfaces() {
            add(SHRINKING, &interface.name());
        }
        if subject.has("gateway") {
            add("stages", REFERENCES);
        }
        for stage in ran.iter().filter_map(|(case, _)| case.setup).flat_map(|setup| &setup.stages) {
            add("stages", stage);
        }
    }

    fn count(&mut self, subject: &Subject, case: &Case, record: &Record) {
        let mut used = match case.interface {
            Interface::Probe(probe) => uses(&probe.line, subject).unwrap_or_default(),
            Interface::Hook(..) => vec![("subcommands", "hook".to_owned())],
            Interface::Plugin(_) => vec![("flags", "hook --plugin".to_owned())],
            _ => Vec::new(),
        };
        used.extend(case.interface.agent().map(|agent| ("agents", agent.to_owned())));
        used.extend(
            (record.view_tokens < record.raw_tokens).then(|| (SHRINKING, record.interface.clone())),
        );
        used.extend(record.refers_back.then(|| ("stages", REFERENCES.to_owned())));
        used.extend(
            record.filters.iter().flat_map(|it| [("filters", it.clone()), ("stages", it.clone())]),
        );
        used.extend(record.idle_stages.iter().map(|it| ("stages", it.clone())));
        if let Some((command, flags)) = &case.sample {
            used.push(("commands", command.clone()));
            self.sampled_flags.entry(command.clone()).or_default().extend(flags.iter().cloned());
        }
        for (kind, name) in used {
            if let Some(cases) = self.declared.get_mut(kind).and_then(|items| items.get_mut(&name))
            {
                *cases += 1;
            }
        }
        for form in &catalogue().forms {
            *self.forms.entry(&form.name).or_default() +=
                usize::from(case.form == Some(&form.name));
        }
    }
}

/// The subcommands, long flags and agents in a probe's line, or else the one that the binary lacks.
pub fn uses(line: &str, subject: &Subject) -> Result<Vec<(&'static str, String)>, String> {
    let mut used = Vec::new();
    for call in pattern!(r"(?m)(?:^|[ (])tare +([^|;&)\n]*)").captures_iter(line) {
        let words: Vec<&str> = call[1].split(' ').take_while(|word| *word != "--").collect();
        let paths = (0..=words.len().min(2)).map(|length| words[..length].join(" "));
        let paths: Vec<String> = paths.filter(|path| subject.has(path)).collect();
        let command = paths.last().map_or("", String::as_str);
        if let Some(word) =
            words.first().filter(|word| command.is_empty() && !word.starts_with('-'))
        {
            return Err(format!("tare {word}"));
        }
        for flag in words.iter().filter_map(|word| pattern!(r"^--[\w-]+").find(word)) {
            let name = format!("{command} {}", flag.as_str()).trim_start().to_owned();
            if !subject.commands.get(command).is_some_and(|it| it.contains(flag.as_str())) {
                return Err(format!("tare {name}"));
            }
            used.push(("flags", name));
        }
        let agents = words.windows(2).filter(|pair| pair[0] == "--agent");
        used.extend(agents.map(|pair| ("agents", pair[1].to_owned())));
        used.extend(paths.into_iter().map(|path| ("subcommands", path)));
    }
    Ok(used)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::Scene;
    use crate::subject::Filter;

    #[test]
    fn whatever_is_declared_needs_a_case_that_ran() {
        let commands = [("", vec![]), ("gain", vec!["--daily", "--new"]), ("novel", vec![])];
        let owned = |(name, flags): (&str, Vec<&str>)| {
            (name.to_owned(), flags.into_iter().map(str::to_owned).collect())
        };
        let subject = Subject {
            name: "tare".to_owned(),
            commands: commands.map(owned).into(),
            filters: vec![Filter {
                name: "zig".to_owned(),
                commands: vec!["zig build".to_owned()],
            }],
            agents: ["newcomer".to_owned()].into(),
            ..Subject::default()
        };
        let probes = &catalogue().probes;
        let probe = probes.iter().find(|it| it.line == "tare gain --daily").unwrap();
        let scene = Scene::Project(&catalogue().projects[0]);
        let cases = [Case::new("own", &probe.line, scene, Interface::Probe(probe))];
        let gaps = |verdict| {
            Coverage::of(&subject, &cases, &[Record { verdict, ..Record::default() }]).gaps()
        };
        let expected = "agents: newcomer, commands: zig build, filters: zig, flags: gain --new, \
            subcommands: novel, ways that shrink: wrapper";
        assert_eq!(gaps(Verdict::Passed).join(", "), expected);
        assert!(gaps(Verdict::Skipped).contains(&"flags: gain --daily".to_owned()));
        assert_eq!(uses("tare gain --weekly", &subject), Err("tare gain --weekly".to_owned()));
    }
}
