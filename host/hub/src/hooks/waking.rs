//! A parked hook, which wakes its idle agent once the person has said something.

use std::time::Duration;

use agentui_core::activity::Turn;
use agentui_protocol::Response;
use agentui_protocol::hooks::Outstanding;
use agentui_store::unread;

use crate::Hub;
use crate::board::BoardError;

/// How long a call that was waiting gets to deliver the news itself.
const DELIVERY_TIME: Duration = Duration::from_millis(500);

impl Hub {
    /// `Done` when this waker is no longer needed: the agent is working again, or a newer waker has come.
    pub(crate) async fn await_wake(&self, agent: &str, only_fresh: bool) -> Result<Response, BoardError> {
        if only_fresh {
            self.change(|board| Ok(unread::take_for_waking(&mut board.db, agent)?)).await?;
        }
        let mut news = self.board().news.subscribe();
        let waker = Waker { hub: self, agent, number: self.board().appoint_waker(agent) };
        loop {
            let woken_for = self.change(|board| match board.activities.is_waker(agent, waker.number) {
                true => Ok(Some(unread::take_for_waking(&mut board.db, agent)?)),
                false => Ok(None),
            });
            match woken_for.await? {
                None => return Ok(Response::Done),
                Some(ids) if ids.is_empty() => {}
                Some(ids) => {
                    self.board().set_turn(agent, Turn::Waking);
                    return Ok(Response::Wake(ids));
                }
            }
            // A client may move a long call to the background and end the turn. That call's result wakes it already.
            let is_waiting = !self.board().activities.of(agent).waits.is_empty();
            while news.recv().await.is_ok_and(|news| news.agent_id != agent) {}
            if is_waiting {
                tokio::time::sleep(DELIVERY_TIME).await;
            }
        }
    }

    pub(crate) fn outstanding(&self, agent: &str) -> Result<Outstanding, BoardError> {
        let db = &self.board().db;
        let unread = unread::of_agent(db, agent)?.into_iter().map(|unread| unread.id).collect();
        Ok(Outstanding { unread, expects_news: unread::expects_news(db, agent)? })
    }
}

struct Waker<'a> {
    hub: &'a Hub,
    agent: &'a str,
    number: u64,
}

impl Drop for Waker<'_> {
    fn drop(&mut self) {
        let board = &mut *self.hub.board();
        if board.activities.is_waker(self.agent, self.number) {
            board.set_turn(self.agent, Turn::Idle);
        }
    }
}
