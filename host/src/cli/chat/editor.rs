//! The line editor: several lines, history, completion, and pasting that never sends.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io;

use agentui_base::plain_text;
use agentui_base::platform::terminal::Interrupts;
use agentui_base::runtime::off_thread;
use agentui_terminal::text::Palette;
use crossterm::event::{DisableBracketedPaste, Event};
use crossterm::{cursor, execute, terminal};
use reedline::{
    Color, ColumnarMenu, Completer, EditCommand, EditMode, Emacs, HistoryItem, KeyCode, KeyModifiers, MenuBuilder,
    Prompt, PromptEditMode, PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu, ReedlineRawEvent, Signal,
    SimpleMatchHighlighter, default_emacs_keybindings,
};

use super::commands::is_command;

/// The exit code for SIGINT, which in a chat stops a reply and never the program.
pub const INTERRUPTED: u8 = 130;
const MENU: &str = "completions";

pub struct Editor {
    /// It goes to another thread while it reads.
    reedline: Option<Reedline>,
    /// Reads the keys that are typed ahead, while a reply streams.
    keys_ahead: CleanPaste,
    /// Enter was the last of those. It starts a line if more follows, and never sends.
    owes_newline: bool,
    /// Lines typed ahead, of which each is offered at a prompt of its own.
    waiting_lines: VecDeque<String>,
}

pub enum Entry {
    Line(String),
    /// Ctrl-C, and whether there was anything to discard.
    Cancelled {
        was_empty: bool,
    },
    EndOfInput,
    /// With the exit code for that signal.
    Signalled(u8),
}

impl Editor {
    pub fn new(palette: Palette) -> Self {
        let mut keys = default_emacs_keybindings();
        keys.add_binding(
            KeyModifiers::CONTROL,
            KeyCode::Char('j'),
            ReedlineEvent::Edit(vec![EditCommand::InsertNewline]),
        );
        let complete = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext]);
        keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, complete);
        let reedline = Reedline::create()
            .use_bracketed_paste(true)
            .with_ansi_colors(palette == Palette::Colours)
            .with_highlighter(Box::new(SimpleMatchHighlighter::default()))
            .with_edit_mode(Box::new(CleanPaste(Emacs::new(keys.clone()))));
        let keys_ahead = CleanPaste(Emacs::new(keys));
        Self { reedline: Some(reedline), keys_ahead, owes_newline: false, waiting_lines: VecDeque::new() }
    }

    pub fn with_completer(self, completer: impl Completer + Send + 'static) -> Self {
        let menu = ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU).with_marker("› ")));
        let complete = |reedline: Reedline| {
            reedline
                .with_completer(Box::new(completer))
                .with_menu(menu)
                .with_quick_completions(true)
                .with_partial_completions(true)
        };
        Self { reedline: self.reedline.map(complete), ..self }
    }

    /// Adds a line to those that Up and Ctrl-R find.
    pub fn remember(&mut self, line: &str) {
        if let Some(reedline) = &mut self.reedline {
            reedline.history_mut().save(HistoryItem::from_command_line(plain_text::clean(line))).ok();
        }
    }

    /// Puts text in the next line, where the person can change it before sending.
    pub fn prefill(&mut self, text: &str) {
        if let Some(reedline) = &mut self.reedline {
            reedline.run_edit_commands(&[EditCommand::InsertString(plain_text::clean(text))]);
        }
    }

    pub fn has_text(&self) -> bool {
        !self.waiting_lines.is_empty() || !self.text().is_empty()
    }

    fn text(&self) -> &str {
        self.reedline.as_ref().map_or("", Reedline::current_buffer_contents)
    }

    /// Edits the next line unseen.
    pub fn type_ahead(&mut self, event: Event) {
        let Ok(event) = event.try_into() else { return };
        let mut edits = match self.keys_ahead.parse_event(event) {
            // A command must not run together with the prompt after it.
            ReedlineEvent::Enter if is_command(self.text()) => {
                self.waiting_lines.push_back(self.text().to_owned());
                vec![EditCommand::Clear]
            }
            ReedlineEvent::Enter if !self.owes_newline => return self.owes_newline = !self.text().is_empty(),
            ReedlineEvent::Enter => return self.prefill("\n"),
            other => edits_of(other),
        };
        if !edits.is_empty() && std::mem::take(&mut self.owes_newline) {
            edits.insert(0, EditCommand::InsertNewline);
        }
        if let Some(reedline) = &mut self.reedline {
            reedline.run_edit_commands(&edits);
        }
    }

    fn offer_waiting_line(&mut self) {
        self.owes_newline = false;
        let Some(line) = self.waiting_lines.pop_front() else { return };
        let latest = self.text().to_owned();
        self.waiting_lines.extend((!latest.is_empty()).then_some(latest));
        if let Some(reedline) = &mut self.reedline {
            reedline.run_edit_commands(&[EditCommand::Clear, EditCommand::InsertString(line)]);
        }
    }

    pub async fn read(&mut self, label: &str, interrupts: &mut Interrupts) -> io::Result<Entry> {
        self.offer_waiting_line();
        let Some(mut reedline) = self.reedline.take() else { return Ok(Entry::EndOfInput) };
        let label = Label(plain_text::clean(label));
        let mut reading = std::pin::pin!(off_thread(move || (reedline.read_line(&label), reedline)));
        let (signal, reedline) = loop {
            tokio::select! {
                read = &mut reading => break read,
                code = interrupts.next() => if code != INTERRUPTED {
                    // The editor cannot be called back from its thread, so this undoes what it did to the terminal.
                    execute!(io::stdout(), DisableBracketedPaste, cursor::Show, crossterm::style::Print("\r\n")).ok();
                    terminal::disable_raw_mode().ok();
                    return Ok(Entry::Signalled(code));
                },
            }
        };
        self.reedline = Some(reedline);
        Ok(match signal? {
            Signal::Success(line) => Entry::Line(line),
            Signal::CtrlC(line) => Entry::Cancelled { was_empty: line.is_empty() },
            _ => Entry::EndOfInput,
        })
    }
}

/// What a key does to the text when there is no menu, hint or history to act on.
fn edits_of(event: ReedlineEvent) -> Vec<EditCommand> {
    match event {
        ReedlineEvent::Edit(edits) => edits,
        ReedlineEvent::Left => vec![EditCommand::MoveLeft { select: false }],
        ReedlineEvent::Right => vec![EditCommand::MoveRight { select: false }],
        ReedlineEvent::UntilFound(mut choices) => choices.pop().map(edits_of).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The editor would print a pasted escape sequence back to the terminal, which would act on it.
struct CleanPaste(Emacs);

impl EditMode for CleanPaste {
    fn parse_event(&mut self, event: ReedlineRawEvent) -> ReedlineEvent {
        match event.into() {
            Event::Paste(text) => ReedlineEvent::Edit(vec![EditCommand::InsertString(plain_text::clean(&text))]),
            other => other.try_into().map_or(ReedlineEvent::None, |event| self.0.parse_event(event)),
        }
    }

    fn edit_mode(&self) -> PromptEditMode {
        self.0.edit_mode()
    }
}

struct Label(String);

impl Prompt for Label {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        format!("{} ", self.0).into()
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "› ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "  ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("(search: {}) ", search.term).into()
    }

    fn get_prompt_color(&self) -> Color {
        Color::Cyan
    }
}
