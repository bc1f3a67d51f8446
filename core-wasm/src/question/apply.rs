//! The transitions. Each checks everything before it changes anything.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Annotation, Answer, Changes, CloseReason, Closing, Command, Comment, Definition, Effect, Ending, EventKind, Input,
    Note, Question, Refusal, SetAside, Timestamp, Update, annotation, is_same_evidence,
};
use crate::read::{Problems, describe, did_you_mean};
use crate::text::truncate;
use crate::values::{self, Values};
use crate::{fingerprint, limits};

/// The least time between two drag frames that are passed on.
pub const RELAY_INTERVAL_MS: Timestamp = 100;
const PREVIEW_EVENTS_A_SECOND: u32 = 10;
const MOST_PREVIEW_ERRORS: usize = 5;
const MOST_COMMIT_KEYS: usize = 32;

/// Rate limits. They are not stored, since a restart that resets them does no harm.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Pace {
    next_relay: Timestamp,
    second: Timestamp,
    events_this_second: u32,
}

type Events = Result<Vec<EventKind>, Refusal>;

impl Question {
    pub fn apply(&mut self, command: Command, now: Timestamp) -> Result<Vec<Effect>, Refusal> {
        if let Command::FollowedBy(id) = &command
            && self.state.ending.is_some()
        {
            self.state.review.later = Some(id.clone());
            return Ok(unlogged(true));
        }
        if let Some(ending) = &self.state.ending {
            return if self.is_moot(&command, ending) { Ok(Vec::new()) } else { Err(Refusal::Ended(ending.clone())) };
        }
        let kinds = match command {
            Command::Update(update) => match self.update(*update, now)? {
                kinds if kinds.is_empty() => return Ok(unlogged(true)),
                kinds => kinds,
            },
            Command::FollowedBy(id) => {
                self.state.review.later = Some(id);
                self.close(None, None)
            }
            Command::Close(reason) => self.close(reason, None),
            Command::TabOpened => {
                self.state.seen = true;
                vec![EventKind::ClientConnected]
            }
            Command::TabLeft => vec![EventKind::ClientDisconnected],
            Command::Input(Input::Interim(values)) => return self.relay(&values, now),
            Command::Input(Input::Commit(changes)) => self.commit(&changes)?,
            Command::Input(Input::CommitOnce { key, changes }) => self.commit_once(key, &changes)?,
            Command::Input(Input::Comment { key, text, images, notes }) => {
                let images = checked_images(images)?;
                let annotations = if self.has_comment(&key) { Vec::new() } else { self.state.take_notes(notes, now) };
                self.comment(key, &text, images, annotations, now)
            }
            Command::Input(Input::Resolve { id, is_resolved }) => {
                return self.state.resolve(&id, is_resolved).map(unlogged);
            }
            Command::Input(Input::Answer(answer)) => self.answer(answer, now)?,
            Command::Input(Input::Dismiss { note }) => self.leave(Closing { note, ..Closing::default() }, now)?,
            Command::Input(Input::Close(closing)) => self.leave(closing, now)?,
            Command::Input(Input::PreviewEvent { name, data }) => self.preview_event(&name, data, now),
            Command::Input(Input::PreviewError { message, stack }) => self.preview_error(&message, &stack),
        };
        if kinds.is_empty() {
            return Ok(Vec::new());
        }
        let broadcast = kinds.iter().any(|kind| !kind.is_passive()).then_some(Effect::Broadcast);
        let wake = kinds.iter().any(|kind| kind.wake().is_some()).then_some(Effect::Wake);
        let events = kinds.into_iter().map(|kind| self.state.record(kind, now)).collect();
        Ok([Some(Effect::Persist(events)), wake, broadcast].into_iter().flatten().collect())
    }

