//! A prompt with what came before it, in the forms that backends need.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::config::Target;
use crate::turn::{Image, ProgramSession, Prompt, ReplyPart, Status, Turn};

pub struct Request {
    pub prompt: Prompt,
    pub system: Option<String>,
    pub folder: PathBuf,
    /// A session of this backend that has seen every earlier turn.
    pub session: Option<ProgramSession>,
    /// The latest turn ran in that session and failed.
    pub session_just_failed: bool,
    earlier: Vec<Turn>,
}

/// How much of the earlier turns a request carries.
#[derive(Clone, Copy)]
pub enum Recall<'a> {
    InWords,
    /// With their images, and with the replies of this `origin` in its own form.
    Fully {
        origin: &'a str,
        offers_tools: bool,
    },
}

pub struct Message<'a> {
    pub role: &'static str,
    pub content: String,
    pub images: Vec<&'a Image>,
    /// To be sent in place of this message.
    pub verbatim: Option<&'a [Value]>,
}

impl Recall<'_> {
    fn verbatim(self, turn: &Turn) -> Option<&[Value]> {
        let Self::Fully { origin, offers_tools } = self else { return None };
        // A server may refuse calls of a tool that the request does not have.
        let kept = turn.verbatim.as_ref().filter(|kept| kept.origin == origin && (offers_tools || !kept.has_calls))?;
        Some(&kept.messages)
    }
}

impl Message<'_> {
    /// The content is a string, unless there are images: those come first, as `picture` writes them.
    pub fn as_json(&self, text_type: &str, picture: impl Fn(&Image) -> Value) -> Value {
        let content = if self.images.is_empty() {
            self.content.as_str().into()
        } else {
            let text = json!({ "type": text_type, "text": self.content });
            self.images.iter().copied().map(picture).chain([text]).collect::<Value>()
        };
        json!({ "role": self.role, "content": content })
    }
}

impl Request {
    pub fn new(prompt: Prompt, mut earlier: Vec<Turn>, target: &Target) -> Self {
        let has_failed = |turn: &&Turn| turn.outcome.left_out && turn.outcome.status == Status::Error;
        let failed_in = earlier.last().filter(has_failed).and_then(|last| last.session.clone());
        earlier.retain(|turn| !turn.outcome.left_out);
        let session = earlier
            .last()
            .filter(|last| last.choice.backend == target.choice.backend && last.choice.system == target.choice.system)
            .and_then(|last| last.session.clone());
        let session_just_failed = session.is_some() && session == failed_in;
        Self {
            prompt,
            system: target.system.clone(),
            folder: target.folder.clone(),
            session,
            session_just_failed,
            earlier,
        }
    }

    /// Roles alternate, as some chat templates demand: a prompt that got no reply joins the next one.
    pub fn messages(&self, recall: Recall) -> Vec<Message<'_>> {
        let mut messages = Vec::new();
        let (mut unanswered, mut images) = (String::new(), Vec::new());
        let asked = |content, images| Message { role: "user", content, images, verbatim: None };
        for turn in &self.earlier {
            unanswered += &turn.prompt.with_attachments();
            images.extend(turn.prompt.images().filter(|_| matches!(recall, Recall::Fully { .. })));
            let content = turn.reply_text();
            if content.trim().is_empty() {
                unanswered += "\n\n";
            } else {
                messages.push(asked(std::mem::take(&mut unanswered), std::mem::take(&mut images)));
                messages.push(Message {
                    role: "assistant",
                    content,
                    images: Vec::new(),
                    verbatim: recall.verbatim(turn),
                });
            }
        }
        images.extend(self.prompt.images());
        messages.push(asked(unanswered + &self.prompt.with_attachments(), images));
        messages
    }

    pub fn has_more_than_words(&self, recall: Recall) -> bool {
        self.earlier.iter().any(|turn| recall.verbatim(turn).is_some() || turn.prompt.images().next().is_some())
    }

    /// All the text of the replies that were given in the session which is to be resumed.
    pub fn said_in_session(&self) -> impl Iterator<Item = &str> {
        let parts = self.earlier.iter().filter(|turn| turn.session == self.session).flat_map(|turn| &turn.reply);
        parts.filter_map(|part| if let ReplyPart::Text(text) = part { Some(text.as_str()) } else { None })
    }

    /// Everything as one text, for a program that remembers nothing.
    pub fn transcript(&self) -> String {
        let mut text = self.system.as_ref().map(|system| format!("{system}\n\n")).unwrap_or_default();
        match self.messages(Recall::InWords).as_slice() {
            [only] => text += &only.content,
            messages => {
                text += "This is our conversation so far. Reply to the last message.";
                for Message { role, content, .. } in messages {
                    let speaker = if *role == "user" { "User" } else { "Assistant" };
                    let _ = write!(text, "\n\n{speaker}: {}", content.trim_end());
                }
            }
        }
        text
    }
}
