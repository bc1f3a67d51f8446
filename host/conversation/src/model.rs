//! All that a surface needs to hold a conversation, with no widgets and no printing.

use std::sync::Arc;

use agentui_base::Invalid;
use anyhow::bail;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::config::Target;
use crate::context::Context;
use crate::controller::Controller;
use crate::emitter::Subscription;
use crate::history::{Change, History};
use crate::input::Input;
use crate::selection::{Entrance, SelectionHandle};
use crate::turn::{Attachment, ConversationId, Prompt, SurfaceId};

pub struct ConversationModel {
    history: Arc<History>,
    surface: SurfaceId,
    selection: SelectionHandle,
    context: Context,
    input: Input,
    controller: Controller,
    _history_events: Subscription,
}

impl ConversationModel {
    /// Also gives this surface's history events. The selection has followed each one by the time it is received.
    pub fn new(
        history: Arc<History>,
        surface: SurfaceId,
        selection: SelectionHandle,
    ) -> (Self, UnboundedReceiver<Change>) {
        let (sender, changes) = unbounded_channel();
        let (own_surface, own_selection) = (surface.clone(), selection.clone());
        let subscription = history.subscribe(Box::new(move |event| {
            own_selection.reconcile(event);
            if event.surface == own_surface {
                let _ = sender.send(event.change.clone());
            }
        }));
        let model = Self {
            context: Context::new(&selection),
            input: Input::new(history.clone(), selection.clone()),
            controller: Controller::new(history.clone(), surface.clone(), selection.clone()),
            history,
            surface,
            selection,
            _history_events: subscription,
        };
        (model, changes)
    }

    pub fn attach(&self, attachment: Attachment) -> anyhow::Result<()> {
        Ok(self.context.attach(attachment)?)
    }

    /// The names of the files that wait for the next prompt.
    pub fn attached(&self) -> Vec<String> {
        self.context.names()
    }

    pub fn detach_all(&self) {
        self.context.clear();
    }

    /// Sends to the selected conversation, or to a new one. The reply arrives as events.
    pub fn send_prompt(&self, text: String, target: Target) -> anyhow::Result<ConversationId> {
        self.input.check(&text)?;
        let attachments = self.context.pending();
        if let Some(file) = attachments.iter().find(|file| file.image.is_some() && !target.backend.takes_images()) {
            let backend = target.choice.backend.unwrap_or_default();
            bail!(Invalid(format!("{} is an image, and backend {backend} takes only text", file.name)));
        }
        let id = self.controller.send(Prompt { text, attachments }, target)?;
        self.context.clear();
        Ok(id)
    }

    pub fn restore(&self, token: &str) -> anyhow::Result<ConversationId> {
        let id = self.history.restore(&self.surface, token)?;
        self.selection.select_existing(&id, Entrance::Restore);
        Ok(id)
    }

    /// If the prompt cannot be sent, a conversation that was brought here for it is let go again.
    pub fn restore_and_send(&self, token: &str, text: String, target: Target) -> anyhow::Result<ConversationId> {
        let shown_before = self.history.surface(&self.surface).live;
        let id = self.restore(token)?;
        self.send_prompt(text, target).inspect_err(|_| {
            if !shown_before.contains(&id) {
                self.history.remove(&self.surface, &id);
            }
        })
    }

    /// Undoes a split, and selects the whole.
    pub fn rejoin(&self, first: &ConversationId, second: &ConversationId) -> anyhow::Result<()> {
        self.history.join(first, second)?;
        self.restore(&first.to_string()).map(drop)
    }

    /// Leaves the selected conversation, which cancels its reply if that is streaming.
    pub fn leave(&self) {
        if self.selection.is_active() {
            self.selection.select_new();
        }
    }

    /// Ends a turn that waits on an action, as `Blocked`.
    pub fn refuse_action(&self, id: &ConversationId) {
        self.controller.refuse_action(id);
    }

    /// Cancels this surface's reply in that conversation, and stays where it is.
    pub fn stop(&self, id: &ConversationId) {
        self.controller.cancel(id);
    }

    /// As `stop`, and if nothing has come of the prompt yet, later requests leave it out.
    pub fn take_back(&self, id: &ConversationId) {
        self.controller.take_back(id);
    }

    /// The conversations that this surface is streaming into.
    pub fn streaming(&self) -> Vec<ConversationId> {
        self.controller.streaming()
    }

    /// Saves a streaming reply ahead of its time, for a surface that draws from history.
    pub fn save_now(&self, id: &ConversationId) {
        self.controller.save_now(id);
    }
}

impl Drop for ConversationModel {
    fn drop(&mut self) {
        self.history.close(&self.surface);
    }
}
