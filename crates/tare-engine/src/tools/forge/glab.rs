//! GitLab's command line: API replies, descriptions and job traces.

use super::markup;
use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::json::{self, Boilerplate, Field};
use crate::shapes::{diff, table};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "glab",
    summary: "API boilerplate; templates' markup; the runner's set-up in job traces",
    commands: &["glab"],
    runs_others: true,
    turn: Turn::First,
    prints_file_text: |glab| {
        glab.is("glab snippet") || glab.operands().any(|arg| arg.contains("/raw"))
    },
    filter: |lines, context| {
        if context.ran("glab ci trace") {
            cut_set_up(lines);
        } else if context.ran("glab mr diff") {
            diff::shrink(lines, context);
        } else {
            json::compact_without(lines, &BOILERPLATE);
            for_open_runs(lines, markup::cut);
            for_open_runs(lines, table::shrink_tabbed);
        }
    },
    ..Tool::USUAL
};

static BOILERPLATE: Boilerplate = Boilerplate {
    reason: Reason::gathered("field, or part of one", "API links and bits of markup"),
    prune,
};
static SET_UP: Reason = Reason::gathered("line of runner set-up", "lines of runner set-up");

fn prune(fields: &mut Vec<Field>) -> usize {
    let before = fields.len();
    let is_account = fields.iter().any(|(key, _)| *key == "username");
    fields.retain(|(key, _)| {
        !matches!((*key, is_account), ("_links" | "avatar_url", _) | ("web_url", true))
    });
    before - fields.len() + markup::prune(fields)
}

fn cut_set_up(lines: &[Line]) {
    static RUNNER: Pattern = Pattern::new(concat!(
        r#"^(?:Running with gitlab-runner |Running on runner-|Preparing (?:environment|the "\S+" executor)"#,
        r"|Pulling docker image |Using docker image sha256:|Getting source from Git repository",
        r"|Fetching changes with git depth |(?:Rei|I)nitialized \w+ Git repository in /builds/",
        r#"|Executing "step_script" stage |Gitaly correlation ID: |Using effective pull policy "#,
        r"|Created fresh repository\.|Skipping Git submodules setup|Cleaning up project directory)",
    ));
    lines.iter().filter(|line| RUNNER.matches(line.text())).for_each(|line| line.cut(&SET_UP));
}
