//! The decoders of OpenAI's and Anthropic's events. Each line is one event's data.
#![no_main]

use std::cell::{Cell, RefCell};

use agentui_conversation::backend::http::{Anthropic, Format, OpenAi, Sink};
use serde_json::Value;

#[derive(Default)]
struct Collected {
    text: RefCell<String>,
    received: Cell<usize>,
}

impl Sink for Collected {
    fn text(&self, chunk: &str) {
        self.text.borrow_mut().push_str(chunk);
    }

    fn receive(&self, bytes: usize) {
        self.received.update(|received| received + bytes);
    }

    fn activity(&self) {}
}

/// Reads until the stream ends or fails. `expected` is the text that a plain reading of an event's JSON finds.
fn check<F: Format>(events: &str, expected: fn(&Value) -> Option<String>) {
    let (mut progress, reply) = (F::Progress::default(), Collected::default());
    for data in events.lines() {
        let Ok(end) = F::read(&mut progress, data, &reply) else { return };
        let text = reply.text.take();
        if let Some(expected) = serde_json::from_str(data).ok().as_ref().and_then(expected) {
            assert_eq!(text, expected);
        }
        if let Some(end) = end {
            // The reply's limit bounds memory only if all that is kept was counted.
            let kept = end.actions.iter().map(|call| call.id.len() + call.name.len() + call.arguments.len());
            return assert!(kept.sum::<usize>() <= reply.received.get());
        }
    }
}

libfuzzer_sys::fuzz_target!(|events: &str| {
    check::<OpenAi>(events, |event| {
        let delta = event.pointer("/choices/0/delta").filter(|delta| delta.is_object())?;
        Some(["content", "refusal"].iter().filter_map(|key| delta[key].as_str()).collect())
    });
    check::<Anthropic>(events, |event| {
        let part = match event["type"].as_str() {
            Some("content_block_start") if event["content_block"]["type"] == "text" => &event["content_block"],
            Some("content_block_delta") if event["delta"]["type"] == "text_delta" => &event["delta"],
            _ => &Value::Null,
        };
        Some(part["text"].as_str().unwrap_or_default().to_owned())
    });
});
