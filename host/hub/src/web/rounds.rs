//! The routes behind a review's rounds: their list, what changed between two, and the source of a note's lines.

use std::sync::Arc;

use agentui_base::runtime::off_thread;
use agentui_core::question::{Note, Question};
use agentui_core::rounds::{Lens, View};
use agentui_render::Rendering;
use agentui_render::rounds::{Earlier, noted_text};
use agentui_store::{blobs, rounds};
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use super::access::Peer;
use super::evidence::Chunk;
use crate::Hub;
use crate::board::BoardError;

fn question_for(hub: &Hub, peer: Peer, id: &str) -> Result<Question, BoardError> {
    let board = &mut *hub.board();
    board.check_access(id, peer.has_token)?;
    board.question(id)
}

pub async fn list(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
) -> Result<Response, BoardError> {
    let question = question_for(&hub, peer, &id)?;
    Ok(Json(hub.aside(move |_, db| rounds::list(db, question.review_id())).await?).into_response())
}

pub async fn view(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
    Query(lens): Query<Lens>,
) -> Result<Response, BoardError> {
    let respond = |rendering: &Rendering, summary: &str| {
        Some(Json(View { definition: Arc::clone(&rendering.page), summary: summary.to_owned() }).into_response())
    };
    through(&hub, question_for(&hub, peer, &id)?, lens, respond).await
}

pub async fn chunk(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(wanted): Path<Chunk>,
    Query(lens): Query<Lens>,
) -> Result<Response, BoardError> {
    let (question, digest) = (question_for(&hub, peer, &wanted.id)?, wanted.digest);
    let chunked = through(&hub, question, lens, move |rendering, _| rendering.chunked(digest)).await?;
    wanted.fetch_from(&hub, Some(chunked)).await
}

/// Compares the rounds on another thread, unless that has been done, and runs `finish` there too.
async fn through<T: Send + 'static>(
    hub: &Arc<Hub>,
    question: Question,
    lens: Lens,
    finish: impl FnOnce(&Rendering, &str) -> Option<T> + Send + 'static,
) -> Result<T, BoardError> {
    let slot = Arc::clone(&hub.rendering_slots).acquire_owned().await;
    let hub = Arc::clone(hub);
    let found = off_thread(move || {
        let view = hub.views.get(&question.id, lens, || {
            let db = agentui_store::open_again(&hub.data).ok()?;
            let round = |number| rounds::definition(&db, question.review_id(), number).ok().flatten();
            let earlier = match lens.since {
                0 => None,
                since => Some(Earlier {
                    definition: round(since)?,
                    rejected: [
                        rounds::rejected_in(&db, question.review_id(), since).ok()?,
                        question.state.review.rejected.clone(),
                    ]
                    .concat(),
                    notes: question.state.notes.iter().filter(|note| note.round == lens.round).cloned().collect(),
                }),
            };
            let read_text = |name: &str| blobs::read_text(&hub.data, name);
            Some(Rendering::compared(&round(lens.round)?, earlier.as_ref(), lens.hides_whitespace, &read_text))
        });
        drop(slot);
        let (rendering, summary) = view.get()?.as_ref()?;
        finish(rendering, summary)
    });
    found.await.ok_or(BoardError::Unknown)
}

/// The body is a note. A suggested edit starts from this text, which a rendered page does not have exactly.
pub async fn source(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Response, BoardError> {
    let question = question_for(&hub, peer, &id)?;
    let text = off_thread(move || {
        let note = serde_json::from_slice(&body).ok().filter(|note: &Note| note.round == question.state.round())?;
        noted_text(&note, &question.definition, &|name| blobs::read_text(&hub.data, name))
    });
    Ok(Json(text.await).into_response())
}
