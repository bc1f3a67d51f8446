//! What a conversation is made of.

use std::fmt::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use agentui_base::id;
use agentui_core::text::capitalize;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The canonical id of a saved conversation. Only history makes one, so holding it means that a token was resolved.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct ConversationId(pub(crate) Arc<str>);

impl fmt::Display for ConversationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// One terminal run or one browser tab.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct SurfaceId(pub(crate) Arc<str>);

impl SurfaceId {
    /// `kind` tells a person where a conversation went. No code branches on it.
    pub fn new(kind: &str) -> Self {
        Self(format!("{kind}-{}", id::random(10)).into())
    }

    pub fn kind(&self) -> &str {
        self.0.rsplit_once('-').map_or(&self.0, |(kind, _)| kind)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Status {
    InProgress,
    Success,
    Error,
    Blocked,
    Cancelled,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::InProgress, Self::Success, Self::Error, Self::Blocked, Self::Cancelled];

    pub fn name(self) -> &'static str {
        match self {
            Self::InProgress => "InProgress",
            Self::Success => "Success",
            Self::Error => "Error",
            Self::Blocked => "Blocked",
            Self::Cancelled => "Cancelled",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    /// Empty for an image.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub media_type: String,
    pub base64: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    pub attachments: Vec<Attachment>,
}

impl Prompt {
    /// As a model reads it: the files, then the question about them.
    pub fn with_attachments(&self) -> String {
        let mut whole = String::new();
        for Attachment { name, text, image } in &self.attachments {
            let _ = match image {
                Some(_) => write!(whole, "<image name={name:?} />\n\n"),
                None => write!(whole, "<file name={name:?}>\n{}\n</file>\n\n", text.strip_suffix('\n').unwrap_or(text)),
            };
        }
        whole + &self.text
    }

    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.attachments.iter().filter_map(|file| file.image.as_ref())
    }
}

/// What the user picked for a turn. Whatever is `None` comes from the configuration.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub backend: Option<String>,
    pub model: Option<String>,
    pub system: Option<String>,
    /// Where the backend was, if variables made it. Another shell may give the same name to another server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
}

impl Choice {
    /// Fills the gaps from an earlier turn. A model's name means nothing to another backend, so it stays behind.
    pub fn or(self, earlier: Self) -> Self {
        let same_backend = self.backend.is_none() || self.backend == earlier.backend;
        Self {
            address: earlier.address.filter(|_| self.backend.is_none()),
            backend: self.backend.or(earlier.backend),
            model: self.model.or(earlier.model.filter(|_| same_backend)),
            system: self.system.or(earlier.system),
        }
    }
}

/// A program's own record of the conversation, which it finds again by `id` when started the same way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramSession {
    pub id: String,
    pub command: Vec<String>,
    pub folder: PathBuf,
}

/// Something that the model wants done: a tool call, or a step for which an agent needs permission.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    pub id: String,
    pub name: String,
    /// JSON as the model wrote it, so possibly malformed.
    pub arguments: String,
}

/// A call's arguments in a form that an API will take back, even if the model wrote something else.
pub(crate) fn arguments_as_object(arguments: &str) -> Value {
    serde_json::from_str(arguments).ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
}

/// A reply as its provider's own messages, which hold signatures or reasoning that the provider wants back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verbatim {
    /// The API, the address and the model. No other is ever sent these messages.
    pub origin: String,
    pub has_calls: bool,
    pub messages: Vec<Value>,
}

/// The tokens of a turn, as its provider counted them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// A part of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cached_input_tokens: Option<u64>,
    /// A part of the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_tokens: Option<u64>,
}

impl Usage {
    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cached_input_tokens: sum(self.cached_input_tokens, other.cached_input_tokens),
            reasoning_tokens: sum(self.reasoning_tokens, other.reasoning_tokens),
        }
    }
}

/// A question that the turn put in the inbox.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskedQuestion {
    pub id: String,
    pub url: String,
    pub text: String,
    pub is_approval: bool,
}

/// How the question with this id ended, in words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnswerInWords {
    pub question: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyPart {
    Text(String),
    /// One that was not carried out.
    Action(Action),
    Question(AskedQuestion),
    Answer(AnswerInWords),
    /// Something that happened during the reply, such as an agent's use of a tool. It is for the person, and no model.
    Note(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Outcome {
    pub status: Status,
    pub error: Option<String>,
    /// The backend refused the turn or never answered, so later requests omit it.
    pub left_out: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Turn {
    pub surface: SurfaceId,
    pub started_at: i64,
    #[serde(flatten)]
    pub choice: Choice,
    pub session: Option<ProgramSession>,
    pub prompt: Prompt,
    pub reply: Vec<ReplyPart>,
    #[serde(skip)]
    pub verbatim: Option<Verbatim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Turn {
    /// The reply with each action told in words, since APIs reject a tool call that has no result.
    pub fn reply_text(&self) -> String {
        self.in_words(false)
    }

    /// The same for a person to read.
    pub fn reply_with_notes(&self) -> String {
        self.in_words(true)
    }

    fn in_words(&self, has_notes: bool) -> String {
        let mut whole = String::new();
        for part in &self.reply {
            let gap = if whole.is_empty() || whole.ends_with('\n') { "" } else { "\n" };
            let _ = match part {
                ReplyPart::Text(text) => whole.write_str(text),
                ReplyPart::Action(action) => write!(whole, "{gap}[Asked to use {}, which was not run.]", action.name),
                ReplyPart::Question(question) => {
                    let answer = self.answer_to(question).unwrap_or("none came");
                    writeln!(whole, "{gap}[Asked the person: {}\nAnswer: {answer}]", question.text)
                }
                ReplyPart::Note(note) if has_notes => writeln!(whole, "{gap}[{}]", capitalize(note)),
                ReplyPart::Answer(_) | ReplyPart::Note(_) => Ok(()),
            };
        }
        whole
    }

    pub fn answer_to(&self, question: &AskedQuestion) -> Option<&str> {
        self.reply.iter().find_map(|part| match part {
            ReplyPart::Answer(answer) if answer.question == question.id => Some(answer.text.as_str()),
            _ => None,
        })
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub conversation_id: ConversationId,
    pub title: String,
    pub folder: String,
    pub updated_at: i64,
    pub turn_count: u32,
    pub status: Status,
    /// Where the latest turn came from.
    pub surface: SurfaceId,
}
