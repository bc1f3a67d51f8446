//! What `tools/list` says. The schemas are written by hand, shallow and small, because derived ones break clients.
//!
//! Some clients check a call against them before sending it, so they must admit every form that we teach.

use std::path::PathBuf;

use agentui_core::question::Wake;
use agentui_core::schema::Topic;
use agentui_core::text::truncate;
use serde_json::{Value, json};

use crate::{Tool, Toolbox};

const CONTROLS: &str = "Give each an id and a `default`, your recommendation; type is inferred from it. select and \
    multiselect: options are values or {value, label, description}; other: true adds a free answer, and required: true \
    preselects nothing. date: YYYY-MM-DD. compare: {axes: [{id, kind: text|bool|scale, \
    scale: [steps], better: high|low}], options: [{value, cells: {<axis id>: value}}]}. More: ui_schema";
const BLOCKS: &str = "Evidence. markdown, code, diff: value or path; a diff also takes git (working, staged, a commit \
    or a range). bind: true fills {{control_id}} in markdown or code, live. image: path. sample shows which real rows \
    a control would catch: {label, source, rule: \"ms > control_id\", rows: [{label, ms}] or path, verdict: [if true, \
    if false]}. computed runs your real function: {id, label, source, path (.wasm) or wat, call: export, args: [control \
    ids or over's name], over: {name, from, to}}";
const MODULE: &str = "ES module that draws your own preview: export default { setup({container, values, data}) {…}, \
    update(values) {…} }. No network. See ui_schema preview-module";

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
                 silence is never a yes. For a revised diff or plan, pass the earlier sessionId as follows: they see what \
                 changed, with their notes. Answer those with replies: [{to: a note's id, text: Markdown}]. On a diff, \
                 partial: true lets them reject single files. To tune a UI, show their running app: preview: {url: \
                 \"http://localhost:5173\", css: \".card { padding: {{control_id}}px }\"}, or path for an HTML mock-up. \
                 They can also point at its elements and adjust them."
            }
            Self::Create => {
                "Open a full question with live controls and a preview, for tuning by eye over several rounds. Colours, \
                 sizes, fonts, easings and vectors are previewed automatically, but their running app is better: \
                 spec.preview: {url, css with {{control_id}}}. Returns at once; follow with ui_wait, \
                 revise with ui_update. ui_schema lists every field. follows and replies are as in ui_ask, which is for a \
                 simple question."
            }
            Self::Update => {
                "Change an open question in place: replace its spec or preview module, or push values. The person's \
                 values that still fit are kept. replies: [{text: Markdown, to: a note's id}] answers their notes, or \
                 without `to` their comments."
            }
            Self::Wait => {
                "Wait for the person's answer, comment or change. Nothing is missed: an earlier answer returns at once. \
                 Without sessionId it covers all your open questions. A timeout is normal and leaves the question open."
            }
            Self::GetState => {
                "Read a question's values, events and answer without waiting. Without sessionId, list this project's \
                 questions and answers, also those of earlier agents. Search them before asking again."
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
        let replies = || array(plain("object"));
        match self {
            Self::Ask => object(
                json!({
                    "question": described("string", "One sentence"),
                    "details": described("string", "Markdown"),
                    "options": list(
                        any_of(&["string", "object"]),
                        "Button labels, recommended first. Or {label, id, style: primary|danger, description, image}",
                    ),
                    "fields": list(or_any_object(control()), CONTROLS),
                    "content": list(or_any_object(block()), BLOCKS),
                    "preview": preview(),
                    "title": described("string", "Short name for the inbox"),
                    "follows": plain("string"),
                    "replies": replies(),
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
                    "previewModule": module(MODULE),
                    "values": described("object", "Starting values by control id"),
                    "follows": plain("string"),
                    "replies": replies(),
                    "open": open(),
                }),
                &[],
            ),
            Self::Update => object(
                json!({
                    "sessionId": plain("string"),
                    "spec": described("object", "A whole new spec, as in ui_create"),
                    "previewModule": module("A new module, as in ui_create; \"\" removes it"),
                    "values": described("object", "Some values, by control id"),
                    "replies": replies(),
                }),
                &["sessionId"],
            ),
            Self::Wait => object(
                json!({
                    "sessionId": plain("string"),
                    "sinceSeq": since(),
                    "timeoutMs": timeout(),
                    "wakeOn": array(names(Wake::NAMED.map(|(name, _)| name).to_vec())),
                }),
                &[],
            ),
            Self::GetState => {
                let query = described("string", "Words to find in past questions and answers");
                object(json!({ "sessionId": plain("string"), "sinceSeq": since(), "query": query }), &[])
            }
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
                    "tags": array(plain("string")),
                    "triggers": list(plain("string"), "Phrases to find it by"),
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

/// The descriptions give the shapes again, since a client may load this tool alone. Only `ui_ask` types each field.
fn spec() -> Value {
    let control = object(json!({ "id": plain("string"), "type": names(Topic::Control.types()) }), &["id"]);
    let block = object(json!({ "kind": names(Topic::Content.types()) }), &["kind"]);
    let fields = json!({
        "title": plain("string"),
        "description": plain("string"),
        "content": list(or_any_object(block), BLOCKS),
        "controls": list(or_any_object(control), &format!("{{id, type, label, default, min, max, step, unit}}. {CONTROLS}")),
        "actions": list(any_of(&["string", "object"]), "Pressing one answers. Labels, or {label, id, style: primary|danger}"),
        "comment": described("object", "{enabled, label, placeholder}"),
        "preview": preview(),
    });
    object(fields, &["title"])
}

fn control() -> Value {
    let values = array(any_of(&["string", "number"]));
    let fields = json!({
        "id": plain("string"),
        "type": names(Topic::Control.types()),
        "label": plain("string"),
        "default": { "anyOf": [plain("string"), plain("number"), plain("boolean"), values] },
        "min": any_of(&["number", "string"]),
        "max": any_of(&["number", "string"]),
        "step": plain("number"),
        "unit": plain("string"),
        "options": array(any_of(&["string", "object"])),
        "other": plain("boolean"),
        "required": plain("boolean"),
        "axes": array(plain("object")),
    });
    object(fields, &["id"])
}

fn block() -> Value {
    let mut fields = json!({
        "kind": names(Topic::Content.types()),
        "bind": plain("boolean"),
        "partial": plain("boolean"),
        "rows": array(plain("object")),
        "verdict": array(plain("string")),
        "args": array(plain("string")),
        "over": plain("object"),
    });
    for name in ["value", "path", "git", "language", "filename", "id", "label", "source", "rule", "wat", "call"] {
        fields[name] = plain("string");
    }
    object(fields, &["kind"])
}

/// The typed form guides a model. The other lets through the rarer fields and spellings, which a client's grammar or
/// validator would otherwise stop before our own reader could accept them or explain what is wrong.
fn or_any_object(typed: Value) -> Value {
    json!({ "anyOf": [typed, plain("object")] })
}

fn preview() -> Value {
    let ids = array(plain("string"));
    let panel = object(json!({ "view": names(Topic::View.types()), "controls": ids }), &["view", "controls"]);
    let mut fields = json!({ "auto": plain("boolean"), "views": array(panel) });
    for name in ["url", "path", "css"] {
        fields[name] = plain("string");
    }
    object(fields, &[])
}

fn object(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn array(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn list(items: Value, description: &str) -> Value {
    json!({ "type": "array", "items": items, "description": description })
}

fn any_of(kinds: &[&str]) -> Value {
    json!({ "anyOf": kinds.iter().map(|kind| plain(kind)).collect::<Vec<_>>() })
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
