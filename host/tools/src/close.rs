//! `ui_close`.

use agentui_client::{CallError, Client};
use agentui_core::read;
use serde_json::json;

use crate::arguments::read_session_id;
use crate::{Call, ToolResult, wording};

pub async fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let (id, deletes_files) = read::arguments(call.arguments, |fields| {
        let (id, deletes_files) = (read_session_id(fields), fields.flag("deleteFiles", false));
        Some((id?, deletes_files))
    })?;
    let standing = client.close(&id, deletes_files).await?;
    // The person may have answered just before, and closing must not hide that.
    let mut result =
        json!({ "sessionId": standing.id, "url": standing.url, "closed": true, "status": standing.status });
    wording::extend(&mut result, wording::ending_fields(&standing));
    result["next"] = wording::after_ending(&standing).into();
    Ok(ToolResult::delivering(result, standing.ending_delivery()))
}
