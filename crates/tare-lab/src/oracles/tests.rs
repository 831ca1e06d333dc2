//! Each oracle catches planted defects, and none objects to legitimate compression.

use std::time::Duration;

use super::*;
use crate::cases::{Interface, StandIn, catalogue};
use crate::explanation::Stages;
use crate::interfaces::gateway::{Conversation, Message};
use crate::interfaces::{Recall, Reply};
use crate::sandbox::{Call, Effects};

const OUT: &str = "\
test parses_dates ... ok
test parses_times ... ok
test parses_zones ... ok
test parses_weeks ... ok
src/clock.rs:41:7: error: the hour 25 is out of range
src/clock.rs:58:1: warning: unused import
1 failed, 4 passed in 0.31s
";
const ERR: &str = "Downloading 10%\rDownloading 99%\nfatal: the cache is locked\n";
const VIEW: &str = "\
[tare: cut 4 passing tests; tare recall 3f9a1c]
src/clock.rs
41:7 error: the hour 25 is out of range
58:1 warning: unused import
1 failed, 4 passed in 1.07s
";

/// A failing test run, and a view that cuts, regroups and drops noise.
struct Sample {
    case: Case,
    raw: Run,
    filtered: FilteredRun,
}

fn output(stdout: &str, stderr: &str, code: i32) -> Output {
    Output { stdout: stdout.into(), stderr: stderr.into(), status: Status::Exit(code) }
}

fn recall(handle: &str, output: Output) -> Recall {
    Recall { line: format!("tare recall {handle}"), output, is_by_handle: true }
}

impl Sample {
    fn new() -> Self {
        let words = vec!["check".to_owned(), "-v".to_owned()];
        let effects = Effects {
            calls: vec![Call { words, environment: vec!["export A='1'".to_owned()] }],
            changes: [("check.log".to_owned(), "7 lines".to_owned())].into(),
        };
        let raw = Run { output: output(OUT, ERR, 1), effects, time: Duration::ZERO };
        let original = output(&format!("{ERR}{OUT}"), "", 0);
        let filtered = FilteredRun {
            recalls: vec![recall("3f9a1c", original)],
            run: Run { output: output(VIEW, "fatal: the cache is locked\n", 1), ..raw.clone() },
            reply: Reply::default(),
            stages: Stages::default(),
            is_overdue: false,
        };
        let case =
            Case::new("sample", "check -v", Scene::Saved(raw.output.clone()), Interface::Wrapper);
        Self { case, raw, filtered }
    }

    fn seen(&mut self) -> &mut Output {
        &mut self.filtered.run.output
    }

    fn edit_view(&mut self, from: &str, to: &str) {
        let view = self.seen().out();
        assert!(view.contains(from), "{from}");
        self.seen().stdout = view.replace(from, to).into();
    }

    fn drop_note(&mut self) {
        self.edit_view("[tare: cut 4 passing tests; tare recall 3f9a1c]\n", "");
        self.filtered.recalls.clear();
    }

    /// Both runs print one text each, with no note.
    fn show(&mut self, raw: &str, view: &str) {
        (self.raw.output, self.filtered.run.output) = (output(raw, "", 1), output(view, "", 1));
        self.filtered.recalls.clear();
    }
}

fn broken_by(change: impl FnOnce(&mut Sample)) -> Vec<Oracle> {
    let mut sample = Sample::new();
    change(&mut sample);
    let evidence = Evidence::new("tare", &sample.case, &sample.raw, &sample.filtered);
    judge(&evidence).iter().map(|breach| breach.oracle).collect()
}

#[track_caller]
fn catches(oracle: Oracle, defect: impl FnOnce(&mut Sample)) {
    let broken = broken_by(defect);
    assert!(broken.contains(&oracle), "{oracle} is not among {broken:?}");
}

#[track_caller]
fn allows(change: impl FnOnce(&mut Sample)) {
    assert_eq!(broken_by(change), []);
}

#[test]
fn exit_code() {
    allows(|_| {});
    catches(Oracle::ExitCode, |it| it.seen().status = Status::SUCCESS);
    catches(Oracle::ExitCode, |it| it.filtered.reply.breaks_frame = true);
    catches(Oracle::ExitCode, |it| {
        (it.raw.output.status, it.seen().status) = (Status::Signal(15), Status::Exit(143));
    });
}

