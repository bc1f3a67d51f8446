//! Reads what git, svn, hg and `diff -u` write, and also what agents type: no headers, or hunk counts that are wrong.

use super::hunk::Hunk;
use super::opening::{self, Expect};
use super::{File, Line, LineKind, Relation, names};
use crate::content::unseen;

/// `git format-patch` signs off with this.
const SIGNATURE: &str = "-- ";

/// The files of a unified diff. [`super::read`] also checks that the text is one.
pub fn parse(text: &str) -> Vec<File<'_>> {
    parse_lines(&lines(text)).files
}

pub(super) fn lines(text: &str) -> Vec<&str> {
    let mut lines = unseen::lines(text.trim_start_matches('\u{feff}'));
    while lines.pop_if(|line| bare(line).is_empty()).is_some() {}
    lines
}

pub(super) struct Parsed<'a> {
    pub files: Vec<File<'a>>,
    pub doubt: Option<Doubt>,
}

/// A sign that a program's diff was cut or edited on its way here.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doubt {
    /// A hunk has fewer lines than its header promised.
    CutShort,
    /// After a hunk and a stray line come more lines that look like changes.
    Uncounted,
}

pub(super) fn parse_lines<'a>(lines: &[&'a str]) -> Parsed<'a> {
    let (files, file, is_after_stray, doubt) = Default::default();
    let mut parser = Parser { files, file, expect: Expect::Lines, hunk: Hunk::UNNUMBERED, is_after_stray, doubt };
    let mut rest = lines;
    while !rest.is_empty() {
        rest = &rest[parser.take(rest)..];
    }
    // Up to three blank lines of context are lost whenever a diff's end is trimmed.
    if matches!(parser.hunk.promised(), (old @ 0..=3, new) if old == new) {
        parser.hunk = Hunk::UNNUMBERED;
    }
    parser.finish_file();
    Parsed { files: parser.files, doubt: parser.doubt }
}

/// Only a line of code can have a carriage return that matters.
fn bare(line: &str) -> &str {
    line.trim_end_matches('\r')
}

/// A commit message has rules and list items that start with a dash too.
fn looks_like_a_change(line: &str) -> bool {
    let is_prose = line.bytes().all(|byte| byte == b'-')
        || line.strip_prefix("- ").is_some_and(|rest| !rest.starts_with(char::is_whitespace));
    line.starts_with(['+', '-']) && !is_prose
}

struct Parser<'a> {
    files: Vec<File<'a>>,
    file: File<'a>,
    /// With `Nothing`, this is prose such as a commit message, where a dash starts a list item and removes nothing.
    expect: Expect,
    hunk: Hunk,
    /// The last hunk was followed by a line that belongs to no diff, and nothing has begun since.
    is_after_stray: bool,
    doubt: Option<Doubt>,
}

