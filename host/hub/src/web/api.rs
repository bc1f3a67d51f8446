//! The HTTP API: answering from the inbox, and images.

use std::sync::Arc;

use agentui_base::runtime::off_thread;
use agentui_core::limits::{COMMENT_IMAGE_BYTES, SOCKET_FRAME_BYTES, megabytes};
use agentui_core::question::{Answer, Input, Refusal};
use agentui_store::assets;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::access::Peer;
use crate::Hub;
use crate::board::BoardError;

#[derive(Deserialize)]
struct Dismissal {
    note: Option<String>,
}

pub async fn answer(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
    body: Bytes,
) -> Response {
    apply(&hub, peer, &id, &body, |answer: Answer| Input::Answer(answer)).await
}

pub async fn dismiss(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(id): Path<String>,
    body: Bytes,
) -> Response {
    apply(&hub, peer, &id, &body, |Dismissal { note }| Input::Dismiss { note }).await
}

async fn apply<T: DeserializeOwned>(
    hub: &Hub,
    peer: Peer,
    id: &str,
    body: &[u8],
    input: impl FnOnce(T) -> Input,
) -> Response {
    let input = match serde_json::from_slice(if body.is_empty() { b"{}" } else { body }) {
        Ok(parsed) => input(parsed),
        Err(error) => {
            return refusal(StatusCode::BAD_REQUEST, &format!("The body is not what this route takes: {error}"));
        }
    };
    match hub.change(|board| board.take(id, input.clone(), peer.has_token, None)).await {
        Ok(()) => Json(json!({ "ok": true })).into_response(),
        Err(error) => error.into_response(),
    }
}

pub async fn asset(
    State(hub): State<Arc<Hub>>,
    Path((question, id)): Path<(String, String)>,
) -> Result<Response, BoardError> {
    let located = assets::find(&hub.board().db, &question, &id)?.ok_or(BoardError::Unknown)?;
    let asset = off_thread(move || located.read(&hub.data)).await.map_err(|_| BoardError::Unknown)?;
    let headers = [(header::CONTENT_TYPE, asset.media_type.as_str()), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, asset.bytes).into_response())
}

/// axum's own refusal of a large body does not say what would fit.
pub async fn name_the_limit(response: Response) -> Response {
    if response.status() != StatusCode::PAYLOAD_TOO_LARGE {
        return response;
    }
    let (text, image) = (megabytes(SOCKET_FRAME_BYTES), megabytes(COMMENT_IMAGE_BYTES));
    refusal(response.status(), &format!("This is too large. The limit is {text}, or {image} for an image."))
}

pub fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}

impl IntoResponse for BoardError {
    fn into_response(self) -> Response {
        let status = match self {
            Self::NeedsToken | Self::AppNeedsToken | Self::Private => StatusCode::UNAUTHORIZED,
            Self::Unknown => StatusCode::NOT_FOUND,
            Self::Refused(Refusal::Invalid(_)) => StatusCode::BAD_REQUEST,
            Self::Refused(Refusal::Stale | Refusal::Ended(_)) | Self::InTerminal | Self::Overtaken => {
                StatusCode::CONFLICT
            }
            Self::Store(_) | Self::File(_) | Self::FolderGone | Self::TextLost => StatusCode::INTERNAL_SERVER_ERROR,
        };
        refusal(status, &self.to_string())
    }
}
