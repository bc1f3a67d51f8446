//! The conversations page's WebSocket. Prompts can run programs, so it needs the token even on loopback.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::token::Token;
use agentui_core::conversation::{Command, News};
use agentui_core::limits::SOCKET_FRAME_BYTES;
use axum::Extension;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;
use tokio::time::{MissedTickBehavior, interval, sleep_until, timeout};

use super::feed::Feed;
use super::screen::for_page;
use super::tab::TabSurface;
use crate::Hub;
use crate::web::access::{NEEDS_TOKEN, Peer};

/// Other processes tell us nothing, so the store is watched.
const POLL_EVERY: Duration = Duration::from_millis(100);
const FRAME: Duration = Duration::from_millis(30);
/// A huge reply is drawn less often, so that it takes no more than a fifth of the thread that all conversations share.
const REST_PER_WORK: u32 = 4;
const PING_EVERY: Duration = Duration::from_secs(20);
const SEND_DEADLINE: Duration = Duration::from_secs(30);

pub(crate) async fn upgrade(
    State(hub): State<Arc<Hub>>,
    Extension(peer): Extension<Peer>,
    Path(key): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Response {
    if !peer.has_token {
        return (StatusCode::FORBIDDEN, NEEDS_TOKEN).into_response();
    }
    let token = hub.token.subscribe();
    let runtime = match hub.conversations.runtime() {
        Ok(runtime) => runtime,
        Err(error) => return (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    };
    let serve = async move |mut socket| match hub.conversations.tab(key) {
        Ok(tab) => Page { hub, tab, peer, feed: Feed::default(), news: Vec::new() }.serve(socket, token).await,
        Err(error) => drop(send(&mut socket, text(&News::Refused(for_page(&error)))).await),
    };
    upgrade.max_message_size(SOCKET_FRAME_BYTES).on_upgrade(async move |socket| drop(runtime.spawn(serve(socket))))
}

struct Page {
    hub: Arc<Hub>,
    tab: Arc<TabSurface>,
    peer: Peer,
    feed: Feed,
    news: Vec<News>,
}

impl Page {
    /// The page speaks first, by opening a conversation or asking for whatever the tab had.
    async fn serve(mut self, mut socket: WebSocket, mut token: watch::Receiver<Token>) {
        let mut stirred = self.tab.stirred.subscribe();
        let (mut polls, mut pings) = (interval(POLL_EVERY), interval(PING_EVERY));
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut rested = Instant::now();
        let mut has_spoken = false;
        loop {
            let is_due = async {
                sleep_until(rested.into()).await;
                tokio::select! {
                    _ = stirred.changed() => true,
                    _ = polls.tick() => self.feed.is_behind(&self.tab.history),
                }
            };
            tokio::select! {
                biased;
                _ = token.changed() => return,
                received = socket.recv() => match received {
                    Some(Ok(Message::Text(frame))) => self.obey(&frame),
                    Some(Ok(_)) => continue,
                    Some(Err(_)) | None => return,
                },
                is_due = is_due, if has_spoken => if !is_due { continue },
                _ = pings.tick() => match send(&mut socket, Message::Ping(Default::default())).await {
                    Some(()) => continue,
                    None => return,
                },
            }
            has_spoken = true;
            let started = Instant::now();
            if let Err(error) =
                self.feed.catch_up(&self.tab, &self.hub.conversations, self.peer.is_loopback, &mut self.news)
            {
                self.news.push(News::Refused(for_page(&error)));
            }
            rested = Instant::now() + FRAME.max(started.elapsed() * REST_PER_WORK);
            for news in self.news.drain(..) {
                if send(&mut socket, text(&news)).await.is_none() {
                    return;
                }
            }
        }
    }

    fn obey(&mut self, frame: &str) {
        let outcome = serde_json::from_str(frame).map_err(anyhow::Error::from).and_then(|command| {
            if command == Command::ShowEarlier {
                self.feed.show_all_turns();
            }
            self.tab.carry_out(command, &self.hub.conversations, self.peer.is_loopback)
        });
        self.news.extend(outcome.unwrap_or_else(|error| Some(News::Refused(for_page(&error)))));
    }
}

fn text(news: &News) -> Message {
    Message::Text(serde_json::to_string(news).expect("news is plain data").into())
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(SEND_DEADLINE, socket.send(message)).await.ok()?.ok()
}
