//! Keeps one page in step with history, by sending only what differs from what it has.
//!
//! Everything is read from the store, so a reply from this tab, another tab or a terminal is drawn the same way.

use std::time::{Duration, Instant};

use agentui_conversation::history::History;
use agentui_conversation::turn::{ConversationId, Summary, SurfaceId, Turn};
use agentui_core::conversation::{Entry, News, Screen};

use super::tab::TabSurface;
use super::{Conversations, screen, transcript};

/// A long conversation opens at its end.
const FIRST_SHOWN: u32 = 50;
/// An edit of the configuration leaves no trace in the store.
const LOOK_AT_LEAST_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Feed {
    looked: Option<((i64, u64), Instant)>,
    screen: Option<Screen>,
    list: Option<Vec<Entry>>,
    tail: Option<Tail>,
    wants_all_turns: bool,
}

/// The last turn that the page has, which is the only one that can still change.
struct Tail {
    conversation: ConversationId,
    number: u32,
    identity: (SurfaceId, i64),
    html: String,
}

impl Feed {
    pub fn is_behind(&self, history: &History) -> bool {
        self.looked.is_none_or(|(revision, at)| {
            at.elapsed() > LOOK_AT_LEAST_EVERY || history.revision().ok() != Some(revision)
        })
    }

    pub fn show_all_turns(&mut self) {
        (self.tail, self.wants_all_turns) = (None, true);
    }

    /// What was added to `news` must be sent even if this then fails.
    pub fn catch_up(
        &mut self,
        tab: &TabSurface,
        all: &Conversations,
        is_loopback: bool,
        news: &mut Vec<News>,
    ) -> anyhow::Result<()> {
        self.looked = Some((tab.history.revision()?, Instant::now()));
        let shown = tab.look()?;
        match &shown {
            Some(summary) => self.follow_turns(&tab.history, summary, news)?,
            None if self.tail.take().is_some() || self.screen.is_none() => news.push(News::Transcript(String::new())),
            None => {}
        }
        news.extend(
            if_changed(&mut self.screen, screen::screen(tab, shown.as_ref(), all, is_loopback)?).map(News::Screen),
        );
        news.extend(if_changed(&mut self.list, screen::list(tab)?).map(News::List));
        Ok(())
    }

    fn follow_turns(&mut self, history: &History, summary: &Summary, news: &mut Vec<News>) -> anyhow::Result<()> {
        let id = &summary.conversation_id;
        if let Some(tail) = self.tail.as_mut().filter(|tail| tail.conversation == *id) {
            let turns = history.turns_after(id, tail.number - 1)?;
            // After a split, that place is empty or holds another turn.
            if let Some((same, later)) = turns.split_first().filter(|(first, _)| identity(first) == tail.identity) {
                let html = transcript::turn(same, tail.number);
                if html != tail.html {
                    let kept = shared_prefix(&tail.html, &html);
                    news.push(News::Rewrite(kept, html[kept..].to_owned()));
                    tail.html = html;
                }
                let before = tail.number;
                self.append(id, later, before, news);
                return Ok(());
            }
        }
        let skipped =
            if std::mem::take(&mut self.wants_all_turns) { 0 } else { summary.turn_count.saturating_sub(FIRST_SHOWN) };
        let turns = history.turns_after(id, skipped)?;
        let (settled, last) = turns.split_at(turns.len().saturating_sub(1));
        let mut html = if skipped > 0 { transcript::earlier(skipped) } else { String::new() };
        html.extend(settled.iter().zip(skipped + 1..).map(|(turn, number)| transcript::turn(turn, number)));
        news.push(News::Transcript(html));
        self.tail = None;
        self.append(id, last, skipped + settled.len() as u32, news);
        Ok(())
    }

    fn append(&mut self, id: &ConversationId, turns: &[Turn], before: u32, news: &mut Vec<News>) {
        for (turn, number) in turns.iter().zip(before + 1..) {
            let html = transcript::turn(turn, number);
            news.push(News::Turn(html.clone()));
            self.tail = Some(Tail { conversation: id.clone(), number, identity: identity(turn), html });
        }
    }
}

fn identity(turn: &Turn) -> (SurfaceId, i64) {
    (turn.surface.clone(), turn.started_at)
}

fn if_changed<T: Clone + PartialEq>(sent: &mut Option<T>, now: T) -> Option<T> {
    (sent.as_ref() != Some(&now)).then(|| sent.insert(now).clone())
}

/// In bytes, and never inside a character.
fn shared_prefix(old: &str, new: &str) -> usize {
    new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count())
}
