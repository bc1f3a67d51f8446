//! An agent's style sheet: filling it from the controls, and making it win over the app's own rules.

use crate::content::bind;
use crate::values::Values;

/// An important declaration in a layer beats every rule outside one, whatever its selector.
const LAYER: &str = "@layer agentui{";
/// The at-rules that hold ordinary rules. Elsewhere, as in `@keyframes`, an important declaration is thrown away.
const GROUPS: [&str; 5] = ["@media", "@supports", "@container", "@layer", "@scope"];

#[derive(Debug, Default, PartialEq)]
pub struct Sheet {
    pub text: String,
    /// Those of the rules that are not nested in another rule.
    pub selectors: Vec<String>,
    /// As they were written, once filled.
    pub declarations: Vec<String>,
    /// Why a browser would drop a part of it.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Rule,
    Group,
    Other,
}

#[derive(Default)]
struct Writer {
    sheet: Sheet,
    /// Where the selector or declaration that is being read began.
    start: usize,
    blocks: Vec<Block>,
    parentheses: usize,
    quote: Option<char>,
    is_escaped: bool,
    /// The comment that is being skipped, so far.
    comment: Option<String>,
    is_important: bool,
}

impl Sheet {
    pub fn fill(template: &str, values: &Values) -> Self {
        let (mut writer, mut copied) = (Writer::default(), 0);
        for (span, value) in bind::filled(template, values) {
            writer.read(&template[copied..span.start]);
            writer.insert(&value);
            copied = span.end;
        }
        writer.read(&template[copied..]);
        writer.end_declaration();
        if !writer.blocks.is_empty() || writer.quote.is_some() || writer.parentheses > 0 {
            writer.sheet.flaw = Some("a brace, parenthesis or quote is never closed");
        }
        writer.sheet
    }
}

impl Writer {
    fn read(&mut self, text: &str) {
        let mut chars = text.chars().peekable();
        while let Some(char) = chars.next() {
            if let Some(comment) = &mut self.comment {
                comment.push(char);
                self.comment.take_if(|comment| comment.ends_with("*/"));
                continue;
            }
            match char {
                _ if std::mem::take(&mut self.is_escaped) => {}
                '\\' => self.is_escaped = true,
                _ if self.quote.is_some() => self.quote = self.quote.filter(|quote| *quote != char),
                '"' | '\'' => self.quote = Some(char),
                '/' if chars.next_if_eq(&'*').is_some() => {
                    self.comment = Some(String::new());
                    continue;
                }
                '(' => self.parentheses += 1,
                ')' => self.parentheses = self.parentheses.saturating_sub(1),
                _ if self.parentheses > 0 => {}
                '!' => self.is_important = true,
                '{' | ';' | '}' => {
                    self.punctuate(char);
                    continue;
                }
                _ => {}
            }
            self.sheet.text.push(char);
        }
    }

    fn punctuate(&mut self, mark: char) {
        match mark {
            '{' => self.open(),
            '}' => self.close(),
            _ => self.end_declaration(),
        }
        self.sheet.text.push(mark);
        (self.start, self.is_important) = (self.sheet.text.len(), false);
    }

    /// A value is never read as CSS's own punctuation, so it cannot end its declaration or open anything.
    fn insert(&mut self, value: &str) {
        if self.comment.is_some() {
            return;
        }
        if std::mem::take(&mut self.is_escaped) {
            self.sheet.text.pop();
        }
        if self.quote.is_none() && is_inert(value) {
            // With nothing between them, a slash before it and a star after it would begin a comment.
            return self.sheet.text.push_str(if value.is_empty() { " " } else { value });
        }
        for char in value.chars() {
            match char {
                'a'..='z' | 'A'..='Z' | '0'..='9' => self.sheet.text.push(char),
                _ => self.sheet.text.push_str(&format!("\\{:x} ", u32::from(char))),
            }
        }
    }

    /// The selector or declaration that has just ended.
    fn statement(&self) -> String {
        self.sheet.text[self.start..].trim().to_owned()
    }

    fn open(&mut self) {
        let prelude = self.statement();
        let block = match () {
            _ if self.blocks.contains(&Block::Other) => Block::Other,
            _ if !prelude.starts_with('@') => Block::Rule,
            _ if GROUPS.iter().any(|name| prelude.to_ascii_lowercase().starts_with(name)) => Block::Group,
            _ => Block::Other,
        };
        if block == Block::Rule && !self.blocks.contains(&Block::Rule) {
            self.sheet.selectors.push(prelude);
        }
        // Keyframes stay outside the layer, where they replace the app's own of the same name.
        if self.blocks.is_empty() && block != Block::Other {
            self.sheet.text.insert_str(self.start, LAYER);
        }
        self.blocks.push(block);
    }

    fn end_declaration(&mut self) {
        let statement = self.statement();
        let is_in_rule = self.blocks.contains(&Block::Rule) && !self.blocks.contains(&Block::Other);
        if statement.starts_with("@import") {
            self.sheet.flaw = Some("@import cannot be used here");
        }
        if statement.is_empty() || statement.starts_with('@') {
            return;
        }
        if is_in_rule {
            self.sheet.text.push_str(if self.is_important { "" } else { " !important" });
            self.sheet.declarations.push(statement);
        } else if self.blocks.is_empty() {
            self.sheet.flaw = Some("a declaration needs a rule around it, as in \".card { padding: {{padding}}px }\"");
        }
    }

    fn close(&mut self) {
        self.end_declaration();
        match self.blocks.pop() {
            None => self.sheet.flaw = Some("a brace is closed that was never opened"),
            Some(Block::Rule | Block::Group) if self.blocks.is_empty() => self.sheet.text.push('}'),
            Some(_) => {}
        }
    }
}

/// Whether `value` is only words, numbers, operators, whole strings and whole calls.
pub fn is_inert(value: &str) -> bool {
    let (mut depth, mut quote) = (0_usize, None);
    for char in value.chars() {
        match (char, quote) {
            ('"' | '\'', None) => quote = Some(char),
            ('"' | '\'', Some(opening)) if char == opening => quote = None,
            ('(', None) => depth += 1,
            (')', None) if depth > 0 => depth -= 1,
            _ if char.is_alphanumeric() || " #%.,+-*/_".contains(char) => {}
            _ => return false,
        }
    }
    // With the text on either side of it, a star or a slash at an end could begin a comment.
    depth == 0 && quote.is_none() && !value.contains("/*") && !value.starts_with('*') && !value.ends_with('/')
}
