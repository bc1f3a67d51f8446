//! A reply under way. A backend writes to it; it cleans the text, tells the surface and saves in batches.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agentui_base::data_dir::DataDir;
use agentui_base::plain_text::{self, EscapeFilter};
use agentui_base::sync::lock;
use tokio_util::sync::CancellationToken;

use crate::asking::Inquirer;
use crate::backend::{BackendError, Completion};
use crate::history::{Ended, History, OpenTurn, Update};
use crate::turn::{Action, AnswerInWords, AskedQuestion, Outcome, ProgramSession, ReplyPart, Status, Usage, Verbatim};

/// Ends a program that prints for ever before it fills the disk.
pub const REPLY_LIMIT: usize = 32 << 20;

const NAME_LENGTH: usize = 200;
const MESSAGE_LENGTH: usize = 1000;

/// Why a turn was ended from our side. The first reason given stands.
pub enum Stop {
    Cancelled,
    /// Cancelled by a person who may not have meant the prompt.
    TakenBack,
    ActionRefused,
    Failed(String),
}

pub struct Reply {
    history: Arc<History>,
    turn: OpenTurn,
    inquirer: Option<Inquirer>,
    stopping: CancellationToken,
    state: Mutex<State>,
}

struct State {
    filter: EscapeFilter,
    unsaved: Vec<ReplyPart>,
    unsaved_session: Option<ProgramSession>,
    received: usize,
    /// There is text or an answer for later turns to remember.
    has_content: bool,
    /// Something was done or asked, though perhaps nothing was said.
    has_acted: bool,
    /// The text since the model last called a tool.
    passage: Passage,
    questions: Vec<AskedQuestion>,
    last_activity: Instant,
    /// Waiting for a person is not the backend's silence.
    waits: usize,
    stop: Option<Stop>,
    verbatim: Option<Verbatim>,
    forgets_earlier_state: bool,
    usage: Option<Usage>,
}

#[derive(Default)]
struct Passage {
    has_text: bool,
    is_mid_line: bool,
    /// A question interrupted a line, so the next text starts a paragraph.
    needs_break: bool,
}

/// Holds off the idle limit until it is dropped.
pub struct Waiting<'a>(&'a Reply);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).waits -= 1;
        self.0.activity();
    }
}

impl Reply {
    pub(crate) fn new(history: Arc<History>, turn: OpenTurn, inquirer: Option<Inquirer>) -> Self {
        let state = State {
            filter: EscapeFilter::default(),
            unsaved: Vec::new(),
            unsaved_session: None,
            received: 0,
            has_content: false,
            has_acted: false,
            passage: Passage::default(),
            questions: Vec::new(),
            last_activity: Instant::now(),
            waits: 0,
            stop: None,
            verbatim: None,
            forgets_earlier_state: false,
            usage: None,
        };
        Self { history, turn, inquirer, stopping: CancellationToken::new(), state: Mutex::new(state) }
    }

    pub fn text(&self, chunk: &str) {
        if !self.receive(chunk.len()) {
            return;
        }
        let text = {
            let mut state = lock(&self.state);
            let mut text = state.filter.feed(chunk);
            if text.is_empty() {
                return;
            }
            state.has_content = true;
            let passage = &mut state.passage;
            if std::mem::take(&mut passage.needs_break) && !text.starts_with('\n') {
                text.insert_str(0, "\n\n");
            }
            (passage.has_text, passage.is_mid_line) = (true, !text.ends_with('\n'));
            match state.unsaved.last_mut() {
                Some(ReplyPart::Text(unsaved)) => unsaved.push_str(&text),
                Some(_) | None => state.unsaved.push(ReplyPart::Text(text.clone())),
            }
            text
        };
        self.history.announce(&self.turn, Update::Text(text));
    }

