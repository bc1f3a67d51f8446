//! Which of the client's conversations a call belongs to. Each is an agent of its own, whichever process serves it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use agentui_base::data_dir::DataDir;
use agentui_base::sync::lock;
use agentui_client::{AGENT_ID_VARIABLE, Client};
use agentui_hooks::{AgentCli, ToolCall};
use agentui_tools::Toolbox;
use serde_json::{Map, Value};

use crate::clients;

pub struct Conversations {
    data: DataDir,
    has_three: bool,
    /// For a client that does not say which conversation is calling.
    pub unnamed: Arc<Toolbox>,
    /// One of our own conversations started the client, and has said whose the questions are.
    is_assigned: bool,
    named: Mutex<HashMap<String, Arc<Toolbox>>>,
}

impl Conversations {
    pub fn new(data: DataDir, has_three: bool) -> Self {
        let assigned = std::env::var(AGENT_ID_VARIABLE).ok().filter(|id| !id.is_empty());
        let client = match &assigned {
            Some(id) => Client::with_id(data.clone(), id),
            None => Client::new(data.clone()),
        };
        let unnamed = Arc::new(Toolbox::new(client, has_three));
        Self { data, has_three, unnamed, is_assigned: assigned.is_some(), named: Mutex::default() }
    }

    /// `reported` is the client's name. An argument that only names the conversation is taken out.
    pub fn behind(
        &self,
        reported: &str,
        meta: &Map<String, Value>,
        arguments: &mut Map<String, Value>,
    ) -> Arc<Toolbox> {
        let cli = AgentCli::ALL.into_iter().find(|cli| clients::is_named(reported, cli.id));
        let found = cli.and_then(|cli| Some((cli, cli.agent_behind(ToolCall { data: &self.data, meta, arguments })?)));
        let Some((cli, id)) = found.filter(|_| !self.is_assigned) else { return Arc::clone(&self.unnamed) };
        let mut named = lock(&self.named);
        if !cli.shares_its_server {
            // The client has left any other conversation, so the page should say that its agent is gone.
            named.retain(|other, _| *other == id);
        }
        let new = |id: &String| Arc::new(Toolbox::new(Client::with_id(self.data.clone(), id), self.has_three));
        Arc::clone(named.entry(id).or_insert_with_key(new))
    }
}
