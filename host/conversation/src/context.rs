//! The attachments that wait for a surface's next prompt.

use std::sync::{Arc, Mutex};

use agentui_base::Invalid;
use agentui_base::sync::lock;

use crate::emitter::Subscription;
use crate::input::PROMPT_LIMIT;
use crate::selection::SelectionHandle;
use crate::turn::Attachment;

pub struct Context {
    pending: Arc<Mutex<Vec<Attachment>>>,
    _drop_on_leaving: Subscription,
}

impl Context {
    pub fn new(selection: &SelectionHandle) -> Self {
        let pending = Arc::<Mutex<Vec<Attachment>>>::default();
        let attachments = pending.clone();
        let subscription = selection.subscribe(Box::new(move |event| {
            if event.left().is_some() {
                lock(&attachments).clear();
            }
        }));
        Self { pending, _drop_on_leaving: subscription }
    }

    pub fn attach(&self, attachment: Attachment) -> Result<(), Invalid> {
        let mut pending = lock(&self.pending);
        if pending.iter().chain([&attachment]).map(Attachment::size).sum::<usize>() > PROMPT_LIMIT {
            let limit = PROMPT_LIMIT >> 20;
            return Err(Invalid(format!("with {} the attachments are over the limit of {limit} MiB", attachment.name)));
        }
        pending.push(attachment);
        Ok(())
    }

    pub fn pending(&self) -> Vec<Attachment> {
        lock(&self.pending).clone()
    }

    pub fn names(&self) -> Vec<String> {
        lock(&self.pending).iter().map(|file| file.name.clone()).collect()
    }

    pub fn clear(&self) {
        lock(&self.pending).clear();
    }
}