    /// Counts bytes that the turn must hold on to. Past the limit it stops the turn and gives false.
    pub fn receive(&self, bytes: usize) -> bool {
        self.activity();
        let mut state = lock(&self.state);
        state.received += bytes;
        let fits = state.received <= REPLY_LIMIT;
        drop(state);
        if !fits {
            self.stop(Stop::Failed(format!("the reply is over the limit of {} MiB", REPLY_LIMIT >> 20)));
        }
        fits
    }

    /// Whether the request that is under way has given any text.
    pub fn has_text(&self) -> bool {
        lock(&self.state).passage.has_text
    }

    /// Ends the text that led up to a tool call.
    pub fn end_passage(&self) {
        let passage = &mut lock(&self.state).passage;
        (passage.has_text, passage.needs_break) = (false, passage.is_mid_line);
    }

    /// Adds one request's tokens to the turn's.
    pub fn count_tokens(&self, more: Option<Usage>) {
        let usage = &mut lock(&self.state).usage;
        *usage = usage.take().into_iter().chain(more).reduce(Usage::plus);
    }

    /// For when the provider would not take that back.
    pub fn forget_earlier_state(&self) {
        lock(&self.state).forgets_earlier_state = true;
    }

    pub fn keep_verbatim(&self, verbatim: Verbatim) {
        lock(&self.state).verbatim = Some(verbatim);
    }

    /// `None` unless the surface lets this turn ask the person.
    pub fn inquirer(&self) -> Option<&Inquirer> {
        self.inquirer.as_ref()
    }

