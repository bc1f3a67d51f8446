//! An agent that runs its own tools asks through `agentui mcp`, and the turn only looks on.

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use agentui_base::sync::lock;
use agentui_base::worker;
use agentui_client::AGENT_ID_VARIABLE;
use agentui_protocol::Standing;

use super::Inquirer;
use super::inbox::note_ending;
use crate::reply::Reply;
use crate::turn::AskedQuestion;

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// The settings with which a hub would start. Agents strip the environment of the servers that they run.
const HUB_VARIABLES: [&str; 6] = [
    "AGENT_UI_HOST",
    "AGENT_UI_NO_OPEN",
    "AGENT_UI_PORT",
    "AGENT_UI_PORT_POLICY",
    "AGENT_UI_REQUIRE_TOKEN",
    "AGENT_UI_STALE_AFTER_HOURS",
];

/// How an agent starts `agentui mcp`.
pub struct McpCommand {
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl Inquirer {
    /// The server asks under this conversation's id, so its questions show in the transcript and outlast the turn.
    pub fn mcp_command(&self) -> anyhow::Result<McpCommand> {
        let inherited = HUB_VARIABLES.into_iter().filter_map(|name| Some((name.into(), std::env::var(name).ok()?)));
        let own = [
            ("AGENT_UI_DATA_DIR".into(), self.asking.data.path().to_string_lossy().into_owned()),
            (AGENT_ID_VARIABLE.into(), self.client.agent_id().to_owned()),
        ];
        let variables = inherited.chain(own).collect();
        Ok(McpCommand { executable: worker::executable()?.clone(), arguments: vec!["mcp".into()], variables })
    }

    /// Notes in the reply what the agent asks and how that ends, until this is dropped.
    pub async fn follow_mcp_questions(&self, reply: &Reply) -> Infallible {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            self.note_mcp_endings(reply).await;
            let open = self.client.peek_at_open().await;
            if !open.is_empty() {
                reply.activity();
            }
            // One of our own may have been made, and not yet be listed as waiting.
            if reply.is_waiting_for_person() {
                continue;
            }
            for Standing { id, url, wording, .. } in open {
                if reply.question(AskedQuestion { id: id.clone(), url, text: wording, is_approval: false }) {
                    lock(&self.asked_over_mcp).push(id);
                }
            }
        }
    }

    pub async fn note_mcp_endings(&self, reply: &Reply) {
        let open = lock(&self.asked_over_mcp).clone();
        for id in open {
            if self.client.peek(&id).await.is_some_and(|standing| note_ending(&standing, reply)) {
                lock(&self.asked_over_mcp).retain(|other| *other != id);
            }
        }
    }
}