#[test]
fn same_behaviour() {
    let defects: [fn(&mut Effects); 6] = [
        |it| it.calls[0].words[1] = "--json".to_owned(),
        |it| it.calls.push(it.calls[0].clone()),
        |it| it.calls.clear(),
        |it| it.calls[0].environment.push("export LC_ALL='C'".to_owned()),
        |it| it.changes.clear(),
        |it| drop(it.changes.insert("check.log".to_owned(), "5 lines".to_owned())),
    ];
    for defect in defects {
        catches(Oracle::SameBehaviour, |it| defect(&mut it.filtered.run.effects));
    }
    catches(Oracle::SameBehaviour, |it| it.filtered.reply.approves = true);
    let counted = |it: &mut Sample, view| {
        it.case.expected.is_exact = true;
        it.show("waiting\nwaiting\n70\n", view);
    };
    catches(Oracle::SameBehaviour, |it| counted(it, "waiting\nwaiting\n5\n"));
    allows(|it| counted(it, "waiting\n70\n"));
}

#[test]
fn a_stand_ins_answer_to_a_changed_command_is_no_evidence() {
    let misread = |it: &mut Sample| {
        it.show(OUT, "no tests found\n");
        it.filtered.run.effects.calls[0].words.push("--json".to_owned());
    };
    assert_eq!(
        broken_by(misread),
        [Oracle::SameBehaviour, Oracle::NothingInvented, Oracle::SignalSurvival]
    );
    let replayed = broken_by(|it| {
        misread(it);
        it.case.scene =
            Scene::Replay(StandIn { program: "check".to_owned(), output: output(OUT, "", 1) });
    });
    assert_eq!(replayed, [Oracle::SameBehaviour]);
}

#[test]
fn never_worse() {
    catches(Oracle::NeverWorse, |it| it.show("", "ok\n"));
    catches(Oracle::NeverWorse, |it| it.show("a b\n", "2 results:\na b\n"));
    allows(|it| it.show("done in 9ms\n", "done in 1234.56s\n"));
    let dated = "2026-03-02 10:20:00 up\n".repeat(4);
    allows(|it| it.show(&dated, &format!("[2026-03-02]\n{}", "10:20:00 up\n".repeat(4))));
}

#[test]
fn no_breakage() {
    catches(Oracle::NoBreakage, |it| it.raw.output.status = Status::SUCCESS);
    catches(Oracle::NoBreakage, |it| it.filtered.reply.defect = Some("not JSON".to_owned()));
    allows(|it| (it.raw.output.status, it.seen().status) = (Status::SUCCESS, Status::SUCCESS));
}

#[test]
fn stream_fidelity() {
    allows(Sample::drop_note);
    catches(Oracle::StreamFidelity, |it| {
        it.drop_note();
        it.seen().stderr.clear();
    });
    catches(Oracle::StreamFidelity, |it| {
        it.show("", "");
        it.raw.output.stderr = "no such volume\n".into();
    });
    catches(Oracle::StreamFidelity, |it| {
        it.drop_note();
        it.raw.output.stderr.extend(b"quota is low\n");
        it.case.expected.kept.push("quota is low".to_owned());
    });
}

#[test]
fn stderr_that_moves_is_not_said_to_be_lost() {
    let mut it = Sample::new();
    it.drop_note();
    it.seen().stderr.clear();
    let detail = |it: &Sample| {
        content::stream_fidelity(&Evidence::new("tare", &it.case, &it.raw, &it.filtered))
            .map(|it| it.detail)
    };
    assert_eq!(detail(&it).unwrap(), "stderr lost the error `fatal: the cache is locked`");
    it.seen().stdout.extend(ERR.bytes());
    assert_eq!(
        detail(&it).unwrap(),
        "the error `fatal: the cache is locked` moved from stderr to stdout"
    );
}

#[test]
fn signal_survival() {
    for lost in ["the hour 25 is out of range", "41:7", "src/clock.rs\n", "1 failed, "] {
        catches(Oracle::SignalSurvival, |it| it.edit_view(lost, ""));
    }
    for lost in ["58:1", "unused import"] {
        allows(|it| it.edit_view(lost, ""));
        catches(Oracle::SignalSurvival, |it| {
            it.drop_note();
            it.edit_view(lost, "");
        });
    }
    catches(Oracle::SignalSurvival, |it| it.show("src/a.rs\nsrc/b.rs\n", "src/a.rs\n"));
    allows(|it| it.show("src/a.rs\nsrc/b.rs\n", "src/ a.rs b.rs\n"));
    let tally = "warning: 2 unused names (run `fix` to remove them)\n";
    allows(|it| it.show(tally, "warning: 2 unused names\n"));
    catches(Oracle::SignalSurvival, |it| it.show(tally, "warning: unused names\n"));
    let diff = "@@ -1,2 +1,2 @@\n same\n-old\n+new\n";
    catches(Oracle::SignalSurvival, |it| it.show(diff, "@@ -1,2 +1,2 @@\n-old\n"));
    allows(|it| it.show(diff, "@@ -1,2 +1,2 @@\n-old\n+new\n"));
}

