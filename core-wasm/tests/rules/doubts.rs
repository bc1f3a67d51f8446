use serde_json::{Value, json};

use crate::support::spec;

fn doubts(title: &str, block: Value) -> String {
    spec(json!({ "title": title, "controls": ["name"], "content": [block] })).warnings().join("\n")
}

#[test]
fn a_probable_mistake_is_named_at_its_place() {
    for (title, block, expected) in [
        ("Q", json!({ "kind": "code", "value": "class {{name:pascal}}" }), "content[0]: {{name}} is shown as written"),
        ("Q", json!({ "kind": "code", "value": "{{ name }}", "bind": true }), "content[0]: bind is on, but nothing"),
        ("Q", json!("One.\\n\\nTwo."), "content[0]: it has \\n written out"),
        ("Call it {{name}}?", json!("Text"), "title: {{name}} is shown as written"),
    ] {
        let found = doubts(title, block);
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_bound_block_and_someone_elses_template_raise_no_doubt() {
    assert_eq!(doubts("Q", json!({ "kind": "markdown", "value": "{{name}}", "bind": true })), "");
    assert_eq!(doubts("Q", json!({ "kind": "code", "value": "{{user}} \"\\n\\n\"" })), "");
}
