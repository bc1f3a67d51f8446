//! A diff or a piece of code, taken apart into files and lines.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use agentui_core::content::code::Code;
use agentui_core::content::diff::{self, File, Line, LineKind, Reading};
use agentui_core::content::unseen;

pub struct Listing {
    /// Names the listing in its chunks' addresses.
    pub(crate) digest: u64,
    pub(crate) is_diff: bool,
    pub(crate) is_bound: bool,
    pub(crate) language: Option<String>,
    filename: Option<String>,
    text: ParsedText,
}

#[derive(Clone)]
pub(crate) struct PairedFile<'a> {
    pub file: File<'a>,
    /// As [`File::partners`] gives them.
    pub partners: Vec<Option<usize>>,
    /// Its place in the whole diff, and a number that changes when its part of that does.
    pub origin: usize,
    pub stamp: u64,
    pub contents: Option<Arc<Contents<'a>>>,
    /// Its old side is an earlier round's new one.
    pub is_comparison: bool,
    /// An earlier round had it, and this one does not.
    pub has_left: bool,
    /// How this view of it differs from the diff's own.
    pub remark: Option<&'static str>,
    pub purpose: Purpose,
}

/// Why a file is in a listing. Only a comparison of two rounds has files that did not change.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Changes,
    OpenThreads,
    /// It is not drawn.
    KeepingItsPlace,
}

/// Every line of a file, before and after.
pub(crate) struct Contents<'a> {
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
}

/// What a listing's lines are borrowed from.
#[derive(Default)]
struct Source {
    text: String,
    /// The same diff with every line of context.
    context: String,
    listings: Vec<Arc<Listing>>,
}

type PairedFiles<'a> = Vec<PairedFile<'a>>;

self_cell::self_cell!(
    struct ParsedText {
        owner: Source,
        #[covariant]
        dependent: PairedFiles,
    }
);

impl Listing {
    pub(crate) fn of_diff(text: String, filename: Option<String>, context: String) -> Self {
        let (digest, mut is_diff) = (digest((&text, &filename, &context)), true);
        let source = Source { text, context, listings: Vec::new() };
        let text = ParsedText::new(source, |Source { text, context, .. }| match diff::read(text) {
            Reading::Diff { files, .. } => with_contents(files, context),
            Reading::Plain(_) => {
                is_diff = false;
                vec![PairedFile::of(as_file(text, 1))]
            }
        });
        // The lines of plain text are not the lines of the file that the block names.
        Self { digest, is_diff, is_bound: false, language: None, filename: filename.filter(|_| is_diff), text }
    }

    pub(crate) fn of_code(code: &Code) -> Self {
        let first_line = code.first_line.unwrap_or(1);
        let source = Source { text: code.value.clone(), ..Source::default() };
        Self {
            digest: digest((&code.value, &code.filename, &code.language, first_line, code.bind)),
            is_diff: false,
            is_bound: code.bind,
            language: code.language.clone(),
            filename: code.filename.clone(),
            text: ParsedText::new(source, |source| vec![PairedFile::of(as_file(&source.text, first_line))]),
        }
    }

    /// Another view of the first of `listings`, whose lines are taken from them.
    pub(crate) fn derived(
        name: &str,
        listings: Vec<Arc<Self>>,
        files: impl for<'a> FnOnce(&'a [Arc<Self>]) -> PairedFiles<'a>,
    ) -> Self {
        let own = Arc::clone(&listings[0]);
        Self {
            digest: digest((name, listings.iter().map(|listing| listing.digest).collect::<Vec<_>>())),
            language: own.language.clone(),
            filename: own.filename.clone(),
            text: ParsedText::new(Source { listings, ..Source::default() }, |source| files(&source.listings)),
            ..*own
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text.borrow_owner().text
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        let lines: usize = self.files().iter().map(|paired| paired.file.lines.capacity()).sum();
        let files: usize =
            self.files().iter().map(|paired| size_of::<PairedFile>() + size_of_val(&paired.file.header[..])).sum();
        let Source { text, context, .. } = self.text.borrow_owner();
        text.len() + 2 * context.len() + files + lines * (size_of::<Line>() + size_of::<Option<usize>>())
    }

    pub(crate) fn files(&self) -> &[PairedFile<'_>] {
        self.text.borrow_dependent()
    }

    pub(crate) fn path<'a>(&'a self, file: &'a File) -> Option<&'a str> {
        file.path().or(self.filename.as_deref())
    }
}

impl<'a> PairedFile<'a> {
    pub fn of(file: File<'a>) -> Self {
        let mut hasher = DefaultHasher::new();
        // A header's hashes tell two binary files apart. For text, their length may differ with no change to the file.
        let header = file.header.iter().filter(|line| file.is_binary || !line.starts_with("index "));
        (&file.old_path, &file.new_path, file.is_crlf, header.collect::<Vec<_>>()).hash(&mut hasher);
        file.lines.iter().for_each(|line| (line.signs, line.text, line.new_number).hash(&mut hasher));
        let (origin, contents, is_comparison, has_left, remark) = Default::default();
        Self {
            partners: file.partners(),
            stamp: hasher.finish(),
            file,
            origin,
            contents,
            is_comparison,
            has_left,
            remark,
            purpose: Purpose::Changes,
        }
    }

    pub fn with_lines(&self, lines: Vec<Line<'a>>) -> Self {
        let File { old_path, new_path, header, .. } = &self.file;
        let file =
            File { old_path: old_path.clone(), new_path: new_path.clone(), header: header.clone(), lines, ..self.file };
        Self { partners: file.partners(), file, contents: self.contents.clone(), ..*self }
    }
}

fn with_contents<'a>(files: Vec<File<'a>>, context: &'a str) -> PairedFiles<'a> {
    let whole = if context.is_empty() { Vec::new() } else { diff::parse(context) };
    let whole: HashMap<_, _> = whole.iter().filter_map(|file| Some((*file.header.first()?, file))).collect();
    let contents = |file: &File| {
        let lines = &whole.get(*file.header.first()?)?.lines;
        let side = |number: fn(&Line) -> Option<u32>| lines.iter().filter(move |line| number(line).is_some());
        let old: Vec<_> = side(|line| line.old_number).map(|line| line.text).collect();
        let new: Vec<_> = side(|line| line.new_number).map(|line| line.text).collect();
        // They were read a moment after the diff, and the file may have changed in between.
        let has = |side: &[&str], number: Option<u32>, text: &str| {
            number.is_none_or(|number| side.get((number as usize).wrapping_sub(1)).is_some_and(|line| *line == text))
        };
        let agree = |line: &Line| has(&old, line.old_number, line.text) && has(&new, line.new_number, line.text);
        let growth = old.len() + file.count(LineKind::Added) == new.len() + file.count(LineKind::Removed);
        (growth && file.lines.iter().all(agree)).then(|| Arc::new(Contents { old, new }))
    };
    let paired = |(origin, file)| PairedFile { origin, contents: contents(&file), ..PairedFile::of(file) };
    files.into_iter().enumerate().map(paired).collect()
}

pub(crate) fn digest(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn as_file(code: &str, first_line: u32) -> File<'_> {
    let line =
        |(number, text)| Line { kind: LineKind::Context, signs: "", text, old_number: None, new_number: Some(number) };
    File { lines: (first_line..).zip(unseen::lines(code)).map(line).collect(), ..File::default() }
}
