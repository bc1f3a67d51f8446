//! The questions of earlier turns that ended without them, as a turn does when its process dies.

use agentui_base::data_dir::DataDir;
use agentui_client::Client;
use agentui_core::conversation::asker_id;

use crate::turn::ConversationId;

#[derive(Default)]
pub struct Leftovers {
    /// Still open, though the program that wanted them has gone.
    pub approvals: Vec<String>,
    /// Answered too late for their turns. History has the answers, and no model has had them yet.
    pub answered: Vec<String>,
}

impl Leftovers {
    /// A new turn's approval must never be confused with one of these.
    pub async fn withdraw_approvals(&self, data: &DataDir, conversation: &ConversationId) {
        for id in &self.approvals {
            let client = client(data, conversation);
            match client.close(id, false).await {
                Ok(standing) if !standing.has_words() => client.confirm(standing.ending_delivery()).await,
                Ok(_) => {}
                Err(error) => tracing::warn!("cannot withdraw approval {id}: {error}"),
            }
        }
    }

    /// For when a backend has been sent the history that holds the answers.
    pub async fn confirm_answers(&self, data: &DataDir, conversation: &ConversationId) {
        for id in &self.answered {
            let client = client(data, conversation);
            client.confirm(client.peek(id).await.and_then(|standing| standing.ending_delivery())).await;
        }
    }
}

fn client(data: &DataDir, conversation: &ConversationId) -> Client {
    Client::with_id(data.clone(), &asker_id(&conversation.to_string()))
}