    /// Whether a command for an ended question asks for nothing that is not already so.
    fn is_moot(&self, command: &Command, ending: &Ending) -> bool {
        let changes_nothing = |changes: &Changes| self.changed(changes).is_ok_and(|after| after.is_none());
        let is_closed = |why: CloseReason, note: Option<&str>| {
            let note = written(note);
            matches!(ending, Ending::Closed { reason, note: kept } if *reason == Some(why) && (note.is_none() || note == *kept))
        };
        match command {
            Command::Update(_) => false,
            Command::Close(_) | Command::FollowedBy(_) | Command::TabOpened | Command::TabLeft => true,
            Command::Input(Input::Interim(_) | Input::PreviewEvent { .. } | Input::PreviewError { .. }) => true,
            Command::Input(Input::Commit(changes)) => changes_nothing(changes),
            Command::Input(Input::CommitOnce { key, changes }) => {
                self.state.commit_keys.contains(key) || changes_nothing(changes)
            }
            Command::Input(Input::Comment { key, text, images, notes }) => {
                let has_only_notes = text.is_empty() && images.is_empty() && !notes.is_empty();
                self.has_comment(key) || has_only_notes && self.has_words(None, images, notes)
            }
            Command::Input(Input::Resolve { id, is_resolved }) => self.state.is_resolved(id) == Some(*is_resolved),
            Command::Input(Input::Dismiss { note }) => is_closed(CloseReason::Dismissed, note.as_deref()),
            Command::Input(Input::Close(closing)) => {
                let (fitting, misfits) = self.sort_out(&closing.changes);
                is_closed(closing.reason, closing.note.as_deref())
                    && changes_nothing(&fitting)
                    && self.has_words(closing.comment.as_deref(), &closing.images, &closing.notes)
                    && self.has_set_aside(&misfits)
                    && self.has_set_aside(&closing.set_aside)
            }
            Command::Input(Input::Answer(answer)) => {
                *ending == Ending::Finalized { choice: answer.action_id.clone() }
                    && answer.revision.is_none_or(|revision| revision == self.state.revision)
                    && changes_nothing(&answer.changes)
                    && answer.rejected_files.iter().all(|file| self.state.rejected_files.contains(file))
                    && self.has_words(answer.comment.as_deref(), &answer.images, &answer.notes)
                    && self.has_set_aside(&answer.set_aside)
                    && self.not_on_show(&answer.shown).iter().all(|id| self.state.set_elsewhere.contains(id))
            }
        }
    }

    fn has_words(&self, comment: Option<&str>, images: &[String], notes: &[Note]) -> bool {
        let comments = &self.state.comments;
        notes.iter().all(|note| self.state.has_note(note))
            && images.iter().all(|image| comments.iter().any(|sent| sent.images.contains(image)))
            && written(comment).is_none_or(|text| comments.last().is_some_and(|last| last.text == text))
    }

    fn has_set_aside(&self, entries: &[SetAside]) -> bool {
        let is_kept = |entry: &SetAside| self.state.set_aside.iter().any(|kept| kept.covers(entry));
        entries.iter().all(|entry| entry.text.trim().is_empty() || is_kept(entry))
    }

