//! Markdown as GitHub shows it, and with nothing left out.

use agentui_core::content::markdown::{Images, to_document, to_html};
use agentui_core::plan::plan_preview;
use serde_json::json;

use crate::claims::markup::inert_text;
use crate::support::spec;

#[track_caller]
fn assert_has(source: &str, expected: &[&str]) {
    let html = to_html(source);
    inert_text(&html);
    expected.iter().for_each(|piece| assert!(html.contains(piece), "{piece} is not in {html}"));
}

#[test]
fn a_row_that_is_too_long_keeps_its_words() {
    let table = "| Run | Risk |\n|---|---|\n";
    assert_has(
        &format!("{table}| `find | sh` | Wipes the cache |"),
        &["<td><code>find | sh</code></td><td>Wipes the cache</td>"],
    );
    let source = format!("{table}| find | sh | Wipes the cache |");
    assert_has(&source, &["<td class=\"extra\">Wipes the cache</td>"]);
    let warnings = spec(json!({ "title": "T", "content": source })).warnings();
    assert!(warnings[0].starts_with("content[0]: The table row on line 3 has more cells"), "{warnings:?}");
}

#[test]
fn alerts_footnotes_and_links_to_headings_are_drawn() {
    assert_has("> [!CAUTION]\n> Hot.", &["<div class=\"alert caution\"><p class=\"alert-title\">Caution</p>"]);
    assert_has(
        "[^b]: Second.\n\nA[^a] b[^B].\n\n[^a]: First.\n\n[^spare]: Kept.",
        &[
            "<a href=\"#note:1\">1</a>",
            "<a href=\"#from:1\">1.</a>\n<div>\n<p>First.",
            "2.</a>\n<div>\n<p>Second.",
            "Kept.",
        ],
    );
    assert_has(
        "[go](#Gr%C3%B6%C3%9Fe-x-1)\n# Größe: `x`\n# Größe x",
        &["<a href=\"#größe-x-1\">", "<h2 data-anchor=\"größe-x\">", "<h2 data-anchor=\"größe-x-1\">"],
    );
}

#[test]
fn front_matter_is_a_table_and_a_rule_is_not_front_matter() {
    let source = "---\r\nname: Move\r\nsteps:\r\n  - one\r\n  - two\r\n---\r\n# Plan";
    assert_has(source, &["name</td>\n<td>Move</td>", "steps</td>\n<td>  - one\n  - two</td>", "<h2>Plan</h2>"]);
    assert!(to_document(source, &Images::new()).sections[0].html.contains("data-lines=\"7 7\""));
    let read = |line_end| spec(json!({ "title": "T", "content": source.replace("\r\n", line_end) }));
    assert_eq!(read("\r"), read("\n"));
    assert_has("---\nJust a line.\n\n---\n", &["<hr />\n<p>Just a line.</p>"]);
}

#[test]
fn an_image_is_drawn_only_if_it_was_read() {
    let images = Images::from([("a.png".to_owned(), "copy".to_owned())]);
    let html = &to_document("![*Flow* chart](a.png) ![](b.png) ![](https://x.test/c.png)", &images).sections[0].html;
    assert!(html.contains("<img data-asset=\"copy\" alt=\"Flow chart\""), "{html}");
    assert_eq!(inert_text(html).split_whitespace().collect::<Vec<_>>(), ["b.png", "https://x.test/c.png"]);
}

#[test]
fn only_a_definition_that_a_link_uses_is_left_out() {
    let text = inert_text(&to_html("See [docs].\n\n[docs]: https://x.test\n[Warning]: irreversible\n"));
    assert_eq!(text, "See docs.\n[Warning]: irreversible\n");
}

#[test]
fn a_control_that_fills_a_block_gets_no_inferred_view() {
    let opens_frame = |bind: bool| {
        let controls = json!([{ "id": "gap", "type": "slider", "max": 40, "unit": "px" }]);
        let content = json!({ "kind": "code", "value": "gap: {{gap}}px", "bind": bind });
        plan_preview(&spec(json!({ "title": "T", "controls": controls, "content": content })), false).opens_frame
    };
    assert_eq!([false, true].map(opens_frame), [true, false]);
}

#[test]
fn a_very_long_fence_comes_in_parts_that_know_their_lines() {
    let code: String = (1..=20_000).map(|line| format!("let step_{line} = 1;\n")).collect();
    for line_end in ["\n", "\r\n"] {
        let source = format!("---\na: b\n---\n```rust\n{code}```\n\nAfter").replace('\n', line_end);
        let (sections, mut joined) = (to_document(&source, &Images::new()).sections, String::new());
        assert!(sections.len() > 8 && sections.iter().all(|section| section.html.len() < 50_000));
        for (_, rest) in sections.iter().filter_map(|section| section.html.split_once("data-from=\"")) {
            let (line, rest) = rest.split_once("\"><code>").unwrap();
            assert_eq!(line.parse(), Ok(5 + joined.lines().count()));
            joined += rest.split_once("</code>").unwrap().0;
        }
        assert_eq!(joined, code);
        assert!(sections[1].html.contains(&format!("data-from=\"{}\"", sections[1].first_line)));
    }
    let diagram = to_document(&format!("```mermaid\n{code}```"), &Images::new());
    assert!(diagram.sections.iter().all(|section| section.html.contains("data-language=\"\"")));
}
