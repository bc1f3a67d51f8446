//! Models behind HTTP. This file holds a turn's requests together, and each API's format has a file of its own.

mod anthropic;
mod endpoint;
mod error;
mod format;
mod openai;
mod responses;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::request::Recall;
use super::{Backend, BackendError, Completion, Request};
use crate::asking::OfferedTool;
use crate::reply::Reply;
use crate::turn::{Image, Verbatim};
use error::{HttpError, refuses_tools};
use format::Settings;

pub use anthropic::Anthropic;
pub use endpoint::{Endpoint, address};
pub use format::{End, Flow, Format, Sink};
pub use openai::OpenAi;
pub use responses::Responses;

/// How many times one turn's request is changed to suit the server.
const MOST_AMENDMENTS: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    ChatCompletions,
    Responses,
    Anthropic,
}

impl Api {
    pub const ALL: [Self; 3] = [Self::ChatCompletions, Self::Responses, Self::Anthropic];

    /// The backend's `kind` in the configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::ChatCompletions => "openai",
            Self::Responses => "responses",
            Self::Anthropic => "anthropic",
        }
    }
}

pub struct Http {
    pub api: Api,
    pub endpoint: Endpoint,
    pub model: String,
    pub max_tokens: Option<u32>,
    pub extra_body: Map<String, Value>,
}

impl Backend for Http {
    fn describe(&self) -> String {
        format!("{} {}", self.api.name(), address(&self.endpoint.base_url))
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        match self.api {
            Api::ChatCompletions => Box::pin(self.converse::<OpenAi>(request, reply)),
            Api::Responses => Box::pin(self.converse::<Responses>(request, reply)),
            Api::Anthropic => Box::pin(self.converse::<Anthropic>(request, reply)),
        }
    }
}

/// A turn's request, which grows by each exchange of calls and results.
struct Attempt {
    body: Value,
    /// What the model has said in this turn, and been told.
    exchanged: Vec<Value>,
    /// Whether earlier turns are in it as more than words.
    has_rich_history: bool,
    /// They were, and the server refused them.
    is_in_words: bool,
    amendments: u32,
}

impl Http {
    /// One request, and another each time that the person has answered the model's questions.
    async fn converse<F: Format>(&self, request: &Request, reply: &Reply) -> Result<Completion, BackendError> {
        // State means something only to the model and the server that made it.
        let origin = format!("{} {}", self.describe(), self.model);
        let recall = Recall::Fully { origin: &origin, offers_tools: reply.inquirer().is_some() };
        let mut attempt = Attempt {
            body: self.body::<F>(request, recall, reply),
            exchanged: Vec::new(),
            has_rich_history: request.has_more_than_words(recall),
            is_in_words: false,
            amendments: 0,
        };
        let (mut has_state, mut has_calls) = (false, false);
        loop {
            let end = tokio::select! {
                biased;
                () = reply.stopped() => return Ok(Completion::Stopped),
                end = self.send::<F>(&mut attempt, request, reply) => end?,
            };
            let End { ending, mut actions, mut messages, .. } = end;
            reply.count_tokens(end.usage);
            has_state |= end.has_state;
            // A call that the limit cut short is no mistake of the model's, and asking again would cut it again.
            if actions.is_empty() || ending == Completion::TokenLimit {
                if has_state && ending == Completion::Finished && reply.has_text() {
                    attempt.exchanged.append(&mut messages);
                    reply.keep_verbatim(Verbatim { origin, has_calls, messages: attempt.exchanged });
                }
                return Ok(ending);
            }
            let Some(inquirer) = reply.inquirer().filter(|_| actions.iter().all(OfferedTool::is_called_by)) else {
                actions.retain(|action| reply.inquirer().is_none() || !OfferedTool::is_called_by(action));
                reply.request(actions).await;
                return Ok(Completion::Stopped);
            };
            reply.end_passage();
            let mut results = Vec::new();
            for action in actions {
                let Some(result) = inquirer.carry_out(action, reply).await? else { return Ok(Completion::Stopped) };
                results.push(result);
            }
            messages.extend(F::results(results));
            extend(&mut attempt.body[F::MESSAGES], messages.iter().cloned());
            attempt.exchanged.append(&mut messages);
            has_calls = true;
        }
    }

