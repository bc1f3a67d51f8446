//! One tab's WebSocket. It uses tungstenite directly, because axum cannot send a long message in pieces.

mod reader;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use agentui_core::limits::{SOCKET_FRAME_BYTES, megabytes};
use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::sync::{Notify, watch};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};

use super::access::Peer;
use crate::Hub;
use crate::tabs::Joined;
use reader::Reader;
use writer::{Form, Writer};

/// A laptop that sleeps leaves its socket open, and would keep a new tab from being opened.
const LAPSE_AFTER: Duration = Duration::from_secs(30);

type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// Why a tab's connection ends.
enum Disconnect {
    /// Through no fault of the tab's.
    Closed,
    StoppedReading,
    Silence,
    BadFrame,
}

pub async fn upgrade(State(hub): State<Arc<Hub>>, Extension(peer): Extension<Peer>, request: Request) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    let form = if request.uri().query() == Some("source") { Form::Source } else { Form::Html };
    tokio::spawn(async move {
        let Ok(upgraded) = hyper::upgrade::on(request).await else { return };
        let limit = Some(SOCKET_FRAME_BYTES);
        let config =
            WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(8 * 1024);
        serve(hub, peer, form, Socket::from_raw_socket(TokioIo::new(upgraded), Role::Server, Some(config)).await).await;
    });
    response
}

async fn serve(hub: Arc<Hub>, peer: Peer, form: Form, socket: Socket) {
    let (mut sink, mut stream) = socket.split();
    let Joined { id, queued, overflowed } = hub.board().tabs.join(peer.has_token);
    let (mut token, pong_is_due, watching) = (hub.token.subscribe(), Notify::new(), watch::Sender::new(None));
    let writer = Writer::new(&hub, form, &mut sink, &pong_is_due, watching.subscribe());
    let reader = Reader { hub: &hub, id, peer, pong_is_due: &pong_is_due, watching };
    // The tab and its queue are gone before the farewell, which a tab that is not reading would hold up.
    let disconnect = tokio::select! {
        biased;
        _ = token.changed() => Disconnect::Closed,
        Ok(()) = overflowed => Disconnect::StoppedReading,
        Err(disconnect) = writer.run(queued) => disconnect,
        disconnect = reader.run(&mut stream) => disconnect,
    };
    let (code, reason) = match disconnect {
        Disconnect::Closed => return,
        Disconnect::StoppedReading => (CloseCode::Policy, "it has stopped reading".to_owned()),
        Disconnect::Silence => (CloseCode::Policy, format!("it has been silent for {} s", LAPSE_AFTER.as_secs())),
        Disconnect::BadFrame => {
            (CloseCode::Size, format!("a frame must be valid, and the limit is {}", megabytes(SOCKET_FRAME_BYTES)))
        }
    };
    // A browser that has just been closed also ends in a bad frame, which is no news.
    if code == CloseCode::Policy {
        tracing::warn!("dropping a tab, because {reason}");
    }
    let farewell = async {
        sink.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await.ok();
        // Closing with input unread would reset the connection, and the reason would never arrive.
        while let Some(Ok(_)) = stream.next().await {}
    };
    tokio::time::timeout(LAPSE_AFTER, farewell).await.ok();
}
