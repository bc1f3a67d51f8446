//! The routes behind `/library`. They reach only the user's shelf and those of projects that agents have named.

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

fn reply(outcome: anyhow::Result<Value>) -> Response {
    outcome.map_or_else(
        |error| refusal(StatusCode::BAD_REQUEST, &format!("{error:#}")),
        |value| Json(value).into_response(),
    )
}

pub async fn list(State(hub): State<Arc<Hub>>, Query(Search { query }): Query<Search>) -> Response {
    let db = &hub.board().db;
    reply(shelves(&hub, db).map_err(Into::into).and_then(|shelves| {
        let (entries, warnings) = hub.catalog.scan(&shelves, db)?;
        let found = search::rank(entries, &query, Path::new(""));
        let row = |entry: &Entry| {
            let mut row = entry.summary();
            row["project"] = entry.shelf.project.as_ref().map(|project| project.to_string_lossy()).into();
            row
        };
        Ok(json!({ "results": found.iter().take(MOST_SHOWN).map(row).collect::<Vec<_>>(), "total": found.len(), "warnings": warnings }))
    }))
}

pub async fn act(State(hub): State<Arc<Hub>>, Segment(verb): Segment<Verb>, body: Bytes) -> Response {
    reply(carry_out(&hub, verb, &body).await)
}

async fn carry_out(hub: &Hub, verb: Verb, body: &[u8]) -> anyhow::Result<Value> {
    let target: Target = serde_json::from_slice(body)?;
    let mut shelves = shelves(hub, &hub.board().db)?;
    shelves.retain(|shelf| shelf.project == target.project);
    let (_, folder) = template::locate(&shelves, &target.slug).context("That widget is no longer there.")?;
    match verb {
        Verb::Open => return open(hub, folder, target.project.as_deref()).await,
        Verb::Pin | Verb::Unpin => {
            let db = &hub.board().db;
            let mut saved = Saved::read(folder, db)?;
            saved.usage.is_pinned = matches!(verb, Verb::Pin);
            saved.store_usage(db)?;
        }
        Verb::Delete => {
            std::fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))?;
            widgets::forget(&hub.board().db, &folder)?;
        }
    }
    Ok(json!({ "ok": true }))
}

/// The question goes to the project that the widget belongs to or was used in, whose agents can then list it.
async fn open(hub: &Hub, folder: PathBuf, project: Option<&Path>) -> anyhow::Result<Value> {
    let mut saved = Saved::read(folder, &hub.board().db)?;
    let mut template = saved.template()?;
    computed::try_out(&mut template.spec, &template.assets, &template.values).await??;
    let board = &mut *hub.board();
    let used_in = saved.usage.used_in.last().map(PathBuf::from);
    let project = project.map(Path::to_owned).or(used_in).or_else(std::env::home_dir).unwrap_or_default();
    let id = id::for_question();
    board.create(NewQuestion {
        id: id.clone(),
        asker: Asker {
            id: id.clone(),
            name: "Library".to_owned(),
            project: project.to_string_lossy().into(),
            branch: None,
        },
        definition: Definition {
            origin: Origin::Create,
            spec: template.spec,
            module: saved.module.clone(),
            needs_token: false,
        },
        values: template.values,
        assets: template.assets,
        can_open_browser: false,
    })?;
    saved.note_use(&board.db, &project, &id)?;
    Ok(json!({ "sessionId": id }))
}
