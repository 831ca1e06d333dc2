//! Spring Boot's banner and its default log format.

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::logs;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "spring-boot",
    summary: "The banner, start-up chatter, and the date and process on every log line",
    signatures: &[" :: Spring Boot :: ", "           main] "],
    filter,
    ..Tool::USUAL
};

const BANNER_HEIGHT: usize = 6;
const CHATTER: [&str; 11] = [
    "Bootstrapping Spring Data ",
    "Tomcat initialized with port",
    "Starting service [Tomcat]",
    "Starting Servlet engine: ",
    "Initializing Spring embedded WebApplicationContext",
    "Root WebApplicationContext: initialization completed",
    "Initializing Spring DispatcherServlet ",
    "Initializing Servlet 'dispatcherServlet'",
    "HHH000204: Processing PersistenceUnitInfo",
    "HHH000489: No JTA platform available",
    "No LoadTimeWeaver setup: ",
];

fn filter(lines: &[Line], _: &Context) {
    for art in lines.windows(BANNER_HEIGHT) {
        if art[0].text().starts_with("  .   ____ ")
            && art[BANNER_HEIGHT - 1].text().starts_with(" =========|_|")
        {
            art.iter().for_each(|line| line.noise());
        }
    }
    lines.iter().for_each(|&line| shorten_entry(line));
    for_open_runs(lines, logs::shrink);
}

/// Takes off the process, the application's name and the main thread. Warnings and errors keep all.
fn shorten_entry(line: Line) {
    static ENTRY: Pattern = Pattern::new(
        r"^(\d\S+(?: \d\S+)?) +(INFO|DEBUG|TRACE) \d+ --- (?:\[[^\]]*\] )??\[ *([^\]]+)\] (\S+) *: (.*)",
    );
    if line.text().contains(" --- [")
        && let Some([time, level, thread, logger, message]) = ENTRY.groups(line.text())
    {
        if CHATTER.iter().any(|start| message.starts_with(start)) {
            line.noise();
        } else if thread == "main" {
            line.edit(format_args!("{time} {level} {logger}: {message}"));
        } else {
            line.edit(format_args!("{time} {level} [{thread}] {logger}: {message}"));
        }
    }
}
