//! One turn of the Agent Client Protocol: open a session, prompt, and wait for the end.

use std::path::Path;
use std::sync::{Arc, Mutex};

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    AgentCapabilities, CancelNotification, ContentBlock, EnvVariable, ImageContent, Implementation, InitializeRequest,
    LoadSessionRequest, McpServer, McpServerStdio, NewSessionRequest, PromptRequest, RequestPermissionRequest,
    ResumeSessionRequest, SessionConfigOption, SessionConfigOptionCategory, SessionId, SessionNotification,
    SetSessionConfigOptionRequest, StopReason, TextContent,
};
use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{self as acp, Agent, Client, ConnectTo, ErrorCode, UntypedMessage};
use agentui_base::sync::lock;
use serde_json::json;

use super::relay::Relay;
use super::{Acp, permission, replay};
use crate::backend::{BackendError, Completion, Request, program};
use crate::reply::Reply;
use crate::turn::{Image, ProgramSession};

type Connection = ConnectionTo<Agent>;

pub struct Turn<'a> {
    pub agent: &'a Acp,
    pub request: &'a Request,
    pub session: Option<&'a ProgramSession>,
    pub folder: &'a Path,
    pub reply: &'a Arc<Reply>,
}

pub enum Error {
    Failed(BackendError),
    Disconnected,
}

impl From<acp::Error> for Error {
    fn from(error: acp::Error) -> Self {
        if acp::is_incoming_transport_closed(&error) || acp::is_connection_terminated(&error) {
            return Self::Disconnected;
        }
        let detail = error.data.map(|data| format!(" {data}")).unwrap_or_default();
        let advice = if error.code == ErrorCode::AUTH_REQUIRED { "; log in with the agent's own command" } else { "" };
        Self::Failed(BackendError::new(format!("the agent reported an error: {}{detail}{advice}", error.message)))
    }
}

fn failed(message: impl Into<String>) -> Error {
    Error::Failed(BackendError::rejected(message))
}

/// A session that is ready for the prompt.
struct Opened {
    id: SessionId,
    options: Option<Vec<SessionConfigOption>>,
    prompt: String,
}

