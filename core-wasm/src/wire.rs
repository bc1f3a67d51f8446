//! What the hub and a tab say to each other over the WebSocket.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::activity::{Activity, Stance};
use crate::content::{Block, markdown};
use crate::history::Outcome;
use crate::hook::{Hook, Stage, Subject};
use crate::question::{Definition, Ending, Input, Note, Question, State, Timestamp};
use crate::spec::Action;
use crate::text::{last_segment, truncate};
use crate::values::Values;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "most are inputs, and each is handled and dropped at once")]
pub enum ToHub {
    /// Follow one question in full, or none.
    Watch(Option<String>),
    /// With a ticket, the hub replies `Done` or `Refused` once the input is stored or turned down.
    Input { id: String, ticket: Option<u32>, input: Input },
    /// Send the inbox again, because the tab is running out of listed questions.
    Relist,
    /// Take a question off the inbox, closing it if it is open.
    Clear { id: String },
    /// Take off the inbox all that had ended by then, listed or not, but for these and the unread answers.
    ClearFinished { until: Timestamp, except: Vec<String> },
    /// The person has left this widget from the library, and has written nothing on it.
    Abandon { id: String },
    /// Whether this tab shows something other than a question or the list of them.
    Elsewhere(bool),
    /// This tab raises desktop notifications itself.
    Announces,
    /// The person has just used this tab, or it has gone out of view.
    Attention(bool),
    /// Let the client of a held card show its own prompt.
    HandBack { id: String },
    /// Asks where these held notes, which were made in earlier rounds, belong now.
    Place { id: String, notes: Vec<Note> },
    /// Asks for a `Pong`. A page cannot see the socket's own pings.
    Ping,
}

/// There is no message for an ending: it is part of the state that `Snapshot` and `Changed` carry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ToTab {
    Hello {
        machine: String,
        bundle: String,
        inbox: Inbox,
    },
    Row(Row),
    Presence {
        agent: String,
        present: bool,
    },
    Activity {
        agent: String,
        activity: Activity,
    },
    Cleared {
        id: String,
    },
    Snapshot {
        question: Box<Question>,
        row: Row,
        /// Opens this question's frame and images.
        key: String,
    },
    Missing {
        id: String,
    },
    /// This question needs the token, which the tab does not have.
    Locked {
        id: String,
    },
    /// The definition comes along only when the agent replaced it.
    Changed {
        id: String,
        state: State,
        definition: Option<Arc<Definition>>,
    },
    Interim {
        id: String,
        values: Values,
    },
    /// The reply to a `Place`.
    Placed {
        id: String,
        notes: Vec<Note>,
    },
    Done {
        ticket: u32,
    },
    Refused {
        ticket: Option<u32>,
        message: String,
    },
    Pong,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inbox {
    /// The newest open and the newest finished questions, and those that block an agent or that no agent has read.
    pub rows: Vec<Row>,
    /// Open questions that did not fit. They arrive as the others are answered.
    pub unlisted: usize,
    /// Some unread answers did not fit. They arrive as the others are read or cleared, and the history has them all.
    #[serde(default)]
    pub has_more_unread: bool,
    pub stale_after_ms: Timestamp,
}

impl Inbox {
    pub const LATEST_FINISHED: usize = 30;
    /// How many unread answers are listed at a time.
    pub const MOST_UNREAD: usize = 200;
}

/// Who asks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Asker {
    /// One of a client's conversations, or one process if the client does not name them.
    pub id: String,
    /// The client's name, such as "Claude Code".
    pub name: String,
    /// The project's folder.
    pub project: String,
    pub branch: Option<String>,
}

impl Asker {
    pub fn project_name(&self) -> &str {
        last_segment(&self.project)
    }

    /// A few characters that tell this agent from another of `others` that would look the same.
    pub fn tag<'a>(&self, mut others: impl Iterator<Item = &'a Self>) -> Option<&str> {
        let looks_alike = |other: &Self| {
            other.name == self.name && other.branch == self.branch && other.project_name() == self.project_name()
        };
        let has_twin = others.any(|other| other.id != self.id && looks_alike(other));
        self.id.get(self.id.len().saturating_sub(4)..).filter(|_| has_twin)
    }
}

/// A question as the inbox shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: String,
    pub asker: Asker,
    pub card: Card,
    pub agent_present: bool,
    /// The ending has reached an agent.
    pub read: bool,
    #[serde(default)]
    pub activity: Activity,
    /// Present when it stands for a client's own prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<Hook>,
}

