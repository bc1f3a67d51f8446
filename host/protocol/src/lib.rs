//! What an agent's process and the hub say on the local socket: one line of JSON each way for each connection.
//!
//! Nothing here can answer a question. Older clients talk to newer hubs, so messages may only gain optional parts.

pub mod away;
mod error;
pub mod exposure;
mod handover;
pub mod hooks;
mod parting;

pub use error::HubError;
pub use handover::Handover;
pub use parting::PartingWords;

use agentui_base::asset::Asset;
use agentui_base::{clock, worker};
use agentui_core::history::{Found, Search};
use agentui_core::question::{Definition, Ending, Event, Output, OutputComment, Sequel, Status, Update, Wake};
use agentui_core::read::Problems;
use agentui_core::values::Values;
use agentui_core::wire::Asker;
use serde::{Deserialize, Serialize};

use away::{Attempt, AwayStatus};
use exposure::Exposure;
use hooks::{Hold, Outstanding, Signal};

/// How many of a project's latest questions are listed, and how many older answers that no agent has read follow them.
pub const MOST_LISTED: usize = 30;
pub const MOST_LISTED_UNREAD: usize = 25;

#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope<R> {
    /// A hub that is older than this gives way. Absent when the caller only wants to look.
    pub build: Option<Build>,
    pub agent: String,
    /// False for a client of 0.1.0, which knows only [`Response::Refused`].
    #[serde(default)]
    pub takes_typed_errors: bool,
    pub request: R,
}

/// Orders executables by version, and then by age, so that reinstalling from source also counts as an upgrade.
#[derive(Debug, Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Build {
    version: Vec<u32>,
    modified: i64,
}

impl Build {
    /// Read once: after an upgrade the file is another build, and a hub that asks a question would yield to itself.
    pub fn current() -> Self {
        static CURRENT: std::sync::LazyLock<Build> = std::sync::LazyLock::new(Build::of_executable);
        CURRENT.clone()
    }

