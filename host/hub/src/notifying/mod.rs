//! Telling a person who is not at the inbox that something waits.
//!
//! Each target has a queue and a task of its own, so one that is slow or down holds up nothing else.

mod message;
mod sending;

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentui_base::clock;
use agentui_base::sync::lock;
use agentui_conversation::config::away::Notify;
use agentui_core::question::Timestamp;
use agentui_core::wire::Row;
use agentui_protocol::away::{Attempt, Target};
use agentui_store as store;
use agentui_store::questions;
use futures_util::future::join_all;
use rusqlite::OptionalExtension;
use tokio::time::sleep;

use crate::Hub;
use message::Message;
use sending::Recipient;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// A burst is over after this long with no new question. One that goes on is told of all the same.
const BURST_GAP_MS: Timestamp = 1_000;
const LONGEST_BURST_MS: Timestamp = 5_000;
const RETRY_AFTER: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(5), Duration::from_secs(25)];
const MOST_RECALLED: usize = 100;

#[derive(Default)]
pub struct Notifier([Queue; Target::ALL.len()]);

#[derive(Default)]
struct Queue {
    /// The questions that the person has neither seen nor been told of, oldest first.
    unseen: Mutex<Vec<Arrival>>,
    has_news: tokio::sync::Notify,
    /// The target is another than before, and has been told nothing yet.
    is_new: AtomicBool,
    last_attempt: Mutex<Option<Attempt>>,
}

struct Arrival {
    id: String,
    at: Timestamp,
    is_private: bool,
    /// How many messages about it have failed.
    failures: usize,
}

impl Notifier {
    /// `is_private` is for a hook's card, which only a tab with the token shows.
    pub fn note_arrival(&self, id: &str, is_private: bool) {
        for queue in &self.0 {
            queue.add(id, clock::now(), is_private);
            queue.has_news.notify_one();
        }
    }

    pub fn note_settings(&self, old: &Notify, new: &Notify) {
        for target in
            Target::ALL.into_iter().filter(|target| Recipient::of(*target, old) != Recipient::of(*target, new))
        {
            let queue = self.queue(target);
            *lock(&queue.last_attempt) = None;
            queue.is_new.store(true, Relaxed);
            queue.has_news.notify_one();
        }
    }

    /// The person has used a tab that shows this question, or with `None` the list. A tab that is only open proves nothing.
    pub fn note_sight(&self, shown: Option<&str>, has_token: bool) {
        let is_seen = |arrival: &Arrival| shown.is_none_or(|id| id == arrival.id) && (has_token || !arrival.is_private);
        self.0.iter().for_each(|queue| lock(&queue.unseen).retain(|arrival| !is_seen(arrival)));
    }

    pub fn attempts(&self, settings: &Notify) -> Vec<Attempt> {
        let in_use = Target::ALL.into_iter().filter(|target| Recipient::of(*target, settings).is_some());
        in_use.filter_map(|target| lock(&self.queue(target).last_attempt).clone()).collect()
    }

    fn queue(&self, target: Target) -> &Queue {
        &self.0[target as usize]
    }
}

impl Queue {
    fn add(&self, id: &str, at: Timestamp, is_private: bool) {
        let mut unseen = lock(&self.unseen);
        if unseen.iter().all(|arrival| arrival.id != id) {
            let place = unseen.partition_point(|arrival| arrival.at <= at);
            unseen.insert(place, Arrival { id: id.to_owned(), at, is_private, failures: 0 });
        }
    }

    /// Gives up on the questions that have had all their tries, and says how soon to try the others again.
    fn count_failure(&self, ids: &[String]) -> Option<Duration> {
        let (ids, mut unseen): (HashSet<_>, _) = (ids.iter().collect(), lock(&self.unseen));
        unseen.iter_mut().filter(|arrival| ids.contains(&arrival.id)).for_each(|arrival| arrival.failures += 1);
        unseen.retain(|arrival| arrival.failures <= RETRY_AFTER.len());
        unseen.iter().filter_map(|arrival| RETRY_AFTER.get(arrival.failures.checked_sub(1)?)).min().copied()
    }

    fn is_due(&self, after: Duration) -> bool {
        let (unseen, now) = (lock(&self.unseen), clock::now());
        unseen.first().zip(unseen.last()).is_some_and(|(first, last)| {
            let overdue = now - first.at - after.as_millis() as Timestamp;
            overdue >= LONGEST_BURST_MS || overdue >= 0 && now - last.at >= BURST_GAP_MS
        })
    }

    fn remove(&self, ids: &[String]) {
        let ids: HashSet<_> = ids.iter().collect();
        lock(&self.unseen).retain(|arrival| !ids.contains(&arrival.id));
    }

    fn record(&self, target: Target, outcome: anyhow::Result<()>, may_retry: bool) -> Attempt {
        let error = outcome.err().map(|error| format!("{error:#}"));
        error.iter().for_each(|error| tracing::warn!("cannot notify by {}: {error}", target.name()));
        let attempt = Attempt { target, at: clock::now(), will_retry: may_retry && error.is_some(), error };
        lock(&self.last_attempt).insert(attempt).clone()
    }
}

