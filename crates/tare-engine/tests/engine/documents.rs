//! Pages that are written to show one rule each. The hook and the gateway test real ones.

use serde_json::json;
use tare_engine::{Call, Engine, Settings};

fn view_with(text: &str, settings: &Settings) -> String {
    let call = Call::new("mcp__web__fetch", &json!({"url": "https://a.example"}));
    let view = Engine::for_call(&call, "3f9a1c", settings).view_of(text.as_bytes(), None);
    String::from_utf8(view.text).unwrap()
}

fn view(text: &str) -> String {
    view_with(text, &Settings::default())
}

/// With a script that is worth cutting.
fn page(body: &str) -> String {
    let script = String::from_iter((0..60).map(|n| format!("track({n},'<p>');")));
    format!(
        "<!DOCTYPE html>\n<html><head><script>{script}</script></head>\n<body>{body}</body></html>\n"
    )
}

#[test]
fn each_element_keeps_its_text_apart_and_in_its_place() {
    for (body, text) in [
        (
            "<h2>A &amp; b_c</h2><a href='/x?a=1&amp;b'>go</a> <a href=#top>up</a>",
            "## A & b_c\n[go](/x?a=1&b) up",
        ),
        ("<title>1 <b> 2</title><section>3</section><section>4</section>", "1 <b> 2\n3\n4"),
        ("<dl><div><dt>key<dd>value</div></dl>", "key\n: value"),
        ("<ol start=3><li>a</li><ul><li>b</ul><li>c</ol>", "3. a\n   - b\n4. c"),
        ("<s>$9</s> $5 <img src=a alt='a <section> b'>", "~~$9~~ $5 ![a <section> b]"),
        (
            "<pre>if a:\n    b\nerror: no <b class=x>such</b> file</pre>",
            "if a:\n    b\nerror: no such file",
        ),
        (
            "<table><caption>Sums</caption><tr><th colspan=2>All<tr><td><td>2<tfoot><tr><td>3</table>",
            "Sums\n| (colspan 2) All\n| | 2\n| 3",
        ),
    ] {
        let view = view(&page(body));
        let (shown, note) = view.split_once("\n[tare: cut ").unwrap_or_else(|| panic!("{view}"));
        assert_eq!(shown.replace("\n\n", "\n"), text);
        assert!(note.ends_with("; tare recall 3f9a1c]\n"), "{note}");
    }
}

#[test]
fn the_tools_own_words_around_a_page_stay() {
    let view = view(&format!("Contents of a.example:\n{}Fetched in 2 s\n", page("<p>Hello")));
    let note = "[tare: cut 7 HTML tags and any scripts, styles and pictures; tare recall 3f9a1c]";
    assert_eq!(view, format!("Contents of a.example:\nHello\n{note}\nFetched in 2 s\n"));
}

#[test]
fn a_page_that_would_be_shown_wrongly_stays() {
    for text in [
        page(""),
        page("<ol reversed><li>a<li>b</ol>"),
        page("<ol><p>a<li>b</ol>"),
        page("a").replace("</html>", "\n(cut short)"),
        format!("```html\n{}```\n", page("a")),
    ] {
        assert_eq!(view(&text), text);
    }
    assert_eq!(
        view_with(&page("a"), &Settings { lossless: true, ..Settings::default() }),
        page("a")
    );
}

#[test]
fn a_page_is_reduced_up_to_the_limits_and_not_beyond() {
    let roomy = Settings { cap: 8 << 20, ..Settings::default() };
    let is_reduced = |body: String| view_with(&page(&body), &roomy).contains("HTML tags");
    // `html` and `body` are two levels.
    assert!(is_reduced("<blockquote>".repeat(254) + "a"));
    assert!(!is_reduced("<div></span>".repeat(255) + "a"));
    assert!(is_reduced(format!("a<!--{}-->", "x".repeat(500 << 10))));
    assert!(!is_reduced(format!("a<!--{}-->", "x".repeat(512 << 10))));
}

#[test]
fn minified_json_keeps_the_spelling_of_every_value() {
    let row = |n| format!(r#"{{"id":900719925474099{n},"total":1{n}.90,"status":"paid"}}"#);
    let text = format!("[{}]\n", [3, 4, 5, 6].map(row).join(","));
    let rows = [3, 4, 5, 6].map(|n| format!("900719925474099{n},1{n}.90")).join("\n");
    assert_eq!(
        view(&text),
        format!("[rows of {{\"id\":…,\"total\":…,\"status\":\"paid\"}}:\n{rows}]\n")
    );
}
