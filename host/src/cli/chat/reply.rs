//! Follows one reply: prints it, puts its questions to the person, and keeps what they type meanwhile for later.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use agentui_client::Client;
use agentui_conversation::history::{Change, Update};
use agentui_conversation::turn::{AskedQuestion, ConversationId, Status};
use agentui_terminal::{Left, answer_one};
use crossterm::event::{Event, KeyCode, KeyModifiers};
use tokio::time::{MissedTickBehavior, interval_at, sleep_until};

use super::editor::INTERRUPTED;
use super::keyboard::Keyboard;
use super::scrollback::Tone;
use super::session::{Next, Session};
use crate::cli::prompt::SPINNER;

const FRAME: Duration = Duration::from_millis(100);
/// Styling a long paragraph costs as much for one new word as for many, so pieces are let pile up for at least this long.
const LEAST_REST: Duration = Duration::from_millis(10);
/// A question waits for a pause in the typing, so that keys meant for the next prompt never reach it.
const PAUSE_IN_TYPING: Duration = Duration::from_secs(1);
/// The exit code for SIGHUP.
const HUNG_UP: u8 = 129;

struct Following<'a> {
    session: &'a mut Session,
    id: ConversationId,
    started: Instant,
    /// The open ones, oldest first.
    questions: VecDeque<AskedQuestion>,
    /// The person has put the questions aside, and may answer in the page.
    is_postponed: bool,
    is_stopping: bool,
    typed_at: Option<Instant>,
    next: Next,
}

impl Session {
    pub async fn follow_reply(&mut self, id: ConversationId) -> Next {
        let mut following = Following {
            session: self,
            id,
            started: Instant::now(),
            questions: VecDeque::new(),
            is_postponed: false,
            is_stopping: false,
            typed_at: None,
            next: Next::Prompt,
        };
        following.run().await;
        let Following { next, questions, is_stopping, .. } = following;
        if questions.iter().any(|question| !question.is_approval) && !is_stopping {
            self.out.note("a question is still open; /answer shows it");
        }
        next
    }
}

impl Following<'_> {
    async fn run(&mut self) {
        let mut frames = interval_at(tokio::time::Instant::now() + FRAME, FRAME);
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.session.out.fit_terminal();
        let mut keyboard = Keyboard::take();
        let mut rested = Instant::now();
        loop {
            let changes = &mut self.session.changes;
            tokio::select! {
                Some(change) = async { sleep_until(rested.into()).await; changes.recv().await } => {
                    let started = Instant::now();
                    if self.show_all(change) {
                        keyboard.give_back().into_iter().for_each(|event| self.take(event));
                        return;
                    }
                    rested = Instant::now() + LEAST_REST.max(started.elapsed());
                }
                event = keyboard.next(), if self.next == Next::Prompt => match event {
                    Some(event) => self.take(event),
                    None => self.signal(HUNG_UP),
                },
                code = self.session.interrupts.next() => self.signal(code),
                _ = frames.tick() => self.show_status(),
            }
            if self.is_time_to_ask() {
                keyboard.give_back().into_iter().for_each(|event| self.take(event));
                if self.is_time_to_ask() {
                    self.ask().await;
                }
                keyboard = Keyboard::take();
            }
        }
    }

    /// Shows this change and those behind it, with their text in as few pieces as can be. Tells whether the turn has ended.
    fn show_all(&mut self, first: Change) -> bool {
        let (mut text, mut next) = (String::new(), Some(first));
        while let Some(change) = next {
            if let Change::Updated { update: Update::Text(piece), .. } = &change {
                text += piece;
            } else {
                self.session.out.markdown(&std::mem::take(&mut text));
                if self.show(change) {
                    return true;
                }
            }
            next = self.session.changes.try_recv().ok();
        }
        self.session.out.markdown(&text);
        false
    }

    fn show(&mut self, change: Change) -> bool {
        let out = &mut self.session.out;
        match change {
            Change::Updated { update, .. } => match update {
                Update::Notice(notice) => out.note(&notice),
                Update::Action(action) => {
                    out.refused_action(&action.name);
                    self.session.model.refuse_action(&self.id);
                }
                Update::Question(question) => {
                    out.question(&question.text);
                    out.say(Tone::Faint, &format!("  {}", question.url));
                    self.is_postponed &= !self.questions.is_empty();
                    self.questions.push_back(question);
                }
                Update::Answer(answer) => {
                    self.questions.retain(|question| question.id != answer.question);
                    out.answer(&answer.text);
                }
                Update::Text(_) | Update::Usage(_) => {}
            },
            Change::StatusChanged { status, error, .. } if status != Status::InProgress => {
                out.ending(status, error.as_deref());
                return true;
            }
            _ => {}
        }
        false
    }

    fn take(&mut self, event: Event) {
        match (event.as_key_press_event().map(|key| (key.modifiers, key.code)), &event) {
            (_, Event::Resize(..)) => self.session.out.fit_terminal(),
            (Some((KeyModifiers::CONTROL, KeyCode::Char('c'))), _) => self.stop(),
            (Some((_, KeyCode::Enter)), _) if self.is_postponed && !self.questions.is_empty() => {
                (self.is_postponed, self.typed_at) = (false, None);
            }
            (Some(_), _) | (_, Event::Paste(_)) => {
                self.typed_at = Some(Instant::now());
                self.session.editor.type_ahead(event);
            }
            _ => {}
        }
    }

    fn signal(&mut self, code: u8) {
        if code != INTERRUPTED {
            self.next = Next::Exit(code);
        }
        self.stop();
    }

    fn stop(&mut self) {
        self.is_stopping = true;
        self.session.model.take_back(&self.id);
    }

    fn is_time_to_ask(&self) -> bool {
        let is_typing = self.typed_at.is_some_and(|then| then.elapsed() < PAUSE_IN_TYPING);
        !(self.questions.is_empty() || self.is_postponed || self.is_stopping || is_typing)
    }

    async fn ask(&mut self) {
        let Some(question) = self.questions.front() else { return };
        self.session.out.settle();
        match answer_one(&Client::new(self.session.data.clone()), &question.id).await {
            Ok(Left::Ended) => drop(self.questions.pop_front()),
            Ok(Left::Postponed) => self.is_postponed = true,
            Ok(Left::Interrupted) => self.stop(),
            Ok(Left::Signalled(code)) => self.signal(code),
            Err(error) => {
                self.session.out.say(Tone::Problem, &format!("Cannot show the question here: {error:#}"));
                self.is_postponed = true;
            }
        }
        self.session.out.fit_terminal();
    }

    fn show_status(&mut self) {
        let elapsed = self.started.elapsed();
        let frame = SPINNER[(elapsed.as_millis() / FRAME.as_millis()) as usize % SPINNER.len()];
        let status = if self.is_stopping {
            format!("{frame} Stopping")
        } else if self.questions.is_empty() {
            let kept = if self.session.editor.has_text() { " What you type is kept for your next prompt." } else { "" };
            format!("{frame} {} s. Ctrl-C stops.{kept}", elapsed.as_secs())
        } else if self.is_postponed {
            "Waiting for your answer. Enter shows the question, and Ctrl-C stops.".to_owned()
        } else {
            "The question opens when you stop typing.".to_owned()
        };
        self.session.out.status(&status);
    }
}
