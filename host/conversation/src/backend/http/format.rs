//! What each API has to say for itself: how a request is written, and how its events are read.
//!
//! A format gives a reply back in two ways: as text for the person, and as the messages that its provider wants to see
//! again, with every signature and piece of reasoning in place. Nothing outside the format looks into those.

use reqwest::{RequestBuilder, Url};
use serde_json::Value;

use super::error::HttpError;
use crate::asking::{CallResult, OfferedTool};
use crate::backend::Completion;
use crate::backend::request::Message;
use crate::reply::Reply;
use crate::turn::{Action, Usage};

/// What a request says besides its messages and tools.
pub struct Settings<'a> {
    pub base_url: &'a Url,
    pub model: &'a str,
    pub system: Option<&'a str>,
    pub max_tokens: Option<u32>,
}

/// One API. A value of the type is what one stream has told so far.
pub trait Format: Default + Send {
    /// Appended to the base URL.
    const PATH: &[&str];
    /// The field of the body that lists the messages.
    const MESSAGES: &str = "messages";

    fn authorize(request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        match key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    /// The request before the conversation is added to it.
    fn body(settings: &Settings) -> Value;

    fn message(message: &Message) -> Value;

    fn tool(tool: OfferedTool) -> Value;

    fn results(results: Vec<CallResult>) -> Vec<Value>;

    /// Changes a request so as to meet what the server said against it, and tells whether it did.
    /// Servers that share a format differ in which of its optional fields they take.
    fn amend(_body: &mut Value, _complaint: &str) -> bool {
        false
    }

    /// Takes one event's data.
    fn read(&mut self, data: &str, reply: &impl Sink) -> Result<Flow, HttpError>;

    fn finish(self, reply: &impl Sink) -> End;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    More,
    /// The reply is whole, but its count of tokens may follow.
    Whole,
    Over,
}

pub struct End {
    pub ending: Completion,
    pub actions: Vec<Action>,
    /// The reply as the provider wants it back.
    pub messages: Vec<Value>,
    /// Whether `messages` hold more than text and calls.
    pub has_state: bool,
    pub usage: Option<Usage>,
}

/// Where a stream's text goes as it is read.
pub trait Sink {
    fn text(&self, chunk: &str);

    /// Counts bytes that are held on to and not shown. It also tells that the server is working.
    fn receive(&self, bytes: usize);

    fn note(&self, message: &str);
}

impl Sink for Reply {
    fn text(&self, chunk: &str) {
        Reply::text(self, chunk);
    }

    fn receive(&self, bytes: usize) {
        Reply::receive(self, bytes);
    }

    fn note(&self, message: &str) {
        Reply::note(self, message);
    }
}

pub fn parse_event<T: serde::de::DeserializeOwned>(data: &str) -> Result<T, HttpError> {
    serde_json::from_str(data).map_err(|error| HttpError::new(format!("the server sent a malformed event: {error}")))
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Adds to a string in place, since copying it for each of a reply's pieces would take quadratic time.
pub fn append(whole: &mut Value, piece: &str) {
    match whole {
        Value::String(whole) => whole.push_str(piece),
        other => *other = piece.into(),
    }
}

/// A reason that we do not know may mean that the reply was cut short, so it must not pass in silence.
pub fn note_odd_ending(reason: &str, reply: &impl Sink) {
    reply.note(&format!("the server ended the reply with the reason \"{reason}\", so it may be incomplete"));
}

/// Some servers give a call no id, or give two calls one, and then demand a distinct id with each result.
pub fn distinct_id(given: &str, earlier: &[Action]) -> String {
    if given.is_empty() || earlier.iter().rev().take(64).any(|call| call.id == given) {
        agentui_base::id::random(9)
    } else {
        given.to_owned()
    }
}
