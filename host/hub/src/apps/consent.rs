//! The person's leave for the proxy to contact an app: giving it, and taking it back.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use agentui_base::sync::lock;
use agentui_core::question::Question;
use agentui_store::apps;

use super::App;
use crate::Hub;
use crate::board::BoardError;
use crate::web::access::Peer;

impl Hub {
    /// It needs the token on loopback too, or the agent that named the app could allow it.
    pub(super) async fn allow_app(self: &Arc<Self>, app: &App, peer: Peer) -> Result<(), BoardError> {
        if !peer.has_token {
            return Err(BoardError::AppNeedsToken);
        }
        self.change(|board| Ok(apps::allow(&board.db, &app.project, app.target.port)?)).await
    }

    /// For one project, or with `None` for all. When it returns, every connection to the app has been cut.
    pub(crate) async fn withdraw_app(self: &Arc<Self>, project: Option<&str>, port: u16) -> Result<(), BoardError> {
        self.change(|board| Ok(apps::withdraw(&board.db, project, port)?)).await?;
        let turn = self.apps.turn.lock().await;
        let is_it = |app: &mut Arc<App>| app.target.port == port && project.is_none_or(|named| named == app.project);
        let withdrawn: Vec<_> = lock(&self.apps.open).extract_if(.., is_it).collect();
        for app in &withdrawn {
            app.is_allowed.store(false, Relaxed);
            app.close_doors(|_| true).await;
        }
        drop(turn);
        // Their questions are still open. Each gets its port again, with a new pass.
        let questions: Vec<String> = withdrawn.iter().flat_map(|app| lock(&app.questions).clone()).collect();
        for id in questions {
            self.prepare_app(&id).await;
        }
        Ok(())
    }

    /// Whether the question shows an app that the person has yet to allow.
    pub(crate) fn awaits_consent(&self, question: &Question) -> bool {
        self.app_of(question).is_some_and(|app| !app.is_allowed.load(Relaxed))
    }
}
