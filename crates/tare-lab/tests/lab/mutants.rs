//! Each oracle catches a binary that breaks its rule, and the lab blames no other rule.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::desk::{Desk, oracles, tare};

#[derive(Deserialize)]
struct Mutants {
    mutant: Vec<Mutant>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mutant {
    name: String,
    caught_by: BTreeSet<String>,
    only: String,
    when: String,
    script: String,
}

fn mutants() -> Vec<Mutant> {
    toml::from_str::<Mutants>(include_str!("mutants.toml")).unwrap().mutant
}

#[test]
fn each_mutant_is_caught_by_its_own_oracles() {
    let desk = Desk::with_a_search();
    let mut wrong = Vec::new();
    for Mutant { name, caught_by, only, when, script } in mutants() {
        let copy = desk.plant(&format!(
            "edit() {{ PATH=/usr/bin:/bin sed \"$@\"; }}\n\
             case $* in\n*--help|*--explain|filters*) exec \"$tare\" \"$@\";;\n{when}) {script}\n;;\n\
             *) exec \"$tare\" \"$@\";;\nesac"
        ));
        let (status, report) = desk.run(copy, &["--only", &only]);
        let found = BTreeSet::from_iter(oracles(&report["findings"]).into_iter().map(String::from));
        if (status, &found) != (1, &caught_by) {
            wrong.push(format!("a copy that {name} breaks {found:?}: {:#}", report["findings"]));
        }
        fs::remove_dir_all(desk.path("out")).unwrap();
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tare_passes_the_mutants_cases_and_every_oracle_has_a_mutant() {
    let only = Vec::from_iter(mutants().into_iter().map(|it| format!("--only={}", it.only)));
    let only = Vec::from_iter(only.iter().map(String::as_str));
    let (status, report) = Desk::with_a_search().run(tare().to_str().unwrap(), &only);
    assert_eq!(status, 0, "{:#}", report["findings"]);
    let caught = BTreeSet::from_iter(mutants().into_iter().flat_map(|it| it.caught_by));
    assert_eq!(caught, report["oracles"].as_object().unwrap().keys().cloned().collect());
}
