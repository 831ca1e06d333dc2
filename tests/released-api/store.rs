use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::{Duration, SystemTime};

use jiff::civil::Date;
use rusqlite::types::{FromSql, ToSql};
use serde::Serialize;
use tare_store::report::{
    self, Billed, Money, Prices, Report, Run, Runs, Scope, Session, Timeline, Totals,
};
use tare_store::{
    Decision, Entry, Error, Handle, Limits, Origin, Original, Piece, Pieces, Recording, Result,
    Rewrite, Size, Store, Usage, Way,
};

const SIZE: Size = Size { bytes: 4, tokens: 1 };

fn origin() -> Origin {
    Origin { project: "/app".into(), agent: "pi".into(), session: "s".into() }
}

fn entry() -> Entry {
    Entry {
        way: Way::Hook,
        filters: vec!["a".into()],
        status: Some(0),
        raw_bytes: 8,
        baseline: SIZE + SIZE,
        shown: SIZE,
        duration: Duration::ZERO,
    }
}

fn text(pieces: Pieces) -> Vec<u8> {
    let bytes = |piece: Result<Piece>| match piece.unwrap() {
        Piece::Kept { line: _, bytes } => bytes,
        Piece::Dropped { bytes, next_line } => panic!("{bytes} bytes lost before {next_line}"),
    };
    pieces.flat_map(bytes).collect()
}

#[test]
fn types_keep_their_traits_and_fields() {
    implement!(Origin, Size, Usage, Billed, Totals => Clone + Debug + Default + Eq + Serialize);
    implement!(Timeline, Report, Prices => Clone + Debug + Default + PartialEq + Serialize);
    implement!(Size, Way, Totals, Prices, Money, Runs, Limits => Copy + Debug);
    implement!(Decision, Rewrite, Entry, Run, Runs, Session, Way => Clone + Debug + Eq);
    implement!(Handle => Copy + Debug + Display + Eq + Hash + Serialize + FromSql + ToSql);
    implement!(Money, Way => PartialEq + Serialize);
    implement!(Way => FromSql);
    implement!(Piece => Debug + Eq);
    implement!(Scope => Clone + Debug + Default);
    implement!(Store, Original => Clone + Send + Sync);
    implement!(Recording => Send);
    implement!(Error => std::error::Error + From<std::io::Error> + From<rusqlite::Error> + Send + Sync);
    has_fields!(Decision { rewrite: Option<Rewrite>, is_due_for_renewal: bool, needs_original: bool });
    has_fields!(Original {
        handle: Handle,
        time: SystemTime,
        command: String,
        bytes: u64,
        complete: bool
    });
    has_fields!(Run { time: SystemTime, origin: Origin, entry: Entry, handle: Option<Handle>, command: Option<String> });
    has_fields!(Session { origin: Origin, time: SystemTime, totals: Totals });
    has_fields!(Money { prices: Prices, reads_per_token: Option<f64>, saved: f64, billed: f64 });
    has_fields!(Totals { commands: u64, millis: u64, raw_bytes: u64, baseline: Size, shown: Size });
    has_fields!(Totals {
        recalled: Size,
        bypassed: Size,
        instructions: Size,
        views_recalled: u64,
        views_bypassed: u64
    });
    has_fields!(Report { own: Timeline, rtk: Timeline, projects: BTreeMap<String, Totals> });
    has_fields!(Report { agents: BTreeMap<String, Totals>, filters: BTreeMap<String, Totals> });

    use Way::{Bypass, Filter, Gateway, Hook, Instructions, Proxy, Recall, Rtk, Wrapper};
    let ways = [Wrapper, Filter, Hook, Gateway, Proxy, Bypass, Recall, Instructions, Rtk];
    let names = "wrapper filter hook gateway proxy bypass recall instructions rtk";
    assert_eq!(ways.map(Way::name).join(" "), names);
    let handle: Handle = "3f9a1c".parse().unwrap();
    assert!(matches!("x".parse::<Handle>(), Err(Error::BadHandle(text)) if text == "x"));
    for error in [
        Error::Io(std::io::Error::other("a")),
        Error::ForeignOwner("a".into()),
        Error::ReadOnly,
        Error::Locked,
        Error::Newer { found: 2, known: 1 },
        Error::Removed,
        Error::Unsaved,
        Error::Unknown(handle),
        Error::Expired(handle),
        Error::Damaged(handle),
        Error::DamagedDecision,
        Error::Corrupt("a".into()),
        Error::Database("a".into()),
    ] {
        assert!(!error.to_string().is_empty());
    }
}

