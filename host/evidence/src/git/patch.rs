//! One repository's diff, with the text of the files that an attribute such as `-diff` calls binary.

use agentui_core::content::diff;

use super::checkout::Checkout;
use crate::files::decode_source;

const FILE_START: &str = "\ndiff --git ";

pub fn take(checkout: &Checkout, verb: &[&str], revision: Option<&str>, paths: &[String]) -> anyhow::Result<String> {
    let text = decode_source(&checkout.patch(verb, revision, paths)?);
    if !text.contains("\nBinary files ") {
        return Ok(text);
    }
    let top = checkout.top()?;
    let hidden = called_binary(&top, &text)?;
    if hidden.is_empty() {
        return Ok(text);
    }
    // One run for each batch, so that a large picture which breaks the size limit costs only its own batch.
    let mut texts = Vec::new();
    for batch in hidden.chunks(hidden.len().div_ceil(50)) {
        let paths: Vec<_> = batch.concat().iter().map(|path| format!(":(literal){path}")).collect();
        let output = top.patch(&[verb, &["--text"]].concat(), revision, &paths).unwrap_or_default();
        let output = decode_source(&output);
        texts.extend(files_of(&output).into_iter().filter(|file| !file.contains('\0')).map(str::to_owned));
    }
    let revealed = |file| texts.iter().map(String::as_str).find(|text| text.lines().next() == str::lines(file).next());
    let best =
        |file| Some(file).filter(|file: &&str| file.contains("\nBinary files ")).and_then(revealed).unwrap_or(file);
    Ok(files_of(&text).into_iter().map(best).collect())
}

/// The old and new path of each binary file in `text` that has a `diff` attribute. Git judged the rest by their bytes.
fn called_binary(top: &Checkout, text: &str) -> anyhow::Result<Vec<Vec<String>>> {
    let inside = |path: String| Some(path.strip_prefix(&top.nested_at)?.to_owned());
    let paths_of = |file: diff::File| file.new_path.into_iter().chain(file.old_path).filter_map(inside).collect();
    let mut files: Vec<Vec<String>> =
        diff::parse(text).into_iter().filter(|file| file.is_binary).map(paths_of).collect();
    let names: Vec<_> = files.concat().into_iter().map(String::into_bytes).collect();
    let answers = top.feed(&["check-attr", "-z", "--stdin", "diff"], &names)?;
    // Each answer is a path, the attribute and its value.
    let mut values = answers.split(|byte| *byte == 0).skip(2).step_by(3);
    files.retain(|paths| values.by_ref().take(paths.len()).filter(|value| *value != b"unspecified").count() > 0);
    Ok(files)
}

pub fn files_of(text: &str) -> Vec<&str> {
    let starts = text.match_indices(FILE_START).map(|(place, _)| place + 1);
    let edges: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    edges.windows(2).map(|edge| &text[edge[0]..edge[1]]).collect()
}
