//! The routes behind reviewing: the chunks of a listing, and images attached to a comment.

use std::sync::Arc;

use agentui_base::asset::Asset;
use agentui_base::id;
use agentui_core::limits::{COMMENT_IMAGE_BYTES, megabytes};
use agentui_evidence::files::{decode_data_uri, image_type};
use agentui_render as listing;
use agentui_store::questions;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use super::api::refusal;
use crate::Hub;
use crate::board::BoardError;

#[derive(Deserialize)]
pub struct Chunk {
    id: String,
    layout: String,
    digest: u64,
    file: usize,
    chunk: usize,
}

pub async fn chunk(State(hub): State<Arc<Hub>>, Path(wanted): Path<Chunk>) -> Result<Response, BoardError> {
    let definition = hub.board().question(&wanted.id)?.definition;
    let turn = hub.colouring.acquire().await;
    // Colouring takes long enough to hold up an answer, so it happens on another thread.
    let draw = move || {
        listing::find(&definition, wanted.digest)?.chunk(wanted.file, wanted.chunk, wanted.layout == "split", true)
    };
    let html = tokio::task::spawn_blocking(draw).await.ok().flatten().ok_or(BoardError::Unknown)?;
    drop(turn);
    Ok(Json(html).into_response())
}

/// The body is a JSON string that holds a data URI. The page has already scaled the picture.
pub async fn attach(
    State(hub): State<Arc<Hub>>,
    Path(question_id): Path<String>,
    body: String,
) -> Result<Response, BoardError> {
    hub.board().question(&question_id)?;
    let bytes = serde_json::from_str::<String>(&body).ok().and_then(|uri| decode_data_uri(&uri)).unwrap_or_default();
    let Some(media_type @ ("image/png" | "image/jpeg")) =
        image_type(&bytes).filter(|_| bytes.len() <= COMMENT_IMAGE_BYTES)
    else {
        return Ok(refusal(
            StatusCode::BAD_REQUEST,
            &format!("Expected a PNG or JPEG of at most {}.", megabytes(COMMENT_IMAGE_BYTES)),
        ));
    };
    let name = format!("{}.{}", id::random(20), media_type.trim_start_matches("image/"));
    let folder = hub.data.question_files(&question_id);
    if let Err(error) = std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join(&name), &bytes)) {
        return Ok(refusal(StatusCode::INTERNAL_SERVER_ERROR, &format!("The image was not saved: {error}")));
    }
    questions::add_asset(
        &hub.board().db,
        &question_id,
        &Asset { id: name.clone(), media_type: media_type.to_owned(), bytes },
    )?;
    Ok(Json(json!(name)).into_response())
}
