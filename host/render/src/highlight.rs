//! Syntax colours, as a few classes that the page's tokens paint in light and dark.

use std::sync::LazyLock;

use agentui_core::content::diff::{Line, LineKind};
use agentui_core::text::last_segment;
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

/// Minified code is not worth the time that a grammar can spend on it.
const LONGEST_LINE: usize = 1_000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_no_newlines);

/// The first prefix that a scope starts with gives its class.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let table = [
        ("comment", "comment"),
        ("entity.name.tag", "name"),
        ("support.type.property-name", "name"),
        ("string", "string"),
        ("constant", "constant"),
        ("keyword.operator", ""),
        ("keyword", "keyword"),
        ("storage", "keyword"),
        ("variable.language", "keyword"),
        ("markup.heading", "keyword"),
        ("markup.inserted", "inserted"),
        ("markup.deleted", "deleted"),
        ("entity", "name"),
        ("variable.function", "name"),
        ("support", "constant"),
    ];
    table.into_iter().filter_map(|(prefix, class)| Some((Scope::new(prefix).ok()?, class))).collect()
});

/// Where each run of a line starts, and its class.
pub type Runs = Vec<(usize, &'static str)>;

fn grammar(language: Option<&str>, path: Option<&str>) -> Option<&'static SyntaxReference> {
    let name = path.map(last_segment);
    let names = [language, name, name.and_then(|name| name.rsplit('.').next())];
    names
        .into_iter()
        .flatten()
        .find_map(|name| GRAMMARS.find_syntax_by_token(if name == "shell" { "sh" } else { name }))
}

/// One entry for each line, or none if the language is unknown. The two sides of a diff are read as two texts.
pub fn runs(lines: &[Line], language: Option<&str>, path: Option<&str>) -> Vec<Runs> {
    let Some(grammar) = grammar(language, path) else { return Vec::new() };
    let fresh = || (ParseState::new(grammar), ScopeStack::new());
    let (mut old, mut new) = (None, fresh());
    let mut colour = |line: &Line| match line.kind {
        LineKind::Hunk => {
            (old, new) = (None, fresh());
            Runs::new()
        }
        LineKind::Remark => Runs::new(),
        LineKind::Removed => read(old.get_or_insert_with(|| new.clone()), line.text),
        LineKind::Added => read(&mut new, line.text),
        LineKind::Context => {
            old = None;
            read(&mut new, line.text)
        }
    };
    lines.iter().map(&mut colour).collect()
}

/// Colours a text that comes a line at a time.
pub struct Colouring((ParseState, ScopeStack));

impl Colouring {
    /// `None` if the language is unknown.
    pub fn of(language: &str) -> Option<Self> {
        Some(Self((ParseState::new(grammar(Some(language), None)?), ScopeStack::new())))
    }

    pub fn line(&mut self, text: &str) -> Runs {
        read(&mut self.0, text)
    }
}

fn read((parser, stack): &mut (ParseState, ScopeStack), text: &str) -> Runs {
    let operations =
        (text.len() <= LONGEST_LINE).then(|| parser.parse_line(text, &GRAMMARS).ok()).flatten().unwrap_or_default();
    let mut runs = Runs::new();
    for (span, operation) in ScopeRangeIterator::new(&operations, text) {
        stack.apply(operation).ok();
        let class_of =
            |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|(_, class)| *class);
        let class = stack.as_slice().iter().rev().find_map(class_of).unwrap_or_default();
        if !span.is_empty() && runs.last().is_none_or(|(_, last)| *last != class) {
            runs.push((span.start, class));
        }
    }
    runs
}
