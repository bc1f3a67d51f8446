//! The whole of each changed file, read with its diff, so that the page can show more context after the files move on.

use std::collections::BTreeMap;

use agentui_core::fingerprint;
use agentui_core::limits::CONTEXT_BYTES;

use super::patch::files_of;

/// Files are kept in this many packs, by their names. A later round stores only the packs in which a file differs.
const PACKS: u64 = 16;
/// A file that is larger is left out, so that it does not take the room of all the others.
const LARGEST_FILE: usize = CONTEXT_BYTES / 8;

/// `whole` is `diff` with every line of context. A file that `diff` already shows in full is left out.
pub fn packs(diff: &str, whole: &str) -> Vec<String> {
    let sizes: BTreeMap<_, _> = files_of(diff).into_iter().map(|file| (file.lines().next(), file.len())).collect();
    let (mut packs, mut room) = (BTreeMap::<u64, String>::new(), CONTEXT_BYTES);
    for file in files_of(whole) {
        let opening = file.lines().next();
        if sizes.get(&opening).is_some_and(|size| *size != file.len()) && file.len() <= LARGEST_FILE.min(room) {
            room -= file.len();
            *packs.entry(fingerprint::of_text(opening.unwrap_or_default()) % PACKS).or_default() += file;
        }
    }
    packs.into_values().collect()
}
