//! With no backend, the chat offers those that the machine seems to have, and writes down the one that is picked.

use agentui_base::data_dir::DataDir;
use agentui_base::platform::terminal::Interrupts;
use agentui_conversation::config::Environment;
use agentui_conversation::config::file::is_variable_name;
use agentui_conversation::config::first_run::{Offer, offers};
use agentui_core::text::capitalize;

use super::editor::{Editor, Entry, INTERRUPTED};
use super::scrollback::{Scrollback, Tone};

/// The person left, with this exit code, and nothing was written.
#[derive(Debug)]
pub struct Abandoned(pub u8);

struct Interview<'a> {
    editor: Editor,
    out: &'a mut Scrollback,
    interrupts: &'a mut Interrupts,
    environment: &'a Environment,
}

pub async fn run(
    data: &DataDir,
    environment: &Environment,
    out: &mut Scrollback,
    interrupts: &mut Interrupts,
) -> anyhow::Result<Result<(), Abandoned>> {
    // An editor of its own, so that nothing typed here joins the chat's history.
    let mut interview = Interview { editor: Editor::new(out.palette), out, interrupts, environment };
    let offer = match interview.choose().await {
        Ok(offer) => offer,
        Err(abandoned) => return Ok(Err(abandoned)),
    };
    let name = offer.name.clone();
    offer.save(data)?;
    out.say(Tone::Plain, &format!("Added backend {name} to {}. No key is stored there.\n", data.config().display()));
    Ok(Ok(()))
}

impl Interview<'_> {
    async fn choose(&mut self) -> Result<Offer, Abandoned> {
        let mut found = offers(self.environment);
        self.out.say(Tone::Strong, "No backend is set up yet.");
        for (offer, number) in found.iter().zip(1..) {
            self.out.say(Tone::Plain, &format!("{number:>3}  {:<10}  {}", offer.name, offer.about));
        }
        let how = if found.is_empty() { "No key variable or agent was found. Give" } else { "Pick a number, or give" };
        self.out.say(
            Tone::Plain,
            &format!("{how} the address of a server that speaks OpenAI's API, such as http://localhost:8080/v1."),
        );

        let label = if found.is_empty() { "Address" } else { "Number or address" };
        let read_choice = |line: &str| match line.parse::<usize>() {
            Ok(number) if (1..=found.len()).contains(&number) => Ok((found.remove(number - 1), false)),
            Ok(number) => Err(format!("there is no number {number}")),
            Err(_) => Offer::of_address(line).map(|offer| (offer, true)).map_err(|invalid| invalid.0),
        };
        let (mut offer, is_typed) = self.ask(label, read_choice).await?;
        if let Some(usual) = offer.model.take() {
            let label = if usual.is_empty() { "Model".to_owned() } else { format!("Model (Enter for {usual})") };
            let read_model = |line: &str| {
                if looks_like_a_key(line) {
                    return Err("that looks like a key, which is never stored. Give the model's name".to_owned());
                }
                let name = [line, &usual].into_iter().find(|name| !name.is_empty());
                name.map(str::to_owned).ok_or_else(|| "give the name by which the server knows the model".to_owned())
            };
            offer.model = Some(self.ask(&label, read_model).await?);
        }
        if is_typed {
            let environment = self.environment;
            let read_variable = |line: &str| key_variable(line, environment);
            offer.key_variable = self.ask("Variable that holds its key (Enter for none)", read_variable).await?;
        }
        Ok(offer)
    }

    /// Asks until `read` takes the line.
    async fn ask<T>(&mut self, label: &str, mut read: impl FnMut(&str) -> Result<T, String>) -> Result<T, Abandoned> {
        loop {
            match self.editor.read(label, self.interrupts).await {
                Ok(Entry::Line(line)) => match read(line.trim()) {
                    Ok(value) => return Ok(value),
                    Err(problem) => self.out.say(Tone::Problem, &format!("{}.", capitalize(&problem))),
                },
                Ok(Entry::Signalled(code)) => return Err(Abandoned(code)),
                Ok(Entry::Cancelled { .. } | Entry::EndOfInput) | Err(_) => return Err(Abandoned(INTERRUPTED)),
            }
        }
    }
}

/// A model's name is made of short words, and a key of long ones.
fn looks_like_a_key(text: &str) -> bool {
    text.starts_with("sk-")
        || text.split(|character: char| !character.is_ascii_alphanumeric()).any(|word| word.len() >= 28)
}

/// Only a variable that is set passes, so a key that is typed here is never written down.
fn key_variable(line: &str, environment: &Environment) -> Result<Option<String>, String> {
    let name = line.trim_start_matches('$');
    if name.is_empty() {
        Ok(None)
    } else if is_variable_name(name) && environment.variables.contains_key(std::ffi::OsStr::new(name)) {
        Ok(Some(name.to_owned()))
    } else {
        Err("no variable of that name is set. Give the name, and not the key itself".into())
    }
}