/// The setting that holds when the last question was asked that this target has been told of.
fn told_until(target: Target) -> String {
    format!("told_{}_until", target.name())
}

impl Hub {
    pub(crate) async fn keep_notifying(self: &Arc<Self>) -> Infallible {
        join_all(Target::ALL.map(|target| self.serve_target(target))).await[0]
    }

    async fn serve_target(self: &Arc<Self>, target: Target) -> Infallible {
        let queue = self.notifier.queue(target);
        loop {
            if queue.is_new.swap(false, Relaxed)
                && let Err(error) = self.recall(target).await
            {
                tracing::debug!("cannot tell which questions nobody has been told of: {error}");
            }
            if lock(&queue.unseen).is_empty() {
                lock(&queue.last_attempt).iter_mut().for_each(|attempt| attempt.will_retry = false);
                queue.has_news.notified().await;
                sleep(Duration::from_millis(BURST_GAP_MS as u64)).await;
                self.follow_config().await;
                continue;
            }
            let settings = self.away.notify();
            let is_left_to_a_tab = target == Target::Desktop && self.board().tabs.has_announcer();
            let Some(recipient) = Recipient::of(target, &settings).filter(|_| !is_left_to_a_tab) else {
                lock(&queue.unseen).clear();
                continue;
            };
            let after = if target == Target::Desktop { Duration::ZERO } else { settings.after };
            let Some(rows) = self.due_rows(queue, after).await else {
                sleep(LOOK_EVERY).await;
                continue;
            };
            let outcome = recipient.send(&Message::about(&rows, &self.url_for(target))).await;
            let ids: Vec<String> = rows.iter().map(|row| row.id.clone()).collect();
            if outcome.is_err() {
                let pause = queue.count_failure(&ids);
                queue.record(target, outcome, pause.is_some());
                sleep(pause.unwrap_or_default()).await;
                continue;
            }
            queue.record(target, outcome, false);
            queue.remove(&ids);
            if let Some(latest) = rows.iter().map(|row| row.card.created_at).max() {
                let (key, value) = (told_until(target), latest.to_string());
                self.change(|board| Ok(store::replace_setting(&board.db, &key, &value)?)).await.ok();
            }
        }
    }

    /// All the unseen questions, once the oldest has waited long enough and the person is away.
    async fn due_rows(self: &Arc<Self>, queue: &Queue, after: Duration) -> Option<Vec<Row>> {
        if !queue.is_due(after) || self.board().tabs.is_attended() {
            return None;
        }
        let ids: Vec<String> = lock(&queue.unseen).iter().map(|arrival| arrival.id.clone()).collect();
        let read = self.aside(|_, db| {
            let (mut open, mut over) = (Vec::new(), Vec::new());
            for id in ids {
                match questions::row(db, &id).optional()?.filter(|row| row.card.ending.is_none()) {
                    Some(row) => open.push(row),
                    None => over.push(id),
                }
            }
            Ok::<_, rusqlite::Error>((open, over))
        });
        let (open, over) = read.await.ok()?;
        queue.remove(&over);
        Some(open).filter(|open| !open.is_empty() && queue.is_due(after))
    }

    /// Takes up the questions that were asked before this hub started, or before the target was set.
    async fn recall(self: &Arc<Self>, target: Target) -> rusqlite::Result<()> {
        if target == Target::Desktop || Recipient::of(target, &self.away.notify()).is_none() {
            return Ok(());
        }
        let read = self.aside(move |_, db| {
            let until = store::stored_setting(db, &told_until(target))?.and_then(|until| until.parse().ok());
            Ok::<_, rusqlite::Error>((until.unwrap_or(0), questions::inbox_rows(db, true, MOST_RECALLED)?))
        });
        let (until, rows): (Timestamp, _) = read.await?;
        let is_fresh = |row: &Row| !row.card.is_stale(clock::now(), self.settings.stale_after_ms());
        let untold =
            rows.into_iter().filter(|row| row.card.created_at > until && is_fresh(row) && !row.is_from_library());
        untold.for_each(|row| self.notifier.queue(target).add(&row.id, row.card.created_at, row.hook.is_some()));
        Ok(())
    }

    /// The desktop is this machine's, where the hub's own address always works.
    fn url_for(&self, target: Target) -> String {
        if target == Target::Desktop { self.url() } else { self.url_from_afar() }
    }

    pub(crate) async fn test_notifying(self: &Arc<Self>) -> Vec<Attempt> {
        self.follow_config().await;
        let settings = self.away.notify();
        let in_use = Target::ALL.into_iter().filter_map(|target| Some((target, Recipient::of(target, &settings)?)));
        let attempts: Vec<_> = in_use.collect();
        join_all(attempts.into_iter().map(|(target, recipient)| self.test_one(target, recipient))).await
    }

    async fn test_one(&self, target: Target, recipient: Recipient) -> Attempt {
        let outcome = recipient.send(&Message::for_a_test(&self.url_for(target))).await;
        self.notifier.queue(target).record(target, outcome, false)
    }
}
