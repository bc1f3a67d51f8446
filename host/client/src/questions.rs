//! Changing, following and closing a question that has been asked.

use std::path::Path;

use agentui_base::asset::Asset;
use agentui_base::id;
use agentui_core::question::{Update, Wake};
use agentui_evidence::computed;
use agentui_protocol::{Delivery, Progress, Request, Response, Standing, Wait};

use crate::{CallError, Client, app};

#[derive(Debug)]
pub enum Updated {
    Applied(Standing),
    /// The question had ended, so it was not changed.
    TooLate(Standing),
}

#[derive(Debug)]
pub enum Waited {
    /// One question, which has news unless the time ran out.
    One(Box<Progress>),
    /// The time ran out on these. With none, there was nothing to wait for.
    Several(Vec<Standing>),
    HubStopped,
}

impl Client {
    pub async fn update(&self, id: &str, mut update: Update, assets: Vec<Asset>) -> Result<Updated, CallError> {
        if let Some(spec) = &mut update.spec {
            app::try_out(spec, true).await?;
            computed::try_out(spec, &assets, &update.values).await??;
        }
        let request =
            Request::Update { id: id.to_owned(), key: Some(id::random(16)), update: Box::new(update), assets };
        match self.link.request(request).await? {
            Response::Progress(progress) => Ok(Updated::Applied(progress.standing)),
            Response::Ended(progress) => Ok(Updated::TooLate(self.complete(progress.standing).await)),
            other => Err(other.into()),
        }
    }

    /// What it gives counts as delivered only once [`Self::confirm`] says so.
    pub async fn wait(&self, wait: Wait) -> Result<Waited, CallError> {
        match self.link.wait(wait).await? {
            Response::Progress(progress) => Ok(Waited::One(self.complete_progress(progress).await)),
            Response::Standings(open) => Ok(Waited::Several(open)),
            Response::Stopped => Ok(Waited::HubStopped),
            other => Err(other.into()),
        }
    }

    /// Waits until the question ends, or for at most `timeout_ms`.
    pub async fn wait_for_ending(&self, id: &str, timeout_ms: u64) -> Result<Box<Progress>, CallError> {
        let wait = Wait { id: Some(id.to_owned()), since: None, wakes: Some(vec![Wake::Finalize]), timeout_ms };
        match self.link.wait(wait).await? {
            Response::Progress(progress) => Ok(self.complete_progress(progress).await),
            other => Err(other.into()),
        }
    }

    /// Withdraws the question. If the person has just answered it, that answer is given.
    pub async fn close(&self, id: &str, deletes_files: bool) -> Result<Standing, CallError> {
        let close = async |delete_files| match self.link.request(Request::Close { id: id.into(), delete_files }).await?
        {
            Response::Progress(progress) => Ok(progress.standing),
            other => Err(CallError::from(other)),
        };
        let standing = self.complete(close(false).await?).await;
        // Only now, because an answer's computed results need its modules.
        if deletes_files {
            close(true).await?;
        }
        Ok(standing)
    }

    pub async fn read(&self, id: &str, since: u32) -> Result<Box<Progress>, CallError> {
        match self.link.request(Request::Read { id: id.to_owned(), since }).await? {
            Response::Progress(progress) => Ok(self.complete_progress(progress).await),
            other => Err(other.into()),
        }
    }

    /// The project's latest questions, whoever asked them, and then older answers that no agent has read.
    pub async fn list(&self, project: &Path) -> Result<Vec<Standing>, CallError> {
        match self.link.request(Request::List { project: project.to_string_lossy().into_owned() }).await? {
            Response::Standings(standings) => Ok(standings),
            other => Err(other.into()),
        }
    }

    /// A quick look, which starts no hub and runs no computed block.
    pub async fn peek(&self, id: &str) -> Option<Standing> {
        match self.link.request_if_running(Request::Read { id: id.to_owned(), since: u32::MAX }).await? {
            Response::Progress(progress) => Some(progress.standing),
            _ => None,
        }
    }

    /// This agent's open questions, by the same kind of look.
    pub async fn peek_at_open(&self) -> Vec<Standing> {
        let look = Request::Wait(Wait { id: None, since: None, wakes: None, timeout_ms: 0 });
        match self.link.request_if_running(look).await {
            Some(Response::Standings(open)) => open,
            Some(Response::Progress(progress)) if progress.standing.ending.is_none() => vec![progress.standing],
            Some(_) | None => Vec::new(),
        }
    }

    /// Notes that a result is reaching its reader. If this is lost it is delivered again, which is the safe way to fail.
    pub async fn confirm(&self, delivery: Option<Delivery>) {
        self.move_cursor(delivery, false).await;
    }

    /// Takes that back, for a result that turned out not to arrive.
    pub async fn revoke(&self, delivery: Option<Delivery>) {
        self.move_cursor(delivery, true).await;
    }

    async fn move_cursor(&self, delivery: Option<Delivery>, is_undo: bool) {
        if let Some(delivery) = delivery {
            self.link.request_if_running(Request::Delivered { delivery, is_undo }).await;
        }
    }
}