    fn of_executable() -> Self {
        let version = env!("CARGO_PKG_VERSION").split('.').map_while(|part| part.parse().ok()).collect();
        let modified = worker::executable().ok().and_then(|path| path.metadata().ok()?.modified().ok());
        Self { version, modified: modified.map_or(0, clock::millis) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Stays open for as long as the agent lives, which is how the page knows that it is there.
    Attend(Exposure),
    Status,
    Stop,
    /// The caller chooses the id, so sending this again after a lost response makes no second question.
    Create(Box<NewQuestion>),
    Update {
        id: String,
        /// Chosen by the caller, so that sending this again after a lost response changes nothing more.
        #[serde(default)]
        key: Option<String>,
        update: Box<Update>,
        assets: Vec<Asset>,
    },
    Close {
        id: String,
        delete_files: bool,
    },
    Read {
        id: String,
        since: u32,
    },
    List {
        project: String,
    },
    Search {
        search: Search,
        /// With the token, hooks' cards are found too. No tool gives it.
        token: Option<String>,
    },
    /// Every project and agent that a search can find.
    Askers {
        token: String,
    },
    /// Sends a message to each of the person's notification targets, now.
    TestNotifying,
    Wait(Wait),
    /// Moves the agent's cursor forward, or back when `is_undo` says that the result never arrived.
    Delivered {
        delivery: Delivery,
        is_undo: bool,
    },
    BrowserFailed,
    Invite,
    ReloadToken,
    AllowedApps,
    /// In every project. No request allows an app.
    WithdrawApp {
        port: u16,
    },
    Prune(Prune),
    Handover(Handover),
    Hold(Box<Hold>),
    Signal(Signal),
    Outstanding,
    /// Parks until the idle agent should be woken. `only_fresh` passes over the news that is there already.
    AwaitWake {
        only_fresh: bool,
    },
}

impl Request {
    /// The one question that it is about, if it names one.
    pub fn question_id(&self) -> Option<&str> {
        match self {
            Self::Create(new) => Some(&new.id),
            Self::Update { id, .. } | Self::Close { id, .. } | Self::Read { id, .. } => Some(id),
            Self::Wait(wait) => wait.id.as_deref(),
            Self::Delivered { delivery, .. } => Some(&delivery.id),
            Self::Attend(_)
            | Self::Status
            | Self::Stop
            | Self::List { .. }
            | Self::Search { .. }
            | Self::Askers { .. }
            | Self::TestNotifying
            | Self::BrowserFailed
            | Self::Invite
            | Self::ReloadToken
            | Self::AllowedApps
            | Self::WithdrawApp { .. }
            | Self::Prune(_)
            | Self::Handover(_)
            | Self::Hold(_)
            | Self::Signal(_)
            | Self::Outstanding
            | Self::AwaitWake { .. } => None,
        }
    }
}

/// A running app that a project's questions may show.
#[derive(Debug, Serialize, Deserialize)]
pub struct AllowedApp {
    pub port: u16,
    pub project: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Prune {
    pub ended_by: i64,
    pub takes_unread: bool,
    pub is_dry_run: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pruned {
    pub deleted: usize,
    pub kept_unread: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewQuestion {
    pub id: String,
    pub asker: Asker,
    pub definition: Definition,
    pub values: Values,
    pub assets: Vec<Asset>,
    pub can_open_browser: bool,
    #[serde(default)]
    pub sequel: Option<Sequel>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Wait {
    pub id: Option<String>,
    pub since: Option<u32>,
    pub wakes: Option<Vec<Wake>>,
    pub timeout_ms: u64,
}

/// The events that one result carried.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Delivery {
    pub id: String,
    pub since: u32,
    pub seq: u32,
    pub has_ending: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    Done,
    Status(HubStatus),
    Created {
        #[serde(rename = "session")]
        standing: Box<Standing>,
        warnings: Problems,
        audience: Audience,
    },
    #[serde(rename = "Report")]
    Progress(Box<Progress>),
    #[serde(rename = "Sessions")]
    Standings(Vec<Standing>),
    Found(Found),
    /// Each project's folder with each agent that has asked there.
    Askers(Vec<(String, String)>),
    Notified(Vec<Attempt>),
    Invitation(String),
    Pruned(Pruned),
    Apps(Vec<AllowedApp>),
    Outstanding(Outstanding),
    /// The questions to wake the agent for.
    Wake(Vec<String>),
    Failed(HubError),
    /// A [`HubError`] as 0.1.0 says it.
    Refused(Problems),
    /// The question has ended, so the request was not carried out.
    Ended(Box<Progress>),
    Stopped,
    /// The hub is making way for a newer one.
    Yielding,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HubStatus {
    pub pid: u32,
    pub url: String,
    pub port: u16,
    pub version: String,
    pub tabs: usize,
    pub agents: usize,
    pub waiting: usize,
    /// Where other devices can reach it, best first.
    pub lan_urls: Vec<String>,
    pub requires_token: bool,
    /// The proxy's, one for each running app that an open question shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub app_ports: Vec<u16>,
    #[serde(flatten)]
    pub away: AwayStatus,
}

/// Who will see a new question.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Audience {
    Tab,
    /// Another call has just started a browser.
    TabOpening,
    /// The caller is to start one.
    OpenOne,
    Nobody,
}

/// How a question stands, as an agent is told. It holds none of the evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Standing {
    pub id: String,
    pub title: String,
    pub wording: String,
    pub asker: Asker,
    pub url: String,
    /// The same page at the public address, if there is one.
    #[serde(default)]
    pub public_url: Option<String>,
    pub port: u16,
    /// The proxy's, if it shows a running app.
    #[serde(default)]
    pub app_port: Option<u16>,
    pub status: Status,
    pub ending: Option<Ending>,
    pub output: Option<Output>,
    /// Empty unless it was closed without an answer.
    #[serde(default)]
    pub parting_words: PartingWords,
    pub has_options: bool,
    pub stale: bool,
    pub seen: bool,
    pub values: Values,
    pub touched: Vec<String>,
    pub untouched: Vec<String>,
    pub revision: u32,
    /// Of its review, from 1.
    #[serde(default)]
    pub round: u32,
    /// The id of the question that is its next round.
    #[serde(default)]
    pub followed_by: Option<String>,
    pub last_seq: u32,
    pub has_preview: bool,
    /// Even a browser on this machine needs the token to answer it, or to allow its app.
    pub needs_token: bool,
    pub tabs: usize,
    /// The person has ended it, and no agent has been given that.
    #[serde(default)]
    pub is_unread: bool,
    /// What the person decided, on one line.
    #[serde(default)]
    pub brief: Option<String>,
    /// When it ended, or else when it last changed.
    #[serde(default)]
    pub updated_at: i64,
}

/// How a question stands, and its events after `since`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    #[serde(rename = "session")]
    pub standing: Standing,
    pub since: u32,
    /// All that the person said up to `through`, and as many of the latest minor events as a result can hold.
    pub events: Vec<Event>,
    /// The last `seq` that `events` accounts for.
    #[serde(default)]
    pub through: u32,
    /// False when a wait ran out of time.
    pub has_news: bool,
}

/// Whether an event only tells of progress, so that a later one or the question's values make up for it.
pub fn is_minor(event: &Event) -> bool {
    matches!(event.kind.wake(), None | Some(Wake::Values))
}

impl Standing {
    /// The person's comments, however the question ended. There are none here while it is open.
    pub fn comments(&self) -> &[OutputComment] {
        self.output.as_ref().map_or(&self.parting_words.comments, |output| &output.comments)
    }

    /// Whether it has ended with anything from the person.
    pub fn has_words(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| self.parting_words.has_any_with(ending))
    }

    /// For a result that holds the ending and no events. The ending says all that matters of them.
    pub fn ending_delivery(&self) -> Option<Delivery> {
        self.ending.as_ref().map(|_| Delivery { id: self.id.clone(), since: 0, seq: self.last_seq, has_ending: true })
    }
}
