//! What a program prints after its build tool is the program's, whatever it looks like.

use tare_engine::{Settings, view};
use tare_shell::CommandLine;

const CARGO: &str = "   Compiling shop v0.1.0\n   Compiling cart v0.1.0\n    \
    Finished `dev` profile [unoptimized] target(s) in 1s\n";

fn shown(line: &str, output: &str) -> String {
    let view =
        view(&CommandLine::parse(line), output.as_bytes(), Some(0), "1", &Settings::default());
    String::from_utf8(view.text).unwrap()
}

#[test]
fn a_line_that_looks_like_the_build_tool_s_stays() {
    let running = format!("{CARGO}     Running `target/debug/shop`\n");
    let checking = "    Checking billing v2.0.1\n";
    let runs = [
        ("cargo run", running.as_str(), checking),
        ("cargo run -q", "", checking),
        ("cargo build && target/debug/shop", CARGO, checking),
        ("target/debug/shop", "", checking),
        ("go run .", "", "go: finding module for package example.com/a\n"),
        ("./gradlew :app:run", "> Task :app:run\n", "Starting a Gradle Daemon for tenant 7\n"),
        ("npm start", "\n> shop@1.0.0 start\n> node .\n\n", "3 packages are looking for funding\n"),
        ("make run", "", "make[1]: Nothing to be done for 'orders'.\n"),
    ];
    for (line, build, own) in runs {
        let view = shown(line, &format!("{build}{own}done\n"));
        assert!(view.ends_with(&format!("{own}done\n")), "{line}:\n{view}");
        assert!(!view.contains("Compiling"), "{line}:\n{view}");
    }
}

#[test]
fn a_build_that_the_program_runs_leaves_a_note() {
    let inner: String = (0..40).map(|at| format!("   Compiling part{at} v0.1.0\n")).collect();
    let view = shown("cargo run", &format!("{CARGO}     Running `xtask`\n{inner}{CARGO}"));
    assert!(view.contains("cut 42 lines that look like progress; tare recall 1"), "{view}");
}
