//! The paths in a diff's headers.

use crate::content::unseen;

pub(super) type Paths = (Option<String>, Option<String>);

/// The old and new path of `diff --git <old> <new>`, less their prefixes.
pub(super) fn of_git_line(paths: &str) -> Paths {
    const MOST_SPACES: usize = 100;
    // A name may hold spaces. Then either both names are one file's, or later lines give them.
    let splits = || paths.match_indices(' ').take(MOST_SPACES).map(|(at, _)| (&paths[..at], &paths[at + 1..]));
    if let Some(path) = splits().find_map(|(old, new)| shared_path(&unquote(old), &unquote(new))) {
        return (Some(path.clone()), Some(path));
    }
    let split = splits().find(|(_, new)| new.trim_start_matches('"').starts_with("b/")).or(splits().next());
    let (old, new) = split.unwrap_or((paths, paths));
    of_header(old, new, false)
}

/// The path that two sides have in common, when only their prefixes differ.
fn shared_path(old: &str, new: &str) -> Option<String> {
    if old == new {
        return Some(new.to_owned());
    }
    let ((_, old), (_, new)) = (old.split_once('/')?, new.split_once('/')?);
    (old == new).then(|| new.to_owned())
}

/// The paths after `---` and `+++`. With `has_roots`, they may start with the two folders that were compared.
pub(super) fn of_header(old: &str, new: &str, has_roots: bool) -> Paths {
    let [old, new] = [old, new].map(name);
    if let Some(path) = old.as_ref().zip(new.as_ref()).filter(|_| has_roots).and_then(|(a, b)| shared_path(a, b)) {
        return (Some(path.clone()), Some(path));
    }
    let has_prefix = |path: &Option<String>, prefix| path.as_ref().is_none_or(|path| path.starts_with(prefix));
    let prefix_length = if has_prefix(&old, "a/") && has_prefix(&new, "b/") { 2 } else { 0 };
    [old, new].map(|path| path.map(|path| path[prefix_length..].to_owned())).into()
}

/// One side's path, with its prefix. `None` if the file does not exist on that side.
pub(super) fn name(side: &str) -> Option<String> {
    // A time or a revision may follow a tab.
    let (path, note) = side.split_once('\t').unwrap_or((side.trim_end(), ""));
    let is_absent = path == "/dev/null" || matches!(note.trim(), "(nonexistent)" | "(revision 0)");
    (!is_absent).then(|| unquote(path))
}

/// `diff -N` dates a file that does not exist at the start of 1970, in the local time zone.
pub(super) fn is_dated_zero(side: &str) -> bool {
    side.contains("\t1970-01-01 ") || side.contains("\t1969-12-31 ")
}

/// Git quotes unusual paths as C does, with each byte outside ASCII in octal.
pub(super) fn unquote(path: &str) -> String {
    let Some(quoted) = path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return path.to_owned() };
    let mut bytes = Vec::new();
    let mut rest = quoted.as_bytes();
    while let Some((&first, tail)) = rest.split_first() {
        let (byte, tail) = match (first, tail) {
            (b'\\', [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..]) => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), tail)
            }
            // These letters stand for the bytes from 7 to 13.
            (b'\\', [escaped, tail @ ..]) => (
                b"abtnvfr".iter().zip(7..).find(|(letter, _)| *letter == escaped).map_or(*escaped, |(_, byte)| byte),
                tail,
            ),
            _ => (first, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
    let pieces = bytes.utf8_chunks();
    pieces
        .flat_map(|piece| piece.valid().chars().chain(piece.invalid().iter().copied().map(unseen::stand_in)))
        .collect()
}
