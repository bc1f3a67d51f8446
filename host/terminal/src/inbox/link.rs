//! The connection to the hub: a tab's WebSocket, with the token.

use std::net::Ipv4Addr;

use agentui_base::data_dir::DataDir;
use agentui_base::runtime::off_thread;
use agentui_base::token::Token;
use agentui_client::Client;
use agentui_core::wire::{ToHub, ToTab};
use anyhow::Context;
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

pub enum News {
    /// With the address of the hub's page, since a new hub may have another port.
    Connected(String),
    Heard(Box<ToTab>),
    /// The hub said something that this release does not know.
    Unreadable,
    Disconnected,
}

/// One try at being connected. Dropping it hangs up.
pub struct Connection {
    task: JoinHandle<()>,
    outgoing: UnboundedSender<Box<ToHub>>,
    news: UnboundedReceiver<News>,
}

impl Connection {
    /// Without `starts_hub`, a hub that was stopped stays so.
    pub fn open(data: DataDir, starts_hub: bool) -> Self {
        let ((outgoing, to_send), (heard, news)) = (unbounded_channel(), unbounded_channel());
        // Whatever ends it, the desk's response is the same: it says so, and tries again.
        let task = tokio::spawn(async move { drop(converse(data, starts_hub, to_send, heard).await) });
        Self { task, outgoing, news }
    }

    pub fn send(&self, message: Box<ToHub>) {
        self.outgoing.send(message).ok();
    }

    pub async fn news(&mut self) -> News {
        self.news.recv().await.unwrap_or(News::Disconnected)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn converse(
    data: DataDir,
    starts_hub: bool,
    mut to_send: UnboundedReceiver<Box<ToHub>>,
    heard: UnboundedSender<News>,
) -> anyhow::Result<()> {
    let running = Client::new(data.clone()).hub_status().await;
    let hub = match running {
        None if starts_hub => Client::new(data.clone()).start_hub().await?,
        running => running.context("no hub is running")?,
    };
    let mut request = format!("ws://127.0.0.1:{}/ws?source", hub.port).into_client_request()?;
    request.headers_mut().insert("authorization", Token::load(&data)?.authorization().parse()?);
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, hub.port)).await?;
    stream.set_nodelay(true)?;
    // A question comes whole, and may hold tens of megabytes of diffs.
    let config = WebSocketConfig::default().max_message_size(None);
    let (mut sink, mut frames) = client_async_with_config(request, stream, Some(config)).await?.0.split();
    heard.send(News::Connected(hub.url)).ok();
    let write = async {
        while let Some(message) = to_send.recv().await {
            sink.send(Message::text(serde_json::to_string(&message)?)).await?;
        }
        anyhow::Ok(())
    };
    let read = async {
        while let Some(frame) = frames.next().await {
            if let Message::Text(text) = frame? {
                let message = off_thread(move || serde_json::from_str(&text)).await;
                heard.send(message.map_or(News::Unreadable, News::Heard)).ok();
            }
        }
        anyhow::Ok(())
    };
    tokio::select! {
        outcome = write => outcome,
        outcome = read => outcome,
    }
}
