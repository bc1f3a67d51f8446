//! The routes behind `/library`. They reach only the user's shelf and those of projects that are known.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentui_base::id;
use agentui_core::question::{Definition, Origin};
use agentui_core::wire::Asker;
use agentui_evidence::computed;
use agentui_library::template::{self, Saved};
use agentui_library::{Entry, Shelf, search};
use agentui_protocol::NewQuestion;
use agentui_store::widgets;
use anyhow::Context;
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path as Segment, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::refusal;
use crate::Hub;

const MOST_SHOWN: usize = 60;

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    query: String,
}

#[derive(Deserialize)]
struct Target {
    slug: String,
    project: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Open,
    Pin,
    Unpin,
    Delete,
}

fn shelves(hub: &Hub, db: &Connection) -> rusqlite::Result<Vec<Shelf>> {
    Ok(widgets::projects(db)?.iter().map(|project| Shelf::project(project)).chain([Shelf::user(&hub.data)]).collect())
}

impl Hub {
    /// Has the library list the widgets of the project that `folder` is in, which no agent may have worked in yet.
    pub(crate) async fn note_project(self: &Arc<Self>, folder: Option<PathBuf>) {
        let Some(folder) = folder else { return };
        let noted = self.aside(move |hub, db| {
            let Some(project) = folder.ancestors().find(|folder| Shelf::project(folder).root().is_dir()) else {
                return Ok(());
            };
            hub.write_in_turns(db, || hub.in_turn(|| widgets::add_project(db, project)).map(|()| false))
        });
        if let Err(error) = noted.await {
            tracing::warn!("cannot add a project to the library: {error}");
        }
    }
}

fn reply(outcome: anyhow::Result<Value>) -> Response {
    outcome.map_or_else(
        |error| refusal(StatusCode::BAD_REQUEST, &format!("{error:#}")),
        |value| Json(value).into_response(),
    )
}

pub async fn list(State(hub): State<Arc<Hub>>, Query(Search { query }): Query<Search>) -> Response {
    let found = hub.aside(move |hub, db| {
        let shelves = shelves(hub, db)?;
        let (entries, warnings) = hub.catalog.scan(&shelves, db)?;
        let found = search::rank(entries, &query, Path::new(""));
        let row = |entry: &Entry| {
            let mut row = entry.summary();
            row["project"] = entry.shelf.project.as_ref().map(|project| project.to_string_lossy()).into();
            row
        };
        let results: Vec<_> = found.iter().take(MOST_SHOWN).map(row).collect();
        Ok(json!({ "results": results, "total": found.len(), "warnings": warnings }))
    });
    reply(found.await)
}

pub async fn act(State(hub): State<Arc<Hub>>, Segment(verb): Segment<Verb>, body: Bytes) -> Response {
    reply(carry_out(&hub, verb, &body).await)
}

async fn carry_out(hub: &Arc<Hub>, verb: Verb, body: &[u8]) -> anyhow::Result<Value> {
    let target: Target = serde_json::from_slice(body)?;
    match verb {
        Verb::Open => return open(hub, target).await,
        Verb::Pin | Verb::Unpin => {
            hub.aside(move |hub, db| {
                let mut saved = Saved::read(target.folder(hub, db)?, db)?;
                saved.usage.is_pinned = matches!(verb, Verb::Pin);
                anyhow::Ok(saved.store_usage(db)?)
            })
            .await?;
        }
        Verb::Delete => {
            hub.aside(move |hub, db| {
                let folder = target.folder(hub, db)?;
                std::fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))?;
                anyhow::Ok(widgets::forget(db, &folder)?)
            })
            .await?;
        }
    }
    Ok(json!({ "ok": true }))
}

impl Target {
    fn folder(&self, hub: &Hub, db: &Connection) -> anyhow::Result<PathBuf> {
        let mut shelves = shelves(hub, db)?;
        shelves.retain(|shelf| shelf.project == self.project);
        Ok(template::locate(&shelves, &self.slug).context("That widget is no longer there.")?.1)
    }
}

/// The question goes to the project that the widget belongs to or was used in, whose agents can then list it.
async fn open(hub: &Arc<Hub>, target: Target) -> anyhow::Result<Value> {
    let project = target.project.clone();
    let (mut template, mut saved) = hub
        .aside(move |hub, db| {
            let saved = Saved::read(target.folder(hub, db)?, db)?;
            anyhow::Ok((saved.template()?, saved))
        })
        .await?;
    computed::try_out(&mut template.spec, &template.assets, &template.values).await??;
    let used_in = saved.usage.used_in.last().map(PathBuf::from);
    let project = project.or(used_in).or_else(std::env::home_dir).unwrap_or_default();
    let id = id::for_question();
    let asker =
        Asker { id: id.clone(), name: "Library".to_owned(), project: project.to_string_lossy().into(), branch: None };
    let definition =
        Definition { origin: Origin::Create, spec: template.spec, module: saved.module.clone(), needs_token: false };
    let (values, assets) = (template.values, template.assets);
    hub.create(NewQuestion {
        id: id.clone(),
        asker,
        definition,
        values,
        assets,
        can_open_browser: false,
        sequel: None,
    })
    .await?;
    let opened = json!({ "sessionId": id });
    hub.aside(move |_, db| saved.note_use(db, &project, &id)).await?;
    Ok(opened)
}
