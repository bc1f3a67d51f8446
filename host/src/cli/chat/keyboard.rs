//! Raw keys from the terminal, for whoever prints into its scrollback and must not have them echoed there.

use std::io;
use std::sync::mpsc;
use std::time::Duration;

use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use crossterm::execute;
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// How soon the thread that reads notices that it should stop.
const POLL: Duration = Duration::from_millis(20);
const STOP_DEADLINE: Duration = Duration::from_millis(500);

pub struct Keyboard {
    events: UnboundedReceiver<Event>,
    /// Dropping it tells the thread to stop. `None` once the terminal has been given back.
    keep_reading: Option<mpsc::Sender<()>>,
    /// Is cut off when the thread has ended.
    is_reading: mpsc::Receiver<()>,
}

impl Keyboard {
    /// If the terminal has gone, that shows as the end of its events.
    pub fn take() -> Self {
        let (sender, events) = unbounded_channel();
        let ((keep_reading, is_wanted), (reading, is_reading)) = (mpsc::channel(), mpsc::channel());
        if enable_raw_mode().is_ok() {
            execute!(io::stdout(), EnableBracketedPaste).ok();
            // On a terminal that has hung up a read can spin for ever, which must not keep us from exiting.
            std::thread::spawn(move || -> io::Result<()> {
                let _reading = reading;
                while is_wanted.try_recv() != Err(mpsc::TryRecvError::Disconnected) {
                    if event::poll(POLL)? {
                        sender.send(event::read()?).ok();
                    }
                }
                // The rest of a paste must not be left for the next reader, to whom its line ends would be Enter.
                while event::poll(Duration::ZERO)? {
                    sender.send(event::read()?).ok();
                }
                Ok(())
            });
        }
        Self { events, keep_reading: Some(keep_reading), is_reading }
    }

    pub async fn next(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// Restores the terminal, and gives the events that were read and not yet taken.
    pub fn give_back(&mut self) -> Vec<Event> {
        if self.keep_reading.take().is_some() {
            self.is_reading.recv_timeout(STOP_DEADLINE).ok();
            execute!(io::stdout(), DisableBracketedPaste).ok();
            disable_raw_mode().ok();
        }
        std::iter::from_fn(|| self.events.try_recv().ok()).collect()
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.give_back();
    }
}
