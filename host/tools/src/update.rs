//! `ui_update`.

use agentui_client::{CallError, Updated};
use agentui_core::question::{NewReply, Update};
use agentui_core::read::{self, Fields};
use agentui_core::spec::{Files, Spec};
use serde_json::json;

use crate::arguments::{read_module, read_session_id};
use crate::{Call, ToolResult, Toolbox, fit, wording};

pub async fn run(tools: &Toolbox, call: Call) -> Result<ToolResult, CallError> {
    let Call { caller, arguments, .. } = call;
    let ((id, update), assets) =
        caller.read(|files| read::arguments(arguments, |fields| read_fields(fields, files))).await?;
    let client = &tools.client;
    if update.spec.is_some() || update.module.is_some() {
        tools.abandoned.forget(&id);
    }
    let warnings = update.spec.as_ref().map(Spec::warnings).filter(|warnings| !warnings.is_empty());
    let has_replies = !update.replies.is_empty();
    match client.update(&id, update, assets).await? {
        Updated::Applied(standing) => Ok(wording::object(json!({
            "sessionId": standing.id,
            "url": standing.url,
            "revision": standing.revision,
            "round": wording::round(&standing),
            "values": standing.values,
            "touched": standing.touched,
            "untouched": standing.untouched,
            "hasPreview": standing.has_preview,
            "warnings": warnings,
            "next": "The page shows the change. Call ui_wait for the person's response.",
        }))
        .into()),
        Updated::TooLate(standing) => {
            let mut ending = json!({ "sessionId": standing.id, "status": standing.status });
            wording::extend(&mut ending, wording::ending_fields(&standing));
            let ending = fit::within_limit(ending, client.data()).await?;
            let how = wording::after_ending(&standing).unwrap_or_default();
            let how = if has_replies && standing.followed_by.is_none() {
                format!("{how} Give the replies in a new ui_ask with follows.")
            } else {
                how
            };
            Err(anyhow::anyhow!("Not updated, because the question has ended. {how}\n{ending}").into())
        }
    }
}

fn read_fields(fields: &mut Fields, files: &mut dyn Files) -> Option<(String, Update)> {
    let id = read_session_id(fields);
    let is_empty = ["spec", "previewModule", "values"].iter().all(|key| fields.peek(key).is_none());
    let update = Update {
        spec: fields.optional("spec").and_then(|node| Spec::read(node, files)),
        module: read_module(fields),
        values: fields.optional("values").and_then(|node| node.map()).unwrap_or_default(),
        replies: NewReply::read_all(fields)?,
        moved: Vec::new(),
    };
    if is_empty && update.replies.is_empty() {
        return fields.fail("", || "there is nothing to change; give spec, previewModule, values or replies".into());
    }
    Some((id?, update))
}