impl Turn<'_> {
    pub async fn run(&self, transport: impl ConnectTo<Client> + 'static) -> Result<Completion, Error> {
        let relay = Arc::new(Mutex::new(Relay::default()));
        let (updates, update_reply) = (relay.clone(), self.reply.clone());
        let (calls, permission_reply) = (relay.clone(), self.reply.clone());
        let connected = Client
            .v1()
            .on_receive_notification(
                async move |notification: SessionNotification, _| {
                    lock(&updates).pass(notification, &update_reply);
                    Ok(())
                },
                acp::on_receive_notification!(),
            )
            .on_receive_request(
                // In a task, because no other message is read while a handler waits.
                async move |request: RequestPermissionRequest, responder, connection: Connection| {
                    let call = lock(&calls).call_to_approve(request.tool_call);
                    connection.spawn(permission::decide(call, request.options, responder, permission_reply.clone()))
                },
                acp::on_receive_request!(),
            )
            .on_receive_request(
                // Without an answer, an agent that asks for a file or terminal that we never offered would wait.
                async |_: UntypedMessage, responder: Responder, _| {
                    responder.respond_with_error(acp::Error::method_not_found())
                },
                acp::on_receive_request!(),
            )
            .connect_with(transport, async |connection: Connection| Ok(self.converse(&connection, &relay).await));
        connected.await.unwrap_or(Err(Error::Disconnected))
    }

    async fn converse(&self, connection: &Connection, relay: &Mutex<Relay>) -> Result<Completion, Error> {
        let Opened { id, prompt, .. } = tokio::select! {
            opened = self.open(connection, relay) => opened?,
            () = self.reply.stopped() => return Ok(Completion::Stopped),
        };
        self.reply.session(self.agent.program.session(id.to_string(), self.folder));
        lock(relay).session = Some(id.clone());

        let picture = |image: &Image| ContentBlock::Image(ImageContent::new(&image.base64, &image.media_type));
        let content =
            [ContentBlock::Text(TextContent::new(prompt))].into_iter().chain(self.request.prompt.images().map(picture));
        let prompt = PromptRequest::new(id.clone(), content.collect());
        let mut answer = std::pin::pin!(connection.send_request(prompt).block_task());
        let response = tokio::select! {
            response = &mut answer => response?,
            () = self.reply.stopped() => {
                connection.send_notification(CancelNotification::new(id))?;
                answer.await?
            }
        };
        match response.stop_reason {
            StopReason::MaxTokens => Ok(Completion::TokenLimit),
            StopReason::Cancelled => Ok(Completion::Stopped),
            StopReason::Refusal => Err(failed("the agent refused to continue")),
            StopReason::MaxTurnRequests => {
                self.reply.note("the agent stopped at its limit of requests for one turn");
                Ok(Completion::Finished)
            }
            _ => Ok(Completion::Finished),
        }
    }

    async fn open(&self, connection: &Connection, relay: &Mutex<Relay>) -> Result<Opened, Error> {
        let client = Implementation::new("agentui", env!("CARGO_PKG_VERSION"));
        let hello = InitializeRequest::new(ProtocolVersion::V1).client_info(client);
        let agent = connection.send_request(hello).block_task().await?;
        if agent.protocol_version != ProtocolVersion::V1 {
            return Err(failed(format!("the agent speaks ACP version {}, and not version 1", agent.protocol_version)));
        }
        if self.request.prompt.images().next().is_some() && !agent.agent_capabilities.prompt_capabilities.image {
            return Err(failed("this agent takes no images"));
        }
        self.reply.activity();

        let opened = match self.reopen(connection, &agent.agent_capabilities, relay).await? {
            Some(opened) => opened,
            None => {
                let new = connection
                    .send_request(NewSessionRequest::new(self.folder).mcp_servers(self.servers()?))
                    .block_task()
                    .await?;
                Opened { id: new.session_id, options: new.config_options, prompt: self.request.transcript() }
            }
        };
        if let Some(model) = &self.agent.model {
            choose_model(connection, &opened, model).await?;
        }
        self.reply.activity();
        Ok(opened)
    }

    fn servers(&self) -> Result<Vec<McpServer>, Error> {
        let Some(inquirer) = self.reply.inquirer() else { return Ok(Vec::new()) };
        let mcp = inquirer.mcp_command().map_err(|error| failed(error.to_string()))?;
        let variables = mcp.variables.into_iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
        Ok(vec![McpServer::Stdio(McpServerStdio::new("agentui", mcp.executable).args(mcp.arguments).env(variables))])
    }

    async fn reopen(
        &self,
        connection: &Connection,
        can: &AgentCapabilities,
        relay: &Mutex<Relay>,
    ) -> Result<Option<Opened>, Error> {
        let Some(session) = self.session else { return Ok(None) };
        let id = SessionId::new(session.id.as_str());
        let options = if can.session_capabilities.resume.is_some() {
            let resume = connection
                .send_request(ResumeSessionRequest::new(id.clone(), self.folder).mcp_servers(self.servers()?));
            resume.block_task().await.map(|resumed| resumed.config_options)
        } else if can.load_session {
            let load =
                connection.send_request(LoadSessionRequest::new(id.clone(), self.folder).mcp_servers(self.servers()?));
            let loaded = load.block_task().await;
            if loaded.is_ok() {
                replay::wait_for_end(self.request.said_in_session(), || lock(relay).replay).await;
            }
            loaded.map(|loaded| loaded.config_options)
        } else {
            return Ok(None);
        };
        match options.map_err(Error::from) {
            Ok(options) => Ok(Some(Opened { id, options, prompt: self.request.prompt.with_attachments() })),
            Err(Error::Failed(failure)) => {
                program::announce_fresh_start(&format!("cannot resume, as {}", failure.message), self.reply);
                Ok(None)
            }
            Err(Error::Disconnected) => Err(Error::Disconnected),
        }
    }
}

async fn choose_model(connection: &Connection, session: &Opened, model: &str) -> Result<(), Error> {
    let mut options = session.options.iter().flatten();
    if let Some(option) = options.find(|option| option.category == Some(SessionConfigOptionCategory::Model)) {
        let choose = SetSessionConfigOptionRequest::new(session.id.clone(), option.id.clone(), model);
        return Ok(connection.send_request(choose).block_task().await.map(drop)?);
    }
    // Gemini CLI has this earlier method, which the protocol has since dropped.
    let choose = UntypedMessage::new("session/set_model", json!({ "sessionId": session.id, "modelId": model }))?;
    match connection.send_request(choose).block_task().await {
        Err(error) if error.code == ErrorCode::METHOD_NOT_FOUND => Err(failed("this agent offers no choice of model")),
        answer => Ok(answer.map(drop)?),
    }
}
