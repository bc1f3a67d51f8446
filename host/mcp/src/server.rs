//! The MCP side of a call: who is calling, progress, and cancellation.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use agentui_base::Channel;
use agentui_client::Caller;
use agentui_tools::{Call, Receipt, Tool, Toolbox};
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, RequestId, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::{Mutex, OnceCell};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::conversations::Conversations;
use crate::{clients, prompts};

const INSTRUCTIONS: &str = "Ask the person with ui_ask when only they can know: a choice, a threshold, a colour, whether \
    a diff is right. Asking does not block, so keep working and collect the answer with ui_wait. An untouched value is \
    your own suggestion, a timeout is not an answer, and a dismissal is one.";
const PROGRESS_EVERY: Duration = Duration::from_secs(10);
/// How long a call may still take once the client has closed stdin.
const LAST_CHANCE: Duration = Duration::from_millis(250);
const REMEMBERED_RESULTS: usize = 64;

type Context = RequestContext<RoleServer>;

pub struct Server {
    channel: Channel,
    conversations: Conversations,
    input_ended: CancellationToken,
    project: OnceCell<PathBuf>,
    /// A cancellation can cross a result on the wire, and then the client throws that result away.
    recent: Mutex<VecDeque<(RequestId, Weak<Toolbox>, Receipt)>>,
}

impl Server {
    pub fn new(channel: Channel, conversations: Conversations, input_ended: CancellationToken) -> Self {
        Self { channel, conversations, input_ended, project: OnceCell::new(), recent: Mutex::default() }
    }

    async fn call(&self, context: &Context, arguments: Value) -> Call {
        let (name, longest_wait) = clients::recognise(&reported_name(context));
        let project = self.project.get_or_init(|| find_project(context)).await.clone();
        Call { caller: Caller { name, project, can_read_files: true }, longest_wait, arguments }
    }

    async fn keep_alive(&self, context: &Context) {
        for tick in 1_u32.. {
            tokio::time::sleep(PROGRESS_EVERY).await;
            if let Some(token) = context.meta.get_progress_token() {
                let progress =
                    ProgressNotificationParam::new(token, tick.into()).with_message("Waiting for the person");
                context.peer.notify_progress(progress).await.ok();
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new(self.channel.command_name(), env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Context) -> Result<ListToolsResult, ErrorData> {
        // Asking the client for its roots would hold up the launch.
        let project = self.project.get().cloned().unwrap_or_else(|| project_at(named_project()));
        let advertise = |(tool, description): (Tool, String)| {
            let schema = rmcp::model::object(tool.input_schema());
            let hints = if tool.only_reads() {
                ToolAnnotations::new().read_only(true)
            } else {
                // Codex asks for approval before each call of a tool that might reach the outside world.
                ToolAnnotations::new().destructive(false).open_world(false)
            };
            rmcp::model::Tool::new(tool.name(), description, schema).with_annotations(hints)
        };
        // Without the cache fields, clients of the stateless era show no tools at all.
        Ok(ListToolsResult::with_all_items(self.conversations.unnamed.advertise(project).await.map(advertise).to_vec())
            .with_ttl_ms(60_000)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()).with_ttl_ms(60_000).with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let project = self.project.get_or_init(|| find_project(&context)).await;
        let prompt = prompts::get(&request.name, request.arguments.as_ref(), project);
        Ok(prompt.ok_or_else(|| ErrorData::invalid_params("no such prompt; there is only review", None))?.into())
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        let tools = self.conversations.behind(&reported_name(&context), &context.meta, &mut arguments);
        let call = async { tools.call(&request.name, self.call(&context, arguments.into()).await).await };
        let abandoned = || Err(ErrorData::internal_error("the call was cancelled", None));
        let outcome = tokio::select! {
            biased;
            () = context.ct.cancelled() => return abandoned(),
            outcome = call => outcome,
            () = self.keep_alive(&context) => return abandoned(),
            () = async { self.input_ended.cancelled().await; tokio::time::sleep(LAST_CHANCE).await } => return abandoned(),
        };
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                return Ok(CallToolResult::error(vec![ContentBlock::text(agentui_tools::explain(error))]).into());
            }
        };
        let mut recent = self.recent.lock().await;
        tools.confirm(&outcome.receipt).await;
        if !clients::cancels_finished_calls(&reported_name(&context)) {
            recent.truncate(REMEMBERED_RESULTS);
            recent.push_front((context.id.clone(), Arc::downgrade(&tools), outcome.receipt));
        }
        let mut result = CallToolResult::structured(outcome.json);
        if !outcome.pictures.is_empty() && clients::hides_pictures_behind_structure(&reported_name(&context)) {
            result.structured_content = None;
        }
        let pictures = outcome.pictures.iter();
        result.content.extend(
            pictures.map(|picture| ContentBlock::image(BASE64_STANDARD.encode(&picture.bytes), picture.media_type)),
        );
        Ok(result.into())
    }

    async fn on_cancelled(&self, cancelled: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        let mut recent = self.recent.lock().await;
        let place = recent.iter().position(|(id, ..)| Some(id) == cancelled.request_id.as_ref());
        if let Some((_, tools, receipt)) = place.and_then(|place| recent.remove(place))
            && let Some(tools) = tools.upgrade()
        {
            tools.revoke(&receipt).await;
        }
    }
}

fn reported_name(context: &Context) -> String {
    context.client_info().map(|info| info.name).unwrap_or_default()
}

async fn find_project(context: &Context) -> PathBuf {
    match named_project() {
        None => project_at(first_root(context).await),
        named => project_at(named),
    }
}

fn named_project() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_PROJECT_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from)
}

fn project_at(named: Option<PathBuf>) -> PathBuf {
    let project = named.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    // Drops a trailing separator, so that two clients name one project alike.
    project.components().collect()
}

#[allow(deprecated, reason = "roots are how clients of the older era name the project")]
async fn first_root(context: &Context) -> Option<PathBuf> {
    // In the stateless era a server cannot send requests.
    context.peer.peer_info().filter(|_| context.meta.protocol_version().is_none())?.capabilities.roots.as_ref()?;
    let roots = tokio::time::timeout(Duration::from_secs(1), context.peer.list_roots()).await.ok()?.ok()?.roots;
    Url::parse(&roots.first()?.uri).ok()?.to_file_path().ok()
}
