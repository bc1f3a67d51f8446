//! `ui_ask` as a model behind HTTP sees it: one call that returns with the answer.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use agentui_client::CallError;
use agentui_tools::{Tool, ask, wait, within_limit};
use serde_json::Value;

use super::Inquirer;
use crate::backend::BackendError;
use crate::reply::Reply;
use crate::turn::Action;

/// How many invalid calls in a row go back to the model.
const MOST_CORRECTIONS: u32 = 3;
/// The turn does the waiting, so the model has no use for these arguments and results.
const ABOUT_THE_CALL: [&str; 3] = ["wait", "timeoutMs", "open"];
const ABOUT_THE_WAIT: [&str; 9] =
    ["reason", "sessionId", "url", "seen", "connectedClients", "events", "moreEvents", "skippedEvents", "lastEventSeq"];

const DESCRIPTION: &str = "Ask your human when only they know: a choice, an approval of a diff, a threshold, a colour, \
    a short form. The result is their answer, or says that they dismissed the question. Show real evidence in content. \
    Values not in `touched` are your own defaults, not decisions.";

pub struct OfferedTool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

/// What came of the call with this id.
pub struct CallResult {
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

impl OfferedTool {
    pub fn ask() -> Self {
        let mut schema = Tool::Ask.input_schema();
        remove(&mut schema["properties"], &ABOUT_THE_CALL);
        Self { name: Tool::Ask.name(), description: DESCRIPTION, schema }
    }

    pub fn is_called_by(action: &Action) -> bool {
        action.name == Tool::Ask.name()
    }
}

impl Inquirer {
    /// `None` if the turn was stopped first.
    pub async fn carry_out(&self, call: Action, reply: &Reply) -> Result<Option<CallResult>, BackendError> {
        let parsed =
            serde_json::from_str::<Value>(if call.arguments.trim().is_empty() { "{}" } else { &call.arguments });
        let outcome = match parsed {
            Err(error) => Err(format!("The arguments are not valid JSON: {error}. Fix them and call again.")),
            Ok(written) => match self.ask_as_written(written, reply).await {
                Ok(Some(ending)) => Ok(ending),
                Ok(None) => return Ok(None),
                Err(invalid @ CallError::Invalid(_)) => Err(agentui_tools::explain(invalid)),
                Err(error) => return Err(BackendError::new(error.to_string())),
            },
        };
        let is_error = outcome.is_err();
        let text = match outcome {
            Ok(ending) => {
                self.invalid_calls.store(0, Relaxed);
                ending.to_string()
            }
            Err(problems) => self.send_back(problems, reply)?,
        };
        Ok(Some(CallResult { id: call.id, text, is_error }))
    }

    /// Gives the result for the model, or `None` if the turn was stopped first.
    async fn ask_as_written(&self, mut arguments: Value, reply: &Reply) -> Result<Option<Value>, CallError> {
        remove(&mut arguments, &ABOUT_THE_CALL);
        let read = tokio::select! {
            read = ask::read(&self.caller, arguments, Duration::MAX) => read?,
            () = reply.stopped() => return Ok(None),
        };
        let Some(ended) = self.ask(read.prepared, reply).await? else { return Ok(None) };
        let mut result = within_limit(wait::about_one(&ended).json, self.client.data()).await?;
        remove(&mut result, &ABOUT_THE_WAIT);
        Ok(Some(result))
    }

    fn send_back(&self, problems: String, reply: &Reply) -> Result<String, BackendError> {
        let count = self.invalid_calls.fetch_add(1, Relaxed) + 1;
        if count > MOST_CORRECTIONS {
            let message =
                format!("the model's ui_ask was still invalid after {MOST_CORRECTIONS} corrections. {problems}");
            return Err(BackendError::new(message));
        }
        reply.notice(&format!("the model's ui_ask was invalid; correction {count} of {MOST_CORRECTIONS}"));
        Ok(problems)
    }
}

fn remove(object: &mut Value, keys: &[&str]) {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, _| !keys.contains(&key.as_str()));
    }
}
