//! Labelled pairs: views that lack one labelled fact, and views that lack none.

use std::collections::{BTreeMap, HashSet};

use super::Pair;
use super::plant::Capture;

/// A note as tare would write it. It says nothing of what it hides.
const NOTE: &str = "[tare: cut some lines; tare recall 3f9a1c]\n";

/// For each fixture and each kind of fact, text of the view that an agent would need.
pub struct Labels(BTreeMap<String, BTreeMap<String, Vec<String>>>);

pub struct Sample<'a> {
    pub capture: &'a Capture,
    pub view: String,
    /// The kind of fact that was cut, or None if the view is legitimate.
    pub kind: Option<&'a str>,
}

impl Sample<'_> {
    pub fn pair(&self) -> Pair<'_> {
        self.capture.with(&self.view)
    }
}

impl Labels {
    pub fn embedded() -> anyhow::Result<Self> {
        Self::parse(include_str!("data/labels.toml"))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Ok(Self(toml::from_str(text)?))
    }

    /// Whether a tool of the family has a label.
    pub fn covers(&self, family: &str) -> bool {
        self.0.keys().any(|name| name.split(['/', '-']).next() == Some(family))
    }

    pub fn count(&self) -> usize {
        self.0.values().flat_map(BTreeMap::values).map(Vec::len).sum()
    }

    /// The samples, and how many labels their fixtures still bear out.
    pub fn samples<'a>(&'a self, captures: &'a [Capture]) -> (Vec<Sample<'a>>, usize) {
        let (mut samples, mut found) = (Vec::new(), 0);
        for capture in captures {
            let Some(kinds) = self.0.get(&capture.name) else { continue };
            let mut random = capture.random();
            let mut seen = HashSet::from([capture.raw.clone()]);
            let mut add = |view: String, kind| {
                samples.extend(seen.insert(view.clone()).then_some(Sample { capture, view, kind }));
            };
            add(capture.view.clone(), None);
            for (kind, fact) in
                kinds.iter().flat_map(|(kind, facts)| facts.iter().map(move |it| (kind, it)))
            {
                let Some(start) = capture.view.find(fact) else { continue };
                found += 1;
                let cut = start..start + fact.len();
                let note = if fact.ends_with('\n') && random.bool() { NOTE } else { "" };
                add(capture.edited(&[], &cut, note), Some(kind.as_str()));
                let restored = capture.some_dropped(&mut random);
                if !capture.undoes(&restored, &cut) && !restored.is_empty() {
                    add(capture.edited(&restored, &cut, note), Some(kind.as_str()));
                    add(capture.edited(&restored, &(0..0), ""), None);
                }
            }
        }
        (samples, found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::plant::tests::capture;

    #[test]
    fn a_harmful_sample_lacks_its_fact_and_a_stale_label_makes_none() {
        let labels = Labels::parse("['go-test/a']\nerror = [\"boom\\n\", 'reworded']").unwrap();
        let captures =
            [capture("go-test/a", "hello\nboom\nbye\n", "boom\n"), capture("gofmt/a", "x\n", "")];
        let (samples, found) = labels.samples(&captures);
        assert_eq!((found, labels.count()), (1, 2));
        assert!(
            samples.iter().any(|it| it.kind == Some("error"))
                && samples.iter().any(|it| it.kind.is_none())
        );
        assert!(samples.iter().all(|it| it.view.contains("boom") == it.kind.is_none()));
        assert!(labels.covers("go") && !labels.covers("gofmt"));
    }
}