    /// Replies alone make no revision and no event.
    fn update(&mut self, update: Update, now: Timestamp) -> Events {
        let old = Arc::clone(&self.definition);
        if old.needs_token {
            return Err(Refusal::Invalid(Problems::one("sessionId", "this is an approval, which cannot be changed")));
        }
        self.state.check_replies(&update.replies)?;
        if update.has_only_replies() {
            self.state.take_replies(update.replies, now);
            return Ok(Vec::new());
        }
        let spec = update.spec.as_ref().unwrap_or(&old.spec);
        if spec.preview.is_app() && update.module.as_ref().or(old.module.as_ref()).is_some_and(|text| !text.is_empty())
        {
            return Err(Refusal::Invalid(Problems::one("previewModule", Definition::MODULE_OR_APP)));
        }
        let (pushed, problems) = values::check(spec, &update.values);
        if !problems.is_empty() {
            return Err(Refusal::Invalid(problems));
        }
        let (mut values, mut suggested, mut touched) = (Values::new(), Values::new(), Vec::new());
        for control in &spec.controls {
            let id = &control.id;
            let still_fitting = |before: &Values| control.kind.constraint().accept(before.get(id)?);
            // A new default is a new recommendation. Otherwise the agent's last push stands.
            let same_default = old.spec.control(id).is_some_and(|before| before.default == control.default);
            let earlier = still_fitting(&self.state.suggested).filter(|_| same_default);
            let suggestion = pushed.get(id).cloned().or(earlier).unwrap_or_else(|| control.default.clone());
            let is_theirs = self.state.touched.contains(id) && !pushed.contains_key(id);
            let theirs = still_fitting(&self.state.values).filter(|_| is_theirs);
            touched.extend(theirs.as_ref().map(|_| id.clone()));
            values.insert(id.clone(), theirs.unwrap_or_else(|| suggestion.clone()));
            suggested.insert(id.clone(), suggestion);
        }
        for id in &self.state.touched {
            if let Some(theirs) = self.state.values.get(id).filter(|theirs| values.get(id) != Some(theirs)) {
                SetAside::new(id, old.spec.control(id), theirs).add_to(&mut self.state.set_aside);
            }
        }
        (self.state.values, self.state.suggested, self.state.touched) = (values, suggested, touched);
        self.state.revision += 1;
        self.state.take_replies(update.replies, now);
        if update.spec.is_some() || update.module.is_some() {
            let module =
                update.module.map_or_else(|| old.module.clone(), |text| Some(text).filter(|text| !text.is_empty()));
            let spec = update.spec.unwrap_or_else(|| old.spec.clone());
            if spec != old.spec || module != old.module {
                self.state.changed_in = self.state.revision;
            }
            if !is_same_evidence(&old.spec.content, &spec.content) {
                self.state.begin_round(&update.moved);
            }
            self.definition = Arc::new(Definition { origin: old.origin_with(&spec), spec, module, ..*old });
            self.state.preview_errors.clear();
        }
        Ok(vec![EventKind::SpecUpdated])
    }

    fn close(&mut self, reason: Option<CloseReason>, note: Option<String>) -> Vec<EventKind> {
        self.state.ending = Some(Ending::Closed { reason, note: note.clone() });
        vec![EventKind::Closed { reason, note }]
    }

    fn leave(&mut self, closing: Closing, now: Timestamp) -> Events {
        let images = checked_images(closing.images)?;
        let (fitting, misfits) = self.sort_out(&closing.changes);
        let mut events = self.commit(&fitting)?;
        self.state.rejected_files = closing.rejected_files;
        self.keep(closing.notes, [closing.set_aside, misfits].concat(), now);
        events.extend(self.last_comment(closing.comment.as_deref(), images, now));
        events.extend(self.close(Some(closing.reason), written(closing.note.as_deref())));
        Ok(events)
    }

    /// The changes that fit the spec, and the rest.
    fn sort_out(&self, changes: &Changes) -> (Changes, Vec<SetAside>) {
        let (mut fitting, mut misfits) = (Changes::new(), Vec::new());
        for (id, value) in changes {
            if values::fits(self.spec(), id, value) {
                fitting.insert(id.clone(), value.clone());
            } else {
                misfits.push(SetAside::new(id, None, value));
            }
        }
        (fitting, misfits)
    }

    fn keep(&mut self, notes: Vec<Note>, set_aside: Vec<SetAside>, now: Timestamp) {
        self.state.take_notes(notes, now);
        set_aside.into_iter().for_each(|entry| entry.add_to(&mut self.state.set_aside));
    }

    /// The controls whose values are not the ones with these fingerprints.
    fn not_on_show(&self, shown: &[u64]) -> Vec<String> {
        let pairs = self.state.values.iter().zip(shown);
        pairs
            .filter(|((_, value), shown)| fingerprint::of_value(value) != **shown)
            .map(|((id, _), _)| id.clone())
            .collect()
    }

    fn relay(&mut self, values: &Values, now: Timestamp) -> Result<Vec<Effect>, Refusal> {
        let values = self.checked(values)?;
        let pace = &mut self.state.pace;
        // The second test keeps a clock that was set back from stopping the relay.
        if now < pace.next_relay && pace.next_relay - now <= RELAY_INTERVAL_MS {
            return Ok(Vec::new());
        }
        pace.next_relay = now + RELAY_INTERVAL_MS;
        Ok(vec![Effect::Relay(values)])
    }

