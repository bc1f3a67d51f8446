//! What a client's hook asks of the hub. Only showing a card starts one.

use std::time::Duration;

use agentui_base::id;
use agentui_core::hook::Hook;
use agentui_protocol::hooks::{Call, Hold, Outstanding, Signal};
use agentui_protocol::{Audience, NewQuestion, Request, Response, Standing};
use agentui_store::unread;
use tokio::time::{sleep, timeout};

use crate::{CallError, Caller, Client, Prepared, browser};

/// The client waits for these requests, so a hub that is stuck must not hold it up for long.
const BRIEFLY: Duration = Duration::from_secs(1);
const LOOK_FOR_HUB_EVERY: Duration = Duration::from_millis(500);

impl Client {
    /// Shows a card until it ends. `None` if it is left to the terminal, or the hub goes away.
    pub async fn hold(
        &self,
        caller: &Caller,
        prepared: Prepared,
        hook: Hook,
        call: Call,
        can_open_browser: bool,
    ) -> Result<Option<Standing>, CallError> {
        let Prepared { definition, values, assets, .. } = prepared;
        let (asker, can_open_browser) = (self.asker(caller).await, can_open_browser && browser::is_allowed());
        let question =
            NewQuestion { id: id::for_question(), asker, definition, values, assets, can_open_browser, sequel: None };
        let (first, second) = self.link.request_twice(Request::Hold(Box::new(Hold { question, hook, call }))).await?;
        let Response::Created { standing, audience, .. } = first else { return Err(first.into()) };
        if audience == Audience::OpenOne {
            self.open_browser(&standing).await;
        }
        Ok(match second.await {
            Some(Response::Progress(progress)) => Some(self.complete(progress.standing).await),
            Some(_) | None => None,
        })
    }

    pub async fn signal(&self, signal: Signal) {
        timeout(BRIEFLY, self.link.request_if_running(Request::Signal(signal))).await.ok();
    }

    /// `None` if no hub is running.
    pub async fn outstanding(&self) -> Option<Outstanding> {
        match timeout(BRIEFLY, self.link.request_if_running(Request::Outstanding)).await.ok()?? {
            Response::Outstanding(outstanding) => Some(outstanding),
            _ => None,
        }
    }

    /// Whether this agent has a question that is open or unread, even one that outlived its hub.
    pub async fn expects_news(&self) -> bool {
        match self.outstanding().await {
            Some(outstanding) => outstanding.expects_news,
            None => agentui_store::open_to_read(self.data())
                .is_some_and(|db| unread::expects_news(&db, self.agent_id()).unwrap_or(false)),
        }
    }

    /// The questions to wake the agent for, or `None` once there is no need. It waits out a hub that is away, for
    /// as long as it `is_wanted`.
    pub async fn await_wake(&self, only_fresh: bool, is_wanted: impl Fn() -> bool) -> Option<Vec<String>> {
        while is_wanted() {
            match self.link.park_if_running(Request::AwaitWake { only_fresh }).await {
                Some(Response::Wake(ids)) => return Some(ids),
                None if self.data().database().exists() => sleep(LOOK_FOR_HUB_EVERY).await,
                Some(_) | None => break,
            }
        }
        None
    }
}
