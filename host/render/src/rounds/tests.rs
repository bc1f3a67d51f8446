use agentui_core::content::diff::LineKind;
use agentui_core::content::markdown::{Document, Images};
use agentui_core::question::Note;
use agentui_testkit::claims::markup::inert_text;
use agentui_testkit::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::*;
use crate::tests::{definition, no_text};

fn diff_of(old: &[String], new: &[String]) -> String {
    let [old, new] = [old, new].map(|lines| lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    similar::TextDiff::from_lines(&old, &new).unified_diff().header("a/f", "b/f").to_string()
}

/// Each edit is a place, how many lines go there, and how many new ones come. No two lines are alike.
fn edited(lines: &[String], edits: &[(usize, usize, usize)], name: &str) -> Vec<String> {
    let mut lines = lines.to_vec();
    for (edit, (at, gone, come)) in edits.iter().enumerate() {
        let at = at % lines.len();
        let span = at..lines.len().min(at + gone);
        lines.splice(span, (0..*come).map(|line| format!("a line of {name} {edit} {line}")));
    }
    lines
}

fn any_edits() -> impl Strategy<Value = Vec<(usize, usize, usize)>> {
    prop::collection::vec((0..80_usize, 0..3_usize, 1..4_usize), 1..5)
}

fn base() -> Vec<String> {
    (0..80).map(|line| format!("a line of the base {line}")).collect()
}

fn any_document() -> impl Strategy<Value = String> {
    let pieces = vec![
        "one ",
        "two ",
        "three ",
        "**four** ",
        "`<five>` ",
        "[six](http://a) ",
        "[six](http://b) ",
        "& ",
        "\n",
        "\n\n",
        "\n\n- ",
        "\n- [x] ",
        "\n\n# ",
        "\n\n```\nseven two\n```\n\n",
        "\n\n|a|b|\n|-|-|\n|one|two|\n",
        "\n\n> ",
        "~~eight~~ ",
    ];
    prop::collection::vec(select(pieces), 0..25).prop_map(|pieces| pieces.concat())
}

/// The words of some HTML, without those in the elements that start with one of `openings`.
fn words_without(html: &str, openings: &[&str]) -> Vec<String> {
    let (mut kept, mut depth) = (String::new(), 0);
    for (tag, text) in html.split('<').filter_map(|piece| piece.split_once('>')) {
        let is_mark = |start: &str| tag.starts_with(&format!("{start}del")) || tag.starts_with(&format!("{start}ins"));
        if depth > 0 {
            depth += i32::from(is_mark("")) - i32::from(is_mark("/"));
        } else if openings.iter().any(|opening| tag.starts_with(opening)) {
            depth = 1;
        }
        kept += if depth == 0 { text } else { "" };
    }
    kept.chars().filter(|char| !char.is_whitespace()).map(String::from).collect()
}

fn html_of(document: &Document) -> String {
    document.sections.iter().map(|section| section.html.as_str()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The diffs have only their hunks, so each must fill the other's gaps.
    #[test]
    fn the_changes_between_two_diffs_turn_one_result_into_the_other(first in any_edits(), second in any_edits(), keeps: bool) {
        let was = edited(&base(), &first, "one");
        let now = edited(if keeps { was.clone() } else { base() }.as_slice(), &second, "two");
        let [old, new] = [&was, &now].map(|lines| Arc::new(Listing::of_diff(diff_of(&base(), lines), None, String::new())));
        let changes = changes::between(&old, &new, &[], &[], Budget::new());
        let (paired, mut rebuilt) = (&changes.files()[0], was.clone());
        prop_assert!(paired.is_comparison);
        inert_text(&changes.outline());
        for line in paired.file.lines.iter().rev().filter(|line| line.kind == LineKind::Removed) {
            prop_assert_eq!(rebuilt.remove(line.old_number.unwrap() as usize - 1), line.text);
        }
        for line in paired.file.lines.iter().filter(|line| line.kind == LineKind::Added) {
            rebuilt.insert(line.new_number.unwrap() as usize - 1, line.text.to_owned());
        }
        prop_assert_eq!(rebuilt, now);
    }

    #[test]
    fn a_note_is_on_its_own_text_or_is_outdated(first in any_edits(), second in any_edits(), is_diff: bool) {
        let was = edited(&base(), &first, "one");
        let now = edited(&was, &second, "two");
        let [old, new] = [&was, &now].map(|lines| definition(match is_diff {
            true => json!({ "kind": "diff", "value": diff_of(&base(), lines) }),
            false => json!({ "kind": "markdown", "value": lines.join("\n"), "read": { "from": "f", "at": 0 } }),
        }));
        let on_line = |line: usize| json!({ "block": 0, "at": 0, "file": "f", "lines": [line, line], "text": "" });
        let mut notes: Vec<Note> = (1..=was.len()).map(|line| serde_json::from_value(on_line(line)).unwrap()).collect();
        notes.retain(|note| noted_text(note, &old, &no_text).is_some());
        let before = notes.clone();
        carry(&mut notes, &old, &new, &no_text);
        for (note, before) in notes.iter().zip(&before) {
            let text = &was[before.annotation.lines.unwrap()[0] as usize - 1];
            let expected = now.iter().position(|line| line == text).map(|place| [place as u32 + 1; 2]);
            prop_assert_eq!(note.annotation.lines.filter(|_| !note.annotation.outdated), expected);
            prop_assert_eq!(note.rewrite.as_ref().map(|rewrite| &rewrite.was), expected.is_none().then_some(text));
        }
        // The agent takes it all back.
        carry(&mut notes, &new, &old, &no_text);
        prop_assert!(notes.iter().map(|note| &note.annotation).eq(before.iter().map(|note| &note.annotation)));
    }

    #[test]
    fn a_marked_document_is_inert_and_holds_both_versions(same in any_document(), was in any_document(), now in any_document()) {
        let [old, new] = [was, now].map(|text| to_document(&format!("{same}{text}{same}"), &Images::new()));
        let (old_html, new_html, mut marked) = (html_of(&old), html_of(&new), new);
        words::mark(&old, &mut marked, Budget::new());
        let html = html_of(&marked);
        inert_text(&html);
        prop_assert_eq!(words_without(&html, &["del class"]), words_without(&new_html, &[]), "{}", html);
        prop_assert_eq!(words_without(&html, &["ins"]), words_without(&old_html, &[]), "{}", html);
    }
}

#[test]
fn a_change_that_leaves_the_new_lines_alone_is_still_shown() {
    let head = "diff --git a/f b/f\n";
    let hunk = |removed: &str| format!("--- a/f\n+++ b/f\n@@ -1 +1 @@\n-{removed}\n+new\n");
    let old = Arc::new(Listing::of_diff(format!("{head}{}", hunk("a")), None, String::new()));
    for (text, shown) in [
        (format!("{head}{}", hunk("precious")), "precious"),
        (format!("{head}old mode 100644\nnew mode 100755\n{}", hunk("a")), "100755"),
        ("--- a/g\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n".to_owned(), "no longer in the diff"),
    ] {
        let outline =
            changes::between(&old, &Arc::new(Listing::of_diff(text, None, String::new())), &[], &[], Budget::new())
                .outline();
        assert!(outline.contains(shown), "{outline}");
    }
}

#[test]
fn the_same_words_with_another_meaning_are_a_change() {
    for (was, now) in [
        ("See [the docs](http://a) now", "See [the docs](http://b) now"),
        ("- [ ] Do it", "- [x] Do it"),
        ("First back it up", "First ~~back it up~~"),
        ("- a\n- b", "- a\n  - b"),
        ("|a|b|c|\n|-|-|-|\n|d|yes||", "|a|b|c|\n|-|-|-|\n|d||yes|"),
    ] {
        let mut marked = to_document(now, &Images::new());
        assert_eq!(words::mark(&to_document(was, &Images::new()), &mut marked, Budget::new()), 1);
        assert!(html_of(&marked).contains("<ins>"));
    }
}

#[test]
fn a_comparisons_hunks_name_their_function() {
    let hunk = |start: usize, heading: &str, middle: &str, value: &str| {
        let context = "     same\n".repeat(4);
        format!("@@ -{start},10 +{start},10 @@{heading}\n {middle}\n{context}-    old\n+    {value}\n{context}")
    };
    let [old, new] = ["one", "two"].map(|value| {
        let hunks = [
            hunk(10, " fn given()", "    same", value),
            hunk(40, " fn outer()", "fn nearer()", value),
            hunk(70, "", "    same", value),
        ];
        Arc::new(Listing::of_diff(format!("--- a/f\n+++ b/f\n{}", hunks.concat()), None, String::new()))
    });
    let changes = changes::between(&old, &new, &[], &[], Budget::new());
    let hunks = changes.files()[0].file.lines.iter().filter(|line| line.kind == LineKind::Hunk);
    assert_eq!(hunks.map(|line| line.text).collect::<Vec<_>>(), ["fn given()", "fn nearer()", ""]);
}
