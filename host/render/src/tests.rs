use agentui_core::content::diff::LineKind;
use agentui_testkit::claims::markup::inert_text;
use agentui_testkit::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::chunk::CHUNK_LINES;
use crate::*;

pub(crate) fn definition(block: Value) -> Arc<Definition> {
    let spec = json!({
        "schemaVersion": 1, "title": "?", "content": [block], "controls": [], "actions": [],
        "comment": {}, "preview": {},
    });
    serde_json::from_value(json!({ "origin": "create", "spec": spec })).unwrap()
}

pub(crate) fn no_text(_: &str) -> io::Result<String> {
    Err(io::ErrorKind::NotFound.into())
}

fn listing(block: Value) -> Arc<Listing> {
    Arc::clone(&Rendering::new(&definition(block), &no_text).listings[0])
}

/// The text of each line's `code` element.
fn code_lines(html: &str) -> Vec<String> {
    html.split("<code>").skip(1).map(|rest| inert_text(rest.split_once("</code>").unwrap().0)).collect()
}

/// Every chunk has a place in the outline, is inert, and shows its lines as they were written.
fn check(listing: &Listing) {
    let groups = (1..).map_while(|group| listing.fetch("files", group, false));
    let outline = listing.outline() + &groups.collect::<String>();
    inert_text(&outline);
    for (place, paired) in listing.files().iter().enumerate() {
        // In the split layout an added line is drawn beside the one that it replaces, which may be in an earlier chunk.
        let mut split_text = String::new();
        for (chunk, lines) in paired.file.lines.chunks(CHUNK_LINES).enumerate() {
            assert!(outline.contains(&format!("data-chunk=\"{}/{place}/{chunk}\"", listing.digest)), "{outline}");
            let [unified, split] = [false, true].map(|is_split| listing.chunk(place, chunk, is_split, true).unwrap());
            let unified_text = inert_text(&unified);
            split_text += &inert_text(&split);
            assert!(lines.iter().all(|line| unified_text.contains(line.text) && split_text.contains(line.text)));
            let code = lines.iter().filter(|line| !matches!(line.kind, LineKind::Hunk | LineKind::Remark));
            assert_eq!(code_lines(&unified), code.map(|line| line.text).collect::<Vec<_>>());
        }
        assert_eq!(listing.chunk(place, paired.file.lines.len().div_ceil(CHUNK_LINES), false, true), None);
    }
}

fn any_line() -> impl Strategy<Value = String> {
    let pieces = vec!["let ", "a", "é", " = ", "\"", "/*", "<b>", "&lt;", "{{a}}", "{{", "1", "\t"];
    prop::collection::vec(select(pieces), 0..7).prop_map(|pieces| pieces.concat())
}

/// Runs of lines, some long enough to be folded or to cross into another chunk.
fn any_text(starts: Vec<&'static str>) -> impl Strategy<Value = String> {
    let run = (select(starts), any_line(), prop_oneof![24 => Just(1), 4 => 2..16_usize, 1 => Just(CHUNK_LINES - 3)]);
    prop::collection::vec(run.prop_map(|(start, line, count)| format!("{start}{line}\n").repeat(count)), 1..8)
        .prop_map(|runs| runs.concat())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_diff_is_drawn_whole_and_inert(
        value in any_text(vec!["+", "-", "+x y ", "-x y ", " ", "@@ -1,3 +1,3 @@ ", "diff --git a b\nBinary files ", "--- a\n+++ "]),
        filename in any_line(),
    ) {
        check(&listing(json!({ "kind": "diff", "value": value, "filename": filename + ".rs" })));
    }

    #[test]
    fn any_code_is_drawn_whole_and_inert(value in any_text(vec![""]), bind: bool) {
        let listing = listing(json!({ "kind": "code", "value": value, "language": "rust", "bind": bind }));
        check(&listing);
        let slots = listing.outline().matches("data-bind=\"{{a}}\"").count();
        prop_assert_eq!(slots, if bind { value.matches("{{a}}").count() } else { 0 });
    }
}

#[test]
fn a_definition_is_rendered_once_for_its_snapshots_and_chunks() {
    let diff = |value| definition(json!({ "kind": "diff", "value": value }));
    let (first, second) = (diff("+a"), diff("+b"));
    let renderings = Renderings::default();
    let for_page = |definition: &Arc<Definition>| Arc::clone(&renderings.of(definition, &no_text).page);
    let find = |definition: &Arc<Definition>, digest| renderings.of(definition, &no_text).listing(digest);
    let rendering = renderings.of(&first, &no_text);
    let digest = rendering.listings[0].digest;
    assert!(Arc::ptr_eq(&for_page(&first), &rendering.page));
    assert!(Arc::ptr_eq(&find(&first, digest).unwrap(), &rendering.listings[0]));
    assert!(find(&second, digest).is_none(), "one question's key opens no other's listing");

    let kept = Arc::downgrade(&rendering);
    drop((rendering, first));
    for_page(&second);
    assert_eq!(kept.strong_count(), 0, "it outlived its definition");
}

