//! curl's meter, the chatter of `-v`, and JSON bodies.

use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::readers;
use crate::shapes::json;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "curl",
    summary: "The progress meter; TLS and HTTP/2 chatter; white space in JSON",
    commands: &["curl"],
    signatures: &["% Received % Xferd"],
    prints_file_text: |curl| curl.operands().any(|url| url.starts_with("file:")),
    filter: |lines, context| {
        drop_meter(lines, context.has_flag(&["-o", "-O", "--output", "--remote-name"]));
        if context.has_flag(&["-v", "--verbose"]) {
            for_open_runs(lines, cut_handshake);
        }
        if !context.invocations.is_empty() && !readers::is_given_json(context.command) {
            for_open_runs(lines, json::compact);
        }
    },
    ..Tool::USUAL
};

static HANDSHAKE: Reason = Reason::gathered("protocol message", "protocol messages");

/// A body with no line break of its own runs on from the meter, so the whole line has to match.
fn drop_meter(lines: &[Line], is_download: bool) {
    static METER: Pattern = Pattern::new(concat!(
        r"^ +% Total +% Received % Xferd[ A-Za-z]+$|^ +Dload +Upload +Total +Spent +Left +Speed$",
        r"|^ *(?:\d+ +[\d.]+[kMGT]? +){3}(?:[\d.]+[kMGT]? +){2}(?:[-\d:]{5,8} +){0,3}[\d.]+[kMGT]? *$",
    ));
    let is_meter =
        |text: &str| text.starts_with([' ', '1']) && text.len() > 60 && METER.matches(text);
    for line in lines.iter().filter(|line| is_meter(line.text())) {
        match line.text().split_ascii_whitespace().collect::<Vec<_>>()[..] {
            // Its size is all that tells the file from an error page.
            ["100", _, _, size, ..] if is_download => line.reshape(format_args!("Received {size}")),
            _ => line.noise(),
        }
    }
}

fn cut_handshake(lines: &[Line]) {
    static BYTES: Pattern =
        Pattern::new(r"^(?:[{}] \[\d+ bytes data\]|\* Connection #\d+ to host \S+ left intact)$");
    static MESSAGE: Pattern = Pattern::new(
        r"^\* (?:TLSv[\d.]+ \((?:IN|OUT)\), TLS (?:handshake|header|change)|h2(?:h3)? \[|\[HTTP/2\] \[\d)",
    );
    for line in lines {
        if BYTES.matches(line.text()) {
            line.noise();
        } else if MESSAGE.matches(line.text()) {
            line.cut(&HANDSHAKE);
        }
    }
}
