//! `ui_ask`.

use std::time::Duration;

use agentui_client::{CallError, Caller, Prepared};
use agentui_core::question::{Origin, Sequel, Status};
use agentui_core::read::{self, Fields, Problems};
use agentui_core::spec::Files;
use agentui_protocol::Standing;
use serde_json::{Value, json};

use crate::arguments::read_timeout;
use crate::{Call, ToolResult, Toolbox, retries, wording};

pub struct Arguments {
    pub prepared: Prepared,
    pub can_open_browser: bool,
    /// For how many milliseconds the call waits for the answer, if it does.
    wait_ms: Option<u64>,
}

pub async fn read(caller: &Caller, arguments: Value, longest_wait: Duration) -> Result<Arguments, Problems> {
    let read = move |fields: &mut Fields, files: &mut dyn Files| {
        let spec = agentui_core::ask::read(fields, files);
        let wait_ms = fields.flag("wait", false).then_some(read_timeout(fields, longest_wait));
        let can_open_browser = fields.flag("open", true);
        let sequel = Sequel::read(fields);
        Some((spec?, wait_ms, can_open_browser, sequel?))
    };
    let ((spec, wait_ms, can_open_browser, sequel), assets) =
        caller.read(move |files| read::arguments(arguments, |fields| read(fields, files))).await?;
    Ok(Arguments {
        prepared: Prepared { sequel, ..Prepared::new(Origin::Ask, spec, assets) },
        can_open_browser,
        wait_ms,
    })
}

pub(crate) async fn run(tools: &Toolbox, call: Call) -> Result<ToolResult, CallError> {
    let digest = retries::digest(&call.arguments);
    let Arguments { prepared, can_open_browser, wait_ms } =
        read(&call.caller, call.arguments, call.longest_wait).await?;
    let warnings = prepared.definition.spec.warnings();
    let (attempt, prepared) = tools.abandoned.begin(&tools.client, digest, prepared).await;
    let mut created = tools.client.create_as(attempt.ask.id.clone(), &call.caller, prepared, can_open_browser).await?;
    let wait_ms = wait_ms.filter(|_| created.has_audience);
    if let Some(wait_ms) = wait_ms {
        match tools.client.wait_for_ending(&created.standing.id, wait_ms).await {
            Ok(progress) => created.standing = progress.standing,
            Err(CallError::HubStopped) => {}
            Err(error) => return Err(error),
        }
    }

    let (standing, has_waited) = (&created.standing, wait_ms.is_some());
    let status = match standing.status {
        Status::Finalized => "answered",
        Status::Closed => "closed",
        Status::Active if has_waited => "timeout",
        Status::Active => "asked",
    };
    let mut result = json!({
        "sessionId": standing.id,
        "url": standing.url,
        "status": status,
        "answered": standing.status == Status::Finalized,
        "lastEventSeq": standing.last_seq,
        "browserOpened": created.browser_opened,
    });
    wording::extend(
        &mut result,
        json!({ "round": wording::round(standing), "warnings": Some(warnings).filter(|warnings| !warnings.is_empty()) }),
    );
    wording::extend(&mut result, answer_fields(standing));
    wording::extend(&mut result, wording::ending_fields(standing));
    let advice = match wording::after_ending(standing) {
        Some(next) => json!({ "next": next }),
        None if has_waited => json!({ "seen": standing.seen, "next": wording::while_open(standing) }),
        None => wording::after_creating(&created),
    };
    wording::extend(&mut result, advice);
    Ok(attempt.finish(result, standing.ending_delivery()))
}

fn answer_fields(standing: &Standing) -> Value {
    let comments: Vec<_> = standing.comments().iter().map(|comment| comment.text.as_str()).collect();
    let comment = Some(comments.join("\n\n")).filter(|text| !text.is_empty());
    let Some(output) = &standing.output else { return json!({ "comment": comment }) };
    json!({ "values": output.values, "touched": output.touched, "untouched": output.untouched, "comment": comment })
}
