//! The asks whose results never arrived, so that repeating one does not ask the person twice.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard};

use agentui_base::id;
use agentui_base::runtime::off_thread;
use agentui_base::sync::lock;
use agentui_client::{Client, Prepared};
use agentui_protocol::{Delivery, Standing};
use serde_json::Value;

use crate::{Receipt, ToolResult, wording};

/// A new question, with digests of the arguments that describe it and of what they made it show.
#[derive(Debug, Clone)]
pub(crate) struct Ask {
    arguments: u64,
    content: u64,
    pub id: String,
    /// The earlier tries, which showed something else. They have ended.
    pub superseded: Vec<Standing>,
}

/// Asks whose calls were cancelled.
#[derive(Debug, Default)]
pub(crate) struct Abandoned(Mutex<Vec<Ask>>);

/// An ask that is under way. It counts as abandoned unless it is finished.
pub(crate) struct Attempt<'a> {
    abandoned: &'a Abandoned,
    pub ask: Ask,
    is_finished: bool,
}

impl Abandoned {
    fn asks(&self) -> MutexGuard<'_, Vec<Ask>> {
        lock(&self.0)
    }

    /// Takes up an abandoned ask only if it showed the same. An answer belongs to what the person saw, and the same
    /// arguments can name files that have changed since. Then the earlier question is withdrawn, if it is still open.
    pub async fn begin(&self, client: &Client, arguments: u64, prepared: Prepared) -> (Attempt<'_>, Prepared) {
        let (content, prepared) = off_thread(move || (prepared.content_digest(), prepared)).await;
        let earlier = self.asks().extract_if(.., |ask| ask.arguments == arguments).next();
        let ask = match earlier {
            Some(same) if same.content == content => same,
            outdated => {
                let mut superseded = Vec::new();
                if let Some(outdated) = outdated {
                    superseded = outdated.superseded;
                    // It may never have been made.
                    superseded.extend(client.close(&outdated.id, false).await.ok());
                }
                Ask { arguments, content, id: id::for_question(), superseded }
            }
        };
        (Attempt { abandoned: self, ask, is_finished: false }, prepared)
    }

    pub fn restore(&self, receipt: &Receipt) {
        self.asks().extend(receipt.ask.clone());
    }

    /// An agent that has since learnt how the question ended means a new one when it asks again.
    pub fn settle(&self, receipt: &Receipt) {
        if let Some(delivery) = receipt.delivery.as_ref().filter(|delivery| delivery.has_ending) {
            self.forget(&delivery.id);
        }
    }

    /// For a question that no longer shows what it was asked with.
    pub fn forget(&self, id: &str) {
        self.asks().retain(|ask| ask.id != id);
    }
}

impl Attempt<'_> {
    /// The result also tells of the earlier tries, so that no later wait passes one's answer off as this one's.
    pub fn finish(mut self, mut json: Value, delivery: Option<Delivery>) -> ToolResult {
        self.is_finished = true;
        let told: Vec<_> =
            self.ask.superseded.iter().filter(|earlier| earlier.has_words()).map(wording::superseded).collect();
        if !told.is_empty() {
            json["superseded"] = told.into();
        }
        ToolResult::new(json, Receipt { delivery, ask: Some(self.ask.clone()), pictures: Vec::new() })
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.abandoned.asks().push(self.ask.clone());
        }
    }
}

/// Leaves out the arguments that are only about the call, which a retry often changes.
pub(crate) fn digest(arguments: &Value) -> u64 {
    let mut fields: Vec<_> = arguments.as_object().into_iter().flatten().collect();
    fields.retain(|(key, _)| !["wait", "timeoutMs", "open"].contains(&key.as_str()));
    fields.sort_by_key(|(key, _)| *key);
    let mut hasher = DefaultHasher::new();
    fields.hash(&mut hasher);
    hasher.finish()
}
