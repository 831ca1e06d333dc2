//! Fits a view to the agent's cap. The agent would cut it anyway, but blindly and with no way back.
//!
//! Text is held until the command pauses or ends, and goes out whole if there is room. If not, it
//! is read into an [outline](outline), the most useful rows are [chosen](priority), each with the
//! headings that own it, and they are [written](write) in their order with a note in each gap.
//! Held text that grows too long is thinned by the same choice, which bounds the memory.

mod errors;
mod headings;
mod outline;
mod priority;
mod ranking;
mod reader;
mod selection;
mod write;

use memchr::memrchr;

use self::errors::Errors;
use self::outline::Outline;
use self::priority::Room;
use self::reader::Reader;
use self::selection::Selection;
use self::write::{Writer, shown_findings};
use crate::block::{Draft, Mark};
use crate::budget::Budget;
use crate::causes::Causes;
use crate::tokens::estimate_tokens;

/// How much of a flood goes out at once, so that a reader who wants only its start can leave.
const LEAD_BYTES: usize = 400;
/// Held text is thinned when it passes this, or eight times the cap if that is more.
const THINNED_AT_BYTES: usize = 512 * 1024;
/// A pause always has this much room, for a prompt or the last line before a hang.
const PAUSE_BYTES: usize = 300;
/// The same, once the cap is passed anyway and the agent must be reading in parts.
const SERVER_PAUSE_BYTES: usize = 2000;
/// A long flood shows its progress ever more seldom, down to one moment in this many and one.
const MOST_WAITS: usize = 7;
/// A command that is still printing waits for no answer, so a line or two show where it is.
const PROGRESS_BYTES: usize = 160;

/// How often a view that costs too many tokens is fitted again, each time to less room.
const REFITS: usize = 6;

/// When held text is sent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    /// The command has gone quiet.
    Pause,
    /// The command is still printing, and its output has been held for long.
    Progress,
    /// With the command's status, if that is known.
    End(Option<i32>),
}

pub(crate) struct Fitter {
    pub budget: Budget,
    pub causes: Causes,
    handle: String,
    /// The newest text. Most views fit, and so are never read into the outline.
    unread: Draft,
    outline: Outline,
    reader: Reader,
    errors: Errors,
    /// How many of the held bytes went out as the lead.
    sent_bytes: usize,
    is_mid_line: bool,
    has_cut: bool,
    pacing: Pacing,
}

#[derive(Default)]
struct Pacing {
    /// How many failures were folded and held at the last moment.
    folded: usize,
    /// How often progress has been shown with a cut.
    cut_progress: usize,
    /// How often it has waited since.
    waits: usize,
}

