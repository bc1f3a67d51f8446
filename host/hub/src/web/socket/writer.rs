//! Sends a tab its queue in order. Pings and pongs go ahead of a question that is still being rendered.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use agentui_base::runtime::off_thread;
use agentui_core::question::Definition;
use agentui_core::wire::ToTab;
use agentui_render::with_texts;
use agentui_store::blobs;
use axum::body::Bytes;
use futures_util::SinkExt;
use futures_util::stream::SplitSink;
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{Instant, Interval, interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::{Disconnect, LAPSE_AFTER, Socket};
use crate::Hub;
use crate::tabs::{Outgoing, Queued, to_text};

const PING_EVERY: Duration = Duration::from_secs(10);
/// The socket copies each frame whole, and keeps that much memory for as long as it is open.
const LONGEST_FRAME: usize = 128 * 1024;

/// How a tab wants a question's documents, code and diffs.
#[derive(Clone, Copy)]
pub enum Form {
    Html,
    /// As they were written, for a terminal.
    Source,
}

pub struct Writer<'a> {
    hub: &'a Arc<Hub>,
    form: Form,
    sink: &'a mut SplitSink<Socket, Message>,
    pings: Interval,
    pong_is_due: &'a Notify,
    watching: watch::Receiver<Option<String>>,
}

impl<'a> Writer<'a> {
    pub fn new(
        hub: &'a Arc<Hub>,
        form: Form,
        sink: &'a mut SplitSink<Socket, Message>,
        pong_is_due: &'a Notify,
        watching: watch::Receiver<Option<String>>,
    ) -> Self {
        Self { hub, form, sink, pings: interval_at(Instant::now() + PING_EVERY, PING_EVERY), pong_is_due, watching }
    }

    pub async fn run(mut self, mut queued: mpsc::UnboundedReceiver<Queued>) -> Result<Infallible, Disconnect> {
        loop {
            let (outgoing, _room) = self.staying_alive(queued.recv()).await?.ok_or(Disconnect::Closed)?;
            let text = match outgoing {
                Outgoing::Text(text) => Some(text),
                Outgoing::ToRender(message, _texts) => {
                    self.staying_alive(render(self.hub, self.form, *message, self.watching.clone())).await?
                }
            };
            if let Some(text) = text {
                self.send_text(text).await?;
            }
        }
    }

    async fn staying_alive<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Disconnect> {
        tokio::pin!(work);
        loop {
            tokio::select! {
                biased;
                () = self.pong_is_due.notified() => self.send_text(to_text(&ToTab::Pong)).await?,
                _ = self.pings.tick() => self.send(Message::Ping(Bytes::new())).await?,
                outcome = &mut work => return Ok(outcome),
            }
        }
    }

    async fn send_text(&mut self, mut text: Bytes) -> Result<(), Disconnect> {
        let mut kind = Data::Text;
        while text.len() > LONGEST_FRAME {
            let piece = text.split_to(LONGEST_FRAME);
            self.send(Message::Frame(Frame::message(piece, OpCode::Data(kind), false))).await?;
            kind = Data::Continue;
            tokio::task::yield_now().await;
        }
        self.send(Message::Frame(Frame::message(text.clone(), OpCode::Data(kind), true))).await?;
        if kind == Data::Continue {
            // Even freeing tens of megabytes takes long enough to notice.
            off_thread(move || drop(text)).await;
        }
        Ok(())
    }

    async fn send(&mut self, message: Message) -> Result<(), Disconnect> {
        match timeout(LAPSE_AFTER, self.sink.send(message)).await {
            Ok(sent) => sent.map_err(|_| Disconnect::Closed),
            Err(_) => Err(Disconnect::StoppedReading),
        }
    }
}

/// The message with its definition in the form that the tab needs. `None` if the tab turns to something else first.
async fn render(
    hub: &Arc<Hub>,
    form: Form,
    mut message: ToTab,
    mut watching: watch::Receiver<Option<String>>,
) -> Option<Bytes> {
    let (id, source) = definition_in(&mut message).map(|(id, definition)| (id.to_owned(), Arc::clone(definition)))?;
    let mut finish = move |definition| {
        *definition_in(&mut message)?.1 = definition;
        Some(to_text(&message))
    };
    let rendered = async {
        match form {
            Form::Html => hub.render(source, move |rendering| finish(Arc::clone(&rendering.page))).await,
            Form::Source => {
                let data = hub.data.clone();
                off_thread(move || finish(Arc::new(with_texts(&source, &|name| blobs::read_text(&data, name))))).await
            }
        }
    };
    tokio::select! {
        biased;
        _ = watching.wait_for(|watched| watched.as_ref() != Some(&id)) => None,
        text = rendered => text,
    }
}

fn definition_in(message: &mut ToTab) -> Option<(&str, &mut Arc<Definition>)> {
    match message {
        ToTab::Snapshot { question, .. } => Some((&question.id, &mut question.definition)),
        ToTab::Changed { id, definition, .. } => Some((id, definition.as_mut()?)),
        _ => None,
    }
}
