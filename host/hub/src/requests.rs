//! What each of an agent's requests does.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use agentui_base::asset::Asset;
use agentui_base::runtime::off_thread;
use agentui_base::token::Token;
use agentui_core::question::{Command, Refusal, Update, is_image_name};
use agentui_protocol::{AllowedApp, HubError, MOST_LISTED, MOST_LISTED_UNREAD, NewQuestion, Request, Response};
use agentui_store::{apps, assets, cursors, events, history, listing, questions};
use rusqlite::Connection;

use crate::board::BoardError;
use crate::reviews::until_not_overtaken;
use crate::{Hub, Leaving};

impl Hub {
    pub(crate) async fn carry_out(self: &Arc<Self>, agent: &str, request: Request) -> Result<Response, HubError> {
        // To an agent, a hook's card does not exist.
        if let Some(id) = request.question_id()
            && self.board().stage(id)?.is_some()
        {
            return Err(HubError::UnknownQuestion);
        }
        Ok(match request {
            // These two are carried out by their connections, which stay open.
            Request::Attend(_) | Request::Hold(_) => Response::Done,
            Request::Signal(signal) => {
                let agent = agent.to_owned();
                self.change_in_passing(move |board| board.hear(&agent, &signal)).await;
                Response::Done
            }
            Request::Outstanding => Response::Outstanding(self.outstanding(agent)?),
            Request::AwaitWake { only_fresh } => self.await_wake(agent, only_fresh).await?,
            Request::Wait(wait) => self.wait(agent, &wait).await?,
            Request::Status => {
                self.follow_config().await;
                Response::Status(self.status(&self.board())?)
            }
            Request::Search { search, token } => {
                let has_token = token.is_some_and(|token| self.token().is(&token));
                Response::Found(self.search(search, has_token).await?)
            }
            Request::Askers { token } => {
                let has_token = self.token().is(&token);
                Response::Askers(self.read_history(move |db| history::askers(db, has_token)).await?)
            }
            Request::TestNotifying => Response::Notified(self.test_notifying().await),
            Request::Invite => Response::Invitation(self.gate().invite()),
            Request::ReloadToken => {
                let data = self.data.clone();
                let token = off_thread(move || Token::load(&data)).await;
                self.token.send_replace(token.map_err(|error| HubError::Internal(format!("{error:#}")))?);
                Response::Done
            }
            Request::AllowedApps => {
                let allowed = apps::allowed(&self.board().db).map_err(BoardError::from)?;
                Response::Apps(allowed.into_iter().map(|(port, project)| AllowedApp { port, project }).collect())
            }
            Request::WithdrawApp { port } => {
                self.withdraw_app(None, port).await?;
                Response::Done
            }
            Request::Prune(prune) => Response::Pruned(self.prune(prune).await?),
            Request::Handover(handover) => {
                self.note_project(handover.folder.clone()).await;
                self.conversations.receive(handover);
                Response::Done
            }
            Request::Stop => {
                self.leave(Leaving::Stopped);
                Response::Done
            }
            Request::Create(new) => self.ask(*new).await?,
            Request::Update { id, key, update, assets } => self.update(&id, key.as_deref(), *update, assets).await?,
            Request::Close { id, delete_files: deletes_files } => self.close(agent, &id, deletes_files).await?,
            Request::Read { id, since } => Response::Progress(self.progress(&mut self.board(), &id, since)?),
            Request::List { project } => {
                let board = &mut *self.board();
                let ids = listed_in(&board.db, &project).map_err(BoardError::from)?;
                Response::Standings(self.standings(board, &ids)?)
            }
            Request::Delivered { delivery, is_undo } => {
                let agent = agent.to_owned();
                self.change_in_passing(move |board| board.deliver(&agent, &delivery, is_undo)).await;
                Response::Done
            }
            Request::BrowserFailed => {
                self.board().tabs.stop_expecting_one();
                Response::Done
            }
        })
    }

