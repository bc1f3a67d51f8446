//! `ui_library`.

use agentui_client::{CallError, Client};
use agentui_core::read;
use agentui_library::template::Saved;
use agentui_library::{Entry, Shelf, Widget, search, without_shadowed};
use serde_json::json;

use crate::{Call, ToolResult, wording};

const MOST_WARNINGS: usize = 10;

pub fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let (query, slug, limit) = read::arguments(call.arguments, |fields| {
        let (query, slug) = (fields.text("query"), fields.text("get"));
        Some((query, slug, fields.optional("limit").and_then(|node| node.whole(1..=50)).unwrap_or(10)))
    })?;
    if let Some(slug) = slug {
        let (scope, Saved { widget, module, usage, .. }) = client.saved_widget(&call.caller.project, &slug, "get")?;
        let next = format!("Open it with ui_create and template: \"{slug}\".");
        let (pinned, uses, last_used_at, used_in_projects) =
            (usage.is_pinned, usage.uses, usage.last_used_at.into(), usage.used_in);
        let widget = Widget { slug, pinned, uses, last_used_at, used_in_projects, ..widget };
        return Ok(
            wording::object(json!({ "widget": widget, "previewModule": module, "scope": scope, "next": next })).into()
        );
    }

    let shelves = Shelf::visible(client.data(), &call.caller.project);
    let (entries, mut warnings) = client.with_store(|db| client.catalog().scan(&shelves, db))?;
    let found = search::rank(without_shadowed(entries), query.as_deref().unwrap_or_default(), &call.caller.project);
    warnings.truncate(MOST_WARNINGS);
    let next = match found.is_empty() {
        true => "Nothing matches. Write a spec, and keep it with ui_save if it will be asked again.",
        false => "Open one with ui_create and its slug as template.",
    };
    Ok(wording::object(json!({
        "results": found.iter().take(limit as usize).map(Entry::summary).collect::<Vec<_>>(),
        "total": found.len(),
        "warnings": Some(warnings).filter(|warnings| !warnings.is_empty()),
        "next": next,
    }))
    .into())
}
