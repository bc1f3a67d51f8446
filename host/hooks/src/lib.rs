//! `agentui hook CLIENT`: a client's own plans, questions and permission requests go to the inbox, and a late answer
//! wakes its agent.
//!
//! A hook only passes on what a person decided. In every other case it says nothing, and the client prompts as usual.

mod card;
mod clients;
mod event;
mod launcher;
mod session_note;
mod waker_note;
mod waking;

pub use clients::{AgentCli, CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE, Setup, Subscription, ToolCall};
pub use waking::WAKE_FLAG;

use agentui_base::Channel;
use agentui_base::data_dir::DataDir;
use agentui_client::{Caller, Client};
use agentui_conversation::config::{Config, HookFeature, NO_HOOKS_VARIABLE};
use agentui_core::hook::{Hook, Stage, Subject};
use agentui_protocol::hooks::{Call, Signal};
use anyhow::Context;
use serde_json::Value;

use event::{Ask, Event, Moment};

/// How a hook's process ends.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    Silence,
    /// For stdout.
    Reply(Value),
    /// For stderr, with exit code 2.
    Alarm(String),
}

pub fn are_switched_off() -> bool {
    std::env::var(NO_HOOKS_VARIABLE).is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}

/// One run of the hook.
struct Run<'a> {
    cli: &'static AgentCli,
    client: Client,
    input: &'a Value,
    event: &'a Event,
}

/// `only_wakes` is for the process that a hook leaves behind to wait.
pub async fn run(channel: Channel, cli: &str, input: &[u8], only_wakes: bool) -> anyhow::Result<Outcome> {
    let cli = AgentCli::with_id(cli).context("there is no such client")?;
    let input: Value = serde_json::from_slice(input)?;
    let event = (cli.read)(&input).context("the event is of no interest, or cannot be read")?;
    let client = Client::with_id(DataDir::locate(channel)?, &cli.agent_id(&event.session));
    let run = Run { cli, client, input: &input, event: &event };
    if only_wakes { run.wake(false).await } else { run.react().await }
}

impl Run<'_> {
    async fn react(&self) -> anyhow::Result<Outcome> {
        let Event { session, lane, moment, .. } = self.event;
        match moment {
            Moment::Opened { is_resumed } => {
                session_note::write(self.client.data(), self.cli, session)?;
                if *is_resumed {
                    return self.stand_by(true).await;
                }
            }
            Moment::TurnBegan => self.begin_turn().await,
            Moment::Asks(ask) => return self.ask(ask).await,
            Moment::CallEnded { key, outcome } => {
                self.client.signal(Signal::CallEnded { call: self.call(key), outcome: outcome.clone() }).await;
            }
            Moment::TurnEnded(last_ask) => {
                self.client.signal(Signal::TurnEnded { lane: lane.clone() }).await;
                if let Some(ask) = last_ask
                    && let Ok(reply @ Outcome::Reply(_)) = self.ask(ask).await
                {
                    self.begin_turn().await;
                    return Ok(reply);
                }
                if lane.is_empty() {
                    return self.stand_by(false).await;
                }
            }
            Moment::Left => {
                session_note::remove(self.client.data(), self.cli, session);
                waker_note::remove(&self.client);
                self.client.signal(Signal::Left).await;
            }
        }
        Ok(Outcome::Silence)
    }

    async fn begin_turn(&self) {
        if self.event.lane.is_empty() {
            waker_note::remove(&self.client);
        }
        self.client.signal(Signal::TurnBegan { lane: self.event.lane.clone() }).await;
    }

    fn call(&self, key: &str) -> Call {
        Call { lane: self.event.lane.clone(), key: key.to_owned() }
    }

    fn may_use(&self, feature: HookFeature) -> anyhow::Result<bool> {
        let config = Config::of_file(self.client.data())?;
        Ok(config.allows(feature, &self.event.project) && (self.cli.is_attended)(self.input))
    }

    async fn ask(&self, ask: &Ask) -> anyhow::Result<Outcome> {
        if !self.may_use(ask.card.feature())? {
            return Ok(Outcome::Silence);
        }
        let caller = Caller { name: self.cli.name.into(), project: self.event.project.clone(), can_read_files: false };
        let (subject, prepared) = ask.card.prepare(&caller).await?;
        let hook = Hook { subject, stage: ask.stage };
        // A held plan has someone watching already, or else goes to the terminal.
        let can_open_browser = subject == Subject::Plan && ask.stage == Stage::Racing;
        let ended = self.client.hold(&caller, prepared, hook, self.call(&ask.key), can_open_browser).await?;
        let Some(answer) = ended.and_then(|standing| standing.output) else { return Ok(Outcome::Silence) };
        let reply = ask.card.decision(&answer).and_then(|decision| (self.cli.reply)(self.input, &decision));
        let Some(reply) = reply else { return Ok(Outcome::Silence) };
        // Before the client has the reply, so that its report of what it did cannot come first.
        self.client.signal(Signal::Relayed { id: answer.session_id, expected: reply.expected }).await;
        Ok(Outcome::Reply(reply.json))
    }
}
