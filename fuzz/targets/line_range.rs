//! A code block's `lines`, as text and as JSON.
#![no_main]

use agentui_core::content::Block;
use agentui_testkit::support::try_spec;
use serde_json::{Value, json};

const CODE: &str = "1\n2\r\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = serde_json::from_str::<Value>(text).ok().filter(|lines| !lines.is_null());
    for lines in parsed.into_iter().chain([text.into()]) {
        let written = lines.as_str().map_or_else(|| lines.to_string(), str::to_owned);
        let block = json!({ "kind": "code", "value": CODE, "lines": lines });
        let Ok(spec) = try_spec(json!({ "title": "T", "content": block })) else { continue };
        let Block::Code(code) = &spec.content[0] else { panic!("not code") };
        let ends: Vec<u32> = written.split(|char: char| !char.is_ascii_digit()).flat_map(str::parse).collect();
        let shown = code.value.lines().map(|line| line.parse::<u32>().unwrap());
        assert!(ends.len() <= 2 && shown.eq(ends[0]..=ends[ends.len() - 1].min(12)));
        assert_eq!(code.first_line, Some(ends[0]));
    }
});
