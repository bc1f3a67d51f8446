//! What a turn looks like on stdout and stderr.

use std::io::{self, IsTerminal, Write};

use agentui_base::plain_text;
use agentui_conversation::history::{Change, Update};
use agentui_conversation::turn::Status;
use agentui_terminal::text::{MarkdownStream, Palette};

const ANSWER_LENGTH: usize = 200;
pub const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Quiet,
    /// The reply with no id or status, and styled if it goes to a terminal.
    Bare,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stream {
    Out,
    Err,
}

/// Output in the order in which it must appear, since both streams may be one terminal.
#[derive(Default)]
pub struct Batch(Vec<(Stream, String)>);

impl Batch {
    fn push(&mut self, stream: Stream, text: &str) {
        match self.0.last_mut() {
            Some((last, pending)) if *last == stream => pending.push_str(text),
            _ => self.0.push((stream, text.to_owned())),
        }
    }

    pub fn write(self) -> io::Result<()> {
        for (stream, text) in self.0 {
            match stream {
                Stream::Out => {
                    let mut out = io::stdout().lock();
                    out.write_all(text.as_bytes())?;
                    out.flush()?;
                }
                // Losing a remark is no reason to lose the reply.
                Stream::Err => drop(io::stderr().write_all(text.as_bytes())),
            }
        }
        Ok(())
    }
}

pub struct Printer {
    program: &'static str,
    format: Format,
    batch: Batch,
    markdown: Option<MarkdownStream>,
    /// Styled once for each write, since a long paragraph costs as much for one new word as for many.
    unstyled: String,
    mid_line: bool,
    shares_terminal: bool,
    /// The spinner's next frame, until the first text.
    spinner: Option<usize>,
    spinner_drawn: bool,
}

impl Printer {
    pub fn new(program: &'static str, format: Format) -> Self {
        let on_terminal = io::stderr().is_terminal();
        let can_draw = on_terminal && !is_dumb_terminal();
        let is_styled = format == Format::Bare && io::stdout().is_terminal() && !is_dumb_terminal();
        Self {
            program,
            format,
            batch: Batch::default(),
            markdown: is_styled.then(|| MarkdownStream::new(terminal_width(), Palette::from_env())),
            unstyled: String::new(),
            mid_line: false,
            shares_terminal: on_terminal && io::stdout().is_terminal(),
            spinner: can_draw.then_some(0),
            spinner_drawn: false,
        }
    }

    pub fn show(&mut self, change: &Change) {
        if self.format == Format::Json {
            let line = serde_json::to_string(change).expect("a change is plain data");
            self.print(Stream::Out, &(line + "\n"));
        }
        match change {
            Change::Updated { update: Update::Text(text), .. } => {
                self.spinner = None;
                if self.markdown.is_some() {
                    self.unstyled += text;
                } else if self.format != Format::Json {
                    self.print_reply(text);
                }
            }
            Change::Updated { update: Update::Notice(notice), .. } => self.remark(notice),
            Change::Updated { update: Update::Question(question), .. } => {
                self.remark(&format!("waiting for you: {}\n  {}", question.text, question.url));
                if question.is_approval {
                    self.remark(&format!("approving needs a browser in which `{} open` has been run", self.program));
                }
            }
            Change::Updated { update: Update::Answer(answer), .. } => {
                self.remark(&format!("answer: {}", plain_text::one_line(&answer.text, ANSWER_LENGTH)));
            }
            Change::StatusChanged { conversation_id, status, error } if *status != Status::InProgress => {
                self.spinner = None;
                self.end_line();
                if let Some(error) = error {
                    self.remark(error);
                }
                let footer = format!("conversation_id={conversation_id}\nstatus={}\n", status.name());
                match self.format {
                    Format::Text => self.print(Stream::Out, &footer),
                    Format::Quiet => self.print(Stream::Err, &footer),
                    Format::Bare | Format::Json => {}
                }
            }
            _ => {}
        }
    }

    pub fn remark(&mut self, message: &str) {
        if self.shares_terminal {
            self.end_line();
        }
        self.print(Stream::Err, &format!("{}: {message}\n", self.program));
    }

    pub fn is_waiting(&self) -> bool {
        self.spinner.is_some()
    }

    pub fn spin(&mut self) {
        if let Some(frame) = &mut self.spinner {
            self.batch.push(Stream::Err, &format!("\r{} ", SPINNER[*frame]));
            *frame = (*frame + 1) % SPINNER.len();
            self.spinner_drawn = true;
        }
    }

    pub fn take(&mut self) -> Option<Batch> {
        let has_styled = self.style_waiting_text();
        (has_styled || !self.batch.0.is_empty()).then(|| std::mem::take(&mut self.batch))
    }

    /// Tells whether there was any.
    fn style_waiting_text(&mut self) -> bool {
        let Some(markdown) = self.markdown.as_mut().filter(|_| !self.unstyled.is_empty()) else { return false };
        let styled = markdown.feed(&std::mem::take(&mut self.unstyled));
        self.print_reply(&styled);
        true
    }

    fn print_reply(&mut self, text: &str) {
        if !text.is_empty() {
            self.print(Stream::Out, text);
            self.mid_line = !text.ends_with('\n');
        }
    }

    fn end_line(&mut self) {
        self.style_waiting_text();
        if let Some(rest) = self.markdown.as_mut().map(MarkdownStream::finish) {
            self.print_reply(&rest);
        }
        if std::mem::take(&mut self.mid_line) {
            self.print(Stream::Out, "\n");
        }
    }

    fn print(&mut self, stream: Stream, text: &str) {
        if std::mem::take(&mut self.spinner_drawn) {
            self.batch.push(Stream::Err, "\r\x1b[K");
        }
        self.batch.push(stream, text);
    }
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// A terminal that was never told its size has none.
pub fn terminal_width() -> usize {
    crossterm::terminal::size().ok().map(|(columns, _)| columns).filter(|columns| *columns > 0).map_or(80, usize::from)
}
