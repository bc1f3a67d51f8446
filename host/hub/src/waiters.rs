//! Parked waits. Each looks at the stored log whenever there is news, so none can miss what happened in between.

use std::time::Duration;

use agentui_protocol::{Response, Wait};
use agentui_store::cursors;
use agentui_store::questions::wake_bits;
use tokio::sync::broadcast::error::RecvError;

use crate::Hub;
use crate::board::{Board, BoardError};

const MOST_LISTED: usize = 20;

impl Hub {
    pub(crate) async fn wait(&self, agent_id: &str, wait: &Wait) -> Result<Response, BoardError> {
        let mut news = self.board().news.subscribe();
        let timeout = tokio::time::sleep(Duration::from_millis(wait.timeout_ms));
        tokio::pin!(timeout);
        let (mut is_out_of_time, mut blocked) = (false, None);
        loop {
            if let Some(reply) = self.look(&mut self.board(), agent_id, wait, is_out_of_time)? {
                return Ok(reply);
            }
            if wait.timeout_ms > 0 {
                blocked.get_or_insert_with(|| self.block(agent_id, wait.id.clone()));
            }
            let relevant = async {
                loop {
                    match news.recv().await {
                        Ok(news)
                            if wait.id.as_ref().map_or(news.agent_id != agent_id, |id| *id != news.question_id) => {}
                        Ok(_) | Err(RecvError::Lagged(_) | RecvError::Closed) => break,
                    }
                }
            };
            tokio::select! {
                () = relevant => {}
                () = &mut timeout => is_out_of_time = true,
            }
        }
    }

    fn look(
        &self,
        board: &mut Board,
        agent_id: &str,
        wait: &Wait,
        is_out_of_time: bool,
    ) -> Result<Option<Response>, BoardError> {
        let wakes = wait.wakes.as_deref().map(wake_bits);
        let (id, since) = match &wait.id {
            Some(id) => (id.clone(), wait.since.map_or_else(|| cursors::position(&board.db, id, agent_id), Ok)?),
            None => match &cursors::owed(&board.db, agent_id, MOST_LISTED)?[..] {
                [] => return Ok(Some(Response::Standings(Vec::new()))),
                // The caller's number may belong to another question, so it can repeat events but never skip them.
                [only] => {
                    (only.clone(), cursors::position(&board.db, only, agent_id)?.min(wait.since.unwrap_or(u32::MAX)))
                }
                several => match cursors::next_with_news(&board.db, agent_id, wakes)? {
                    Some(id) => (id.clone(), cursors::position(&board.db, &id, agent_id)?),
                    None if is_out_of_time => return Ok(Some(Response::Standings(self.standings(board, several)?))),
                    None => return Ok(None),
                },
            },
        };
        let question = board.question(&id)?;
        let wakes = wakes.unwrap_or_else(|| wake_bits(question.definition.usual_wakes()));
        let has_news = question.state.ending.is_some() || cursors::has_news(&board.db, &id, since, wakes)?;
        if !has_news && !is_out_of_time {
            return Ok(None);
        }
        let mut progress = self.progress(board, &id, since)?;
        progress.has_news = has_news;
        Ok(Some(Response::Progress(progress)))
    }
}