#[test]
fn an_output_is_saved_recalled_and_reported() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let Limits { max_age, total_bytes, original_bytes, lock_wait } = Limits::default();
    let limits = Limits { max_age, total_bytes, original_bytes, lock_wait };
    let store = Store::open(folder.path(), SystemTime::now)?.with_limits(limits);
    assert!(
        Store::open_existing(store.folder(), SystemTime::now)?.is_some() && !store.is_removed()
    );
    store.set_instructions("claude", SIZE)?;
    let mut recording: Recording = store.begin(origin(), "make")?;
    let handle = recording.handle();
    recording.append_raw(b"raw text");
    recording.save()?;
    recording.append_view(b"view");
    recording.finish(&entry())?;
    let original = store.original(handle)?;
    assert_eq!((text(original.raw()), text(original.view())), (b"raw text".into(), b"view".into()));
    assert!(original.store().has_just_shown("view")? && store.last_original("/app")?.is_some());
    assert_eq!(report::run_of(&original)?.unwrap().entry, entry());

    store.record(&origin(), "ls", &entry())?;
    store.record_recall(&origin(), handle, 8, SIZE)?;
    let usage =
        Usage { model: "m".into(), fresh: 1_000_000, cache_read: 0, cache_write: 0, output: 0 };
    store.record_usage(&origin(), &usage)?;
    assert_eq!(
        store.import([(SystemTime::now(), Origin::project("/b"), Entry::new(Way::Rtk))])?,
        1
    );
    let (stores, scope) = ([store], Scope { project: None, days: None });
    let count = |runs| report::recent(&stores, &scope, runs, 9).unwrap().len();
    assert_eq!([Runs::All, Runs::Unfiltered, Runs::Undoing].map(count), [3, 0, 1]);
    assert_eq!(report::sessions(&stores, &scope)?.len(), 1);
    let report = Report::of(&stores, &scope)?;
    assert_eq!(report.billed["m"], Billed { requests: 1, usage });
    let prices = Prices { fresh: 2.0, cache_read: 0.0, cache_write: 0.0, output: 0.0 };
    assert_eq!(report.money(prices).billed, 2.0);
    let Timeline { mut total, days } = report.own.clone();
    let periods: [BTreeMap<Date, Totals>; 3] = [days, report.own.weeks(), report.own.months()];
    assert!(periods.iter().all(|periods| !periods.is_empty()));
    assert_eq!((total.saved_tokens(), total.saved_bytes(), total.read_in_all().tokens), (1, 4, 3));
    assert_eq!(
        [total.saved_percent(), total.recalled_percent(), total.bypassed_percent()],
        [25.0, 50.0, 0.0]
    );
    total += &report.own.total;
    total.shown += SIZE;
    assert_eq!(total.shown.tokens, 5);
    stores[0].reset_ledger()
}

#[test]
fn a_decision_stands() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let store = Store::open(folder.path(), SystemTime::now)?;
    let recording = store.begin(origin(), "make")?;
    let rewrite = Rewrite { handle: recording.handle(), text: "view".into(), targets: vec![7] };
    let decision = recording.decide(1, "view", &[7], &entry())?;
    assert_eq!(decision.rewrite.as_ref(), Some(&rewrite));
    store.renew(&[1])?;
    store.restore(&rewrite, &origin(), "make", "raw text")?;
    assert_eq!(store.decisions(&[1, 2])?, [store.decide_unchanged(&[1])?.pop(), None]);
    Ok(())
}
