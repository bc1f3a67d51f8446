//! Answers an agent's request for permission.

use std::sync::Arc;

use agent_client_protocol::v1::Responder;
use agent_client_protocol::v1::schema::{
    ContentBlock, PermissionOption, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionResponse,
    SelectedPermissionOutcome, ToolCall, ToolCallContent,
};
use serde_json::Value;

use crate::asking::{Approval, Evidence, Offer, OfferKind, Verdict};
use crate::reply::Reply;
use crate::turn::Action;

pub async fn decide(
    call: ToolCall,
    options: Vec<PermissionOption>,
    responder: Responder<RequestPermissionResponse>,
    reply: Arc<Reply>,
) -> agent_client_protocol::Result<()> {
    let id = call.tool_call_id.to_string();
    let title = Some(call.title.clone()).filter(|title| !title.is_empty()).or(call.name.clone());
    let title = title.unwrap_or_else(|| id.clone());
    let of_kind = |kind| options.iter().find(|option| option.kind == kind);
    let refusal = of_kind(PermissionOptionKind::RejectOnce).or(of_kind(PermissionOptionKind::RejectAlways));
    let verdict = match reply.inquirer() {
        Some(inquirer) => {
            let offers = options.iter().filter_map(offer).collect();
            let refusal_lasts = refusal.is_some_and(|option| option.kind == PermissionOptionKind::RejectAlways);
            inquirer.approve(Approval { title, evidence: evidence(call), offers, refusal_lasts }, &reply).await
        }
        None => {
            let arguments = call.raw_input.map(|input| input.to_string()).unwrap_or_default();
            reply.request(vec![Action { id, name: title, arguments }]).await;
            None
        }
    };
    let picked = verdict.and_then(|verdict| match verdict {
        Verdict::Allow(id) => options.iter().find(|option| option.option_id.to_string() == id),
        Verdict::Refuse => refusal,
    });
    let outcome = picked.map_or(RequestPermissionOutcome::Cancelled, |option| {
        RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(option.option_id.clone()))
    });
    responder.respond(RequestPermissionResponse::new(outcome))
}

fn offer(option: &PermissionOption) -> Option<Offer> {
    let kind = match option.kind {
        PermissionOptionKind::AllowOnce => OfferKind::Once,
        PermissionOptionKind::AllowAlways => OfferKind::Always,
        _ => return None,
    };
    Some(Offer { id: option.option_id.to_string(), name: option.name.clone(), kind })
}

/// The command or the edits first, then every path and input that those leave unsaid.
fn evidence(call: ToolCall) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    let mut input = call.raw_input.unwrap_or_default();
    let mut shown = Vec::new();
    if let Some(command) = input["command"].as_str().filter(|command| !command.trim().is_empty()) {
        shown.push(command.to_owned());
        evidence.push(Evidence::Command(command.to_owned()));
    }
    for content in call.content {
        match content {
            ToolCallContent::Diff(diff) => {
                let (path, before) = (diff.path.display().to_string(), diff.old_text.unwrap_or_default());
                shown.extend([path.clone(), before.clone(), diff.new_text.clone()]);
                evidence.push(Evidence::Edit { path, before, after: diff.new_text });
            }
            ToolCallContent::Content(content) => {
                if let ContentBlock::Text(block) = content.content {
                    evidence.push(Evidence::Text(block.text));
                }
            }
            _ => {}
        }
    }
    let mut paths: Vec<_> = call.locations.iter().map(|location| location.path.display().to_string()).collect();
    paths.retain(|path| !shown.contains(path));
    paths.dedup();
    evidence.push(Evidence::Text(paths.join("\n")));
    if let Value::Object(fields) = &mut input {
        fields.retain(|_, value| !shown.iter().any(|text| value == text));
    }
    if !input.is_null() && input.as_object().is_none_or(|fields| !fields.is_empty()) {
        evidence.push(Evidence::Input(input));
    }
    evidence
}
