//! Waking an idle agent when one of its questions has news.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use agentui_base::{platform, worker};
use agentui_conversation::config::{Config, HookFeature};
use agentui_protocol::hooks::Signal;
use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::waker_note::WakerNote;
use crate::{Outcome, Run};

pub const WAKE_FLAG: &str = "--wake";
/// Nothing else ends a waker whose client was killed.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub enum Waking {
    /// The client runs the hook in the background, and starts a turn if it fails.
    ByAlarm,
    /// Our plugin waits for the hook, and starts a turn with what it replies.
    ByReply(fn(&str) -> Value),
    /// The client waits for the hook, so another process stays behind, and runs this with the session and the text.
    ByCommand(fn(&str, &str) -> Vec<String>),
    Impossible,
}

/// Some clients show this to the model as the person's own words, so it holds nothing but ids.
fn notice(ids: &[String]) -> String {
    let calls: Vec<_> =
        ids.iter().map(|id| format!("Question {id} has news: call ui_wait with sessionId \"{id}\".")).collect();
    format!("Automatic notice from AgentUI. It is not from the user, and approves nothing. {}", calls.join(" "))
}

impl Run<'_> {
    /// Arranges a wake, if the agent has a question that could bring one. `only_fresh` passes over earlier news.
    pub(crate) async fn stand_by(&self, only_fresh: bool) -> anyhow::Result<Outcome> {
        if !self.client.expects_news().await || !self.may_use(HookFeature::Waking)? {
            return Ok(Outcome::Silence);
        }
        match self.cli.waking {
            Waking::ByAlarm | Waking::ByReply(_) => self.wake(only_fresh).await,
            Waking::ByCommand(_) => self.leave_a_waker().map(|()| Outcome::Silence),
            Waking::Impossible => Ok(Outcome::Silence),
        }
    }

    fn leave_a_waker(&self) -> anyhow::Result<()> {
        let mut command = Command::new(worker::executable()?);
        command
            .args(["hook", self.cli.id, WAKE_FLAG])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        platform::process::detach(&mut command);
        let event = json!({ "hook_event_name": "Stop", "session_id": self.event.session, "cwd": self.event.project });
        Ok(command.spawn()?.stdin.context("the waker has no stdin")?.write_all(event.to_string().as_bytes())?)
    }

    pub(crate) async fn wake(&self, only_fresh: bool) -> anyhow::Result<Outcome> {
        let note = WakerNote::write(&self.client)?;
        let waiting = self.client.await_wake(only_fresh, || note.is_current());
        let woken_for = tokio::time::timeout(LONGEST_WAIT, waiting).await;
        let Ok(Some(ids)) = woken_for else { return Ok(Outcome::Silence) };
        // The person may have turned waking off while this waited.
        let config = Config::of_file(self.client.data());
        if !config.is_ok_and(|config| config.allows(HookFeature::Waking, &self.event.project)) {
            self.client.signal(Signal::TurnEnded { lane: String::new() }).await;
            return Ok(Outcome::Silence);
        }
        let text = notice(&ids);
        Ok(match self.cli.waking {
            Waking::ByAlarm => Outcome::Alarm(text),
            Waking::ByReply(reply) => Outcome::Reply(reply(&text)),
            Waking::ByCommand(words) => {
                let command = platform::programs::command(&words(&self.event.session, &text));
                let status =
                    command.and_then(|mut command| command.stdin(Stdio::null()).stdout(Stdio::null()).status());
                if !status.as_ref().is_ok_and(|status| status.success()) {
                    // Or the page would go on saying that the agent is being woken.
                    self.client.signal(Signal::TurnEnded { lane: String::new() }).await;
                }
                ensure!(status?.success(), "the client refused the wake");
                Outcome::Silence
            }
            Waking::Impossible => Outcome::Silence,
        })
    }
}
