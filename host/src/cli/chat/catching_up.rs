//! Printing a saved conversation, and keeping up with what other surfaces do to it.

use agentui_conversation::turn::{ConversationId, Summary};
use agentui_core::text::counted;
use anyhow::{Context, bail};

use super::scrollback::Tone;
use super::session::Session;

/// How much of a conversation is printed when it is entered.
const TURNS_RECAPPED: u32 = 3;

/// The selected conversation as the person last saw it.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    pub turns: u32,
    updated_at: i64,
}

impl Seen {
    pub fn of(summary: &Summary) -> Self {
        Self { turns: summary.turn_count, updated_at: summary.updated_at }
    }
}

impl Session {
    pub fn summary(&self, id: &ConversationId) -> anyhow::Result<Summary> {
        self.history.summary(id)?.with_context(|| format!("conversation {id} has been deleted"))
    }

    /// Fails if another surface has changed the conversation, since the prompt was written without knowing that.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        let Some(id) = self.selection.selected() else { return Ok(()) };
        let Some(summary) = self.history.summary(&id)? else {
            self.start_afresh();
            bail!("this conversation has been deleted. Enter sends your prompt to a new one");
        };
        if Seen::of(&summary) == self.seen || self.history.is_streaming(&id)? {
            return Ok(());
        }
        if summary.turn_count > self.seen.turns {
            self.print_turns(&id, self.seen.turns)?
        } else {
            self.recap(&id)?
        }
        self.take_up(&id)?;
        let backend = self.choice.backend.as_deref().unwrap_or_default();
        bail!("this conversation was changed elsewhere. Enter sends your prompt to {backend}")
    }

    /// Goes on with the conversation's own backend, unless the person has chosen one that has had no prompt yet.
    pub fn take_up(&mut self, id: &ConversationId) -> anyhow::Result<()> {
        self.selection.set_pending_autoexecute(false);
        if !self.is_choice_unused {
            self.choice = self.history.choice(id)?;
        }
        // A backend that cannot be used is reported when a prompt needs it.
        if let Ok(target) = self.target(self.choice.clone())
            && self.describe(&target) != self.announced
        {
            self.announce(&target);
        }
        Ok(())
    }

    /// Prints the title and the last few turns.
    pub fn recap(&mut self, id: &ConversationId) -> anyhow::Result<()> {
        let summary = self.summary(id)?;
        let skipped = summary.turn_count.saturating_sub(TURNS_RECAPPED);
        self.out.say(Tone::Strong, &format!("{} ({id})", summary.title));
        if skipped > 0 {
            self.out.note(&format!("/show prints the {} too", counted(skipped as usize, "earlier turn")));
        }
        self.out.gap();
        self.print_turns(id, skipped)
    }

    pub fn print_turns(&mut self, id: &ConversationId, skipped: u32) -> anyhow::Result<()> {
        self.seen = Seen::of(&self.summary(id)?);
        self.out.fit_terminal();
        for (turn, number) in self.history.turns_after(id, skipped)?.iter().zip(skipped + 1..) {
            self.out.turn(turn, number);
        }
        Ok(())
    }
}
