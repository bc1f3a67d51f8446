//! Asking, waiting and withdrawing, through the same client that any agent uses.

use std::time::Duration;

use agentui_base::sync::lock;
use agentui_client::{CallError, Prepared};
use agentui_core::question::Ending;
use agentui_protocol::{Progress, Standing};
use anyhow::anyhow;

use super::{Inquirer, in_words};
use crate::reply::Reply;
use crate::turn::{AnswerInWords, AskedQuestion};

/// A hub that has hung must not hold up Ctrl-C.
const WITHDRAWAL_DEADLINE: Duration = Duration::from_secs(5);
/// One wait is bounded, so that a hub that has hung is noticed in the end.
const WAIT_MS: u64 = 240_000;

impl Inquirer {
    /// Gives the question once it has ended, or `None` if the turn was stopped first.
    pub(super) async fn ask(&self, prepared: Prepared, reply: &Reply) -> Result<Option<Box<Progress>>, CallError> {
        let is_approval = prepared.definition.needs_token;
        let _waiting = reply.wait_for_person();
        // Let this call finish even when stopping: we need the question's id to withdraw it.
        let created = self.client.create(&self.caller, prepared, self.asking.can_open_browser).await?;
        let Standing { id, url, wording, .. } = created.standing;
        lock(&self.waiting).push(id.clone());
        reply.question(AskedQuestion { id: id.clone(), url, text: wording, is_approval });

        let ended = tokio::select! {
            ended = self.ending(&id) => ended,
            () = reply.stopped() => return Ok(None),
        };
        lock(&self.waiting).retain(|other| *other != id);
        let ended = ended?;
        note_ending(&ended.standing, reply);
        // An approval's receiver takes only the verdict, so a reason that came with it has not been read.
        let has_reason = matches!(ended.standing.ending, Some(Ending::Closed { note: Some(_), .. }));
        if !(is_approval && has_reason) {
            self.client.confirm(ended.standing.ending_delivery()).await;
        }
        Ok(Some(ended))
    }

    async fn ending(&self, id: &str) -> Result<Box<Progress>, CallError> {
        loop {
            match self.client.wait_for_ending(id, WAIT_MS).await {
                Ok(progress) if progress.standing.ending.is_none() => {}
                Err(CallError::HubStopped) => {
                    return Err(anyhow!("the hub was stopped before the question was answered").into());
                }
                ended => return ended,
            }
        }
    }

    /// Closes whatever nobody is left to read the answer to.
    pub(crate) async fn withdraw(&self, was_stopped: bool, reply: &Reply) {
        let mut waiting = std::mem::take(&mut *lock(&self.waiting));
        // An agent may collect its own questions in a later turn, unless this one was cut short.
        if was_stopped {
            waiting.append(&mut lock(&self.asked_over_mcp));
        }
        // A verdict that comes now is too late for the agent, and the transcript must not say that it had it.
        let approvals = reply.approvals();
        for id in waiting {
            let close = async {
                let standing = self.client.close(&id, false).await?;
                if !standing.has_words() {
                    self.client.confirm(standing.ending_delivery()).await;
                } else if !approvals.contains(&id) {
                    // It counts as read once a later turn has sent it.
                    note_ending(&standing, reply);
                }
                Ok::<_, CallError>(())
            };
            if !matches!(tokio::time::timeout(WITHDRAWAL_DEADLINE, close).await, Ok(Ok(()))) {
                tracing::warn!("cannot withdraw question {id}");
            }
        }
    }
}

/// Puts the answer in the reply, if the question has ended, and tells whether it has.
pub(super) fn note_ending(standing: &Standing, reply: &Reply) -> bool {
    let Some(ending) = &standing.ending else { return false };
    let text =
        in_words(ending, standing.output.as_ref(), &standing.parting_words, &reply.data().question_files(&standing.id));
    reply.answer(AnswerInWords { question: standing.id.clone(), text });
    true
}