    fn checked(&self, proposed: &Values) -> Result<Values, Refusal> {
        let (accepted, problems) = values::check(self.spec(), proposed);
        if problems.is_empty() { Ok(accepted) } else { Err(Refusal::Invalid(problems)) }
    }

    /// The values and the touched list after `changes`, or `None` if they would be as they are.
    fn changed(&self, changes: &Changes) -> Result<Option<(Values, Vec<String>)>, Refusal> {
        let set = self.checked(changes)?;
        let (mut values, mut touched) = (Values::new(), Vec::new());
        for (id, current) in &self.state.values {
            let (value, is_touched) = match (set.get(id), changes.contains_key(id)) {
                (Some(value), _) => (value, true),
                (None, true) => (self.state.suggested.get(id).unwrap_or(current), false),
                (None, false) => (current, self.state.touched.contains(id)),
            };
            values.insert(id.clone(), value.clone());
            touched.extend(is_touched.then(|| id.clone()));
        }
        Ok((values != self.state.values || touched != self.state.touched).then_some((values, touched)))
    }

    fn commit(&mut self, changes: &Changes) -> Events {
        let Some((values, touched)) = self.changed(changes)? else { return Ok(Vec::new()) };
        (self.state.values, self.state.touched) = (values.clone(), touched.clone());
        self.state.set_aside.retain(|entry| entry.prose || !changes.contains_key(&entry.id));
        Ok(vec![EventKind::ValuesCommitted { values, touched }])
    }

    fn commit_once(&mut self, key: u32, changes: &Changes) -> Events {
        let events = if self.state.commit_keys.contains(&key) { Vec::new() } else { self.commit(changes)? };
        if !events.is_empty() {
            let keys = &mut self.state.commit_keys;
            keys.drain(..(keys.len() + 1).saturating_sub(MOST_COMMIT_KEYS));
            keys.push(key);
        }
        Ok(events)
    }

    fn has_comment(&self, key: &str) -> bool {
        !key.is_empty() && self.state.comments.iter().any(|comment| comment.key == key)
    }

    fn comment(
        &mut self,
        key: String,
        text: &str,
        images: Vec<String>,
        annotations: Vec<Annotation>,
        now: Timestamp,
    ) -> Vec<EventKind> {
        let text = text.trim().to_owned();
        let is_empty = text.is_empty() && images.is_empty();
        if is_empty && annotations.is_empty() || self.has_comment(&key) {
            return Vec::new();
        }
        if !is_empty {
            self.state.comments.push(Comment { ts: now, text: text.clone(), images: images.clone(), key });
        }
        vec![EventKind::Comment { text, images, annotations }]
    }

    /// The one that comes with an ending, which holds the notes itself.
    fn last_comment(&mut self, text: Option<&str>, images: Vec<String>, now: Timestamp) -> Vec<EventKind> {
        self.comment(String::new(), text.unwrap_or_default(), images, Vec::new(), now)
    }

    fn answer(&mut self, answer: Answer, now: Timestamp) -> Events {
        if answer.revision.is_some_and(|revision| revision != self.state.revision) {
            return Err(Refusal::Stale);
        }
        self.check_choice(&answer).map_err(|message| Refusal::Invalid(Problems::one("actionId", message)))?;
        let images = checked_images(answer.images)?;
        if !answer.rejected_files.is_empty() && !self.definition.is_partial() {
            let why = "this question takes one answer for all of its files";
            return Err(Refusal::Invalid(Problems::one("rejectedFiles", why)));
        }
        // Someone who picks none of the options is not filling in the form.
        if answer.action_id.is_some() || self.spec().actions.is_empty() {
            let after = self.changed(&answer.changes)?;
            if let Some((id, why)) =
                self.definition.lacking(after.as_ref().map_or(&self.state.values, |(values, _)| values))
            {
                return Err(Refusal::Invalid(Problems::one(&format!("values.{id}"), format!("it is required. {why}"))));
            }
        }
        let mut events = self.commit(&answer.changes)?;
        self.state.set_elsewhere = self.not_on_show(&answer.shown);
        self.keep(answer.notes, answer.set_aside, now);
        self.state.rejected_files = answer.rejected_files;
        events.extend(self.last_comment(answer.comment.as_deref(), images, now));
        events.extend(answer.action_id.clone().map(|action_id| EventKind::Action { action_id }));
        events.push(EventKind::Finalized { choice: answer.action_id.clone() });
        self.state.ending = Some(Ending::Finalized { choice: answer.action_id });
        Ok(events)
    }

