//! `ui_create`.

use std::path::Path;

use agentui_client::{CallError, Caller, Client, Prepared};
use agentui_core::question::{Origin, Sequel};
use agentui_core::read::{self, Fields};
use agentui_core::spec::{Files, Spec};
use agentui_core::values::Values;
use agentui_library::template::Saved;
use serde_json::{Value, json};

use crate::arguments::read_module;
use crate::{Call, ToolResult, Toolbox, retries, wording};

pub struct Arguments {
    pub prepared: Prepared,
    pub can_open_browser: bool,
    /// The widget that it opens. Give it to [`Client::note_use`] once the question has an id.
    pub template: Option<Saved>,
    /// The slug of the widget that a new spec nearly repeats.
    near_copy: Option<String>,
}

enum Source {
    Spec(Box<Spec>),
    Template(String),
}

struct Written {
    source: Source,
    module: Option<String>,
    values: Values,
    can_open_browser: bool,
    sequel: Option<Sequel>,
}

fn read_fields(fields: &mut Fields, files: &mut dyn Files) -> Option<Written> {
    let source = match (fields.optional("spec"), fields.text("template")) {
        (Some(node), None) => Spec::read(node, files).map(Box::new).map(Source::Spec),
        (None, Some(slug)) => Some(Source::Template(slug)),
        (None, None) => {
            fields.fail("spec", || "missing; expected {title, content, controls, actions}, or a template".into())
        }
        (Some(_), Some(_)) => fields.fail("template", || "give a spec or a template, and not both".into()),
    };
    let module = read_module(fields);
    let values = fields.optional("values").and_then(|node| node.map()).unwrap_or_default();
    let can_open_browser = fields.flag("open", true);
    let sequel = Sequel::read(fields);
    Some(Written { source: source?, module, values, can_open_browser, sequel: sequel? })
}

pub async fn read(client: &Client, caller: &Caller, arguments: Value) -> Result<Arguments, CallError> {
    let (Written { source, module, values, can_open_browser, sequel }, assets) =
        caller.read(|files| read::arguments(arguments, |fields| read_fields(fields, files))).await?;
    if matches!(source, Source::Template(_)) {
        client.replace_outdated_hub().await?;
    }
    let project = caller.project.clone();
    let with_library = move |client: &Client| {
        let (mut prepared, template, near_copy) = match source {
            Source::Spec(spec) => {
                let near_copy = client.near_copy(&project, &spec).filter(|_| sequel.is_none());
                (Prepared { values, ..Prepared::new(Origin::Create, *spec, assets) }, None, near_copy)
            }
            Source::Template(slug) => {
                let (prepared, saved) = open_template(client, &project, &slug, values)?;
                (prepared, Some(saved), None)
            }
        };
        prepared.definition.module = module.or(prepared.definition.module).filter(|module| !module.is_empty());
        prepared.sequel = sequel;
        Ok(Arguments { prepared, can_open_browser, template, near_copy })
    };
    client.off_thread(with_library).await
}

fn open_template(client: &Client, project: &Path, slug: &str, values: Values) -> Result<(Prepared, Saved), CallError> {
    let (_, saved) = client.saved_widget(project, slug, "template")?;
    let template = saved.template()?;
    let mut prepared = Prepared::new(Origin::Create, template.spec, template.assets);
    prepared.values =
        template.values.into_iter().chain(values.into_iter().filter(|(_, value)| !value.is_null())).collect();
    prepared.definition.module.clone_from(&saved.module);
    Ok((prepared, saved))
}

pub(crate) async fn run(tools: &Toolbox, call: Call) -> Result<ToolResult, CallError> {
    let (client, caller, digest) = (&tools.client, &call.caller, retries::digest(&call.arguments));
    let Arguments { prepared, can_open_browser, template, near_copy } = read(client, caller, call.arguments).await?;
    let (plan, mut warnings) = (prepared.definition.plan(), prepared.definition.spec.warnings());
    let (attempt, prepared) = tools.abandoned.begin(client, digest, prepared).await;
    let created = client.create_as(attempt.ask.id.clone(), caller, prepared, can_open_browser).await?;

    let standing = &created.standing;
    warnings.extend(created.warnings.lines().iter().map(|line| format!("{line}. That value was not used.")));
    // The question is open by now, so a failure to count the use must not hide it.
    if let Some(saved) = template
        && let Err(error) = client.note_use(saved, &caller.project, &standing.id).await
    {
        warnings.push(format!("The widget will not remember this answer: {error:#}"));
    }
    let hint = near_copy.map(|slug| {
        format!(
            "This is nearly the saved widget \"{slug}\". Next time pass template: \"{slug}\", which starts from the last answer."
        )
    });
    let mut result = wording::object(json!({
        "sessionId": standing.id,
        "url": standing.url,
        "status": standing.status,
        "round": wording::round(standing),
        "values": standing.values,
        "lastEventSeq": standing.last_seq,
        "browserOpened": created.browser_opened,
        "hasPreview": plan.opens_frame,
        "preview": plan.panels,
        "hint": hint,
        "warnings": Some(warnings).filter(|warnings| !warnings.is_empty()),
    }));
    wording::extend(&mut result, wording::ending_fields(standing));
    let next = wording::after_ending(standing).map(|next| json!({ "next": next }));
    wording::extend(&mut result, next.unwrap_or_else(|| wording::after_creating(&created)));
    Ok(attempt.finish(result, standing.ending_delivery()))
}
