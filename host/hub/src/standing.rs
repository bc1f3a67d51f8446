//! The hub and its questions, as an agent is told about them.

use agentui_base::clock;
use agentui_core::question::Ending;
use agentui_core::wire::Card;
use agentui_protocol::{HubStatus, PartingWords, Progress, Standing};
use agentui_store::{events, questions};

use crate::Hub;
use crate::board::{Board, BoardError};

impl Hub {
    pub(crate) fn status(&self, board: &Board) -> Result<HubStatus, BoardError> {
        let (away, gate) = (self.away_status(), self.gate());
        Ok(HubStatus {
            pid: std::process::id(),
            url: self.url(),
            port: self.port,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            tabs: board.tabs.count(),
            agents: board.agents(),
            waiting: board.waiting()?,
            lan_urls: gate
                .addresses
                .iter()
                .map(|&ip| format!("http://{}", std::net::SocketAddr::new(ip, self.port)))
                .collect(),
            requires_token: gate.wants_token_here(),
            away,
            app_ports: self.app_ports(),
        })
    }

    pub(crate) fn standing(&self, board: &mut Board, id: &str) -> Result<Standing, BoardError> {
        let question = board.question(id)?;
        let is_ended_by_person = !matches!(question.state.ending, None | Some(Ending::Closed { reason: None, .. }));
        Ok(Standing {
            is_unread: is_ended_by_person && !questions::marks(&board.db, id)?.is_read,
            brief: question.answer_in_brief(),
            updated_at: question.state.updated_at,
            id: id.to_owned(),
            title: question.spec().title.clone(),
            wording: question.definition.wording().to_owned(),
            url: format!("{}/s/{id}", self.url()),
            public_url: self.public_url().map(|url| format!("{url}/s/{id}")),
            port: self.port,
            app_port: self.app_port_of(&question),
            status: question.state.status(),
            output: question.output(),
            parting_words: PartingWords::of(&question),
            has_options: !question.spec().actions.is_empty(),
            stale: Card::of(&question).is_stale(clock::now(), self.settings.stale_after_ms()),
            untouched: question.untouched(),
            has_preview: question.definition.plan().opens_frame,
            needs_token: question.definition.needs_token
                || self.awaits_consent(&question)
                || self.gate().wants_token_here(),
            tabs: board.tabs.watching(id),
            asker: questions::asker(&board.db, id)?,
            seen: question.state.seen,
            revision: question.state.revision,
            round: question.state.round(),
            followed_by: question.state.review.later.clone(),
            last_seq: question.state.last_seq,
            ending: question.state.ending,
            values: question.state.values,
            touched: question.state.touched,
        })
    }

    pub(crate) fn standings(&self, board: &mut Board, ids: &[String]) -> Result<Vec<Standing>, BoardError> {
        ids.iter().map(|id| self.standing(board, id)).collect()
    }

    pub(crate) fn progress(&self, board: &mut Board, id: &str, since: u32) -> Result<Box<Progress>, BoardError> {
        let standing = self.standing(board, id)?;
        let since = since.min(standing.last_seq);
        let (events, through) = events::after(&board.db, id, since)?;
        Ok(Box::new(Progress { standing, since, events, through, has_news: true }))
    }
}