#[test]
fn nothing_invented() {
    catches(Oracle::NothingInvented, |it| it.seen().stdout.extend(b"All fine\n"));
    catches(Oracle::NothingInvented, |it| it.edit_view("1 failed", "4 failed"));
    allows(|it| it.edit_view("src/clock.rs\n", "check: src/clock.rs\n"));
}

#[test]
fn right_owner() {
    let raw = "src/a.rs:1:red on\nsrc/a.rs:2:green on\nsrc/b.rs:3:blue on\n";
    allows(|it| it.show(raw, "src/a.rs\n1:red on\n2:green on\nsrc/b.rs\n3:blue on\n"));
    catches(Oracle::RightOwner, |it| it.show(raw, "src/a.rs\n1:red on\nsrc/b.rs\n2:green on\n"));
}

#[test]
fn exact_file_text() {
    let beside = |it: &mut Sample, view| {
        it.case.expected.file_text = Some("one\n\n  two\n".to_owned());
        it.show("one\n\n  two\nchecking the lamps\n", view);
    };
    allows(|it| beside(it, "one\n\n  two\n"));
    catches(Oracle::ExactFileText, |it| beside(it, "one\n  two\n"));
    catches(Oracle::ExactFileText, |it| beside(it, "one\n\ntwo\n"));
}

#[test]
fn within_cap() {
    allows(|it| it.case.expected.cap = Some(it.seen().text().len()));
    catches(Oracle::WithinCap, |it| it.case.expected.cap = Some(it.seen().text().len() - 1));
}

#[test]
fn recovery() {
    let recalls = [output("", "expired", 1), output(OUT, "", 0), output(VIEW, "", 0)];
    for recalled in recalls {
        catches(Oracle::Recovery, |it| it.filtered.recalls[0].output = recalled);
    }
    catches(Oracle::Recovery, |it| {
        it.edit_view("; tare recall 3f9a1c", "");
        it.filtered.recalls.clear();
    });
    allows(|it| it.filtered.recalls[0].output = output(&format!("{OUT}{ERR}"), "", 0));
    let in_a_file = |it: &mut Sample, text| {
        it.edit_view("58:1", "");
        it.filtered.recalls[0] = Recall { is_by_handle: false, ..recall("", output(text, "", 0)) };
    };
    allows(|it| in_a_file(it, "src/clock.rs, line 58"));
    catches(Oracle::SignalSurvival, |it| in_a_file(it, "something else"));
    catches(Oracle::Recovery, |it| in_a_file(it, ""));
    let in_a_list = |it: &mut Sample, recalled: &str| {
        (it.case.line, it.case.form) = ("check -v; echo done".to_owned(), Some("list"));
        it.raw.output.stdout.extend(b"done\n");
        it.seen().stdout.extend(b"done\n");
        it.filtered.recalls[0].output = output(&format!("{recalled}{ERR}"), "", 0);
    };
    allows(|it| in_a_list(it, OUT));
    catches(Oracle::Recovery, |it| in_a_list(it, OUT.split_once('\n').unwrap().1));
}

#[test]
fn no_crash() {
    const PANIC: &str = "thread 'main' panicked at src/filter.rs:9:1\n";
    catches(Oracle::NoCrash, |it| it.seen().status = Status::TimedOut);
    catches(Oracle::NoCrash, |it| it.filtered.is_overdue = true);
    catches(Oracle::NoCrash, |it| it.seen().status = Status::Signal(11));
    catches(Oracle::NoCrash, |it| it.seen().stderr.extend(PANIC.bytes()));
    catches(Oracle::NoCrash, |it| it.filtered.reply.answer = Some(output("", PANIC, 101)));
    catches(Oracle::NoCrash, |it| {
        it.case.setup = catalogue().setups.first();
        it.filtered.run.effects.calls.clear();
    });
    allows(|it| it.show(&format!("running 1 test\n{PANIC}"), PANIC));
}

#[test]
fn execution_not_help() {
    catches(Oracle::ExecutionNotHelp, |it| it.show("Usage: check\n", "Usage: tare check\n"));
    catches(Oracle::ExecutionNotHelp, |it| it.show("check 2.4\n", "tare 0.1.0\n"));
    catches(Oracle::ExecutionNotHelp, |it| it.show("check 2.4\n", "tare 2.0.0\n"));
    allows(|it| it.show("Usage: check [FLAGS]\n\n", "Usage: check [FLAGS]\n"));
}

