//! `ui_save`.

use agentui_client::{CallError, Client};
use agentui_core::read::{self, Fields, Problems};
use agentui_core::spec::{Files, Spec};
use agentui_core::values::Values;
use agentui_evidence::computed;
use agentui_library::save::{Contents, Label, save, slug_for};
use agentui_library::{Scope, Shelf, is_slug};
use agentui_store::widgets;
use serde_json::json;

use crate::arguments::read_module;
use crate::{Call, ToolResult};

enum Source {
    Spec(Box<Spec>),
    Question(String),
}

struct Arguments {
    label: Label,
    source: Source,
    module: Option<String>,
    scope: Scope,
    overwrites: bool,
}

pub async fn run(client: &Client, call: Call) -> Result<ToolResult, CallError> {
    let Call { caller, arguments, .. } = call;
    let (Arguments { label, mut source, module, scope, overwrites }, assets) =
        caller.read(|files| read::arguments(arguments, |fields| read_fields(fields, files))).await?;
    if let Source::Spec(spec) = &mut source {
        computed::try_out(spec, &assets, &Values::new()).await??;
    }

    let write = move |client: &Client| {
        let shelf = match scope {
            Scope::User => Shelf::user(client.data()),
            Scope::Project => Shelf::project(&caller.project),
        };
        let slug = label.slug.clone();
        if !overwrites && shelf.folder(&slug).is_some_and(|folder| folder.exists()) {
            let taken = format!("\"{slug}\" is taken; pass overwrite: true, or another slug");
            return Err(Problems::one("slug", taken).into());
        }
        let (mut contents, question_id) = match source {
            Source::Spec(spec) => (Contents { spec: *spec, module: None, assets, answered: None }, None),
            Source::Question(id) => {
                let found = client.with_store(|db| Contents::of_question(db, client.data(), &id))?;
                (found.ok_or(CallError::UnknownQuestion)?, Some(id))
            }
        };
        contents.module = module.or(contents.module).filter(|module| !module.is_empty());
        let path = client.with_store(|db| {
            let folder = save(&shelf, label, &contents, db, &caller.project)?;
            question_id.map(|id| widgets::follow(db, &folder, &id)).transpose()?;
            Ok(folder)
        })?;
        let next =
            format!("Open it again with ui_create and template: \"{slug}\". It starts from the values last answered.");
        Ok(json!({ "slug": slug, "scope": scope, "path": path.to_string_lossy(), "next": next }).into())
    };
    client.off_thread(write).await
}

fn read_fields(fields: &mut Fields, files: &mut dyn Files) -> Option<Arguments> {
    let label = read_label(fields);
    let source = match (fields.text("sessionId"), fields.optional("spec")) {
        (Some(id), None) => Some(Source::Question(id)),
        (None, Some(node)) => Spec::read(node, files).map(Box::new).map(Source::Spec),
        _ => fields.fail("", || "give exactly one of sessionId and spec".into()),
    };
    let scope =
        fields.optional("scope").and_then(|node| node.choice(&[("user", Scope::User), ("project", Scope::Project)]));
    let (module, overwrites) = (read_module(fields), fields.flag("overwrite", false));
    Some(Arguments { label: label?, source: source?, module, scope: scope.unwrap_or(Scope::User), overwrites })
}

fn read_label(fields: &mut Fields) -> Option<Label> {
    const SLUG: &str = "a slug: up to 80 lower-case letters, digits and hyphens, not starting with a hyphen";
    let name = fields.required("name", "what to call the widget").and_then(|node| node.label());
    let slug = match fields.optional("slug") {
        Some(node) => node.string().and_then(|slug| node.ensure(slug, |slug| is_slug(slug), SLUG)),
        None => name.as_deref().map(slug_for).and_then(|slug| match slug.is_empty() {
            true => fields.fail("slug", || format!("missing, and the name gives none; expected {SLUG}")),
            false => Some(slug),
        }),
    };
    let description = fields.text("description");
    let [tags, triggers] = ["tags", "triggers"].map(|key| fields.optional(key)?.each(0..=50, key, |node| node.label()));
    Some(Label { slug: slug?, name: name?, description, tags, triggers })
}