    async fn ask(self: &Arc<Self>, new: NewQuestion) -> Result<Response, BoardError> {
        // Only the hub may make a card the next round of another.
        if new.definition.needs_token && new.sequel.is_some() {
            return Err(BoardError::Unknown);
        }
        let (id, can_open_browser) = (new.id.clone(), new.can_open_browser);
        self.check_target(&new.definition.spec)?;
        let warnings = self.create(new).await?;
        self.notifier.note_arrival(&id, false);
        self.prepare_app(&id).await;
        let board = &mut *self.board();
        let standing = Box::new(self.standing(board, &id)?);
        let can_open_browser = can_open_browser && standing.ending.is_none();
        // A tab without the token could not allow the app.
        let audience = match can_open_browser && self.awaits_consent(&board.question(&id)?) {
            true => board.tabs.audience_with_token(),
            false => board.tabs.audience(can_open_browser),
        };
        Ok(Response::Created { standing, warnings, audience })
    }

    async fn update(
        self: &Arc<Self>,
        id: &str,
        key: Option<&str>,
        update: Update,
        assets: Vec<Asset>,
    ) -> Result<Response, BoardError> {
        update.spec.iter().try_for_each(|spec| self.check_target(spec))?;
        let (update, kept) = self.keep(update, |update| update.spec.as_mut(), assets).await?;
        let outcome = until_not_overtaken(|| self.revise(id, update.clone(), key, &kept.assets)).await;
        if outcome.is_ok() && (update.spec.is_some() || !update.replies.is_empty()) {
            // Once the person has written, this is the agent's response, and it is their turn again.
            let state = self.board().question(id)?.state;
            if !(state.comments.is_empty() && state.notes.is_empty()) {
                self.notifier.note_arrival(id, false);
            }
        }
        if update.spec.is_some() {
            self.upkeep.sweep_soon();
            self.prepare_app(id).await;
        }
        let progress = || self.progress(&mut self.board(), id, u32::MAX);
        match outcome {
            Ok(()) => Ok(Response::Progress(progress()?)),
            Err(BoardError::Refused(Refusal::Ended(_))) => Ok(Response::Ended(progress()?)),
            Err(error) => Err(error),
        }
    }

    async fn close(self: &Arc<Self>, agent: &str, id: &str, deletes_files: bool) -> Result<Response, BoardError> {
        self.change(|board| board.apply(id, Command::Close(None))).await?;
        if deletes_files {
            let spared = self.change(|board| Ok(delete_assets(&board.db, agent, id)?)).await?;
            let folder = self.data.question_files(id);
            off_thread(move || delete_files(&folder, &spared)).await;
            self.sweep().await?;
        }
        Ok(Response::Progress(self.progress(&mut self.board(), id, u32::MAX)?))
    }
}

/// The project's latest questions, and then the answers that are older and that no agent has read.
fn listed_in(db: &Connection, project: &str) -> rusqlite::Result<Vec<String>> {
    let latest = questions::in_project(db, project, MOST_LISTED)?;
    let mut unread = listing::unread_in_project(db, project, MOST_LISTED + MOST_LISTED_UNREAD)?;
    unread.retain(|id| !latest.contains(id));
    unread.truncate(MOST_LISTED_UNREAD);
    Ok([latest, unread].concat())
}

/// Spares the person's images that the agent has not been given, and gives their names.
fn delete_assets(db: &Connection, agent: &str, id: &str) -> rusqlite::Result<Vec<String>> {
    let given = events::images_through(db, id, cursors::position(db, id, agent)?)?;
    let (spared, doomed): (Vec<_>, Vec<_>) =
        assets::ids(db, id)?.into_iter().partition(|name| is_image_name(name) && !given.contains(name));
    doomed.iter().try_for_each(|name| assets::delete(db, id, name))?;
    Ok(spared)
}

fn delete_files(folder: &Path, spared: &[String]) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !spared.iter().any(|name| file.file_name() == name.as_str()) {
            fs::remove_file(file.path()).ok();
        }
    }
    // This fails if any file was spared.
    fs::remove_dir(folder).ok();
}

impl From<BoardError> for HubError {
    fn from(error: BoardError) -> Self {
        match error {
            BoardError::Unknown => Self::UnknownQuestion,
            BoardError::Refused(Refusal::Invalid(problems)) => Self::Invalid(problems),
            other => Self::Internal(other.to_string()),
        }
    }
}