impl Fitter {
    pub fn new(cap: usize, handle: &str) -> Self {
        Self {
            budget: Budget::new(cap),
            causes: Causes::default(),
            handle: handle.to_owned(),
            unread: Draft::default(),
            outline: Outline::default(),
            reader: Reader::default(),
            errors: Errors::default(),
            sent_bytes: 0,
            is_mid_line: false,
            has_cut: false,
            pacing: Pacing::default(),
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.outline.text.len() + self.unread.text.len() - self.sent_bytes
    }

    pub fn is_holding(&self) -> bool {
        self.held_bytes() > 0 || self.has_folded()
    }

    /// Whether anything has been left out to fit the cap.
    pub fn has_cut(&self) -> bool {
        self.has_cut
    }

    pub fn hold(&mut self, draft: Draft) {
        self.unread.append(draft);
    }

    /// Call between the pieces of a long output. Sends the lead, and bounds what is held.
    pub fn make_room(&mut self, out: &mut Vec<u8>) {
        if self.outline.rows.is_empty() && self.budget.shown() == self.sent_bytes {
            let Draft { text, marks } = &self.unread;
            let note = marks.iter().find(|(_, mark)| matches!(mark, Mark::Folded(_)));
            let most =
                LEAD_BYTES.min(self.budget.cap() / 16).min(note.map_or(text.len(), |it| it.0));
            let end = memrchr(b'\n', &text[..most]).map_or(0, |at| at + 1).max(self.sent_bytes);
            out.extend(&text[self.sent_bytes..end]);
            self.budget.spend(end - self.sent_bytes);
            self.sent_bytes = end;
        }
        if self.held_bytes() > self.budget.cap() {
            self.read();
        }
        if self.outline.text.len() > THINNED_AT_BYTES.max(8 * self.budget.cap()) {
            // The command's status and its last cap are not known yet, so twice the cap is kept.
            let room = Room {
                bytes: 2 * self.budget.cap(),
                filler: usize::MAX,
                has_failed: false,
                is_final: false,
                follows_errors: self.follows_errors(),
            };
            let mut selection = self.choose(&room);
            selection.take(self.reader.open_rows(), usize::MAX);
            let moved = self.outline.retain(&{ selection.is_taken });
            self.reader.renumber(&moved);
        }
    }

    /// Sends all that is held, whatever its size.
    pub fn send_uncut(&mut self, out: &mut Vec<u8>) {
        if self.outline.rows.is_empty() && !self.has_folded() {
            let text = std::mem::take(&mut self.unread).text;
            let sent = std::mem::take(&mut self.sent_bytes);
            self.causes.close_groups();
            return self.emit(&text[sent..], out);
        }
        self.read();
        self.send_chosen(self.everything(), out);
    }

    /// Sends as much of what is held as the budget allows at this moment.
    pub fn send(&mut self, moment: Moment, out: &mut Vec<u8>) {
        let is_end = matches!(moment, Moment::End(_));
        let most_tokens = self.budget.tokens_for(self.budget.last_room()).filter(|_| is_end);
        let is_cheap = |text: &[u8]| most_tokens.is_none_or(|most| estimate_tokens(text) <= most);
        let is_plain = is_end && self.outline.rows.is_empty() && !self.has_folded();
        if is_plain && self.held_bytes() <= self.budget.last_room() && is_cheap(&self.unread.text) {
            return self.send_uncut(out);
        }
        self.read();
        if self.should_wait(moment) {
            return;
        }
        let (whole_bytes, mut room) = self.room(moment);
        let whole = (!self.outline.has_gaps()).then(|| self.everything());
        let mut view = match whole {
            Some(whole) if whole.0.len() <= whole_bytes && is_cheap(&whole.0) => whole,
            _ => {
                let fitted = self.write(self.choose(&room));
                // With little room, the notes may cost more than the lines that they stand for.
                let is_no_dearer = |whole: &Written| {
                    whole.0.len() <= fitted.0.len()
                        || whole.0.len() <= 2 * fitted.0.len()
                            && estimate_tokens(&whole.0) <= estimate_tokens(&fitted.0)
                };
                whole.filter(is_no_dearer).unwrap_or(fitted)
            }
        };
        for _ in 0..REFITS {
            let Some(most) = most_tokens.filter(|_| !is_cheap(&view.0)) else { break };
            let is_whole = !view.1.contains(&false);
            let bytes = if is_whole { view.0.len() } else { room.bytes };
            room.bytes = bytes * most / estimate_tokens(&view.0) * 97 / 100;
            view = self.write(self.choose(&room));
        }
        self.send_chosen(view, out);
    }

    /// Whether what is held says too little to spend room on now. It goes out with what follows.
    fn should_wait(&mut self, moment: Moment) -> bool {
        let folded = self.causes.groups().iter().map(|group| group.count).sum();
        let has_just_folded = folded > std::mem::replace(&mut self.pacing.folded, folded);
        let Pacing { cut_progress, waits, .. } = &mut self.pacing;
        let text = &self.outline.text;
        match moment {
            Moment::End(_) => false,
            _ if self.errors.has_unshown() => false,
            _ if has_just_folded && text.len() <= PAUSE_BYTES => {
                text.last().is_none_or(|&it| it == b'\n')
            }
            Moment::Progress if text.len() > self.budget.spare(self.errors.has_seen_any()) / 2 => {
                *waits += 1;
                let is_early = *waits <= (*cut_progress / 2).min(MOST_WAITS);
                *cut_progress += usize::from(!is_early);
                is_early
            }
            _ => false,
        }
    }

    /// The most that goes out whole, and the room for what is longer.
    fn room(&self, moment: Moment) -> (usize, Room) {
        let is_failing = self.errors.has_seen_any();
        let (spare, follows_errors) = (self.budget.spare(is_failing), self.follows_errors());
        let least = match () {
            () if self.budget.is_passed(is_failing) => SERVER_PAUSE_BYTES,
            () if self.errors.has_unshown() => 2 * PAUSE_BYTES,
            () => PAUSE_BYTES,
        };
        // At least half is left for later errors.
        let bytes = (spare / 2).max(least);
        let (whole, filler, has_failed) = match moment {
            Moment::End(code) => {
                let (bytes, has_failed) = (self.budget.last_room(), code.is_some_and(|it| it != 0));
                return (
                    bytes,
                    Room { bytes, filler: usize::MAX, has_failed, is_final: true, follows_errors },
                );
            }
            Moment::Progress => (bytes, PROGRESS_BYTES, false),
            Moment::Pause if is_failing => ((spare / 3).max(least), (spare / 8).max(least), true),
            Moment::Pause => (spare.max(least), usize::MAX, false),
        };
        (whole, Room { bytes, filler, has_failed, is_final: false, follows_errors })
    }

    fn follows_errors(&self) -> bool {
        self.budget.shown() > self.sent_bytes && self.errors.has_seen_any()
    }

    fn has_folded(&self) -> bool {
        self.causes.groups().iter().any(|group| group.count > 0)
    }

    fn read(&mut self) {
        let (rows, findings) = (self.outline.rows.len(), self.outline.findings.len());
        self.reader.read(&std::mem::take(&mut self.unread), &mut self.outline);
        self.errors.scan(&mut self.outline, rows, findings);
    }

    fn sent_rows(&self) -> usize {
        let is_sent = |row: &&outline::Segment| {
            row.kind != outline::Kind::Gone && row.end as usize <= self.sent_bytes
        };
        self.outline.rows.iter().take_while(is_sent).count()
    }

    fn choose(&self, room: &Room) -> Selection<'_> {
        let mut selection = Selection::new(&self.outline, self.causes.groups(), self.sent_rows());
        priority::choose(&mut selection, &self.outline, &self.errors, room);
        selection
    }

