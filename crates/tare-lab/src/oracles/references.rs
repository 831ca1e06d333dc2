//! Rebuilds each read of a file from its view and the earlier results, as a model would have to.

use regex::Captures;

use super::Evidence;
use crate::interfaces::Step;
use crate::text::{excerpt, pattern};

/// A file's line may be quoted in an edit, so a way to recall it will not do.
pub fn wrong_read(evidence: &Evidence) -> Option<String> {
    let conversation = evidence.filtered.reply.conversation.as_ref()?;
    let (steps, views) = (&conversation.steps, conversation.views());
    let reads = steps.iter().zip(&views).enumerate().filter(|(_, (step, _))| step.is_file);
    // Under this stage of the user's, numbers that are the file's own text are left out too.
    let stages = evidence.case.setup.map_or(&[][..], |setup| &setup.stages);
    let is_reshaped = stages.iter().any(|stage| stage == "sparse-line-numbers");
    // The gateway is not told the agent, so it may take any numbers for the file's own.
    let is_plugin = !conversation.recorded.is_empty();
    let reads =
        reads.filter(|(_, (step, _))| is_plugin && step.numbering.is_some() || !is_reshaped);
    let mut changed = reads.filter(|(_, (step, view))| step.result != **view);
    changed.find_map(|(index, (step, view))| {
        let earlier = step.calls.iter().filter(|it| steps[**it].is_file);
        let last_view = earlier.clone().next_back().filter(|_| step.has_results);
        let fault = match Reader::new(step, earlier.map(|it| &steps[*it])).rebuild(view) {
            Err(fault) => fault,
            Ok(_)
                if has_reference(view)
                    && last_view.is_some_and(|it| has_reference(&views[*it])) =>
            {
                "it follows a read with a note, and has a note again".to_owned()
            }
            Ok(rebuilt) => difference(&lines(&step.output), &rebuilt)?,
        };
        Some(format!("in result {}, a read of a file, {fault}", index + 1))
    })
}

fn has_reference(view: &str) -> bool {
    view.split('\n').any(|line| reference(line).is_some())
}

fn reference(line: &str) -> Option<Captures<'_>> {
    pattern!(
        r"(?x) ^\[tare:\ (?: lines?\ (?<first>\d+) (?:-(?<last>\d+))? | (?<count>\d+)\ lines? )
        \ same\ as\ (?<place> in | lines?\ (?<from>\d+) (?:-(?<to>\d+))?\ of | all\ of | between\ these\ two\ lines\ in )
        \ (?: (?<own>this\ call) | the\ (?: last | (?: (?<back>\d+)\w\w\ )? previous )\ \w+
              (?: \ of\ lines?\ (?:1-)? (?<length>\d+) )? \ of\ this\ file )
        (?: ;\ tare\ recall\ \w+ )? \]$"
    )
    .captures(line)
}

fn lines(text: &str) -> Vec<String> {
    text.split_terminator('\n').map(str::to_owned).collect()
}

fn difference(original: &[String], rebuilt: &[String]) -> Option<String> {
    let at =
        (0..original.len().max(rebuilt.len())).find(|&at| original.get(at) != rebuilt.get(at))?;
    let [was, is] =
        [original, rebuilt].map(|it| it.get(at).map_or("nothing".into(), |it| excerpt(it)));
    Some(format!("line {} is {was}, and reads as {is}", at + 1))
}

struct Reader<'a> {
    step: &'a Step,
    /// The earlier reads that the model has, the newest last. Their own views have been checked.
    earlier: Vec<Vec<String>>,
    rebuilt: Vec<String>,
    /// The number of the next line, once numbers are being left out.
    next_number: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(step: &'a Step, earlier: impl Iterator<Item = &'a Step>) -> Self {
        let earlier = earlier.filter(|_| step.has_results).map(|it| lines(&it.output)).collect();
        Self { step, earlier, rebuilt: Vec::new(), next_number: None }
    }

    fn rebuild(mut self, view: &str) -> Result<Vec<String>, String> {
        let (shown, original) = (lines(view), lines(&self.step.output));
        for (index, line) in shown.iter().enumerate() {
            let is_note = line.starts_with("[tare: ") && !original.contains(line);
            if let Some(note) = reference(line).filter(|_| is_note) {
                let found = self.follow(&note, shown.get(index + 1));
                let found = found.ok_or_else(|| format!("{} leads nowhere", excerpt(line)))?;
                self.next_number = self.next_number.map(|number| number + found.len());
                self.rebuilt.extend(found);
            } else if !is_note {
                self.take(line);
            }
        }
        Ok(self.rebuilt)
    }

    fn take(&mut self, line: &str) {
        let Some(separator) = &self.step.numbering else { return self.rebuilt.push(line.into()) };
        match (pattern!(r"^\[(\d+)\]:?(\s*)$").captures(line), self.next_number) {
            (Some(mark), _) if mark[2].is_empty() => self.next_number = mark[1].parse().ok(),
            // A last line that is blank stands beside its mark.
            (Some(mark), Some(_)) => {
                self.rebuilt.push(format!("{}{}{}", &mark[1], separator.trim_end(), &mark[2]));
            }
            (_, Some(number)) => {
                self.rebuilt.push(format!("{number}{separator}{line}"));
                self.next_number = Some(number + 1);
            }
            (_, None) => self.rebuilt.push(line.into()),
        }
    }

    /// The lines that a note stands for. `after` is the line below it.
    fn follow(&self, note: &Captures, after: Option<&String>) -> Option<Vec<String>> {
        let number = |name| note.name(name).and_then(|it| it.as_str().parse::<usize>().ok());
        let range = |first, last| Some(number(first)?..=number(last).or(number(first))?);
        let fits = |read: &&Vec<String>| number("length").is_none_or(|it| it == read.len());
        let source = match note.name("own") {
            Some(_) => &self.rebuilt,
            None => self
                .earlier
                .iter()
                .rev()
                .filter(fits)
                .nth(number("back").unwrap_or(1).checked_sub(1)?)?,
        };
        let here = range("first", "last");
        let found = match &note["place"] {
            "all of" => &source[..],
            place if place.starts_with("between") => between(source, self.rebuilt.last()?, after?)?,
            _ => {
                let there = range("from", "to").or(here.clone())?;
                source.get(there.start().checked_sub(1)?..*there.end())?
            }
        };
        let Some((here, separator)) = here.zip(self.step.numbering.as_deref()) else {
            return (number("count") == Some(found.len())).then(|| found.to_vec());
        };
        (here.clone().count() == found.len()).then_some(())?;
        let renumbered = found.iter().zip(here).map(|(line, number)| {
            Some(format!("{number}{separator}{}", line.split_once(separator)?.1))
        });
        renumbered.collect()
    }
}

/// What stands between two lines, if every way to find them gives the same.
fn between<'s>(source: &'s [String], before: &String, after: &String) -> Option<&'s [String]> {
    let starts = (0..source.len()).filter(|&at| source[at] == *before).map(|at| &source[at + 1..]);
    let mut found = starts.filter_map(|rest| rest.get(..rest.iter().position(|it| it == after)?));
    let first = found.next()?;
    found.all(|other| other == first).then_some(first)
}