impl Row {
    pub fn stance(&self) -> Stance {
        self.activity.towards(&self.id, self.agent_present)
    }

    /// Whether its agent can do nothing until it is answered.
    pub fn blocks_its_agent(&self) -> bool {
        self.card.ending.is_none() && (self.hook.is_some() || self.stance() == Stance::Blocked)
    }

    /// The person has ended it, and no agent has been given that.
    pub fn is_unread(&self) -> bool {
        !self.read && matches!(Outcome::of(self.card.ending.as_ref()), Outcome::Answered | Outcome::Dismissed)
    }

    /// It asks whether something may run, for a client's hook or for a conversation. Its title holds the command.
    pub fn is_permission(&self) -> bool {
        self.hook.map_or(self.card.wordless, |hook| hook.subject == Subject::Permission)
    }

    /// The person opened it from the library. No agent asked it, so it stands as its own asker.
    pub fn is_from_library(&self) -> bool {
        self.asker.id == self.id
    }

    /// Whether only the client's terminal can answer it.
    pub fn is_in_terminal(&self) -> bool {
        self.hook.is_some_and(|hook| hook.stage == Stage::InTerminal)
    }
}

/// The part of a row that follows from the question alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub title: String,
    pub description: Option<String>,
    pub revision: u32,
    /// As in the state.
    #[serde(default)]
    pub changed_in: u32,
    /// The receiver takes a verdict and no words.
    #[serde(default)]
    pub wordless: bool,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub ending: Option<Ending>,
    pub choice_label: Option<String>,
    /// Present when the card shows the whole question, so that it can be answered in place.
    pub quick: Option<Quick>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quick {
    /// Markdown.
    pub details: Vec<String>,
    /// The details, rendered by [`Card::for_page`].
    #[serde(default)]
    pub html: String,
    pub actions: Vec<Action>,
}

impl Card {
    const LONGEST_LINE: usize = 400;

    pub fn of(question: &Question) -> Self {
        let (spec, state) = (question.spec(), &question.state);
        let shorten = |text: &str| truncate(text, Self::LONGEST_LINE);
        let ending = state.ending.clone().map(|ending| match ending {
            Ending::Closed { reason, note } => Ending::Closed { reason, note: note.as_deref().map(shorten) },
            Ending::Finalized { .. } => ending,
        });
        let fits = spec.description.iter().chain([&spec.title]).all(|line| line.len() <= Self::LONGEST_LINE);
        // A row has no room for what the agent replied.
        let has_threads =
            !state.review.messages.is_empty() || state.notes.iter().any(|note| !note.annotation.replies.is_empty());
        Self {
            title: shorten(&spec.title),
            description: spec.description.as_deref().map(shorten),
            revision: state.revision,
            changed_in: state.changed_in,
            wordless: !question.definition.takes_words(),
            created_at: state.created_at,
            updated_at: state.updated_at,
            // With one button there was no choice, and "Submit" is no outcome.
            choice_label: question.choice_label().filter(|_| spec.actions.len() > 1).map(shorten),
            quick: Quick::of(&question.definition).filter(|_| fits && ending.is_none() && !has_threads),
            ending,
        }
    }

    pub fn for_page(mut self) -> Self {
        if let Some(quick) = &mut self.quick {
            quick.html = quick.details.drain(..).map(|text| markdown::to_html(&text)).collect();
        }
        self
    }

    pub fn is_stale(&self, now: Timestamp, stale_after_ms: Timestamp) -> bool {
        self.ending.is_none() && now - self.updated_at >= stale_after_ms
    }
}

impl Quick {
    fn of(definition: &Definition) -> Option<Self> {
        const MOST_ACTIONS: usize = 9;
        const MOST_TEXT: usize = 2_000;
        let spec = &definition.spec;
        let markdown =
            |block: &Block| if let Block::Markdown(markdown) = block { Some(markdown.value.clone()) } else { None };
        let is_choice = spec.controls.is_empty()
            && spec.content.iter().all(|block| block.stored().is_none())
            && !definition.plan().opens_frame
            && spec.actions.iter().all(|action| action.image.is_none());
        if !is_choice || !(2..=MOST_ACTIONS).contains(&spec.actions.len()) {
            return None;
        }
        let details: Vec<String> = spec.content.iter().map(markdown).collect::<Option<_>>()?;
        let options = spec.actions.iter().flat_map(|action| action.description.iter().chain([&action.label]));
        let length: usize = details.iter().chain(options).map(String::len).sum();
        (length <= MOST_TEXT).then(|| Self { details, html: String::new(), actions: spec.actions.clone() })
    }
}
