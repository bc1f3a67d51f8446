//! The chat's commands.

use std::path::PathBuf;

use agentui_base::{clock, plain_text};
use agentui_client::Client;
use agentui_conversation::config::Config;
use agentui_conversation::turn::{Attachment, Choice, ConversationId};
use agentui_terminal::{Left, answer_one};
use anyhow::{Context, anyhow, bail, ensure};

use super::catching_up::Seen;
use super::editor::INTERRUPTED;
use super::scrollback::Tone;
use super::session::{Next, Session};
use crate::cli::prompt::{age, terminal_width};

const MOST_LISTED: u32 = 20;
pub const AUTO_IS_ON: &str = "Auto is on: in this conversation an agent takes each step without asking you.";
const KEYS: &str = "\
Enter sends, and Alt-Enter or Ctrl-J starts a line. Pasting never sends.
Up and Ctrl-R find earlier prompts, and Tab completes.
Ctrl-C stops a reply. A prompt that starts like a command needs a space first.";

pub struct Command {
    pub name: &'static str,
    arguments: &'static str,
    about: &'static str,
}

const fn command(name: &'static str, arguments: &'static str, about: &'static str) -> Command {
    Command { name, arguments, about }
}

pub const COMMANDS: [Command; 16] = [
    command("/new", "", "Start a conversation"),
    command("/list", "", "List the latest conversations"),
    command("/resume", "NUMBER|ID", "Carry one on"),
    command("/show", "", "Print every turn of this one"),
    command("/split", "[TURN]", "Move the last turn, or TURN onwards, to a new one"),
    command("/unsplit", "", "Undo that"),
    command("/backend", "[NAME [MODEL]]", "List the backends, or switch"),
    command("/model", "[NAME|default]", "Show the model, or switch"),
    command("/system", "[TEXT|none]", "Show the system prompt, or set it"),
    command("/attach", "PATH", "Send a text file or an image with the next prompt"),
    command("/detach", "", "Take the attached files off"),
    command("/answer", "", "Show this conversation's open questions"),
    command("/ask", "[on|off]", "Whether the model may ask you questions"),
    command("/auto", "[on|off]", "Whether an agent takes each step without asking"),
    command("/help", "", "Show this"),
    command("/quit", "", "Leave, as Ctrl-D does"),
];

/// A path, or pasted lines that happen to start with a slash, are a prompt.
pub fn is_command(line: &str) -> bool {
    let name = line.strip_prefix('/').map(|rest| rest.split(char::is_whitespace).next().unwrap_or_default());
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == '?'))
        && !line.trim_end().contains('\n')
}