    pub(crate) fn wait_for_person(&self) -> Waiting<'_> {
        lock(&self.state).waits += 1;
        Waiting(self)
    }

    pub(crate) fn is_waiting_for_person(&self) -> bool {
        lock(&self.state).waits > 0
    }

    /// Tells whether the question is new to this reply.
    pub(crate) fn question(&self, question: AskedQuestion) -> bool {
        let question = AskedQuestion { text: plain_text::one_line(&question.text, MESSAGE_LENGTH), ..question };
        {
            let mut state = lock(&self.state);
            if state.questions.iter().any(|known| known.id == question.id) {
                return false;
            }
            state.has_acted = true;
            state.questions.push(question.clone());
            state.passage.needs_break = state.passage.is_mid_line;
            state.unsaved.push(ReplyPart::Question(question.clone()));
        }
        self.history.announce(&self.turn, Update::Question(question));
        true
    }

    pub(crate) fn data(&self) -> &DataDir {
        &self.history.data
    }

    /// The ids of the approvals that this reply has asked for.
    pub(crate) fn approvals(&self) -> Vec<String> {
        lock(&self.state).questions.iter().filter(|asked| asked.is_approval).map(|asked| asked.id.clone()).collect()
    }

    pub(crate) fn answer(&self, answer: AnswerInWords) {
        {
            let mut state = lock(&self.state);
            state.has_content = true;
            state.unsaved.push(ReplyPart::Answer(answer.clone()));
        }
        self.history.announce(&self.turn, Update::Answer(answer));
    }

    /// The backend is working, though it may have nothing to show.
    pub fn activity(&self) {
        self.expect_silence(Duration::ZERO);
    }

    /// Keeps a deliberate wait from counting towards the idle limit.
    pub fn expect_silence(&self, wait: Duration) {
        lock(&self.state).last_activity = Instant::now() + wait;
    }

    /// A notice that stays in the transcript.
    pub fn note(&self, message: &str) {
        self.record(plain_text::one_line(message, MESSAGE_LENGTH));
    }

    /// A note that is kept whole. It may have lines, and must have no other control characters.
    pub(crate) fn record(&self, note: String) {
        if !self.receive(note.len()) {
            return;
        }
        {
            let mut state = lock(&self.state);
            state.has_acted = true;
            state.unsaved.push(ReplyPart::Note(note.clone()));
        }
        self.history.announce(&self.turn, Update::Notice(note));
    }

    pub fn notice(&self, message: &str) {
        self.history.announce(&self.turn, Update::Notice(plain_text::one_line(message, MESSAGE_LENGTH)));
    }

    pub fn session(&self, session: ProgramSession) {
        lock(&self.state).unsaved_session = Some(session);
    }

    /// Puts actions that nothing here can carry out to the surface, and waits for it to stop the turn.
    pub async fn request(&self, actions: Vec<Action>) {
        let _waiting = self.wait_for_person();
        for action in actions {
            let action = Action { name: plain_text::one_line(&action.name, NAME_LENGTH), ..action };
            lock(&self.state).unsaved.push(ReplyPart::Action(action.clone()));
            self.history.announce(&self.turn, Update::Action(action));
        }
        self.stopped().await;
    }

    /// Resolves when the backend must close its connection or child, and return.
    pub async fn stopped(&self) {
        self.stopping.cancelled().await;
    }

    pub(crate) fn stop(&self, reason: Stop) {
        lock(&self.state).stop.get_or_insert(reason);
        self.stopping.cancel();
    }

    pub(crate) fn silence(&self) -> Duration {
        let state = lock(&self.state);
        if state.waits > 0 { Duration::ZERO } else { state.last_activity.elapsed() }
    }

    pub(crate) async fn withdraw_questions(&self) {
        if let Some(inquirer) = &self.inquirer {
            inquirer.withdraw(self.stopping.is_cancelled(), self).await;
        }
    }

    pub(crate) fn save(&self) {
        if let Err(message) = self.write(None) {
            self.stop(Stop::Failed(message));
        }
    }

    /// Saves the ending first, so a surface that hears of it can rely on the store.
    pub(crate) fn finish(&self, result: Result<Completion, BackendError>) {
        let stop = lock(&self.state).stop.take();
        let failed = |message: &str, rejected: bool| Outcome {
            status: Status::Error,
            error: Some(plain_text::one_line(message, MESSAGE_LENGTH)),
            left_out: rejected || !lock(&self.state).has_content,
        };
        let ended = |status| Outcome { status, error: None, left_out: false };
        let outcome = match (stop, result) {
            (Some(Stop::Cancelled), _) => ended(Status::Cancelled),
            (Some(Stop::TakenBack), _) => {
                let state = lock(&self.state);
                Outcome { left_out: !(state.has_content || state.has_acted), ..ended(Status::Cancelled) }
            }
            (Some(Stop::ActionRefused), _) => ended(Status::Blocked),
            (Some(Stop::Failed(message)), _) => failed(&message, false),
            (None, Err(BackendError { message, rejected })) => failed(&message, rejected),
            (None, Ok(Completion::Stopped)) => failed("the backend gave up on the reply", false),
            (None, Ok(Completion::Finished)) => ended(Status::Success),
            (None, Ok(Completion::TokenLimit)) => {
                self.note("the reply stopped at the token limit");
                ended(Status::Success)
            }
        };
        let ended = {
            let mut state = lock(&self.state);
            let verbatim = state.verbatim.take().filter(|_| outcome.status == Status::Success);
            Ended {
                outcome: &outcome,
                usage: state.usage,
                verbatim,
                forgets_earlier_state: state.forgets_earlier_state,
            }
        };
        if let Some(usage) = ended.usage {
            self.history.announce(&self.turn, Update::Usage(usage));
        }
        match self.write(Some(&ended)) {
            Ok(()) => self.history.announce_status(&self.turn, outcome.status, outcome.error),
            Err(message) => self.history.announce_status(&self.turn, Status::Error, Some(message)),
        }
    }

    fn write(&self, ended: Option<&Ended>) -> Result<(), String> {
        let mut state = lock(&self.state);
        if ended.is_some() || !state.unsaved.is_empty() || state.unsaved_session.is_some() {
            let saved = self.history.save(&self.turn, &state.unsaved, state.unsaved_session.as_ref(), ended);
            saved.map_err(|error| format!("cannot save the reply: {error}"))?;
            state.unsaved.clear();
            state.unsaved_session = None;
        }
        Ok(())
    }
}