#[test]
fn declared_behaviour() {
    let declare = |it: &mut Sample, view| {
        it.case.expected.declared = Some("head\n... (99 lines omitted)".to_owned());
        it.show(&format!("head\n{}", "body\n".repeat(99)), view);
    };
    catches(Oracle::DeclaredBehaviour, |it| declare(it, "head\nbody\n"));
    allows(|it| declare(it, "head\n[tare: ×99]\n"));
}

/// A conversation through a sound gateway, which points back for most of the second read.
fn conversation() -> Conversation {
    let mut conversation =
        Conversation::plan(&catalogue().providers[0], "check -v", &output(OUT, "", 1));
    for it in &mut conversation.exchanges {
        (it.forwarded, it.relayed) = (Some(it.request.clone()), Some(it.response.clone()));
    }
    let reread = conversation.steps[3].output.clone();
    let (edit, last) = (reread.lines().nth(3).unwrap(), reread.lines().count());
    let view = format!(
        "[tare: lines 1-3 same as in the previous Read of this file; tare recall 77]\n{edit}\n\
         [tare: lines 5-{last} same as lines 4-{} of the previous Read of this file]\n",
        last - 1
    );
    let [from, to] = [&reread, &view].map(|it| serde_json::to_string(it).unwrap());
    forward(&mut conversation, 0, &from, &to);
    conversation.recalls = vec![recall("77", output(&reread, "", 0))];
    conversation
}

/// Changes the bodies that are forwarded, from the exchange at `first` on.
fn forward(conversation: &mut Conversation, first: usize, from: &str, to: &str) {
    let bodies = conversation.exchanges[first..].iter_mut().flat_map(|it| &mut it.forwarded);
    bodies.for_each(|it| it.body = it.body.replace(from, to));
}

fn conversing(change: impl FnOnce(&mut Conversation)) -> impl FnOnce(&mut Sample) {
    |it| {
        it.show(OUT, OUT);
        change(it.filtered.reply.conversation.insert(conversation()));
    }
}

#[test]
fn stable_history() {
    allows(conversing(|it| assert!(it.refers_back())));
    catches(Oracle::StableHistory, conversing(|it| forward(it, 3, "... ok", "ok")));
    catches(Oracle::StableHistory, conversing(|it| forward(it, 6, "recall 77", "recall 78")));
    catches(Oracle::StableHistory, conversing(|it| forward(it, 6, "src/", "src\\/")));
}

#[test]
fn untouched_bytes() {
    for (from, to) in [("1.0e0", "1.0"), ("\\u00e9", "é"), ("c2lnbmVk", ""), ("616 }", "616 }\n")]
    {
        catches(Oracle::UntouchedBytes, conversing(|it| forward(it, 0, from, to)));
    }
    let defects: [fn(&mut Option<Message>); 5] = [
        |it| *it = None,
        |it| it.as_mut().unwrap().start.truncate(2),
        |it| drop(it.as_mut().unwrap().headers.pop()),
        |it| it.as_mut().unwrap().headers.push(("via".to_owned(), "tare".to_owned())),
        |it| it.as_mut().unwrap().body.push(' '),
    ];
    for (defect, index) in defects.into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 4)]) {
        catches(
            Oracle::UntouchedBytes,
            conversing(|it| defect(&mut it.exchanges[index].forwarded)),
        );
        catches(Oracle::UntouchedBytes, conversing(|it| defect(&mut it.exchanges[index].relayed)));
    }
}

#[test]
fn only_a_gateway_without_its_store_may_refuse() {
    let refuse = |it: &mut Conversation| {
        let last = it.exchanges.last_mut().unwrap();
        (last.forwarded, last.relayed) = (None, Some(Message::new("503", [], "")));
    };
    catches(Oracle::UntouchedBytes, conversing(refuse));
    allows(|it| {
        it.case.setup = catalogue().setups.iter().find(|setup| setup.breaks_store);
        conversing(refuse)(it);
    });
}

#[test]
fn later_results_are_held_to_the_contract() {
    for (from, to) in [
        ("\\t  let late", "let late"),
        ("lines 1-3", "lines 1-2"),
        ("as lines 4-", "as lines 3-"),
        ("the previous", "the 2nd previous"),
        ("of this file]", "of another file]"),
    ] {
        catches(Oracle::ExactFileText, conversing(|it| forward(it, 0, from, to)));
    }
    catches(Oracle::SignalSurvival, conversing(|it| forward(it, 0, "late.c:977:3", "late.c")));
    catches(Oracle::NeverWorse, conversing(|it| forward(it, 0, "came up", "came up again")));
    catches(Oracle::Recovery, conversing(|it| it.recalls[0].output.stdout.clear()));
    catches(Oracle::Recovery, conversing(|it| forward(it, 0, "; tare recall 77", "")));
}
