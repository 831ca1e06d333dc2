//! Stack traces from any program on the JVM. Each `Caused by` is a trace of its own.

use rustc_hash::FxHashSet;

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::traces;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "jvm-trace",
    summary: "Frames of the JDK, test runners and frameworks in a stack trace",
    signatures: &["\tat ", "  at java.", "  at org."],
    filter,
    ..Tool::USUAL
};

/// A frame does not say whose it is, so an unknown package counts as the project's.
const LIBRARIES: &[&str] = &[
    "android.",
    "androidx.",
    "clojure.",
    "com.android.",
    "com.fasterxml.",
    "com.google.common.",
    "com.mysql.",
    "com.sun.",
    "com.zaxxer.",
    "groovy.",
    "io.micrometer.",
    "io.netty.",
    "jakarta.",
    "java.",
    "javax.",
    "jdk.",
    "junit.",
    "kotlin.",
    "kotlinx.",
    "net.bytebuddy.",
    "org.apache.catalina.",
    "org.apache.coyote.",
    "org.apache.maven.",
    "org.apache.tomcat.",
    "org.assertj.",
    "org.codehaus.",
    "org.eclipse.aether.",
    "org.eclipse.jetty.",
    "org.gradle.",
    "org.hamcrest.",
    "org.hibernate.",
    "org.junit.",
    "org.mockito.",
    "org.postgresql.",
    "org.scalatest.",
    "org.springframework.",
    "org.testng.",
    "reactor.",
    "scala.",
    "sun.",
    "worker.org.gradle.",
];

fn filter(lines: &[Line], context: &Context) {
    // In a thread dump, the frames are what was asked for.
    let dumps_threads = context.command.invocations().any(|run| run.is("jstack") || run.is("jcmd"));
    if dumps_threads {
        return;
    }
    // The project may be one of the libraries. Its tests and its class folders give it away.
    let is_own = |text: &str| {
        ["Test.java:", "Tests.java:", "[classes/", "[main/"].iter().any(|mark| text.contains(mark))
    };
    let own: FxHashSet<_> = lines
        .iter()
        .filter_map(|line| method(line.text()).filter(|_| is_own(line.text())))
        .map(root_package)
        .collect();
    traces::cut_library_lines(lines, |text| {
        let method = method(text)?;
        let is_listed = LIBRARIES.iter().any(|package| method.starts_with(package));
        Some(is_listed && !own.contains(root_package(method)))
    });
}

/// `a.B.run` in `at app//a.B.run(B.java:3)`.
fn method(text: &str) -> Option<&str> {
    let call = text.strip_prefix([' ', '\t'])?.trim_ascii_start().strip_prefix("at ")?;
    let (name, _) = call.split_once('(')?;
    // Maven's own traces have a space before the bracket, and Kotlin's test names may hold some.
    let name = name.split(' ').next()?.rsplit('/').next()?;
    name.contains('.').then_some(name)
}

fn root_package(method: &str) -> &str {
    let end = method.match_indices('.').nth(2).map_or(method.len(), |(at, _)| at);
    method.get(..end).unwrap_or(method)
}

#[cfg(test)]
mod tests {
    use tare_shell::CommandLine;

    use super::*;
    use crate::shapes::shown_after;

    fn shown(command: &str, text: &str) -> String {
        shown_after(text, |lines| filter(lines, &Context::of(&CommandLine::parse(command))))
    }

    #[test]
    fn a_library_is_the_project_where_its_tests_run() {
        let frames = "\tat org.hibernate.cfg.Settings.read(Settings.java:9)\n".repeat(9);
        let text = format!("{frames}\tat org.hibernate.cfg.ReadTest.reads(ReadTest.java:4)\n");
        assert_eq!(shown("mvn test", &text), text);
        assert!(shown("mvn test", &format!("{frames}\n")).contains("8 library frames"));
    }

    #[test]
    fn a_thread_dump_stays_whole() {
        let text = "\tat java.lang.Object.wait(Object.java:338)\n".repeat(9);
        assert_eq!(shown("jstack 42", &text), text);
    }
}
