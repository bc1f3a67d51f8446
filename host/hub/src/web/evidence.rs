//! The routes behind reviewing: the chunks of long evidence, the colours and diagrams of fences, and images attached to a comment.

use std::sync::Arc;
use std::{fs, io};

use agentui_base::asset::Asset;
use agentui_base::id;
use agentui_base::runtime::off_thread;
use agentui_core::limits::{COMMENT_IMAGE_BYTES, megabytes};
use agentui_evidence::diagram;
use agentui_evidence::files::{decode_data_uri, image_type};
use agentui_render::Chunked;
use agentui_store::assets;
use agentui_store::blobs::{Blobs, KeptAsset};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;

use super::api::refusal;
use crate::Hub;
use crate::board::BoardError;

#[derive(Deserialize)]
pub struct Chunk {
    pub id: String,
    layout: String,
    pub digest: u64,
    part: String,
    chunk: usize,
}

pub async fn chunk(State(hub): State<Arc<Hub>>, Path(wanted): Path<Chunk>) -> Result<Response, BoardError> {
    let definition = hub.board().question(&wanted.id)?.definition;
    let listing = hub.render(definition, move |rendering| rendering.chunked(wanted.digest)).await;
    wanted.fetch_from(&hub, listing).await
}

impl Chunk {
    pub async fn fetch_from(self, hub: &Hub, source: Option<Arc<dyn Chunked>>) -> Result<Response, BoardError> {
        let _turn = hub.colouring.acquire().await;
        let html = off_thread(move || source?.fetch(&self.part, self.chunk, self.layout == "split")).await;
        Ok(Json(html.ok_or(BoardError::Unknown)?).into_response())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fence {
    language: String,
    text: String,
    is_dark: bool,
}

/// Gives a fence's colours as `html`, a diagram's picture as `svg`, or the `problem` with drawing it.
pub async fn fence(State(hub): State<Arc<Hub>>, body: Bytes) -> Response {
    /// Apart from colouring, so that a slow layout keeps no diff waiting.
    static DRAWING: Semaphore = Semaphore::const_new(1);
    let Ok(Fence { language, text, is_dark }) = serde_json::from_slice(&body) else {
        return refusal(StatusCode::BAD_REQUEST, "Expected language, text and isDark.");
    };
    let is_diagram = language == "mermaid";
    let _turn = if is_diagram { DRAWING.acquire().await } else { hub.colouring.acquire().await };
    let finish = move || match is_diagram.then(|| diagram::draw(&text, is_dark)) {
        Some(Ok(svg)) => json!({ "svg": svg }),
        Some(Err(error)) => json!({ "problem": format!("{error:#}") }),
        None => json!({ "html": agentui_render::fence::coloured(&text, &language) }),
    };
    Json(off_thread(finish).await).into_response()
}

/// The body is a JSON string that holds a data URI. The page has already scaled the picture.
pub async fn attach(
    State(hub): State<Arc<Hub>>,
    Path(question_id): Path<String>,
    body: Bytes,
) -> Result<Response, BoardError> {
    hub.board().question(&question_id)?;
    let Some(image) = off_thread(move || read_image(&body)).await else {
        let expected = format!("Expected a PNG or JPEG of at most {}.", megabytes(COMMENT_IMAGE_BYTES));
        return Ok(refusal(StatusCode::BAD_REQUEST, &expected));
    };
    if !hub.check_folder() {
        return Err(BoardError::FolderGone);
    }
    let (blobs, folder) = (hub.blobs.clone(), hub.data.question_files(&question_id));
    let asset = off_thread(move || save_image(&blobs, &folder, image)).await?;
    hub.change(|board| Ok(assets::add(&board.db, &question_id, &asset)?)).await?;
    Ok(Json(json!(asset.id)).into_response())
}

fn read_image(body: &[u8]) -> Option<Asset> {
    let uri: String = serde_json::from_slice(body).ok()?;
    let bytes = decode_data_uri(&uri).filter(|bytes| bytes.len() <= COMMENT_IMAGE_BYTES)?;
    let media_type = image_type(&bytes).filter(|found| matches!(*found, "image/png" | "image/jpeg"))?;
    let id = format!("{}.{}", id::random(20), media_type.trim_start_matches("image/"));
    Some(Asset { id, media_type: media_type.to_owned(), bytes })
}

/// An agent needs a path with an extension. A hard link gives it one without a second copy, where the disk has them.
fn save_image(blobs: &Blobs, folder: &std::path::Path, image: Asset) -> io::Result<KeptAsset> {
    let (blob, path) = (blobs.put_pasted(&image.bytes)?, folder.join(&image.id));
    fs::create_dir_all(folder)?;
    fs::hard_link(blob.path(), &path).or_else(|_| fs::write(&path, &image.bytes))?;
    Ok(KeptAsset { id: image.id, media_type: image.media_type, blob })
}
