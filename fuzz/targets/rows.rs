//! A sample's rows from CSV, TSV, JSON or JSON Lines.
#![no_main]

use agentui_testkit::claims::spec::is_explained_or_sound;
use agentui_testkit::support::try_spec;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (rule, total) in [("ms > limit", Some("calls")), ("tier == limit", None)] {
        // The tests' files are their own paths.
        let sample =
            json!({ "kind": "sample", "label": "L", "source": "S", "rule": rule, "total": total, "path": text });
        let limit = json!({ "id": "limit", "default": 100 });
        is_explained_or_sound(&try_spec(json!({ "title": "T", "controls": [limit], "content": sample })));
    }
});
