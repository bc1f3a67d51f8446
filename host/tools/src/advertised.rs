//! What `tools/list` says. The schemas are written by hand, shallow and small, because derived ones break clients.

use std::path::PathBuf;

use agentui_core::question::Wake;
use agentui_core::schema::Topic;
use agentui_core::text::truncate;
use serde_json::{Value, json};

use crate::{Tool, Toolbox};

impl Toolbox {
    /// Each tool with its description. That of `ui_create` names the project's saved widgets.
    pub async fn advertise(&self, project: PathBuf) -> [(Tool, String); Tool::ALL.len()] {
        let shortlist = self.client.off_thread(move |client| client.shortlist(&project)).await;
        let line = |(slug, name): &(String, String)| {
            format!("{slug} ({})", truncate(&name.split_whitespace().collect::<Vec<_>>().join(" "), 60))
        };
        let lines: Vec<_> = shortlist.iter().map(line).collect();
        Tool::ALL.map(|tool| match tool {
            Tool::Create if !lines.is_empty() => {
                (tool, format!("{} Saved templates: {}.", tool.description(), lines.join("; ")))
            }
            _ => (tool, tool.description().to_owned()),
        })
    }
}

impl Tool {
    /// Each stands alone, since most clients never load the skill.
    fn description(self) -> &'static str {
        match self {
            Self::Ask => {
                "Ask your human in a browser tab when only they know: a choice, an approval of a diff, a threshold, a \
                 colour, a short form. Returns at once with sessionId and url; keep working, then collect with ui_wait. \
                 Show real evidence in content, by path or git so that you paste nothing. Values not in `touched` are your own defaults, not decisions, and \
                 silence is never a yes."
            }
            Self::Create => {
                "Open a full question with live controls and a preview, for tuning by eye over several rounds. Colours, \
                 sizes, fonts, easings and vectors are previewed automatically. Returns at once; follow with ui_wait, \
                 revise with ui_update. ui_schema lists every field. For a simple question use ui_ask."
            }
            Self::Update => {
                "Change an open question in place: replace its spec or preview module, or push values. The person's \
                 values that still fit are kept."
            }
            Self::Wait => {
                "Wait for the person's answer, comment or change. Nothing is missed: an earlier answer returns at once. \
                 Without sessionId it covers all your open questions. A timeout is normal and leaves the question open."
            }
            Self::GetState => {
                "Read a question's values, events and answer without waiting. Without sessionId, list this project's \
                 questions, also those of earlier agents."
            }
            Self::Save => {
                "Keep a question as a widget, when it will be asked again. Give sessionId or spec. Reopen it with \
                 ui_create's template."
            }
            Self::Library => "Search the saved widgets before you write a large spec, or get one by slug.",
            Self::Close => "Withdraw a question that you no longer need. An answer that was already given is returned.",
            Self::Schema => {
                "The exact fields, and a valid example, of a spec, a control type, a content kind or a view."
            }
        }
    }

    pub fn only_reads(self) -> bool {
        matches!(self, Self::Wait | Self::GetState | Self::Library | Self::Schema)
    }

    pub fn input_schema(self) -> Value {
        let since = || described("integer", "Only events after this seq");
        let timeout = || described("integer", "Bounds this call only");
        let open = || described("boolean", "Open a browser if no tab is open (true)");
        let module = |about: &str| described("string", about);
        match self {
            Self::Ask => object(
                json!({
                    "question": described("string", "One sentence"),
                    "details": described("string", "Markdown"),
                    "options": {
                        "type": "array",
                        "items": plain("string"),
                        "description": "Button labels, recommended first. Or {label, id, style: primary|danger, description, image}",
                    },
                    "fields": controls(),
                    "content": blocks(),
                    "preview": preview(),
                    "title": described("string", "Short name for the inbox"),
                    "wait": described("boolean", "Block until answered or timed out (false)"),
                    "timeoutMs": timeout(),
                    "open": open(),
                }),
                &["question"],
            ),
            Self::Create => object(
                json!({
                    "spec": spec(),
                    "template": described("string", "A saved widget's slug, in place of spec"),
                    "previewModule": module("ES module that draws your own preview; see ui_schema preview-module"),
                    "values": described("object", "Starting values by control id"),
                    "open": open(),
                }),
                &[],
            ),
            Self::Update => object(
                json!({
                    "sessionId": plain("string"),
                    "spec": described("object", "A whole new spec, as in ui_create"),
                    "previewModule": module("A new module; \"\" removes it"),
                    "values": described("object", "Some values, by control id"),
                }),
                &["sessionId"],
            ),
            Self::Wait => object(
                json!({
                    "sessionId": plain("string"),
                    "sinceSeq": since(),
                    "timeoutMs": timeout(),
                    "wakeOn": { "type": "array", "items": names(Wake::NAMED.map(|(name, _)| name).to_vec()) },
                }),
                &[],
            ),
            Self::GetState => object(json!({ "sessionId": plain("string"), "sinceSeq": since() }), &[]),
            Self::Close => object(
                json!({ "sessionId": plain("string"), "deleteFiles": described("boolean", "Also delete its images") }),
                &["sessionId"],
            ),
            Self::Save => object(
                json!({
                    "name": plain("string"),
                    "sessionId": plain("string"),
                    "spec": plain("object"),
                    "previewModule": plain("string"),
                    "slug": plain("string"),
                    "description": plain("string"),
                    "tags": { "type": "array", "items": plain("string") },
                    "triggers": { "type": "array", "items": plain("string"), "description": "Phrases to find it by" },
                    "scope": names(vec!["user", "project"]),
                    "overwrite": plain("boolean"),
                }),
                &["name"],
            ),
            Self::Library => {
                object(json!({ "query": plain("string"), "get": plain("string"), "limit": plain("integer") }), &[])
            }
            Self::Schema => object(
                json!({
                    "of": names(Topic::NAMED.map(|(name, _)| name).to_vec()),
                    "type": described("string", "One control type, content kind or view"),
                }),
                &["of"],
            ),
        }
    }
}