    fn everything(&self) -> Written {
        let mut selection = Selection::new(&self.outline, self.causes.groups(), 0);
        selection.take_everything();
        self.write(selection)
    }

    fn write(&self, selection: Selection) -> Written {
        let writer = Writer {
            outline: &self.outline,
            errors: &self.errors,
            groups: self.causes.groups(),
            handle: Some(self.handle.as_str()).filter(|_| !self.has_cut),
            sent: self.sent_rows(),
            starts_mid_line: self.is_mid_line,
        };
        (writer.write(&selection), selection.is_taken)
    }

    fn send_chosen(&mut self, (text, is_taken): Written, out: &mut Vec<u8>) {
        self.has_cut |= is_taken.contains(&false);
        self.errors.restart(shown_findings(&self.outline, &is_taken));
        self.reader.restart();
        self.causes.close_groups();
        (self.outline, self.sent_bytes) = (Outline::default(), 0);
        self.emit(&text, out);
    }

    fn emit(&mut self, text: &[u8], out: &mut Vec<u8>) {
        self.budget.spend(text.len());
        self.budget.start_stretch();
        (self.pacing.folded, self.pacing.waits) = (0, 0);
        self.is_mid_line = text.last().map_or(self.is_mid_line, |&byte| byte != b'\n');
        out.extend(text);
    }
}

/// A view's text, and which rows it shows.
type Written = (Vec<u8>, Vec<bool>);