    fn body<F: Format>(&self, request: &Request, recall: Recall, reply: &Reply) -> Value {
        let (base_url, system) = (&self.endpoint.base_url, request.system.as_deref());
        let mut body = F::body(&Settings { base_url, model: &self.model, system, max_tokens: self.max_tokens });
        for message in request.messages(recall) {
            match message.verbatim {
                Some(messages) => extend(&mut body[F::MESSAGES], messages.iter().cloned()),
                None => extend(&mut body[F::MESSAGES], [F::message(&message)]),
            }
        }
        overlay(&mut body, &self.extra_body);
        if reply.inquirer().is_some() {
            extend(&mut body["tools"], [F::tool(OfferedTool::ask())]);
        }
        body
    }

    /// A server that refuses the form of a request says what it objects to, and gets the request again without that.
    async fn send<F: Format>(
        &self,
        attempt: &mut Attempt,
        request: &Request,
        reply: &Reply,
    ) -> Result<End, BackendError> {
        loop {
            let fault = match self.endpoint.send_with_retries::<F>(&attempt.body, reply).await {
                Ok(end) => {
                    if attempt.is_in_words {
                        reply.forget_earlier_state();
                    }
                    return Ok(end);
                }
                Err(fault) => fault,
            };
            attempt.amendments += 1;
            let complaint = fault.complaint.as_deref().filter(|_| attempt.amendments <= MOST_AMENDMENTS);
            if !complaint.is_some_and(|complaint| self.amend::<F>(attempt, complaint, request, reply)) {
                return Err(self.explain(fault));
            }
        }
    }

    fn amend<F: Format>(&self, attempt: &mut Attempt, complaint: &str, request: &Request, reply: &Reply) -> bool {
        if F::amend(&mut attempt.body, complaint) {
            return true;
        }
        if refuses_tools(complaint) && remove(&mut attempt.body, "tools").is_some() {
            reply.notice("this model takes no tools, so it cannot ask you questions");
            return true;
        }
        // A signature can lapse, and a model may take no images. Neither must end the conversation for good.
        if std::mem::take(&mut attempt.has_rich_history) {
            attempt.is_in_words = true;
            reply.notice("the server refused the request; sending it again with the earlier turns as plain text");
            attempt.body[F::MESSAGES] = self.body::<F>(request, Recall::InWords, reply)[F::MESSAGES].take();
            extend(&mut attempt.body[F::MESSAGES], attempt.exchanged.iter().cloned());
            return true;
        }
        false
    }

    fn explain(&self, HttpError { mut message, is_rejection, complaint, .. }: HttpError) -> BackendError {
        let complaint = complaint.unwrap_or_default();
        if self.api == Api::ChatCompletions && complaint.contains("reasoning_effort") && complaint.contains("tools") {
            message += r#" (give the backend kind = "responses", or extra_body = { reasoning_effort = "none" })"#;
        }
        BackendError { message, rejected: is_rejection }
    }
}

fn extend(list: &mut Value, items: impl IntoIterator<Item = Value>) {
    match list {
        Value::Array(list) => list.extend(items),
        other => *other = items.into_iter().collect(),
    }
}

fn remove(body: &mut Value, field: &str) -> Option<Value> {
    body.as_object_mut()?.shift_remove(field)
}

/// Tables are merged, and any other value replaces ours.
fn overlay(body: &mut Value, extra: &Map<String, Value>) {
    for (field, value) in extra {
        match (&mut body[field], value) {
            (ours @ Value::Object(_), Value::Object(theirs)) => overlay(ours, theirs),
            (ours, _) => *ours = value.clone(),
        }
    }
}

fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.media_type, image.base64)
}
