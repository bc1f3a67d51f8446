//! The files of a diff that a program wrote, which start folded.

use agentui_core::content::diff::File;
use agentui_core::text::last_segment;

const LOCK_FILES: [&str; 7] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "packages.lock.json",
    "go.sum",
    "Package.resolved",
    "gradle.lockfile",
];
const GENERATED_ENDINGS: [&str; 9] =
    [".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", ".g.dart", ".designer.cs", ".generated.ts"];
/// A generator's notice comes within this many lines.
const NOTICE_LINES: u32 = 5;

/// Why it is folded, if it is.
pub(crate) fn reason(file: &File) -> Option<&'static str> {
    let name = last_segment(file.path()?);
    if name.ends_with(".lock") || name.ends_with(".lock.hcl") || LOCK_FILES.contains(&name) {
        return Some("lock file");
    }
    // A notice that this very change adds to a file is something to review.
    let is_original = |old_number: Option<u32>| old_number.is_some() || file.old_path.is_none();
    let mut top = (file.lines.iter().take(4 * NOTICE_LINES as usize))
        .filter(|line| line.new_number.is_some_and(|number| number <= NOTICE_LINES) && is_original(line.old_number));
    let is_notice =
        |text: &str| text.contains("@generated") || text.contains("enerated") && text.contains("DO NOT EDIT");
    (GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending)) || top.any(|line| is_notice(line.text)))
        .then_some("generated")
}
