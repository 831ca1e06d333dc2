//! Build tools that go on to run the user's program.
//!
//! The program may print anything, so what looks like a tool's noise there leaves a note.

use tare_shell::{CommandLine, Invocation};

use crate::line::{Fate, Line, Reason};

static LOOK_ALIKES: Reason =
    Reason::gathered("line that looks like progress", "lines that look like progress");

pub(crate) struct Launcher {
    commands: &'static [&'static str],
    /// Text in the tool's last line before the program starts, or in place of starting it.
    last_words: &'static [&'static str],
}

static LAUNCHERS: &[Launcher] = &[
    Launcher { commands: &["bazel run", "bazelisk run"], last_words: &["Running command line: "] },
    Launcher {
        commands: &["cargo r", "cargo run"],
        last_words: &["     Running `", "error: could not compile "],
    },
    Launcher {
        commands: &["gradle bootRun", "gradle run", "gradlew bootRun", "gradlew run"],
        last_words: &[":bootRun", ":run"],
    },
    Launcher {
        commands: &["mvn exec:exec", "mvn exec:java", "mvnw exec:exec", "mvnw exec:java"],
        last_words: &["--- exec"],
    },
    Launcher {
        commands: &["mvn spring-boot:run", "mvnw spring-boot:run"],
        last_words: &[":run (default-cli)"],
    },
    Launcher { commands: &["swift run"], last_words: &["Build complete!", "' complete!"] },
    Launcher {
        commands: &["dart run", "deno run", "dotnet run", "go run", "make run", "mix run"],
        last_words: &[],
    },
    Launcher { commands: &["bun start", "npm start", "pnpm start", "yarn start"], last_words: &[] },
    Launcher { commands: &["bun run start", "npm run start", "pnpm run start"], last_words: &[] },
];

/// These take a list of tasks, each perhaps with its project, as in `gradle clean :app:run`.
const TASK_RUNNERS: &[&str] = &["gradle", "gradlew", "make", "mvn", "mvnw"];

impl Launcher {
    /// The first that `command` runs.
    pub fn of(command: &CommandLine) -> Option<&'static Self> {
        command.invocations().find_map(|stage| LAUNCHERS.iter().find(|it| it.is_run_by(stage)))
    }

    fn is_run_by(&self, stage: &Invocation) -> bool {
        self.commands.iter().any(|command| match command.split_once(' ') {
            Some((program, task)) if TASK_RUNNERS.contains(&program) => {
                let mut projects = stage.operands().filter_map(|word| word.strip_suffix(task));
                program == stage.program && projects.any(|it| it.is_empty() || it.ends_with(':'))
            }
            _ => stage.is(command),
        })
    }

    /// Turns the noise in the program's lines into cuts. With no sign of its start, any may be its.
    pub fn spare_the_program(&self, lines: &[Line]) {
        let is_last = |line: &Line| self.last_words.iter().any(|it| line.0.original.contains(it));
        let start = lines.iter().position(is_last).map_or(0, |last| last + 1);
        for line in &lines[start..] {
            let says_something = || line.text().contains(char::is_alphanumeric);
            if line.fate() == Fate::Noise && line.0.ending != "\r" && says_something() {
                line.cut_instead(&LOOK_ALIKES);
            }
        }
    }
}
