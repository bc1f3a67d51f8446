//! The arguments that several tools take.

use std::time::Duration;

use agentui_core::limits::{MODULE_BYTES, megabytes};
use agentui_core::read::Fields;

pub fn read_session_id(fields: &mut Fields) -> Option<String> {
    fields.required("sessionId", "the id that ui_ask or ui_create returned")?.string()
}

pub fn read_since(fields: &mut Fields) -> Option<u32> {
    Some(fields.optional("sinceSeq")?.whole(0..=u64::MAX)?.try_into().unwrap_or(u32::MAX))
}

pub fn read_module(fields: &mut Fields) -> Option<String> {
    let node = fields.optional("previewModule")?;
    let module = node.string()?;
    if module.len() > MODULE_BYTES {
        return node.fail(|| format!("found {}; the limit is {}", megabytes(module.len()), megabytes(MODULE_BYTES)));
    }
    Some(module)
}

pub fn read_timeout(fields: &mut Fields, longest_wait: Duration) -> u64 {
    const USUAL_MS: u64 = 240_000;
    let read = |node: agentui_core::read::Node| node.ensure(node.number()?, |ms| *ms >= 0.0, "milliseconds, 0 or more");
    let asked = fields.optional("timeoutMs").and_then(read).map_or(USUAL_MS, |ms| ms as u64);
    asked.min(longest_wait.as_millis().try_into().unwrap_or(u64::MAX))
}
