//! Short numbers that stand for content.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::content::Block;
use crate::spec::Spec;

/// The same in every build, since the page and the hub compare them. It fits a JavaScript number.
pub fn of_text(text: &str) -> u64 {
    let fnv = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3));
    (fnv ^ fnv >> 53) & ((1 << 53) - 1)
}

pub fn of_value(value: &Value) -> u64 {
    of_text(&crate::values::exact(value))
}

/// A number for each block, never 0, that changes when its content does. A note names its block by it.
pub fn of_blocks(spec: &Spec) -> Vec<u64> {
    let mut taken = vec![0];
    for block in &spec.content {
        // These two are laid out from their controls.
        let is_used = |id: &String| match block {
            Block::Sample(sample) => sample.rule.control == *id,
            Block::Computed(computed) => computed.args.contains(id),
            Block::Markdown(_) | Block::Code(_) | Block::Diff(_) | Block::Image(_) => false,
        };
        // Stored drafts hold these, so the way of hashing stays as it is.
        let mut hasher = DefaultHasher::new();
        serde_json::to_string(block).ok().hash(&mut hasher);
        for control in spec.controls.iter().filter(|control| is_used(&control.id)) {
            serde_json::to_string(control).ok().hash(&mut hasher);
        }
        let mut fingerprint = hasher.finish();
        while taken.contains(&fingerprint) {
            fingerprint = fingerprint.wrapping_add(1);
        }
        taken.push(fingerprint);
    }
    taken.split_off(1)
}
