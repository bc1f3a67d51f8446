//! What the page shows around the transcript.

use std::path::Path;

use agentui_conversation::config::Config;
use agentui_conversation::turn::{Status, Summary, SurfaceId};
use agentui_core::conversation::{Entry, Screen};
use agentui_core::text::{capitalize, counted, last_segment};

use super::Conversations;
use super::tab::{self, Loss, NO_REMOTE_PROMPTS, TabSurface};

const MOST_LISTED: u32 = 200;

pub fn screen(
    tab: &TabSurface,
    shown: Option<&Summary>,
    all: &Conversations,
    is_loopback: bool,
) -> anyhow::Result<Screen> {
    let memory = tab.memory();
    let mut screen = Screen {
        folder: tab::folder_for(shown, all).display().to_string(),
        fullscreen: tab.selection.is_fullscreen(),
        ..Screen::default()
    };
    match Config::of_file(&all.data) {
        Err(invalid) => screen.obstacle = invalid.0,
        Ok(config) => {
            screen.backends = config.backend_names();
            screen.backend = screen.backends.first().cloned().unwrap_or_default();
            if screen.backends.is_empty() {
                screen.obstacle = no_backend(&all.data.config());
            } else if !is_loopback && !config.allows_remote_prompts {
                screen.obstacle = NO_REMOTE_PROMPTS.into();
            }
        }
    }
    let Some(Summary { conversation_id: id, title, status, surface, .. }) = shown else {
        match memory.loss {
            Some(Loss::Moved { conversation, to }) => {
                let title = tab.history.summary(&conversation)?.map(|summary| summary.title).unwrap_or_default();
                (screen.notice, screen.moved) =
                    (format!("“{title}” moved to {}.", place(&to)), conversation.to_string());
            }
            Some(Loss::Deleted) => screen.notice = "The conversation that was here has been deleted.".into(),
            None => {}
        }
        return Ok(screen);
    };
    (screen.id, screen.title) = (id.to_string(), title.clone());
    let choice = tab.history.choice(id)?;
    let own = choice.backend.unwrap_or_default();
    // One with an address was made by a terminal's variables, even if the file has a backend of the same name.
    if screen.backends.contains(&own) && choice.address.is_none() {
        screen.backend = own;
    } else {
        screen.backend.clear();
        if screen.obstacle.is_empty() && *status != Status::InProgress {
            screen.notice = format!(
                "This conversation was with {}, which this page cannot use. To carry on, choose the backend that gets its history.",
                choice.address.unwrap_or(own)
            );
        }
    }
    if let Some(split) = memory.split.filter(|split| split.second == *id && *status != Status::InProgress)
        && let Some(first) = tab.history.summary(&split.first)?
    {
        screen.notice = format!("Split from “{}”. {}", first.title, screen.notice).trim_end().to_owned();
        screen.can_undo_split = true;
    }
    screen.streaming = *status == Status::InProgress;
    screen.stoppable = screen.streaming && all.streamer(id).is_some();
    if screen.streaming && *surface != tab.surface {
        screen.status = format!("Live from {}", place(surface));
        screen.obstacle =
            format!("Read-only while {} is streaming. You can carry on here when it ends.", place(surface));
    } else if screen.streaming {
        screen.status = "Replying".into();
        screen.notice =
            memory.remark.filter(|(about, _)| about == id).map(|(_, text)| capitalize(&text)).unwrap_or_default();
    }
    Ok(screen)
}

pub fn list(tab: &TabSurface) -> anyhow::Result<Vec<Entry>> {
    let live = tab.history.surface(&tab.surface).live;
    let entry = |summary: Summary| {
        let project = last_segment(&summary.folder);
        Entry {
            id: summary.conversation_id.to_string(),
            detail: format!("{project} · {}", counted(summary.turn_count as usize, "turn")),
            here: live.contains(&summary.conversation_id),
            streaming: summary.status == Status::InProgress,
            updated: summary.updated_at,
            title: summary.title,
        }
    };
    Ok(tab.history.list(MOST_LISTED)?.into_iter().map(entry).collect())
}

/// An error as the page shows it, without the advice that only a terminal can take.
pub fn for_page(error: &anyhow::Error) -> String {
    let message = format!("{error:#}");
    let terminal_advice = [" Try:\n", " To see the ids:\n"].into_iter().find_map(|advice| message.find(advice));
    capitalize(&message[..terminal_advice.unwrap_or(message.len())])
}

fn place(surface: &SurfaceId) -> String {
    match surface.kind() {
        "tab" => "another tab".into(),
        kind => format!("a {kind}"),
    }
}

fn no_backend(config: &Path) -> String {
    format!(
        "To send prompts from here, name a backend in {}. For a local Ollama:\n\n[backends.ollama]\nkind = \"openai\"\n\
         base_url = \"http://localhost:11434/v1\"\nmodel = \"llama3.2\"",
        config.display()
    )
}