#[test]
fn a_line_full_of_placeholders_takes_no_time() {
    let (value, started) = ("{{a}} ".repeat(50_000), std::time::Instant::now());
    let outline = listing(json!({ "kind": "code", "value": value, "bind": true })).outline();
    assert_eq!(outline.matches("data-bind").count(), 50_000);
    assert!(started.elapsed().as_secs() < 10);
}

#[test]
fn renderings_go_when_they_are_over_the_bound_or_unused() {
    let texts = ["a", "b", "c"].map(|word| definition(json!({ "kind": "markdown", "value": word.repeat(10_000) })));
    let renderings = Renderings::within(50_000);
    let kept = texts.each_ref().map(|text| Arc::downgrade(&renderings.of(text, &no_text)));
    assert_eq!(kept.each_ref().map(|kept| kept.strong_count()), [0, 1, 1]);
    renderings.expire(std::time::Duration::ZERO, &texts[1..2]);
    assert_eq!(kept.each_ref().map(|kept| kept.strong_count()), [0, 1, 0]);
}

#[test]
fn a_text_that_cannot_be_read_says_so() {
    let lost = definition(json!({ "kind": "diff", "value": "", "stored": "abc" }));
    let shown = json!(Rendering::new(&lost, &no_text).page.spec.content[0]);
    assert!(shown["html"].as_str().unwrap().contains("cannot read <code>blobs/abc</code>"), "{shown}");
}

/// The HTML with every place that is fetched once replaced by what the page would fetch for it.
fn fetched_whole(block: Value) -> (usize, String) {
    let rendering = Rendering::new(&definition(block), &no_text);
    let opening = json!(rendering.page.spec.content[0])["html"].as_str().unwrap().to_owned();
    let mut whole = opening.clone();
    for address in opening.split("data-chunk=\"").skip(1).map(|rest| rest.split_once('"').unwrap().0) {
        let [digest, part, chunk] = address.split('/').collect::<Vec<_>>()[..] else { panic!("{address}") };
        let chunked = rendering.chunked(digest.parse().unwrap()).unwrap();
        whole += &chunked.fetch(part, chunk.parse().unwrap(), false).unwrap();
    }
    (opening.len(), whole)
}

#[test]
fn a_long_document_opens_small_and_is_all_there() {
    let numbered = |line: fn(usize) -> String| (0..9_000).map(line).collect::<String>();
    for value in [
        numbered(|n| format!("## Step w{n}w\n\nSome text.\n\n")),
        numbered(|n| format!("1. An item of a very long list, which goes on and on and on, w{n}w\n")),
        "|a|b|\n|-|-|\n".to_owned()
            + &numbered(|n| format!("| A row of a very long table, which goes on and on | w{n}w |\n")),
    ] {
        let (opening, whole) = fetched_whole(json!({ "kind": "markdown", "value": value }));
        assert!(opening * 4 < whole.len(), "{opening} of {}", whole.len());
        let text = inert_text(&whole);
        let found: std::collections::BTreeSet<usize> = text.split('w').filter_map(|word| word.parse().ok()).collect();
        assert_eq!(found.len(), 9_000);
    }
}

#[test]
fn a_diff_of_many_files_opens_small_and_is_all_there() {
    let value: String = (0..500).map(|n| format!("--- a/f{n}\n+++ b/f{n}\n@@ -1 +1 @@\n-a\n+b\n")).collect();
    let block = json!({ "kind": "diff", "value": value });
    let ((opening, whole), tree) = (fetched_whole(block.clone()), listing(block).fetch("tree", 0, false).unwrap());
    assert!(opening * 10 < whole.len());
    assert!(whole.contains("500 files changed"));
    assert!(
        (0..500)
            .all(|n| tree.contains(&format!("\"place\":{n},")) && whole.contains(&format!("data-anchor=\"file-{n}\"")))
    );
}

#[test]
fn only_lines_that_are_known_to_be_unchanged_fold() {
    let folds = |value: String| listing(json!({ "kind": "diff", "value": value })).outline().contains("class=\"fold\"");
    assert!(folds(format!("@@ -1,20 +1,21 @@\n{}+a", " same\n".repeat(20))));
    assert!(!folds(format!("{}+a", "prose\n".repeat(20))));
    assert!(!folds(" f | 2 +-\n".repeat(20)));
}
