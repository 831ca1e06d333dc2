//! How much of a line is lost, and of what sort.

use super::filler::FILLERS;
use super::looks::Looks;
use super::peers::Peers;
use super::{LineInfo, Measures, size};
use crate::judge::loss::{Fate, Loss, Term, share};
use crate::judge::terms::{FORMS, Form};

type Test = fn(&Term) -> bool;

/// Each view rewrites in its own way, so no one sense of "lost" is right for all.
const SENSES: [(&str, Test); 5] = [
    ("gone", |term| term.fate == Fate::Gone),
    ("absent", |term| term.fate >= Fate::KeptLine),
    ("moved", |term| term.fate > Fate::ClosestLine),
    ("lost", Term::is_lost),
    ("out of order", |term| !term.is_in_order),
];

pub fn measure(row: &LineInfo, loss: &Loss, peers: &Peers, out: &mut Measures) {
    let terms = &row.line.terms;
    let rarity = |term: &Term| peers.rarity(&term.text);
    let all_rarity: f32 = terms.iter().map(rarity).sum();
    out.add("terms", size(terms.len()));
    for (sense, test) in SENSES {
        let (hit, substance) =
            (terms.iter().filter(|it| test(it)), row.substance().filter(|it| test(it)));
        let is_number = |term: &&Term| term.text.starts_with(char::is_numeric);
        out.add_of("terms", sense, size(hit.clone().count()));
        out.add_of("share", sense, share(hit.clone().count(), terms.len()));
        out.add_of("rarity", sense, hit.map(rarity).sum::<f32>() / all_rarity);
        out.add_of("substance", sense, size(substance.clone().count()));
        out.add_of("numbers", sense, size(substance.filter(is_number).count()));
    }
    let rarest = terms
        .iter()
        .max_by(|a, b| rarity(a).total_cmp(&rarity(b)).then(a.text.len().cmp(&b.text.len())));
    out.add("fate of its rarest term", rarest.map_or(0, |term| term.fate as u8));
    out.add("broken pairs", loss.broken_pairs);
    out.add("closeness", loss.closeness);
    out.add("echo", loss.echo);
    out.add("twin", loss.has_twin);

    let lost = row.line.lost().count();
    for (form, pattern) in FORMS {
        out.add_of(
            "lost of form",
            pattern,
            share(row.line.lost().filter(|it| it.form == form).count(), lost),
        );
    }
    for (kind, (name, _)) in FILLERS.iter().enumerate() {
        let hit =
            terms.iter().zip(&row.fillers).filter(|(term, it)| term.is_lost() && it.kinds[kind]);
        out.add_of("lost filler", name, share(hit.count(), lost));
    }
    out.add("lost its start", terms.first().is_some_and(Term::is_lost));
    out.add("lost its end", terms.last().is_some_and(Term::is_lost));
    out.add(
        "lost a bracket",
        row.line.lost().next().is_some_and(|it| "([".contains(row.around(it).0)),
    );
    out.add("lost a line number", has_lost_line_number(row));
    measure_substance(row, peers, out);
}

fn measure_substance(row: &LineInfo, peers: &Peers, out: &mut Measures) {
    let lost = Vec::from_iter(row.substance().filter(|term| term.is_lost()));
    let count = |test: Test| size(lost.iter().filter(|term| test(term)).count());
    let is_trouble = |term: &Term| {
        let looks = Looks::of(&term.text);
        looks.is_alarming() || looks.is_comparison()
    };
    out.add("substance", row.substance);
    out.add("substance in the loss", share(lost.len(), row.line.lost().count()));
    out.add("loss of the substance", share(lost.len(), row.substance().count()));
    out.add(
        "rare substance lost",
        lost.iter().map(|it| peers.rarity(&it.text)).sum::<f32>().ln_1p(),
    );
    out.add("names lost", count(|it| [Form::File, Form::Name, Form::Code].contains(&it.form)));
    out.add("files gone", count(|it| it.form == Form::File && it.fate == Fate::Gone));
    out.add("trouble lost", count(is_trouble));
}

fn has_lost_line_number(row: &LineInfo) -> bool {
    let terms = &row.line.terms;
    terms.iter().enumerate().filter(|(_, term)| term.is_lost()).any(|(at, term)| {
        let (before, after) = row.around(term);
        let is_cited = terms[..at].last().map_or(after == ':', |last| {
            last.text == "line" || last.form == Form::File && ":(".contains(before)
        });
        term.form == Form::Place || term.form == Form::Number && is_cited
    })
}
