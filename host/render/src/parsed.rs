//! A diff or a piece of code, taken apart into files and lines.

use std::hash::{DefaultHasher, Hash, Hasher};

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

pub(crate) struct PairedFile<'a> {
    pub file: File<'a>,
    /// As [`File::partners`] gives them.
    pub partners: Vec<Option<usize>>,
}

type PairedFiles<'a> = Vec<PairedFile<'a>>;

self_cell::self_cell!(
    struct ParsedText {
        owner: String,
        #[covariant]
        dependent: PairedFiles,
    }
);

impl Listing {
    pub(crate) fn of_diff(text: String, filename: Option<String>) -> Self {
        let (digest, mut is_diff) = (digest((&text, &filename)), true);
        let text = ParsedText::new(text, |text| match diff::read(text) {
            Reading::Diff { files, .. } => files.into_iter().map(PairedFile::of).collect(),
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
        Self {
            digest: digest((&code.value, &code.filename, &code.language, first_line, code.bind)),
            is_diff: false,
            is_bound: code.bind,
            language: code.language.clone(),
            filename: code.filename.clone(),
            text: ParsedText::new(code.value.clone(), |text| vec![PairedFile::of(as_file(text, first_line))]),
        }
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        let lines: usize = self.files().iter().map(|paired| paired.file.lines.capacity()).sum();
        let files: usize =
            self.files().iter().map(|paired| size_of::<PairedFile>() + size_of_val(&paired.file.header[..])).sum();
        self.text.borrow_owner().len() + files + lines * (size_of::<Line>() + size_of::<Option<usize>>())
    }

    pub(crate) fn files(&self) -> &[PairedFile<'_>] {
        self.text.borrow_dependent()
    }

    pub(crate) fn path<'a>(&'a self, file: &'a File) -> Option<&'a str> {
        file.path().or(self.filename.as_deref())
    }
}

impl<'a> PairedFile<'a> {
    fn of(file: File<'a>) -> Self {
        Self { partners: file.partners(), file }
    }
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
