//! The proxy through which a question shows the person's running app.
//!
//! Each app has a port and a thread of its own for as long as an open question names it, so that its traffic holds up
//! no agent, and so that ending the thread ends every connection.

mod consent;
mod door;
mod forward;
mod guard;
mod headers;
mod html;
mod policy;
mod port;
pub mod routes;
mod script;
mod utf16;

pub use guard::refuse_proxied;
pub use script::PATH as SCRIPT_PATH;

use std::net::{IpAddr, TcpListener};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentui_base::sync::lock;
use agentui_base::{clock, id};
use agentui_core::preview::app::Target;
use agentui_core::question::{Question, Refusal};
use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_store::{apps, questions};
use tokio::time::sleep;

use crate::Hub;
use crate::board::{Board, BoardError};
use door::Door;

/// How soon an app's open connections are cut once an update has stopped naming it. An ending cuts them at once.
const CHECK_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Apps {
    open: Mutex<Vec<Arc<App>>>,
    /// Held while a port is bound or let go, so that a new question finds its app's port free.
    turn: tokio::sync::Mutex<()>,
}

struct App {
    project: String,
    target: Target,
    /// The proxy's.
    port: u16,
    /// The questions that have named it. They may have ended or changed since.
    questions: Mutex<Vec<String>>,
    is_allowed: AtomicBool,
    /// Makes its credential differ from every other's, and from its own the next time.
    secret: String,
    doors: Mutex<Vec<Door>>,
    /// Why the latest page went out without our script, until a tab has been told.
    missing_script: Mutex<Option<String>>,
}

impl App {
    fn is(&self, project: &str, target: &Target) -> bool {
        self.project == project && self.target.origin() == target.origin()
    }

    /// Whether an open question names it.
    fn is_wanted(&self, board: &mut Board) -> bool {
        let names_it = |question: Question| target_of(&question).is_some_and(|named| self.is(&self.project, &named));
        lock(&self.questions).iter().any(|id| board.question(id).is_ok_and(names_it))
    }

    /// Rotating the token changes it.
    fn pass(&self, hub: &Hub) -> String {
        hub.token().key_for(&format!("app {}", self.secret))
    }

    fn open_door(self: &Arc<Self>, hub: &Arc<Hub>, listener: TcpListener) -> std::io::Result<()> {
        let door = Door::open(hub, self, listener)?;
        lock(&self.doors).push(door);
        Ok(())
    }

    fn has_door(&self, address: IpAddr) -> bool {
        lock(&self.doors).iter().any(|door| door.address == address)
    }

    async fn close_doors(&self, is_to_close: impl Fn(IpAddr) -> bool) {
        let closing: Vec<Door> = lock(&self.doors).extract_if(.., |door| is_to_close(door.address)).collect();
        for door in closing {
            door.close().await;
        }
    }
}

/// The running app that a question shows, while it is open.
fn target_of(question: &Question) -> Option<Target> {
    question.spec().preview.target().filter(|_| question.state.ending.is_none())
}

fn refusal(message: String) -> BoardError {
    Refusal::Invalid(Problems::one("preview.url", message)).into()
}

impl Hub {
    /// Refuses a spec that names one of the hub's own ports.
    pub(crate) fn check_target(&self, spec: &Spec) -> Result<(), BoardError> {
        match spec.preview.target() {
            Some(Target { port, .. }) if self.owns_port(port) => {
                Err(refusal(format!("port {port} is AgentUI's own; give the address of the app's dev server")))
            }
            Some(_) | None => Ok(()),
        }
    }

    fn owns_port(&self, port: u16) -> bool {
        let public = self.gate().public.as_ref().map(|public| public.port);
        [self.port].into_iter().chain(public).any(|shell| port == shell || port == shell + 1)
            || lock(&self.apps.open).iter().any(|app| app.port == port)
    }

    /// The proxy's ports that are in use, which a tunnel to the hub must forward too.
    pub(crate) fn app_ports(&self) -> Vec<u16> {
        lock(&self.apps.open).iter().map(|app| app.port).collect()
    }

    pub(crate) fn app_port_of(&self, question: &Question) -> Option<u16> {
        self.app_of(question).map(|app| app.port)
    }

    fn app_of(&self, question: &Question) -> Option<Arc<App>> {
        let (target, open) = (target_of(question)?, lock(&self.apps.open));
        let shows = |app: &&Arc<App>| app.is(&app.project, &target) && lock(&app.questions).contains(&question.id);
        open.iter().find(shows).cloned()
    }

    /// For a question that has just been stored. A failure is not the question's: the page tries again, and shows it.
    pub(crate) async fn prepare_app(self: &Arc<Self>, question_id: &str) {
        if let Err(error) = self.open_app(question_id).await {
            tracing::warn!("cannot prepare the app of question {question_id}: {error}");
        }
    }

    /// Listens for the question's running app, if it has one. That does not contact the app.
    async fn open_app(self: &Arc<Self>, question_id: &str) -> Result<Option<Arc<App>>, BoardError> {
        let question = self.board().question(question_id)?;
        let Some(target) = target_of(&question) else { return Ok(None) };
        self.check_target(question.spec())?;
        let project = questions::asker(&self.board().db, question_id)?.project;
        let _turn = self.apps.turn.lock().await;
        let known = lock(&self.apps.open).iter().find(|app| app.is(&project, &target)).cloned();
        let app = match known {
            Some(app) => app,
            None => self.start_app(project, target).await?,
        };
        let mut questions = lock(&app.questions);
        if !questions.contains(&question.id) {
            questions.push(question.id);
        }
        Ok(Some(Arc::clone(&app)))
    }

    async fn start_app(self: &Arc<Self>, project: String, target: Target) -> Result<Arc<App>, BoardError> {
        let cannot_listen = |error| refusal(format!("the proxy cannot listen: {error}"));
        let (own, taken) = {
            let db = &self.board().db;
            (apps::proxy_port(db, &project, &target)?, apps::proxy_ports(db)?)
        };
        let (port, listener) = port::bind(own, &taken, target.port).map_err(cannot_listen)?;
        self.change(|board| Ok(apps::note_use(&board.db, &project, &target, port, clock::now())?)).await?;
        let is_allowed = apps::is_allowed(&self.board().db, &project, target.port)?.into();
        let ((questions, doors, missing_script), secret) = (Default::default(), id::random(26));
        let app = Arc::new(App { project, target, port, questions, is_allowed, secret, doors, missing_script });
        app.open_door(self, listener).map_err(cannot_listen)?;
        lock(&self.apps.open).push(Arc::clone(&app));
        tokio::spawn(Arc::clone(self).tend(Arc::clone(&app)));
        Ok(app)
    }

    /// Closes the app's port when no question wants it, or when whoever is connected may have lost the right to be.
    async fn tend(self: Arc<Self>, app: Arc<App>) {
        let (mut news, mut token) = (self.board().news.subscribe(), self.token.subscribe());
        loop {
            let has_token_changed = tokio::select! {
                _ = token.changed() => true,
                _ = news.recv() => false,
                () = sleep(CHECK_EVERY) => false,
            };
            let _turn = self.apps.turn.lock().await;
            let is_withdrawn = lock(&app.doors).is_empty();
            if has_token_changed || is_withdrawn || !app.is_wanted(&mut self.board()) {
                lock(&self.apps.open).retain(|other| !Arc::ptr_eq(other, &app));
                return app.close_doors(|_| true).await;
            }
        }
    }
}
