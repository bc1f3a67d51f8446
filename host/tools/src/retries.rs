//! The asks whose results never arrived, so that repeating one does not ask the person twice.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard};

use agentui_base::sync::lock;
use agentui_protocol::Delivery;
use serde_json::Value;

use crate::Receipt;

/// A new question, and a digest of the arguments that describe it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Ask {
    digest: u64,
    pub id: String,
}

/// Asks whose calls were cancelled. Repeating one gives the same question, so the person is not asked twice.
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

    pub fn begin(&self, digest: u64) -> Attempt<'_> {
        let earlier = self.asks().extract_if(.., |ask| ask.digest == digest).next();
        let ask = earlier.unwrap_or_else(|| Ask { digest, id: agentui_base::id::for_question() });
        Attempt { abandoned: self, ask, is_finished: false }
    }

    pub fn restore(&self, receipt: &Receipt) {
        self.asks().extend(receipt.ask.clone());
    }

    /// An agent that has since learnt how the question ended means a new one when it asks again.
    pub fn settle(&self, receipt: &Receipt) {
        if let Some(delivery) = receipt.delivery.as_ref().filter(|delivery| delivery.has_ending) {
            self.asks().retain(|ask| ask.id != delivery.id);
        }
    }
}

impl Attempt<'_> {
    pub fn finish(mut self, delivery: Option<Delivery>) -> Receipt {
        self.is_finished = true;
        Receipt { delivery, ask: Some(self.ask.clone()) }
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
