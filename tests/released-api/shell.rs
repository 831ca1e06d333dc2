use std::fmt::Debug;

use tare_shell::{
    CommandLine, Invocation, OFF_SWITCHES, Pipeline, RewriteOptions, is_excluded, is_interactive,
    must_run_bare, opts_out, rewrite,
};

#[test]
fn a_line_is_described() {
    implement!(CommandLine, Invocation, Pipeline => Clone + Debug + Default + Eq + Send + Sync);
    let args = vec!["log".to_owned(), "-p".to_owned()];
    let git = Invocation { program: "git".to_owned(), args, prefixes: Vec::new() };
    let pipelines = vec![Pipeline { stages: vec![git.clone()] }];
    let line = CommandLine { text: "git log -p".to_owned(), pipelines };
    assert_eq!(CommandLine::parse("git log -p"), line);
    assert_eq!(CommandLine::from_argv(&["git", "log", "-p"].map(String::from)), line);
    assert!(line.invocations().eq([&git]));
    assert!(git.is("git log") && git.has_flag(&["-p"]) && git.operands().eq(["log"]));
}

#[test]
fn a_line_is_rewritten_or_left_alone() {
    let exclude = ["curl".to_owned()];
    let options = RewriteOptions {
        wrapper: "tare",
        exclude: &exclude,
        is_executable: &|_| true,
        is_subcommand: &|_| false,
    };
    assert_eq!(rewrite("git status", &options).as_deref(), Some("tare git status"));
    let [own, _]: [&str; 2] = OFF_SWITCHES;
    assert!(opts_out(&format!("{own}=1 make"), &[]) && must_run_bare("curl a", &exclude));
    assert!(is_excluded(&exclude, &exclude) && is_interactive(&["vim".to_owned()]));
}
