//! The claims, over seeded input. `fuzz/` holds the same claims to input that coverage guides.

mod commands;
mod documents;
mod written_specs;

use std::cell::RefCell;
use std::collections::BTreeSet;

use agentui_core::schema::Topic;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::json;
use written_specs::{any_json, changed_example};

use crate::claims::spec::is_explained_or_sound;
use crate::claims::text;
use crate::support::{seeded, try_ask, try_spec};

/// Fewer different accepted specs than this for a type, and the generator is only testing refusals.
const LEAST_ACCEPTED: usize = 20;

fn check_every_type(topic: Topic) {
    for name in topic.types() {
        let accepted = RefCell::new(BTreeSet::new());
        let outcome = TestRunner::new(seeded(400)).run(&changed_example(topic, name), |written| {
            let outcome = try_spec(written);
            is_explained_or_sound(&outcome);
            let filled = outcome.ok().map(|spec| json!(spec).to_string());
            accepted.borrow_mut().extend(filled.filter(|spec| spec.contains(&format!(":\"{name}\""))));
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
        let count = accepted.borrow().len();
        assert!(count >= LEAST_ACCEPTED, "only {count} specs with a {name} were accepted");
    }
}

#[test]
fn any_control_is_refused_with_a_reason_or_is_sound() {
    check_every_type(Topic::Control);
}

#[test]
fn any_block_is_refused_with_a_reason_or_is_sound() {
    check_every_type(Topic::Content);
}

#[test]
fn any_view_is_refused_with_a_reason_or_is_sound() {
    check_every_type(Topic::View);
}

/// Text made of these pieces, in any order.
fn spliced(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
const MARKDOWN: &[&str] = &[
    "<img src=x>", "<script>", "[a](", "[", "]", "javascript:", "http://x", "<a@b.c>", "!", ")", "`", "```", "\n", "\n\n",
    "\"", "*", "# ", " ", "- ", "[ ] ", "> ", "|", "|-|", "{{a}}", "{{b}}", "%7B%7B", "&lt;", "é",
    "[^a]", "[^a]: ", "[a]: ", "[!NOTE]", "---\n", "a: b\n", "#a", "www.", "<br>", "\u{202e}", "    ",
];
#[rustfmt::skip]
const DIFF: &[&str] = &[
    "+x y\n", "-é y\n", " same\n", "\n", "@@ -1,2 +4294967295 @@\n", "@@\n", "diff --git é \"b\n", "--- \"\\3\n", "+++ b\n",
    "Binary files a and b differ\n", "GIT binary patch\n", "-- \n", "commit 0123456789012345678901234567890123456789\n",
    "@@@ -1,2 -1 +1,2 @@@\n", "diff --cc é\n", " +é\r\n", "Index: b\n====\n", "index 1..2\n", "Only in a: b\n", "diff -ru a b\n", "\\ é\n",
];

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn any_json_is_refused_with_a_reason_or_is_sound(written in any_json()) {
        is_explained_or_sound(&try_spec(written.clone()));
        is_explained_or_sound(&try_ask(json!({ "question": "Q", "fields": [written] })));
        is_explained_or_sound(&try_ask(json!({ "question": "Q", "options": [written], "content": written })));
        is_explained_or_sound(&try_ask(written));
    }

    #[test]
    fn any_markdown_is_inert_and_keeps_code(source in spliced(MARKDOWN, 16)) {
        text::markdown_is_inert_and_keeps_code(&source);
    }

    #[test]
    fn no_diff_hides_a_change(diff in spliced(DIFF, 12)) {
        text::a_diff_hides_no_change(&diff);
    }

    #[test]
    fn only_placeholders_are_filled(template in spliced(&["{", "{{", "}", "}}", "a", "b", ":kebab", "é"], 12)) {
        text::only_placeholders_are_filled(&template);
    }

    #[test]
    fn any_field_can_be_in_a_rule(field in "[aé <>=!]{0,8}") {
        text::any_field_can_be_in_a_rule(&field);
    }
}
