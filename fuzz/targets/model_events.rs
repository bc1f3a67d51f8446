//! The decoders of each API's events. Each line is one event's data.
#![no_main]

use std::cell::{Cell, RefCell};

use agentui_conversation::backend::http::{Anthropic, Flow, Format, OpenAi, Responses, Sink};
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

    fn note(&self, _: &str) {}
}

/// The length of an id that is made up for a call which has none.
const MADE_UP_ID: usize = 9;

/// Reads until the stream ends or fails. `expected` is the text that a plain reading of an event's JSON finds.
fn check<F: Format>(events: &str, expected: fn(&Value) -> Option<String>) {
    let (mut format, reply) = (F::default(), Collected::default());
    let mut whole = Some(String::new());
    for data in events.lines() {
        let Ok(flow) = format.read(data, &reply) else { return };
        let piece = serde_json::from_str(data).ok().as_ref().and_then(expected);
        whole = whole.zip(piece).map(|(whole, piece)| whole + &piece);
        if flow == Flow::Over {
            break;
        }
    }
    let end = format.finish(&reply);
    // Reasoning in tags is left out.
    if let Some(whole) = whole.filter(|whole| !whole.trim_start().starts_with("<th")) {
        assert_eq!(reply.text.take(), whole);
    }
    // The reply's limit bounds memory only if all that is kept was counted. A number may grow when it is rewritten.
    let kept = end.actions.iter().map(|call| call.id.len().saturating_sub(MADE_UP_ID) + call.name.len());
    assert!(kept.sum::<usize>() <= reply.received.get());
    let arguments = end.actions.iter().map(|call| call.arguments.len());
    assert!(arguments.sum::<usize>() <= 5 * reply.received.get());
}

libfuzzer_sys::fuzz_target!(|events: &str| {
    check::<OpenAi>(events, |event| {
        let delta = event.pointer("/choices/0/delta").filter(|delta| delta.is_object())?;
        let pieces = ["content", "refusal"].map(|key| &delta[key]);
        (!pieces.iter().any(|piece| piece.is_array()))
            .then(|| pieces.iter().filter_map(|piece| piece.as_str()).collect())
    });
    check::<Responses>(events, |event| {
        (event["type"] == "response.output_text.delta").then(|| event["delta"].as_str().unwrap_or_default().to_owned())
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
