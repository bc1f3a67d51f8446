//! A prompt with what came before it, in the forms that backends need.

use std::fmt::Write;
use std::path::PathBuf;

use serde::Serialize;

use crate::config::Target;
use crate::turn::{ProgramSession, Prompt, Turn};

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

#[derive(Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}

impl Request {
    pub fn new(prompt: Prompt, mut earlier: Vec<Turn>, target: &Target) -> Self {
        let failed_in = earlier.last().filter(|last| last.outcome.left_out).and_then(|last| last.session.clone());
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
    pub fn messages(&self) -> Vec<Message> {
        let mut messages = Vec::new();
        let mut unanswered = String::new();
        for turn in &self.earlier {
            unanswered += &turn.prompt.with_attachments();
            let reply = turn.reply_text();
            if reply.trim().is_empty() {
                unanswered += "\n\n";
            } else {
                messages.push(Message { role: "user", content: std::mem::take(&mut unanswered) });
                messages.push(Message { role: "assistant", content: reply });
            }
        }
        messages.push(Message { role: "user", content: unanswered + &self.prompt.with_attachments() });
        messages
    }

    /// Everything as one text, for a program that remembers nothing.
    pub fn transcript(&self) -> String {
        let mut text = self.system.as_ref().map(|system| format!("{system}\n\n")).unwrap_or_default();
        match self.messages().as_slice() {
            [only] => text += &only.content,
            messages => {
                text += "This is our conversation so far. Reply to the last message.";
                for Message { role, content } in messages {
                    let speaker = if *role == "user" { "User" } else { "Assistant" };
                    let _ = write!(text, "\n\n{speaker}: {}", content.trim_end());
                }
            }
        }
        text
    }
}
