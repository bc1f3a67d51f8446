//! `ui_schema`.

use agentui_client::CallError;
use agentui_core::preview::fault::THREE_IS_MISSING;
use agentui_core::read::{self, one_of};
use agentui_core::schema::Topic;
use serde_json::{Value, json};

use crate::{ToolResult, wording};

pub fn run(arguments: Value, has_three: bool) -> Result<ToolResult, CallError> {
    let (of, topic, name) = read::arguments(arguments, |fields| {
        let of = fields.required("of", &one_of(Topic::NAMED.map(|(name, _)| name)));
        let named = fields.optional("type").filter(|node| node.value != "");
        let of = of?;
        let topic = of.choice(&Topic::NAMED)?;
        let types: Vec<_> = topic.types().into_iter().map(|name| (name, name)).collect();
        let name = match named {
            Some(node) if types.is_empty() => node.fail(|| format!("{} has no types; leave this out", of.value))?,
            Some(node) => Some(node.choice(&types)?),
            None => None,
        };
        Some((of.value, topic, name))
    })?;
    Ok(wording::object(json!({
        "of": of,
        "type": name,
        "schema": topic.schema(name),
        "example": topic.example(name).0,
        "next": next(topic),
        "warnings": (topic == Topic::PreviewModule && !has_three).then_some([THREE_IS_MISSING]),
    }))
    .into())
}

fn next(topic: Topic) -> &'static str {
    match topic {
        Topic::Spec | Topic::Control | Topic::Content => {
            "Use it in ui_create's spec. ui_ask takes the same controls as fields, and the same blocks as content."
        }
        Topic::View => "List views in the spec's preview.views. Without that list they are inferred from the controls.",
        Topic::PreviewModule => {
            "Pass the module's text as previewModule to ui_create or ui_update. The example needs a slider \"radius\"."
        }
    }
}
