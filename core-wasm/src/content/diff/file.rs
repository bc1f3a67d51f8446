//! One file of a diff, as the parser gives it.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct File<'a> {
    /// `None` for a new file, and when the diff names none.
    pub old_path: Option<String>,
    /// `None` for a deleted file, and when the diff names none.
    pub new_path: Option<String>,
    pub relation: Relation,
    pub is_binary: bool,
    /// Every line ended in CRLF, and none keeps it. Where endings differ, each carriage return stays in its line.
    pub is_crlf: bool,
    /// The lines that the fields above were read from, as they were written.
    pub header: Vec<&'a str>,
    pub lines: Vec<Line<'a>>,
}

/// What a file's two sides are to each other.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Relation {
    /// One file, before and after. It was renamed if its paths differ.
    #[default]
    Changed,
    Copied,
    /// Two files that were given to `diff`.
    Compared,
    /// It has an old side for each parent of a merge.
    Merged,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line<'a> {
    pub kind: LineKind,
    /// As written. A merge has one for each parent.
    pub signs: &'a str,
    /// Without its signs.
    pub text: &'a str,
    /// In a merge, the first parent's.
    pub old_number: Option<u32>,
    pub new_number: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LineKind {
    Context,
    Added,
    Removed,
    Hunk,
    /// Anything else, such as "No newline at end of file" or a mode change. A reviewer sees every line.
    Remark,
}

impl<'a> Line<'a> {
    pub(super) fn unsigned(kind: LineKind, text: &'a str) -> Self {
        Self { kind, signs: "", text, old_number: None, new_number: None }
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, LineKind::Hunk | LineKind::Remark)
    }

    pub fn is_change(&self) -> bool {
        matches!(self.kind, LineKind::Added | LineKind::Removed)
    }

    /// Whether this is the remark that the line before it has no newline.
    pub fn is_about_last_newline(&self) -> bool {
        self.kind == LineKind::Remark && self.signs.starts_with('\\')
    }
}

impl File<'_> {
    pub fn path(&self) -> Option<&str> {
        self.new_path.as_deref().or(self.old_path.as_deref())
    }

    pub fn count(&self, kind: LineKind) -> usize {
        self.lines.iter().filter(|line| line.kind == kind).count()
    }

    /// A commit message or a summary, which lies between files and is not one.
    pub fn is_message(&self) -> bool {
        self.path().is_none() && !self.is_binary && !self.lines.iter().any(Line::is_code)
    }

    /// "new", "deleted", "renamed from …" and so on, for anything but an edit.
    pub fn fate(&self) -> Option<String> {
        match (&self.old_path, &self.new_path, self.relation) {
            (None, Some(_), _) => Some("new".to_owned()),
            (Some(_), None, _) => Some("deleted".to_owned()),
            (_, _, Relation::Merged) => Some("merge".to_owned()),
            (Some(old), Some(new), _) if old == new => None,
            (Some(old), _, Relation::Changed) => Some(format!("renamed from {old}")),
            (Some(old), _, Relation::Copied) => Some(format!("copied from {old}")),
            (Some(old), _, Relation::Compared) => Some(format!("compared with {old}")),
            (None, None, _) => None,
        }
    }

    /// For each line, the line that it replaces or is replaced by, when a run of removals meets one of additions.
    pub fn partners(&self) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.lines.len()];
        let mut unpaired = 0..0;
        for (index, line) in self.lines.iter().enumerate() {
            match line.kind {
                LineKind::Removed if unpaired.end == index => unpaired.end += 1,
                LineKind::Removed => unpaired = index..index + 1,
                LineKind::Added => {
                    if let Some(removed) = unpaired.next() {
                        (partners[index], partners[removed]) = (Some(removed), Some(index));
                    }
                }
                LineKind::Context | LineKind::Hunk => unpaired = 0..0,
                LineKind::Remark => {}
            }
        }
        partners
    }

    /// A mark on every line would tell no line from another, so endings that are all CRLF are noted once.
    pub(super) fn settle_endings(&mut self) {
        let has_ending = |index: &usize| {
            self.lines[*index].is_code() && !self.lines.get(index + 1).is_some_and(Line::is_about_last_newline)
        };
        let ended: Vec<usize> = (0..self.lines.len()).filter(has_ending).collect();
        self.is_crlf = !ended.is_empty() && ended.iter().all(|index| self.lines[*index].text.ends_with('\r'));
        for index in ended.into_iter().filter(|_| self.is_crlf) {
            let text = self.lines[index].text;
            self.lines[index].text = &text[..text.len() - 1];
        }
    }
}