impl<'a> Parser<'a> {
    /// Takes what starts at the first line, and says how many lines that was.
    fn take(&mut self, lines: &[&'a str]) -> usize {
        let [line, next, third] = [0, 1, 2].map(|index| lines.get(index).copied().map_or("", bare));
        if self.is_in_header() && self.take_header(line, next) {
            return 1;
        }
        if let Some((file, expect)) = opening::read(line, next) {
            self.open(file, expect);
        } else if self.is_pair_of_paths(line, next, third) {
            self.take_paths(line, next, third);
            return 2;
        } else if line.starts_with("@@") {
            self.finish_hunk();
            (self.hunk, self.expect) = (Hunk::of(line), Expect::Lines);
            self.file.lines.push(Line::unsigned(LineKind::Hunk, line));
        } else if opening::starts_commit(line) {
            self.open(File::default(), Expect::Nothing);
            self.remark(line);
        } else if self.expect == Expect::Nothing {
            if self.is_after_stray && looks_like_a_change(line) {
                self.doubt.get_or_insert(Doubt::Uncounted);
            }
            self.remark(line);
        } else if self.is_in_header() && (self.hunk.split(line).is_none() || line == SIGNATURE) {
            self.take_other_header(line);
        } else {
            self.expect = Expect::Lines;
            self.take_body(lines[0]);
        }
        1
    }

    fn is_in_header(&self) -> bool {
        matches!(self.expect, Expect::GitHeader | Expect::Paths)
    }

    fn open(&mut self, mut file: File<'a>, expect: Expect) {
        // `svn diff --git` opens each file twice.
        if self.expect == Expect::Paths && expect == Expect::GitHeader && self.file.lines.is_empty() {
            file.header.splice(..0, std::mem::take(&mut self.file).header);
        }
        self.set_preamble_aside();
        self.finish_file();
        (self.file, self.expect) = (file, expect);
    }

    /// Whatever comes before the first header, and is under no `@@`, is about the diff and not part of it.
    fn set_preamble_aside(&mut self) {
        if self.file.path().is_none() && self.file.count(LineKind::Hunk) == 0 {
            self.file.lines.iter_mut().for_each(|line| line.kind = LineKind::Remark);
        }
    }

    /// A removed `-- a` before an added `++ b` looks the same as a header, so the hunk's counts decide.
    fn is_pair_of_paths(&self, line: &str, next: &str, third: &str) -> bool {
        let is_body = match self.hunk.promised() {
            (0, _) | (_, 0) => false,
            (1, 1) => true,
            _ => self.hunk.is_merge() || !third.starts_with("@@"),
        };
        line.starts_with("--- ") && next.starts_with("+++ ") && !is_body
    }

    fn take_paths(&mut self, old_line: &'a str, new_line: &'a str, hunk: &str) {
        let (old, new) = (&old_line[4..], &new_line[4..]);
        let named = names::name(new).or_else(|| names::name(old)).unwrap_or_default();
        let is_same_file = self.is_in_header() && self.file.path().is_none_or(|path| named.ends_with(path));
        if !is_same_file {
            // Times mean that `diff` compared two files. Without them, two names are a typed rename.
            let relation = if old.contains('\t') { Relation::Compared } else { Relation::Changed };
            if self.expect == Expect::GitHeader
                && self.file.relation == Relation::Compared
                && self.file.fate().is_some()
            {
                // The opening line's two names could not be told apart, and these lines settle them.
                (self.file.old_path, self.file.new_path) = (None, None);
            } else {
                self.open(File { relation, ..File::default() }, Expect::Lines);
            }
        }
        if self.file.path().is_none() {
            (self.file.old_path, self.file.new_path) = names::of_header(old, new, !self.file.header.is_empty());
        }
        if names::name(old).is_none() || names::is_dated_zero(old) && hunk.starts_with("@@ -0,0 ") {
            self.file.old_path = None;
        }
        if names::name(new).is_none() || names::is_dated_zero(new) && hunk.contains(" +0,0 @@") {
            self.file.new_path = None;
        }
        self.file.header.extend([old_line, new_line]);
        self.expect = Expect::Lines;
    }

    /// Takes a line whose whole meaning shows in the file's heading.
    fn take_header(&mut self, line: &'a str, next: &str) -> bool {
        let file = &mut self.file;
        let after = |start: &str| line.strip_prefix(start).map(names::unquote);
        if let Some(path) = after("rename from ") {
            (file.old_path, file.relation) = (Some(path), Relation::Changed);
        } else if let Some(path) = after("copy from ") {
            (file.old_path, file.relation) = (Some(path), Relation::Copied);
        } else if let Some(path) = after("rename to ").or(after("copy to ")) {
            file.new_path = Some(path);
        } else if let Some(mode) = line.strip_prefix("new file mode ") {
            file.old_path = None;
            // A new program or link is not an ordinary new file.
            if mode != "100644" {
                return false;
            }
        } else if line.starts_with("deleted file mode") {
            file.new_path = None;
        } else if ["Binary file", "GIT binary patch", "Cannot display: "].iter().any(|start| line.starts_with(start)) {
            file.is_binary = true;
        } else {
            let is_a_parent = line.starts_with("--- ") && next.starts_with("--- ") && file.relation == Relation::Merged;
            let starts = ["index ", "similarity index ", "dissimilarity index ", "===="];
            if !is_a_parent && !starts.iter().any(|start| line.starts_with(start)) {
                return false;
            }
        }
        file.header.push(line);
        true
    }

    fn take_other_header(&mut self, line: &'a str) {
        if line == SIGNATURE {
            self.expect = Expect::Nothing;
        }
        if self.file.is_binary && line != SIGNATURE {
            self.file.header.push(line);
        } else {
            self.remark(line);
        }
    }

    fn take_body(&mut self, line: &'a str) {
        let is_signature = self.hunk.is_complete() && bare(line) == SIGNATURE;
        if let Some((signs, text)) = self.hunk.split(line).filter(|_| !is_signature) {
            self.file.lines.push(self.hunk.take(signs, text));
        } else if let Some(rest) = line.strip_prefix('\\') {
            let (signs, text) = line.split_at(line.len() - rest.trim_start_matches(' ').len());
            self.file.lines.push(Line { signs, ..Line::unsigned(LineKind::Remark, bare(text)) });
        } else if line.starts_with("*** ") {
            self.remark(bare(line));
        } else if !self.hunk.is_complete() {
            // Editors strip the space from an empty context line, and people leave it off others.
            self.file.lines.push(self.hunk.take("", line));
        } else if !bare(line).is_empty() {
            self.remark(bare(line));
            // A program's counts can be trusted, so what follows its hunk is prose. A typed hunk may go on.
            if self.file.is_from_a_program() {
                self.expect = Expect::Nothing;
                self.is_after_stray = !is_signature && !line.starts_with("Property changes on: ");
            }
        }
    }

    fn remark(&mut self, text: &'a str) {
        self.file.lines.push(Line::unsigned(LineKind::Remark, text));
    }

    fn finish_hunk(&mut self) {
        if self.hunk.promised() != (0, 0) && self.file.is_from_a_program() {
            self.doubt.get_or_insert(Doubt::CutShort);
        }
        (self.hunk, self.is_after_stray) = (Hunk::UNNUMBERED, false);
    }

    fn finish_file(&mut self) {
        self.finish_hunk();
        let mut file = std::mem::take(&mut self.file);
        if file != File::default() {
            file.settle_endings();
            self.files.push(file);
        }
    }
}

impl File<'_> {
    /// Nobody types git's hashes or svn's rule.
    pub(super) fn is_from_a_program(&self) -> bool {
        self.header.iter().any(|line| line.starts_with("index ") || line.starts_with("===="))
    }
}
