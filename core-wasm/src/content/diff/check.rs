//! Tells a unified diff from text that would be misread as one.

use super::hunk::Hunk;
use super::parse::{self, Doubt, Parsed};
use super::{File, Line, LineKind};

pub enum Reading<'a> {
    Diff {
        files: Vec<File<'a>>,
        doubt: Option<Doubt>,
    },
    /// Why it cannot be read, and the command that would work.
    Plain(&'static str),
}

const COLOURED: &str = "it has terminal colours; use git diff --no-color";
const CONTEXT: &str = "it is a context diff; use diff -u";
const NORMAL: &str = "it is in diff's default format; use diff -u";
const WORDS: &str = "it is a word diff; use git diff --word-diff=none";
const UNSIGNED: &str = "a line in a hunk starts with none of +, - and a space; use git diff with no other options";
const NO_CHANGE: &str = "it has no line that a unified diff adds or removes; use git diff or diff -u";

pub fn read(text: &str) -> Reading<'_> {
    let lines = parse::lines(text);
    if let Some(why) = other_format(&lines) {
        return Reading::Plain(why);
    }
    let Parsed { files, doubt } = parse::parse_lines(&lines);
    if let Some(why) = files.iter().find_map(flaw).or_else(|| has_no_change(&files).then_some(NO_CHANGE)) {
        return Reading::Plain(why);
    }
    Reading::Diff { files, doubt }
}

impl Reading<'_> {
    /// For the agent and the person alike.
    pub fn warning(&self) -> Option<String> {
        match self {
            Self::Plain(why) => Some(format!("This is shown as plain text, and not as a diff, because {why}.")),
            Self::Diff { doubt, .. } => doubt.map(|doubt| {
                let what = match doubt {
                    Doubt::CutShort => "The diff breaks off in the middle of a hunk, so some of it is missing",
                    Doubt::Uncounted => "Lines outside any hunk start with + or -. They are shown, but not as changes",
                };
                format!("{what}; give just what git diff prints.")
            }),
        }
    }
}

/// In a unified diff each line of a file follows a sign, so a file's own text cannot pass for any of these.
fn other_format(lines: &[&str]) -> Option<&'static str> {
    let is_range = |range: &str| range.split(',').all(|number| number.parse::<u32>().is_ok());
    let is_edit_command = |line: &str| {
        line.trim_end().split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
    };
    lines.iter().zip(lines.iter().skip(1).chain([&""])).find_map(|(line, next)| match line {
        _ if line.starts_with("\x1b[") => Some(COLOURED),
        _ if line.starts_with("***************") && next.starts_with("*** ") => Some(CONTEXT),
        _ if next.starts_with(['<', '>']) && is_edit_command(line) => Some(NORMAL),
        _ => None,
    })
}

fn flaw(file: &File) -> Option<&'static str> {
    let hunks = file.lines.chunk_by(|_, next| next.kind != LineKind::Hunk);
    let is_from_a_program = file.is_from_a_program();
    hunks.filter(|lines| lines[0].kind == LineKind::Hunk).find_map(|lines| {
        let has_unsigned = lines.iter().any(is_unsigned);
        let has_words = lines[1..].iter().any(marks_words);
        let adds_up = || Hunk::of(lines[0].text).is_met_by(&lines[1..]);
        if has_words && (has_unsigned || !lines.iter().any(Line::is_change) || is_from_a_program && !adds_up()) {
            return Some(WORDS);
        }
        let has_stray_break = lines.iter().any(|line| line.signs.is_empty() && line.text == "~");
        has_stray_break.then_some(WORDS).or((has_unsigned && is_from_a_program).then_some(UNSIGNED))
    })
}

fn is_unsigned(line: &Line) -> bool {
    line.kind == LineKind::Context && line.signs.is_empty() && !line.text.trim().is_empty()
}

fn marks_words(line: &Line) -> bool {
    let has = |opening, closing| line.text.split_once(opening).is_some_and(|(_, rest)| rest.contains(closing));
    has("[-", "-]") || has("{+", "+}")
}

fn has_no_change(files: &[File]) -> bool {
    let lines = || files.iter().flat_map(|file| &file.lines);
    let has = |kind| lines().any(|line| line.kind == kind);
    match (files.iter().any(|file| file.path().is_some()), has(LineKind::Hunk)) {
        (_, true) => !lines().any(Line::is_change),
        // A rename, a change of mode or a binary file needs no lines.
        (true, false) => false,
        // Prose with a list in it removes nothing.
        (false, false) => !has(LineKind::Added) && (!has(LineKind::Removed) || lines().any(is_unsigned)),
    }
}
