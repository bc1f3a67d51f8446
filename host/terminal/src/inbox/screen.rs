//! Taking over the terminal, reading its keys, and giving it back as it was.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, mpsc};
use std::time::Duration;

use anyhow::ensure;
use crossterm::event::{
    self, DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange, Event,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::style::Color;
use ratatui::{Frame, Terminal};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::text::Palette;

/// How soon the thread that reads keys notices that it should stop.
const POLL: Duration = Duration::from_millis(100);

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Option<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    palette: Palette,
    input: UnboundedReceiver<Vec<Event>>,
    /// Is cut off when the thread that reads keys has ended.
    reader: mpsc::Receiver<()>,
}

/// No program may answer in a person's place, so there is no way to run without a terminal.
pub fn require_terminal() -> anyhow::Result<()> {
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(is_terminal, "the inbox needs a terminal for both input and output; over SSH, use ssh -t");
    ensure!(std::env::var_os("TERM").is_none_or(|name| name != "dumb"), "the inbox cannot draw when TERM is dumb");
    Ok(())
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(|| {
            let report = std::panic::take_hook();
            // First, or the message would vanish with the alternate screen.
            std::panic::set_hook(Box::new(move |panic| {
                give_back();
                report(panic);
            }));
        });
        let ((events, input), (running, reader)) = (unbounded_channel(), mpsc::channel());
        enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let mut screen = Self { terminal: None, palette: Palette::from_env(), input, reader };
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste, EnableFocusChange)?;
        screen.terminal = Some(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?);
        // Keys that were typed ahead are handled before any question shows, so they answer nothing.
        pass_on_input(&events, Duration::ZERO)?;
        // On a terminal that has hung up a read can spin for ever, which must not keep us from exiting.
        std::thread::Builder::new().spawn(move || {
            while !events.is_closed() && pass_on_input(&events, POLL).is_ok() {}
            drop(running);
        })?;
        Ok(screen)
    }

    /// All the events that have come, so that a slow frame is not followed by one for each key. `None` once the
    /// terminal has gone.
    pub async fn input(&mut self) -> Option<Vec<Event>> {
        let first = self.input.recv().await?;
        Some([first, self.waiting_input().unwrap_or_default()].concat())
    }

    pub fn waiting_input(&mut self) -> Option<Vec<Event>> {
        let events: Vec<_> = std::iter::from_fn(|| self.input.try_recv().ok()).flatten().collect();
        (!events.is_empty()).then_some(events)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let (Some(terminal), palette) = (&mut self.terminal, self.palette) else { return Ok(()) };
        terminal.draw(|frame| {
            draw(frame);
            for cell in &mut frame.buffer_mut().content {
                // Text is cleaned where it is laid out. This is for any that was missed.
                if cell.symbol().contains(char::is_control) {
                    cell.set_char(char::REPLACEMENT_CHARACTER);
                }
                if palette == Palette::NoColours {
                    (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
                }
            }
        })?;
        Ok(())
    }

    /// The next frame is then drawn whole. Unlike `Terminal::clear`, this does not ask where the cursor is.
    pub fn wipe(&mut self) -> io::Result<()> {
        let Some(terminal) = &mut self.terminal else { return Ok(()) };
        let area = terminal.get_frame().area();
        terminal.resize(area)
    }

    pub fn ring(&mut self) -> io::Result<()> {
        let mut output = io::stdout();
        output.write_all(b"\x07").and_then(|()| output.flush())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.input.close();
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            // Dropping it would complain on stderr, which panics when the terminal has gone.
            std::mem::forget(terminal);
        }
        give_back();
        // Whoever reads the terminal next must get the next key.
        self.reader.recv_timeout(3 * POLL).ok();
    }
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        execute!(io::stdout(), DisableFocusChange, DisableBracketedPaste, LeaveAlternateScreen, cursor::Show).ok();
        disable_raw_mode().ok();
    }
}

fn pass_on_input(events: &UnboundedSender<Vec<Event>>, patience: Duration) -> io::Result<()> {
    let mut batch = Vec::new();
    while event::poll(if batch.is_empty() { patience } else { Duration::ZERO })? && !events.is_closed() {
        batch.push(event::read()?);
    }
    if !batch.is_empty() {
        events.send(batch).ok();
    }
    Ok(())
}