    fn check_choice(&self, answer: &Answer) -> Result<(), String> {
        let declared = self.spec().actions.iter().map(|action| action.id.as_str());
        let says_what = written(answer.comment.as_deref()).is_some()
            || !(self.state.comments.is_empty() && answer.notes.is_empty() && answer.images.is_empty());
        match &answer.action_id {
            Some(id) if self.spec().action(id).is_some() => Ok(()),
            Some(id) => Err(format!("found {}; {}", describe(&id.as_str().into()), did_you_mean(id, declared))),
            None if self.spec().actions.is_empty() || self.definition.offers_something_else() && says_what => Ok(()),
            None => Err(format!("missing; {}", did_you_mean("", declared))),
        }
    }

    fn preview_event(&mut self, name: &str, data: Value, now: Timestamp) -> Vec<EventKind> {
        let is_full = |count, bytes| count >= limits::PREVIEW_EVENTS || bytes >= limits::PREVIEW_EVENTS_BYTES;
        let state = &mut self.state;
        if is_full(state.preview_events, state.preview_event_bytes) {
            return Vec::new();
        }
        let pace = &mut state.pace;
        if pace.second != now / 1000 {
            (pace.second, pace.events_this_second) = (now / 1000, 0);
        }
        if pace.events_this_second == PREVIEW_EVENTS_A_SECOND {
            return Vec::new();
        }
        pace.events_this_second += 1;
        let (name, data) = (truncate(name, 200), limits::event_data(data));
        state.preview_events += 1;
        state.preview_event_bytes += name.len() + data.to_string().len();
        if is_full(state.preview_events, state.preview_event_bytes) {
            // It takes the place of the event that reached the limit, so that the log stays within it.
            let (count, size) = (limits::PREVIEW_EVENTS, limits::megabytes(limits::PREVIEW_EVENTS_BYTES));
            let why =
                format!("a question logs at most {count} preview events, and {size} of them; the rest are left out");
            return vec![EventKind::PreviewEvent { name: "events_stopped".to_owned(), data: why.into() }];
        }
        vec![EventKind::PreviewEvent { name, data }]
    }

    fn preview_error(&mut self, message: &str, stack: &str) -> Vec<EventKind> {
        let message = truncate(message, 1_000);
        let reported = &mut self.state.preview_errors;
        if reported.contains(&message) || reported.len() == MOST_PREVIEW_ERRORS {
            return Vec::new();
        }
        reported.push(message.clone());
        vec![EventKind::PreviewError { message, stack: truncate(stack, 4_000) }]
    }
}

/// For a change that tabs show and the log leaves out. An agent of an earlier release could not read a new kind of event.
fn unlogged(has_changed: bool) -> Vec<Effect> {
    if has_changed { vec![Effect::Persist(Vec::new()), Effect::Broadcast] } else { Vec::new() }
}

/// Text that a person wrote, unless it is blank.
fn written(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn checked_images(names: Vec<String>) -> Result<Vec<String>, Refusal> {
    if names.len() <= limits::COMMENT_IMAGES && names.iter().all(|name| annotation::is_image_name(name)) {
        return Ok(names);
    }
    Err(Refusal::Invalid(Problems::one(
        "images",
        format!("expected at most {} uploaded images", limits::COMMENT_IMAGES),
    )))
}
