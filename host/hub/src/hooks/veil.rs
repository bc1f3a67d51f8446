//! What a browser without the token is told of a hook's card: that something waits, and no more.

use agentui_core::wire::{Asker, Card, Row};

use crate::board::{Board, BoardError};

/// `None` for a card that has ended, of which there is nothing to tell.
pub fn veiled(row: &Row) -> Option<Row> {
    let card = Card {
        title: "An agent is waiting for you".to_owned(),
        description: Some("This browser needs the token to see it. Run `agentui open` to get in.".to_owned()),
        updated_at: row.card.created_at,
        quick: None,
        ..row.card.clone()
    };
    let asker = Asker { name: "An agent".to_owned(), ..Asker::default() };
    row.card.ending.is_none().then(|| Row {
        asker,
        card,
        agent_present: true,
        activity: Default::default(),
        hook: None,
        ..row.clone()
    })
}

impl Board {
    /// Reading a hook's card, and every input to it, needs the token.
    pub fn check_access(&self, id: &str, has_token: bool) -> Result<(), BoardError> {
        if has_token || self.stage(id)?.is_none() { Ok(()) } else { Err(BoardError::Private) }
    }
}
