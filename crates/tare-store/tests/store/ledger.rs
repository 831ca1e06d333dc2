use std::slice;
use std::time::Duration;

use jiff::civil::date;
use tare_store::report::{self, Prices, Report, Runs, Scope, Totals};
use tare_store::{Entry, Handle, Origin, Size, Store, Usage, Way};

use crate::place::{DAY, Place, keep, noise};

fn size(tokens: u64) -> Size {
    Size { bytes: 4 * tokens, tokens }
}

fn origin(agent: &str, session: &str) -> Origin {
    Origin { project: "/app".into(), agent: agent.into(), session: session.into() }
}

fn entry(way: Way, filters: &[&str], raw: u64, baseline: u64, shown: u64) -> Entry {
    Entry {
        filters: filters.iter().map(|name| (*name).to_owned()).collect(),
        raw_bytes: size(raw).bytes,
        baseline: size(baseline),
        shown: size(shown),
        duration: Duration::from_millis(10),
        ..Entry::new(way)
    }
}

fn run(store: &Store, origin: &Origin, command: &str, entry: &Entry) -> Handle {
    let recording = store.begin(origin.clone(), command).unwrap();
    let handle = recording.handle();
    recording.finish(entry).unwrap();
    handle
}

fn report(store: &Store) -> Report {
    Report::of(slice::from_ref(store), &Scope::default()).unwrap()
}

#[test]
fn a_small_ledger_agrees_with_first_principles() {
    let place = Place::new();
    let store = place.open();
    let claude = origin("claude", "s1");
    store.set_instructions("claude", size(40)).unwrap();
    // A million tokens, of which the agent would have shown 7,500.
    let flood = entry(Way::Wrapper, &["cargo-test", "repeats"], 1_000_000, 7_500, 500);
    let flood = run(&store, &claude, "cargo test", &flood);
    run(&store, &claude, "cargo test", &entry(Way::Hook, &["cargo-test"], 1_000, 1_000, 100));
    run(&store, &claude, "git log", &entry(Way::Wrapper, &["git-log"], 600, 600, 400));
    store.record_recall(&claude, flood, 1_200, size(300)).unwrap();
    store.record_recall(&claude, flood, 800, size(200)).unwrap();
    store.record(&claude, "git log", &entry(Way::Proxy, &[], 600, 600, 600)).unwrap();
    store.record(&claude, "date", &entry(Way::Proxy, &[], 10, 10, 10)).unwrap();

    let report = report(&store);
    let without_tare = 7_500 + 1_000 + 600 + 10;
    let with_tare = (500 + 100 + 400 + 10) + (300 + 200) + 600 + 40;
    let total = report.own.total;
    assert_eq!((total.commands, total.millis, total.raw_bytes), (4, 40, 4 * 1_001_610));
    assert_eq!(total.saved_tokens(), without_tare - with_tare);
    assert_eq!(total.saved_bytes(), 4 * (without_tare - with_tare));
    assert_eq!((report.agents["claude"], report.projects["/app"]), (total, total));

    let verdict = |filter: &str| {
        let totals = report.filters[filter];
        (totals.saved_tokens(), totals.recalled_percent(), totals.bypassed_percent())
    };
    assert_eq!(verdict("cargo-test"), (8_500 - 600 - 500, 50.0, 0.0));
    assert_eq!(verdict("git-log"), (600 - 400 - 600, 0.0, 100.0));
    assert_eq!(verdict(""), (0, 0.0, 0.0));

    let sessions = report::sessions(slice::from_ref(&store), &Scope::default()).unwrap();
    assert_eq!((sessions.len(), &sessions[0].origin, sessions[0].totals), (1, &claude, total));

    // Enough output to bring on the upkeep, which moves these rows into the daily sums.
    keep(&store, "cat", &noise(1, 1 << 20));
    assert_eq!(place.number("SELECT entry FROM summed"), 9);
    let summed = self::report(&store);
    assert_eq!(summed.agents["claude"], total);
    assert_eq!(summed.filters["cargo-test"], report.filters["cargo-test"]);
}

#[test]
fn an_unfiltered_run_is_a_bypass_only_soon_after_a_shorter_view_in_the_same_project() {
    let place = Place::new();
    let store = place.open();
    let (here, proxy) = (origin("", ""), entry(Way::Proxy, &[], 9, 9, 9));
    run(&store, &here, "date", &entry(Way::Wrapper, &[], 9, 9, 9));
    run(&store, &here, "git log", &entry(Way::Wrapper, &["git-log"], 9, 9, 5));
    store.record(&here, "date", &proxy).unwrap();
    store.record(&Origin::project("/other"), "git log", &proxy).unwrap();
    place.pass(Duration::from_mins(11));
    store.record(&here, "git log", &proxy).unwrap();
    let total = report(&store).own.total;
    assert_eq!((total.commands, total.bypassed), (5, size(0)));
}

