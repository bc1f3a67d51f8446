//! All that the chat prints. It only ever adds to the scrollback, but for a status on the last line.

use std::io::{self, Write};

use agentui_base::plain_text;
use agentui_conversation::turn::{ReplyPart, Status, Turn};
use agentui_core::text::capitalize;
use agentui_terminal::text::{MarkdownStream, Palette, Span, wrap};
use crossterm::style::{Attribute, Color, ContentStyle};

use crate::cli::prompt::terminal_width;

const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Attention,
    Problem,
}

pub struct Scrollback {
    pub palette: Palette,
    markdown: MarkdownStream,
    is_mid_line: bool,
    has_status: bool,
}

impl Scrollback {
    pub fn new() -> Self {
        let palette = Palette::from_env();
        Self {
            palette,
            markdown: MarkdownStream::new(terminal_width(), palette),
            is_mid_line: false,
            has_status: false,
        }
    }

    pub fn fit_terminal(&mut self) {
        self.markdown.set_width(terminal_width());
    }

    /// The next piece of a reply.
    pub fn markdown(&mut self, piece: &str) {
        if !piece.is_empty() {
            let text = self.markdown.feed(piece);
            self.write(&text);
        }
    }

    /// Prints what a reply still holds back, and takes the status away.
    pub fn settle(&mut self) {
        let text = self.markdown.finish();
        self.write(&text);
        self.clear_status();
    }

    /// Anyone's text, on lines of its own.
    pub fn say(&mut self, tone: Tone, text: &str) {
        self.settle();
        let style = self.style(tone);
        let (text, width) = (plain_text::clean(text), terminal_width());
        let rows = text.split('\n').flat_map(|line| rows_of(line, width));
        let lines: String = rows.map(|row| format!("{}\n", style.apply(row))).collect();
        self.write(&lines);
    }

    pub fn gap(&mut self) {
        self.say(Tone::Plain, "");
    }

    pub fn note(&mut self, note: &str) {
        self.say(Tone::Faint, &format!("· {}", capitalize(note)));
    }

    pub fn question(&mut self, question: &str) {
        self.say(Tone::Attention, &format!("? {question}"));
    }

    pub fn answer(&mut self, answer: &str) {
        self.say(Tone::Plain, &format!("→ {}", answer.replace('\n', "\n  ")));
    }

    pub fn refused_action(&mut self, name: &str) {
        self.say(Tone::Problem, &format!("Unsupported action: {name}"));
    }

    pub fn ending(&mut self, status: Status, error: Option<&str>) {
        self.settle();
        match status {
            Status::Cancelled => self.note("stopped"),
            Status::Error => self.say(Tone::Problem, &capitalize(error.unwrap_or("the reply failed"))),
            Status::InProgress | Status::Success | Status::Blocked => {}
        }
    }

    /// A saved turn, as it looked when it streamed. `number` counts from 1.
    pub fn turn(&mut self, turn: &Turn, number: u32) {
        let backend = turn.choice.backend.as_deref().unwrap_or_default();
        let files: String = turn.prompt.attachments.iter().map(|file| format!(" +{}", file.name)).collect();
        self.say(Tone::Faint, &format!("Turn {number}, {backend}{files}"));
        self.say(Tone::Strong, &format!("› {}", turn.prompt.text.trim_end().replace('\n', "\n  ")));
        for part in &turn.reply {
            match part {
                ReplyPart::Text(text) => self.markdown(text),
                ReplyPart::Action(action) => self.refused_action(&action.name),
                ReplyPart::Question(question) => self.question(&question.text),
                ReplyPart::Answer(answer) => self.answer(&answer.text),
                ReplyPart::Note(note) => self.note(note),
            }
        }
        self.ending(turn.outcome.status, turn.outcome.error.as_deref());
        self.gap();
    }

    /// Shown until anything else is printed, and only if the cursor's line is empty. It must be our own short text.
    pub fn status(&mut self, text: &str) {
        if !self.is_mid_line {
            let fitting: String = text.chars().take(terminal_width().saturating_sub(1)).collect();
            print(&format!("{CLEAR_LINE}{}", self.style(Tone::Faint).apply(fitting)));
            self.has_status = true;
        }
    }

    fn clear_status(&mut self) {
        if std::mem::take(&mut self.has_status) {
            print(CLEAR_LINE);
        }
    }

    fn write(&mut self, text: &str) {
        if !text.is_empty() {
            self.clear_status();
            self.is_mid_line = !text.ends_with('\n');
            // In raw mode a line feed does not return to the margin.
            print(&text.replace('\n', "\r\n"));
        }
    }

    fn style(&self, tone: Tone) -> ContentStyle {
        let (attribute, colour) = match tone {
            Tone::Plain => (None, None),
            Tone::Strong => (Some(Attribute::Bold), None),
            Tone::Faint => (Some(Attribute::Dim), None),
            Tone::Attention => (Some(Attribute::Bold), Some(Color::DarkCyan)),
            Tone::Problem => (None, Some(Color::DarkRed)),
        };
        ContentStyle {
            foreground_color: colour.filter(|_| self.palette == Palette::Colours),
            attributes: attribute.map(Into::into).unwrap_or_default(),
            ..ContentStyle::default()
        }
    }
}

/// A line with a word that is longer than a row, such as a link, is left for the terminal to wrap, so it copies whole.
fn rows_of(line: &str, width: usize) -> Vec<String> {
    if line.len() <= width || line.split(' ').any(|word| word.len() > width) {
        return vec![line.to_owned()];
    }
    wrap(&[Span::raw(line.to_owned())], width).iter().map(ToString::to_string).collect()
}

/// A terminal that cannot be written to has hung up, and the chat ends when it next reads.
fn print(text: &str) {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).ok();
}
