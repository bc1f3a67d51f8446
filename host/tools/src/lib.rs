//! The tools as models see them: JSON arguments in, and a JSON result out. Each tool has a file of its own.
//!
//! The MCP server offers them all, and a conversation offers `ui_ask`. Other callers use the typed client.

mod advertised;
mod arguments;
pub mod ask;
mod close;
pub mod create;
mod events;
mod fit;
mod get_state;
mod library;
mod pictures;
mod retries;
pub mod review;
mod save;
mod schema;
mod tool;
mod unread;
mod update;
pub mod wait;
mod wording;

use std::time::Duration;

use agentui_client::{CallError, Caller, Client};
use agentui_core::read::{Problems, did_you_mean};
use agentui_protocol::{Delivery, HubError, Standing};
use serde_json::Value;

use pictures::Album;
use retries::{Abandoned, Ask};

pub use fit::within_limit;
pub use pictures::Picture;
pub use tool::Tool;

pub struct Toolbox {
    client: Client,
    abandoned: Abandoned,
    album: Album,
    /// Whether this build can serve three.js to a preview.
    has_three: bool,
}

/// One call of a tool.
pub struct Call {
    pub caller: Caller,
    /// The longest wait that the caller's client will sit through.
    pub longest_wait: Duration,
    pub arguments: Value,
}

/// It counts as delivered only once [`Toolbox::confirm`] has had its receipt.
#[derive(Debug)]
pub struct ToolResult {
    /// An object that is complete by itself.
    pub json: Value,
    pub receipt: Receipt,
    pub pictures: Vec<Picture>,
}

/// What a result commits the agent to once it arrives.
#[derive(Debug, Clone, Default)]
pub struct Receipt {
    pub delivery: Option<Delivery>,
    ask: Option<Ask>,
    /// The paths of the images that it carried.
    pictures: Vec<String>,
}

impl Toolbox {
    pub fn new(client: Client, has_three: bool) -> Self {
        Self { client, abandoned: Abandoned::default(), album: Album::default(), has_three }
    }

    /// Dropping the future cancels the call.
    pub async fn call(&self, name: &str, call: Call) -> Result<ToolResult, CallError> {
        let unknown =
            || Problems::one("name", format!("no such tool; {}", did_you_mean(name, Tool::ALL.map(Tool::name))));
        let mut result = Tool::named(name).ok_or_else(unknown)?.run(self, call).await?;
        unread::mention(&self.client, &mut result).await;
        result.pictures = self.album.new_in(&result.json).await;
        result.receipt.pictures = result.pictures.iter().map(|picture| picture.path.clone()).collect();
        result.json = within_limit(result.json, self.client.data()).await?;
        Ok(result)
    }

    /// Notes that a result is reaching its caller.
    pub async fn confirm(&self, receipt: &Receipt) {
        self.abandoned.settle(receipt);
        self.album.add(&receipt.pictures);
        for delivery in receipt.deliveries() {
            self.client.confirm(Some(delivery)).await;
        }
    }

    /// Takes that back, for a call that turned out to be cancelled.
    pub async fn revoke(&self, receipt: &Receipt) {
        self.abandoned.restore(receipt);
        self.album.remove(&receipt.pictures);
        for delivery in receipt.deliveries() {
            self.client.revoke(Some(delivery)).await;
        }
    }
}

/// An error as a model is told of it.
pub fn explain(error: CallError) -> String {
    let problems = match error {
        CallError::Invalid(problems) => problems,
        CallError::UnknownQuestion => HubError::UnknownQuestion.into_problems(),
        CallError::HubStopped | CallError::Other(_) => return error.to_string(),
    };
    format!("Refused, and nothing was changed. Fix these and call again:\n{problems}")
}

impl Receipt {
    fn deliveries(&self) -> Vec<Delivery> {
        let superseded = self.ask.iter().flat_map(|ask| &ask.superseded).filter_map(Standing::ending_delivery);
        self.delivery.iter().cloned().chain(superseded).collect()
    }
}

impl ToolResult {
    fn new(json: Value, receipt: Receipt) -> Self {
        Self { json, receipt, pictures: Vec::new() }
    }

    fn delivering(json: Value, delivery: Option<Delivery>) -> Self {
        Self::new(json, Receipt { delivery, ..Receipt::default() })
    }
}

impl From<Value> for ToolResult {
    fn from(json: Value) -> Self {
        Self::delivering(json, None)
    }
}
