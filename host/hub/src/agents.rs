//! Serves one connection on the local socket.

use std::sync::Arc;

use agentui_base::token::Token;
use agentui_core::question::{Command, Refusal};
use agentui_core::read::Problems;
use agentui_protocol::{Envelope, HubError, Request, Response};
use agentui_store::questions;
use serde::de::IgnoredAny;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use crate::board::BoardError;
use crate::{Hub, Leaving};

const MOST_LISTED: usize = 30;

pub async fn serve(hub: Arc<Hub>, stream: impl AsyncRead + AsyncWrite + Unpin) {
    let mut stream = BufReader::with_capacity(1024, stream);
    let mut leaving = hub.leaving.subscribe();
    let reply = tokio::select! {
        biased;
        why = leaving.wait_for(Option::is_some) => Some(farewell(why.ok().and_then(|why| *why))),
        reply = respond(&hub, &mut stream) => reply,
    };
    if let Some(reply) = reply {
        send(&mut stream, &reply).await;
    }
}

fn farewell(why: Option<Leaving>) -> Response {
    if why == Some(Leaving::Replaced) { Response::Yielding } else { Response::Stopped }
}

async fn send(stream: &mut (impl AsyncWrite + Unpin), reply: &Response) {
    let mut line = serde_json::to_vec(reply).expect("a reply is plain data");
    line.push(b'\n');
    // An agent that has gone asks again, or another collects by id.
    stream.write_all(&line).await.ok();
}

/// `None` when the agent hung up first, which is how it cancels.
async fn respond(hub: &Arc<Hub>, stream: &mut BufReader<impl AsyncRead + AsyncWrite + Unpin>) -> Option<Response> {
    let mut line = Vec::new();
    stream.read_until(b'\n', &mut line).await.ok().filter(|length| *length > 0)?;
    let parsed = serde_json::from_slice::<Envelope<Request>>(&line);
    // A newer client may ask for something that this hub cannot even read.
    let build = match &parsed {
        Ok(envelope) => envelope.build.clone(),
        Err(_) => serde_json::from_slice::<Envelope<IgnoredAny>>(&line).ok().and_then(|envelope| envelope.build),
    };
    drop(line);
    if build.is_some_and(|build| build > hub.build) {
        hub.leave(Leaving::Replaced);
        return Some(Response::Yielding);
    }
    let Envelope { agent, request, .. } = match parsed {
        Ok(envelope) => envelope,
        Err(error) => {
            return Some(Response::Refused(Problems::one("hub", format!("cannot read the request: {error}"))));
        }
    };
    if let Request::Attend(exposure) = request {
        if let Err(error) = hub.widen(exposure) {
            return Some(failure(&error));
        }
        let _attending = Attending::begin(hub, &agent);
        send(stream, &Response::Done).await;
        stream.read_u8().await.ok();
        return None;
    }
    tokio::select! {
        biased;
        outcome = carry_out(hub, &agent, request) => Some(outcome.unwrap_or_else(refusal)),
        _ = stream.read_u8() => None,
    }
}

async fn carry_out(hub: &Hub, agent: &str, request: Request) -> Result<Response, BoardError> {
    if let Request::Wait(wait) = &request {
        return hub.wait(agent, wait).await;
    }
    let board = &mut *hub.board();
    Ok(match request {
        Request::Attend(_) | Request::Wait(_) => Response::Done,
        Request::Status => Response::Status(hub.status(board)?),
        Request::Invite => Response::Invitation(hub.gate().invite()),
        Request::ReloadToken => match Token::load(&hub.data) {
            Ok(token) => {
                hub.token.send_replace(token);
                Response::Done
            }
            Err(error) => failure(&error),
        },
        Request::Prune(prune) => hub.prune(board, &prune)?,
        Request::Handover(handover) => {
            hub.conversations.receive(handover);
            Response::Done
        }
        Request::Stop => {
            hub.leave(Leaving::Stopped);
            Response::Done
        }
        Request::Create(new) => {
            let (id, can_open_browser) = (new.id.clone(), new.can_open_browser);
            let warnings = board.create(*new)?;
            let standing = Box::new(hub.standing(board, &id)?);
            let audience = board.tabs.audience(can_open_browser && standing.ending.is_none());
            Response::Created { standing, warnings, audience }
        }
        Request::Update { id, update, assets, .. } => match board.apply(&id, Command::Update(update), &assets, None) {
            Ok(()) => Response::Progress(hub.progress(board, &id, u32::MAX)?),
            Err(BoardError::Refused(Refusal::Ended(_))) => Response::Ended(hub.progress(board, &id, u32::MAX)?),
            Err(error) => return Err(error),
        },
        Request::Close { id, delete_files } => {
            board.apply(&id, Command::Close(None), &[], None)?;
            if delete_files {
                questions::delete_assets(&board.db, &id)?;
                std::fs::remove_dir_all(hub.data.question_files(&id)).ok();
            }
            Response::Progress(hub.progress(board, &id, u32::MAX)?)
        }
        Request::Read { id, since } => Response::Progress(hub.progress(board, &id, since)?),
        Request::List { project } => {
            let ids = questions::in_project(&board.db, &project, MOST_LISTED)?;
            Response::Standings(hub.standings(board, &ids)?)
        }
        Request::Delivered { delivery, is_undo } => {
            board.deliver(agent, &delivery, is_undo)?;
            Response::Done
        }
        Request::BrowserFailed => {
            board.tabs.stop_expecting_one();
            Response::Done
        }
    })
}

fn failure(error: &anyhow::Error) -> Response {
    Response::Failed(HubError::Internal(format!("{error:#}")))
}

fn refusal(error: BoardError) -> Response {
    Response::Failed(match error {
        BoardError::Unknown => HubError::UnknownQuestion,
        BoardError::Refused(Refusal::Invalid(problems)) => HubError::Invalid(problems),
        BoardError::Refused(_) | BoardError::NeedsToken | BoardError::Store(_) => HubError::Internal(error.to_string()),
    })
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
