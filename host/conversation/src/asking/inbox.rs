//! Asking, waiting and withdrawing, through the same client that any agent uses.

use std::time::Duration;

use agentui_base::sync::lock;
use agentui_client::{CallError, Draft};
use agentui_core::question::Ending;
use agentui_core::values;
use agentui_protocol::{Progress, Standing};
use anyhow::anyhow;

use super::Inquirer;
use crate::reply::Reply;
use crate::turn::{AnswerInWords, AskedQuestion};

/// A hub that has hung must not hold up Ctrl-C.
const WITHDRAWAL_DEADLINE: Duration = Duration::from_secs(5);
/// One wait is bounded, so that a hub that has hung is noticed in the end.
const WAIT_MS: u64 = 240_000;

impl Inquirer {
    /// Gives the question once it has ended, or `None` if the turn was stopped first.
    pub(super) async fn ask(&self, draft: Draft, reply: &Reply) -> Result<Option<Box<Progress>>, CallError> {
        let is_approval = draft.definition.needs_token;
        let _waiting = reply.wait_for_person();
        // Let this call finish even when stopping: we need the question's id to withdraw it.
        let created = self.client.create(&self.caller, draft, self.asking.can_open_browser).await?;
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
        self.client.confirm(ended.standing.ending_delivery()).await;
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
    pub(crate) async fn withdraw(&self, was_stopped: bool) {
        let mut waiting = std::mem::take(&mut *lock(&self.waiting));
        // An agent may collect its own questions in a later turn, unless this one was cut short.
        if was_stopped {
            waiting.append(&mut lock(&self.asked_over_mcp));
        }
        for id in waiting {
            let close = async {
                self.client.confirm(self.client.close(&id, false).await?.ending_delivery()).await;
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
    in_words(standing).map(|text| reply.answer(AnswerInWords { question: standing.id.clone(), text })).is_some()
}

/// How a question ended, for a person to read and for later turns to remember.
fn in_words(standing: &Standing) -> Option<String> {
    let mut lines = Vec::new();
    match (standing.ending.as_ref()?, &standing.output) {
        (Ending::Closed { reason: None, .. }, _) => lines.push("Withdrawn".to_owned()),
        (Ending::Closed { note, .. }, _) => lines.extend(["Dismissed".to_owned()].into_iter().chain(note.clone())),
        (Ending::Finalized { .. }, None) => lines.push("Answered".to_owned()),
        (Ending::Finalized { .. }, Some(output)) => {
            lines.push(output.choice_label.clone().unwrap_or_else(|| "Something else".to_owned()));
            lines.extend(output.values.iter().map(|(id, value)| {
                let remark = if output.touched.contains(id) { "" } else { " (suggested, not touched)" };
                format!("{id}: {}{remark}", values::display(value))
            }));
            lines.extend(output.comments.iter().map(|comment| comment.text.clone()));
        }
    }
    Some(lines.join("\n"))
}
