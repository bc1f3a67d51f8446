//! The one request path: saves a prompt, runs its backend, and records how the turn ended.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentui_base::sync::lock;
use futures_util::FutureExt;

use crate::asking::Inquirer;
use crate::backend::{BackendError, Completion, Request};
use crate::config::Target;
use crate::emitter::Subscription;
use crate::history::{History, NewTurn};
use crate::reply::{Reply, Stop};
use crate::selection::{Entrance, SelectionHandle};
use crate::turn::{ConversationId, Prompt, SurfaceId};

/// The most streaming that a killed process can lose.
const SAVE_EVERY: Duration = Duration::from_millis(200);

type Streams = Arc<Mutex<HashMap<ConversationId, Arc<Reply>>>>;

pub struct Controller {
    history: Arc<History>,
    surface: SurfaceId,
    selection: SelectionHandle,
    streams: Streams,
    _cancel_on_leaving: Subscription,
}

impl Controller {
    pub fn new(history: Arc<History>, surface: SurfaceId, selection: SelectionHandle) -> Self {
        let streams = Streams::default();
        let running = streams.clone();
        let subscription = selection.subscribe(Box::new(move |event| {
            if let Some(id) = event.left() {
                stop(&running, id, Stop::Cancelled);
            }
        }));
        Self { history, surface, selection, streams, _cancel_on_leaving: subscription }
    }

    /// Returns once the prompt is saved. The reply streams in a task of the current tokio runtime.
    pub fn send(&self, prompt: Prompt, target: Target) -> anyhow::Result<ConversationId> {
        let new_turn = NewTurn { prompt: &prompt, choice: &target.choice, folder: &target.folder };
        let (turn, earlier) = self.history.begin_turn(&self.surface, self.selection.selected(), &new_turn)?;
        let id = turn.conversation.clone();
        let leftovers = self.history.leftovers(&earlier)?;
        let request = Request::new(prompt, earlier, &target);
        let autoexecutes = self.selection.pending_autoexecute();
        let inquirer = target.asking.clone().map(|asking| Inquirer::new(asking, &id, &target, autoexecutes));
        let reply = Arc::new(Reply::new(self.history.clone(), turn, inquirer));
        if let Some(session) = &request.session {
            // Kept even if this turn is cancelled before the program starts.
            reply.session(session.clone());
        }
        lock(&self.streams).insert(id.clone(), reply.clone());
        self.selection.select_existing(&id, Entrance::Prompt);
        // Entering resets the choice, but one that was made before the first prompt was made for this conversation.
        self.selection.set_pending_autoexecute(autoexecutes);

        let (streams, conversation, data) = (self.streams.clone(), id.clone(), self.history.data.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = leftovers.withdraw_approvals(&data, &conversation) => reply.activity(),
                () = reply.stopped() => {}
            }
            let result = supervise(&target, &request, &reply).await;
            // A program that resumes its own session is not sent the history, and collects its answers by itself.
            if matches!(result, Ok(Completion::Finished | Completion::TokenLimit)) && request.session.is_none() {
                leftovers.confirm_answers(&data, &conversation).await;
            }
            reply.withdraw_questions().await;
            lock(&streams).remove(&conversation);
            reply.finish(result);
        });
        Ok(id)
    }

    pub fn refuse_action(&self, id: &ConversationId) {
        stop(&self.streams, id, Stop::ActionRefused);
    }

    pub fn cancel(&self, id: &ConversationId) {
        stop(&self.streams, id, Stop::Cancelled);
    }

    pub fn take_back(&self, id: &ConversationId) {
        stop(&self.streams, id, Stop::TakenBack);
    }

    pub fn streaming(&self) -> Vec<ConversationId> {
        lock(&self.streams).keys().cloned().collect()
    }

    pub fn save_now(&self, id: &ConversationId) {
        // The lock is let go first, since saving can wait for the database.
        let reply = lock(&self.streams).get(id).cloned();
        if let Some(reply) = reply {
            reply.save();
        }
    }
}

fn stop(streams: &Streams, id: &ConversationId, reason: Stop) {
    if let Some(reply) = lock(streams).get(id) {
        reply.stop(reason);
    }
}

/// Runs the backend to its end, saving as it goes and stopping it if it falls silent.
async fn supervise(target: &Target, request: &Request, reply: &Arc<Reply>) -> Result<Completion, BackendError> {
    let mut stream = AssertUnwindSafe(target.backend.stream(request, reply)).catch_unwind();
    let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + SAVE_EVERY, SAVE_EVERY);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            biased;
            result = &mut stream => return result.unwrap_or_else(|_| Err(BackendError::new("the backend crashed"))),
            _ = ticks.tick() => reply.save(),
        }
        if reply.silence() > target.idle_limit {
            let seconds = target.idle_limit.as_secs_f64();
            reply.stop(Stop::Failed(format!("the backend was silent for {seconds} s, which is its idle_timeout")));
        }
    }
}