#[test]
fn instructions_are_charged_once_a_session_or_else_once_a_day() {
    let place = Place::new();
    let store = place.open();
    let work =
        |agent, session| store.record(&origin(agent, session), "", &Entry::new(Way::Hook)).unwrap();
    store.set_instructions("codex", size(100)).unwrap();
    store.set_instructions("opencode", size(1)).unwrap();
    for _ in 0..2 {
        for (agent, session) in
            [("codex", "a"), ("codex", "b"), ("opencode", ""), ("pi", "c")].repeat(2)
        {
            work(agent, session);
        }
        place.pass(DAY);
    }
    store.set_instructions("codex", size(0)).unwrap();
    work("codex", "later");
    assert_eq!(report(&store).own.total.instructions, size(202));
}

#[test]
fn days_fall_into_weeks_from_monday_and_months_and_a_scope_narrows_them() {
    let place = Place::new();
    let store = place.open();
    for (project, saved) in [("/app", 1), ("/app", 10), ("/other", 100)] {
        store
            .record(&Origin::project(project), "", &entry(Way::Hook, &[], saved, saved, 0))
            .unwrap();
        place.pass(DAY);
    }
    let saved = |(date, totals): (_, Totals)| (date, totals.saved_tokens());
    let own = report(&store).own;
    let weeks: Vec<_> = own.weeks().into_iter().map(saved).collect();
    assert_eq!(weeks, [(date(2026, 1, 26), 11), (date(2026, 2, 2), 100)]);
    let months: Vec<_> = own.months().into_iter().map(saved).collect();
    assert_eq!(months, [(date(2026, 1, 1), 1), (date(2026, 2, 1), 110)]);

    let within =
        |scope| Report::of(slice::from_ref(&store), &scope).unwrap().own.total.saved_tokens();
    assert_eq!(within(Scope { project: Some("/app".into()), days: None }), 11);
    assert_eq!(within(Scope { project: None, days: Some(3) }), 110);
}

#[test]
fn summing_changes_no_report() {
    let places = [Place::new(), Place::new()];
    let [single, summed] = [places[0].open(), places[1].open()];
    for (n, pick) in (0..).zip(noise(7, 60)) {
        let name = |bit: u8| if pick >> bit & 1 == 0 { "a" } else { "b" };
        let origin = Origin { project: name(0).into(), ..origin(name(1), "") };
        let entry = entry(Way::Hook, &[name(2), "other"], 900 + n, 800 + n, n);
        // One transaction a row would fill the log, and so bring on the summing here too.
        places[0].sql().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        single.record(&origin, "", &entry).unwrap();
        summed.import([(places[1].now(), origin, entry)]).unwrap();
        places.iter().for_each(|place| place.pass(DAY / 10));
    }
    assert_eq!(places.each_ref().map(|place| place.number("SELECT entry FROM summed")), [0, 60]);
    for (project, days) in [(None, None), (Some("a"), None), (None, Some(3)), (Some("b"), Some(3))]
    {
        let scope = Scope { project: project.map(str::to_owned), days };
        let report = |store| Report::of(slice::from_ref(store), &scope).unwrap();
        assert_eq!(report(&summed), report(&single));
        assert_eq!(report(&summed).filters.len(), 2);
    }
}

#[test]
fn imported_figures_stay_apart_and_are_not_imported_twice() {
    let place = Place::new();
    let store = place.open();
    let row = |days_ago| {
        (place.now() - days_ago * DAY, origin("", ""), entry(Way::Rtk, &[], 0, 1_000, 1))
    };
    assert_eq!(store.import([row(2), row(3)]).unwrap(), 2);
    assert_eq!(store.import([row(1), row(2), row(3)]).unwrap(), 1);

    let report = report(&store);
    assert_eq!((report.rtk.total.saved_tokens(), report.rtk.days.len()), (2_997, 3));
    assert_eq!((report.own.total, report.projects.len()), (Totals::default(), 0));
}