fn spec() -> Value {
    let styles = names(vec!["default", "primary", "danger"]);
    let action = object(json!({ "id": plain("string"), "label": plain("string"), "style": styles }), &["label"]);
    let fields = json!({
        "title": plain("string"),
        "description": plain("string"),
        "content": blocks(),
        "controls": controls(),
        "actions": { "type": "array", "items": action, "description": "Pressing one answers" },
        "comment": described("object", "{enabled, label, placeholder}"),
        "preview": preview(),
    });
    object(fields, &["title"])
}

fn controls() -> Value {
    let fields = json!({
        "id": plain("string"),
        "type": names(Topic::Control.types()),
        "label": plain("string"),
        "min": plain("number"),
        "max": plain("number"),
        "step": plain("number"),
        "unit": plain("string"),
        "options": { "type": "array", "items": plain("string"), "description": "Values, or {value, label}" },
    });
    json!({
        "type": "array",
        "items": object(fields, &["id"]),
        "description": "Give each a `default`, your recommendation; type is inferred from it. More fields: ui_schema",
    })
}

fn blocks() -> Value {
    let fields = json!({
        "kind": names(Topic::Content.types()),
        "value": described("string", "Markdown, code or a unified diff"),
        "language": plain("string"),
        "filename": plain("string"),
        "path": described("string", "A file, in place of value or rows"),
        "git": described("string", "For a diff: working, staged, a commit or a range"),
    });
    json!({
        "type": "array",
        "items": object(fields, &["kind"]),
        "description": "Evidence. A sample shows which real rows a control would catch, and computed runs your real function on the controls; see ui_schema",
    })
}

fn preview() -> Value {
    let ids = json!({ "type": "array", "items": plain("string") });
    let panel = object(json!({ "view": names(Topic::View.types()), "controls": ids }), &["view", "controls"]);
    object(json!({ "auto": plain("boolean"), "views": { "type": "array", "items": panel } }), &[])
}

fn object(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn plain(kind: &str) -> Value {
    json!({ "type": kind })
}

fn described(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}

fn names(names: Vec<&str>) -> Value {
    json!({ "type": "string", "enum": names })
}