/// No shell has read it, so this does a shell's work for `~`, and for the quoting of a file that was dropped in.
pub fn path_of(typed: &str) -> PathBuf {
    let unquoted = shlex::split(typed).filter(|words| words.len() == 1 && !PathBuf::from(typed).exists());
    let path = unquoted.as_ref().map_or(typed, |words| &words[0]);
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

impl Session {
    pub async fn obey(&mut self, line: &str) -> anyhow::Result<Next> {
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (name, argument.trim()) {
            ("/new", "") => {
                self.start_afresh();
                self.out.say(Tone::Plain, "Your next prompt starts a conversation.");
            }
            ("/list" | "/resume", "") => self.list()?,
            ("/resume", which) => self.resume(which)?,
            ("/show", "") => self.show()?,
            ("/split", turn) => self.split_at(turn)?,
            ("/unsplit", "") => {
                let (first, second) = self.split.take().context("there is no split to undo")?;
                self.model.rejoin(&first, &second)?;
                self.enter(&first)?;
            }
            ("/backend", "") => self.list_backends()?,
            ("/backend", words) => {
                let (name, model) = self.backend_and_model(words)?;
                self.switch(Choice { backend: Some(name), model, system: self.choice.system.clone(), address: None })?;
            }
            ("/model", "") => self.announce(&self.target(self.choice.clone())?),
            ("/model", name) => {
                self.switch(Choice { model: (name != "default").then(|| name.to_owned()), ..self.choice.clone() })?;
            }
            ("/system", text) => self.set_system(text)?,
            ("/attach", path) if !path.is_empty() => {
                let path = path_of(path);
                // Reading a pipe or a device could wait for ever, and Ctrl-C would not be heard.
                ensure!(path.is_file() || !path.exists(), "{} is not a file", path.display());
                self.model.attach(Attachment::open(&path)?)?;
                self.out.say(Tone::Plain, &format!("Goes with your next prompt: {}", self.model.attached().join(", ")));
            }
            ("/detach", "") => {
                self.model.detach_all();
                self.out.say(Tone::Plain, "No file is attached.");
            }
            ("/answer", "") => return self.answer().await,
            ("/ask", state @ ("" | "on" | "off")) => self.set_asking(switched(self.can_ask, state)),
            ("/auto", state @ ("" | "on" | "off")) => {
                self.set_auto(switched(self.selection.pending_autoexecute(), state))?;
            }
            ("/help" | "/?" | "/", _) => self.help(),
            ("/quit" | "/exit", "") => return Ok(Next::Exit(0)),
            _ => match COMMANDS.iter().find(|command| command.name == name) {
                Some(command) => bail!("write it as: {name} {}", command.arguments),
                None => bail!("there is no command {name}. /help lists them, and a space before it makes it a prompt"),
            },
        }
        Ok(Next::Prompt)
    }

    fn selected(&self) -> anyhow::Result<ConversationId> {
        self.selection.selected().context("this conversation has no turns yet")
    }

    fn help(&mut self) {
        for Command { name, arguments, about } in COMMANDS {
            self.out.say(Tone::Plain, &format!("{:<25}{about}", format!("{name} {arguments}")));
        }
        self.out.say(Tone::Faint, KEYS);
    }

    fn list(&mut self) -> anyhow::Result<()> {
        let summaries = self.history.list(MOST_LISTED)?;
        ensure!(!summaries.is_empty(), "there are no conversations yet");
        for (summary, number) in summaries.iter().zip(1..) {
            let id = &summary.conversation_id;
            let mark = if self.selection.selected().as_ref() == Some(id) { '*' } else { ' ' };
            let start = format!("{mark}{number:>2}  {id}  {:<8}  ", age(clock::now() - summary.updated_at));
            let title = plain_text::one_line(&summary.title, terminal_width().saturating_sub(start.len()).max(10));
            self.out.say(Tone::Plain, &(start + &title));
        }
        self.out.say(Tone::Faint, "/resume NUMBER carries one on.");
        self.listed = summaries.into_iter().map(|summary| summary.conversation_id).collect();
        Ok(())
    }

    fn resume(&mut self, which: &str) -> anyhow::Result<()> {
        let token = match which.parse::<u8>() {
            Ok(number) => {
                let listed = usize::from(number).checked_sub(1).and_then(|place| self.listed.get(place));
                listed.with_context(|| format!("/list has not shown a number {number}"))?.to_string()
            }
            Err(_) => which.to_owned(),
        };
        let id = self.model.restore(&token)?;
        self.is_choice_unused = false;
        self.enter(&id)?;
        self.target(self.choice.clone()).map(drop)
    }

    fn enter(&mut self, id: &ConversationId) -> anyhow::Result<()> {
        self.recap(id)?;
        self.take_up(id)
    }

    fn show(&mut self) -> anyhow::Result<()> {
        let id = self.selected()?;
        let has_changed = Seen::of(&self.summary(&id)?) != self.seen;
        self.print_turns(&id, 0)?;
        if has_changed { self.take_up(&id) } else { Ok(()) }
    }

    fn split_at(&mut self, turn: &str) -> anyhow::Result<()> {
        let at = (!turn.is_empty()).then(|| turn.parse()).transpose();
        let at = at.map_err(|_| anyhow!("the turn must be a number, as /show prints them"))?;
        let first = self.selected()?;
        let second = self.history.split(&first, at)?;
        self.out.say(Tone::Plain, &format!("The earlier turns stay in {first}. /unsplit undoes this.\n"));
        self.enter(&second)?;
        self.split = Some((first, second));
        Ok(())
    }

    fn list_backends(&mut self) -> anyhow::Result<()> {
        for name in Config::load(&self.data, &self.environment)?.backend_names() {
            let mark = if self.choice.backend.as_ref() == Some(&name) { '*' } else { ' ' };
            self.out.say(Tone::Plain, &format!("{mark} {name}"));
        }
        self.out.say(Tone::Faint, &format!("/backend NAME switches. Add more in {}.", self.data.config().display()));
        Ok(())
    }

    /// A backend's name may have a space in it.
    fn backend_and_model(&self, words: &str) -> anyhow::Result<(String, Option<String>)> {
        let names = Config::load(&self.data, &self.environment)?.backend_names();
        Ok(match words.rsplit_once(' ').filter(|_| !names.iter().any(|name| name == words)) {
            Some((name, model)) => (name.trim().to_owned(), Some(model.to_owned())),
            None => (words.to_owned(), None),
        })
    }

    /// Changes nothing if that backend cannot be used.
    fn switch(&mut self, choice: Choice) -> anyhow::Result<()> {
        let target = self.target(choice)?;
        self.announce(&target);
        if target.choice.backend != self.choice.backend {
            if self.selection.is_active() {
                self.out.say(Tone::Faint, "Your next prompt sends it this conversation so far.");
            }
            // Trust in one agent is not trust in another.
            if self.selection.pending_autoexecute() {
                self.set_auto(false)?;
            }
        }
        (self.choice, self.is_choice_unused) = (target.choice, true);
        Ok(())
    }

    fn set_system(&mut self, text: &str) -> anyhow::Result<()> {
        if !text.is_empty() {
            self.choice.system = Some(if text == "none" { "" } else { text }.to_owned());
            self.is_choice_unused = true;
        }
        let system = self.target(self.choice.clone())?.system;
        self.out.say(
            Tone::Plain,
            &system.map_or("There is no system prompt.".into(), |text| format!("System prompt: {text}")),
        );
        Ok(())
    }

    fn set_asking(&mut self, is_on: bool) {
        self.can_ask = is_on;
        if is_on {
            self.out.say(Tone::Plain, "Asking is on: a model can ask you questions, and an agent for permission.");
        } else {
            self.selection.set_pending_autoexecute(false);
            self.out.say(Tone::Plain, "Asking is off: a model is offered no tool, and an agent is refused.");
        }
    }

    fn set_auto(&mut self, is_on: bool) -> anyhow::Result<()> {
        ensure!(self.can_ask || !is_on, "auto needs /ask on");
        self.selection.set_pending_autoexecute(is_on);
        if is_on {
            self.out.say(Tone::Attention, AUTO_IS_ON);
        } else {
            self.out.say(Tone::Plain, "Auto is off: an agent asks before each step that needs permission.");
        }
        Ok(())
    }

    /// For questions that outlived their turn. The next turn gets the answers.
    async fn answer(&mut self) -> anyhow::Result<Next> {
        let questions = self.history.open_questions(&self.selected()?)?;
        ensure!(!questions.is_empty(), "this conversation has no open question");
        let client = Client::new(self.data.clone());
        client.start_hub().await?;
        for question in questions {
            self.out.question(&question.text);
            match answer_one(&client, &question.id).await? {
                Left::Ended => self.out.note("your next prompt carries on from there"),
                Left::Signalled(code) if code != INTERRUPTED => return Ok(Next::Exit(code)),
                Left::Postponed | Left::Interrupted | Left::Signalled(_) => break,
            }
        }
        Ok(Next::Prompt)
    }
}

/// With no word, a switch is only shown.
fn switched(is_on: bool, word: &str) -> bool {
    word == "on" || word.is_empty() && is_on
}