#[test]
fn money_follows_the_gateways_cache_use_where_there_is_any() {
    let place = Place::new();
    let store = place.open();
    let prices = Prices { fresh: 4.0, cache_read: 0.5, cache_write: 5.0, output: 20.0 };
    store.record(&origin("", ""), "", &entry(Way::Hook, &[], 0, 2_000_000, 0)).unwrap();
    let money = report(&store).money(prices);
    assert_eq!((money.saved, money.reads_per_token), (2.0 * 5.0, None));

    let usage = Usage {
        model: "m".into(),
        fresh: 500_000,
        cache_read: 10_000_000,
        cache_write: 500_000,
        output: 250_000,
    };
    store.record_usage(&origin("claude", ""), &usage).unwrap();
    store.record_usage(&origin("claude", ""), &usage).unwrap();
    let report = report(&store);
    let money = report.money(prices);
    // Half of all new tokens go in fresh and half as cache writes. Each is then read ten times.
    assert_eq!((money.saved, money.reads_per_token), (2.0 * (4.5 + 10.0 * 0.5), Some(10.0)));
    assert_eq!((money.billed, report.billed["m"].requests), (4.0 + 5.0 + 10.0 + 10.0, 2));
}

#[test]
fn several_stores_read_as_one() {
    let places = [Place::new(), Place::new()];
    let stores = [places[0].open(), places[1].open()];
    let here = origin("pi", "s1");
    for (store, command, filters) in [(0, "a", &["f"][..]), (1, "b", &[]), (0, "c", &["f", "g"])] {
        run(&stores[store], &here, command, &entry(Way::Wrapper, filters, 9, 9, 4));
        places.iter().for_each(|place| place.pass(DAY));
    }
    let scope = Scope::default();
    let listed = |which, limit| -> String {
        report::recent(&stores, &scope, which, limit)
            .unwrap()
            .into_iter()
            .filter_map(|run| run.command)
            .collect()
    };
    assert_eq!(
        [listed(Runs::All, 2), listed(Runs::Unfiltered, 9), listed(Runs::Undoing, 9)],
        ["cb", "b", ""]
    );
    let last = &report::recent(&stores, &scope, Runs::All, 1).unwrap()[0];
    assert_eq!(last.entry, entry(Way::Wrapper, &["f", "g"], 9, 9, 4));
    assert_eq!(Report::of(&stores, &scope).unwrap().own.total.saved_tokens(), 15);
    assert_eq!(report::sessions(&stores, &scope).unwrap()[0].totals.commands, 3);
}

#[test]
fn a_reset_empties_the_ledger_and_later_rows_count_again() {
    let place = Place::new();
    let store = place.open();
    let handle = keep(&store, "cat", &noise(1, 1 << 20));
    store.reset_ledger().unwrap();
    assert_eq!(report(&store), Report::default());
    assert!(store.original(handle).unwrap().complete);
    keep(&store, "ls", b"");
    assert_eq!(report(&store).own.total.commands, 1);
}

#[test]
fn a_recall_that_names_no_session_is_charged_to_that_of_its_view() {
    let place = Place::new();
    let store = place.open();
    let view = entry(Way::Hook, &["pytest"], 1_000, 1_000, 100);
    let handle = run(&store, &origin("gemini", "s1"), "pytest", &view);
    store.record_recall(&origin("gemini", ""), handle, 1_200, size(300)).unwrap();
    // The user's own, at a terminal.
    store.record_recall(&origin("", ""), handle, 200, size(50)).unwrap();

    let sessions = report::sessions(slice::from_ref(&store), &Scope::default()).unwrap();
    assert_eq!(Vec::from_iter(sessions.iter().map(|it| it.totals.saved_tokens())), [600]);
}

#[test]
fn a_recall_is_charged_to_the_project_and_agent_of_its_view() {
    let place = Place::new();
    let store = place.open();
    let view = entry(Way::Hook, &["pytest"], 1_000, 1_000, 100);
    let handle = run(&store, &origin("gemini", "s1"), "pytest", &view);
    store.record_recall(&Origin::project("/elsewhere"), handle, 1_200, size(300)).unwrap();

    let report = report(&store);
    for groups in [&report.projects, &report.agents] {
        assert_eq!(Vec::from_iter(groups.values().map(|it| it.saved_tokens())), [600]);
    }
}

#[test]
fn no_more_than_all_views_are_recalled_in_a_period_that_lacks_their_commands() {
    let mut totals = report::Totals::default();
    (totals.commands, totals.views_recalled, totals.views_bypassed) = (1, 4, 2);
    assert_eq!((totals.recalled_percent(), totals.bypassed_percent()), (100.0, 50.0));
}
