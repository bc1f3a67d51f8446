//! The list of tools.

use agentui_client::CallError;

use crate::{Call, ToolResult, Toolbox, ask, close, create, get_state, library, save, schema, update, wait};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tool {
    Ask,
    Create,
    Update,
    Wait,
    GetState,
    Close,
    Save,
    Library,
    Schema,
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Ask,
        Self::Create,
        Self::Update,
        Self::Wait,
        Self::GetState,
        Self::Close,
        Self::Save,
        Self::Library,
        Self::Schema,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ask => "ui_ask",
            Self::Create => "ui_create",
            Self::Update => "ui_update",
            Self::Wait => "ui_wait",
            Self::GetState => "ui_get_state",
            Self::Close => "ui_close",
            Self::Save => "ui_save",
            Self::Library => "ui_library",
            Self::Schema => "ui_schema",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub(crate) async fn run(self, tools: &Toolbox, call: Call) -> Result<ToolResult, CallError> {
        let client = &tools.client;
        if matches!(self, Self::Save | Self::Library) {
            client.replace_outdated_hub().await?;
        }
        match self {
            Self::Ask => ask::run(tools, call).await,
            Self::Create => create::run(tools, call).await,
            Self::Update => update::run(tools, call).await,
            Self::Wait => wait::run(client, call).await,
            Self::GetState => get_state::run(client, call).await,
            Self::Close => close::run(client, call).await,
            Self::Save => save::run(client, call).await,
            Self::Library => client.off_thread(|client| library::run(client, call)).await,
            Self::Schema => schema::run(call.arguments, tools.has_three),
        }
    }
}
