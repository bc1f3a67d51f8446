//! Serves one connection on the local socket.

use std::sync::Arc;

use agentui_base::runtime::off_thread;
use agentui_protocol::hooks::Hold;
use agentui_protocol::{Build, Envelope, HubError, Request, Response};
use serde::de::IgnoredAny;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use crate::board::BoardError;
use crate::{Hub, Leaving};

/// A request up to this long is parsed in less time than handing it to another thread would take.
const SHORT_LINE: usize = 8 * 1024;

pub async fn serve(hub: Arc<Hub>, stream: impl AsyncRead + AsyncWrite + Unpin) {
    let mut stream = BufReader::with_capacity(SHORT_LINE, stream);
    let mut leaving = hub.leaving.subscribe();
    let response = tokio::select! {
        biased;
        why = leaving.wait_for(Option::is_some) => Some(farewell(why.ok().and_then(|why| *why))),
        response = respond(&hub, &mut stream) => response,
    };
    if let Some(response) = response {
        send(&mut stream, &response).await;
    }
}

fn farewell(why: Option<Leaving>) -> Response {
    if why == Some(Leaving::Replaced) { Response::Yielding } else { Response::Stopped }
}

async fn send(stream: &mut (impl AsyncWrite + Unpin), response: &Response) {
    let mut line = serde_json::to_vec(response).expect("a response is plain data");
    line.push(b'\n');
    // An agent that has gone asks again, or another collects by id.
    stream.write_all(&line).await.ok();
}

/// `None` when the agent hung up first, which is how it cancels.
async fn respond(hub: &Arc<Hub>, stream: &mut BufReader<impl AsyncRead + AsyncWrite + Unpin>) -> Option<Response> {
    let mut line = Vec::new();
    stream.read_until(b'\n', &mut line).await.ok().filter(|length| *length > 0)?;
    let (build, parsed) = if line.len() <= SHORT_LINE { parse(&line) } else { off_thread(move || parse(&line)).await };
    if build.is_some_and(|build| build > hub.build) {
        hub.leave(Leaving::Replaced);
        return Some(Response::Yielding);
    }
    let Envelope { agent, request, takes_typed_errors, .. } = match parsed {
        Ok(envelope) => envelope,
        Err(error) => return Some(failure(HubError::Internal(format!("cannot read the request: {error}")), false)),
    };
    if let Request::Attend(exposure) = request {
        if let Err(error) = hub.widen(exposure) {
            return Some(failure(HubError::Internal(format!("{error:#}")), takes_typed_errors));
        }
        let _attending = Attending::begin(hub, &agent);
        send(stream, &Response::Done).await;
        stream.read_u8().await.ok();
        return None;
    }
    if let Request::Hold(card) = request {
        return hold(hub, &agent, *card, stream).await.unwrap_or_else(|error| Some(failure(error.into(), true)));
    }
    tokio::select! {
        biased;
        outcome = hub.carry_out(&agent, request) => Some(outcome.unwrap_or_else(|error| failure(error, takes_typed_errors))),
        _ = stream.read_u8() => None,
    }
}

/// Shows a hook's card for as long as the hook waits.
async fn hold(
    hub: &Hub,
    agent: &str,
    card: Hold,
    stream: &mut BufReader<impl AsyncRead + AsyncWrite + Unpin>,
) -> Result<Option<Response>, BoardError> {
    let id = card.question.id.clone();
    send(stream, &hub.show_card(agent, card).await?).await;
    let outcome = tokio::select! {
        biased;
        _ = stream.read_u8() => Ok(None),
        ended = hub.await_card(&id) => ended.map(Some),
    };
    if !matches!(outcome, Ok(Some(_))) {
        hub.change(|board| board.withdraw(&id)).await?;
    }
    outcome
}

/// Gives the client's build even if its request cannot be read, as a newer client's may not be.
fn parse(line: &[u8]) -> (Option<Build>, serde_json::Result<Envelope<Request>>) {
    let parsed = serde_json::from_slice::<Envelope<Request>>(line);
    let build = match &parsed {
        Ok(envelope) => envelope.build.clone(),
        Err(_) => serde_json::from_slice::<Envelope<IgnoredAny>>(line).ok().and_then(|envelope| envelope.build),
    };
    (build, parsed)
}

fn failure(error: HubError, is_typed: bool) -> Response {
    if is_typed { Response::Failed(error) } else { Response::Refused(error.into_problems()) }
}

/// Marks an agent as present until it is dropped.
struct Attending<'a> {
    hub: &'a Hub,
    agent: &'a str,
}

impl<'a> Attending<'a> {
    fn begin(hub: &'a Hub, agent: &'a str) -> Self {
        hub.board().set_attending(agent, true);
        Self { hub, agent }
    }
}

impl Drop for Attending<'_> {
    fn drop(&mut self) {
        // A hub that is leaving says nothing of its agents: they are still there.
        if self.hub.leaving.borrow().is_none() {
            self.hub.board().set_attending(self.agent, false);
        }
    }
}
