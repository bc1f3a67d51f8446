//! Telling a shortcut from typing. After anything that leaves a typist with no field, single keys are off.

use super::{Desk, Effect};
use crate::question::Timestamp;

/// Single keys come back once this long has passed with no key.
pub const QUIET_MS: Timestamp = 1_000;
const DOUBLE_PRESS_MS: Timestamp = 400;

#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /// The character, or a name such as "Enter" or "Backspace".
    pub name: String,
    /// Ctrl or Cmd is down.
    pub has_control: bool,
    pub has_alt: bool,
    pub is_repeat: bool,
    pub place: Place,
    /// The question that a shortcut would act on.
    pub about: Option<String>,
}

/// What has the focus.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Field,
    /// The field in which Enter dismisses.
    Reason,
    /// Something that Enter or Space presses.
    Button,
    Slider,
    /// A dialog is in front of the page.
    Dialog,
    Elsewhere,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shortcut {
    /// The option with this digit, if it takes a single key.
    Pick(char),
    Submit,
    Comment,
    Dismiss,
    Next,
    Inbox,
    Down,
    Up,
    NextChange,
    PreviousChange,
    Help,
    /// The key is the start of a number, for the entry beside the slider.
    TypeNumber,
}

#[derive(Debug, Default)]
pub(super) struct Guard {
    off_until: Timestamp,
    /// When Enter was the last key, and whether it was with Ctrl or Cmd.
    last_enter: Option<(Timestamp, bool)>,
    /// When the last key was the one that starts a dismissal.
    dismissal_key_at: Option<Timestamp>,
    /// When the last key was a bracket, which may be the start of "[1]".
    bracket_at: Option<Timestamp>,
    /// The questions that have just changed, and when.
    changes: Vec<(String, Timestamp)>,
}

impl Guard {
    pub fn trip(&mut self, now: Timestamp) {
        self.off_until = now + QUIET_MS;
    }

    /// Trips the guard only if the next key is for this question, so that busy agents slow nobody down.
    pub fn note_change(&mut self, id: &str, now: Timestamp) {
        self.changes.retain(|(_, at)| now - at < QUIET_MS);
        self.changes.push((id.to_owned(), now));
    }

    /// Whether single keys are off, in which case a key outside a field keeps them so.
    fn is_off_for(&mut self, key: &Key, now: Timestamp) -> bool {
        let has_changed = self.changes.iter().any(|(id, at)| key.about.as_ref() == Some(id) && now - at < QUIET_MS);
        let is_off = has_changed || now < self.off_until;
        if is_off && !key.is_in_field() {
            self.trip(now);
        }
        is_off
    }

    fn is_second_enter(&mut self, key: &Key, now: Timestamp) -> bool {
        let last = std::mem::replace(&mut self.last_enter, (key.name == "Enter").then_some((now, key.has_control)));
        let follows =
            last.is_some_and(|(at, had_control)| now - at < DOUBLE_PRESS_MS && had_control == key.has_control);
        key.name == "Enter" && (follows || key.is_repeat)
    }
}

impl Key {
    fn is_in_field(&self) -> bool {
        matches!(self.place, Place::Field | Place::Reason)
    }

    pub(super) fn character(&self) -> Option<char> {
        let mut chars = self.name.chars();
        // AltGr, which types a character, arrives as Ctrl and Alt together.
        chars.next().filter(|_| chars.next().is_none() && self.has_control == self.has_alt)
    }

    fn shortcut(&self) -> Option<Shortcut> {
        Some(match self.character()? {
            '0'..='9' | '-' | '.' if self.place == Place::Slider => Shortcut::TypeNumber,
            digit @ '1'..='9' => Shortcut::Pick(digit),
            'c' => Shortcut::Comment,
            'd' => Shortcut::Dismiss,
            'n' => Shortcut::Next,
            'i' => Shortcut::Inbox,
            'j' => Shortcut::Down,
            'k' => Shortcut::Up,
            ']' => Shortcut::NextChange,
            '[' => Shortcut::PreviousChange,
            '?' => Shortcut::Help,
            _ => return None,
        })
    }
}

impl Desk {
    /// False for a moment after typing or a disturbance. A surface asks before it acts on a letter of its own.
    pub fn takes_single_keys(&self) -> bool {
        self.now >= self.guard.off_until
    }

    pub(super) fn key(&mut self, key: &Key) {
        if matches!(key.name.as_str(), "Shift" | "Control" | "Alt" | "Meta") {
            return;
        }
        let follows_dismissal_key =
            self.guard.dismissal_key_at.take().is_some_and(|at| self.now - at < DOUBLE_PRESS_MS);
        if follows_dismissal_key
            && key.character().is_some()
            && self.dismissing.as_ref().is_some_and(|id| self.takes_words(id))
        {
            self.take_for_typing();
            self.catch(key);
            return self.effects.push(Effect::SwallowKey);
        }
        let is_bracket = matches!(key.shortcut(), Some(Shortcut::NextChange | Shortcut::PreviousChange));
        let last_bracket = std::mem::replace(&mut self.guard.bracket_at, is_bracket.then_some(self.now));
        if !is_bracket
            && !key.is_in_field()
            && !matches!(key.shortcut(), None | Some(Shortcut::Down | Shortcut::Up))
            && last_bracket.is_some_and(|at| self.now - at < QUIET_MS)
        {
            self.guard.trip(self.now);
        }
        let (is_off, is_second_enter) =
            (self.guard.is_off_for(key, self.now), self.guard.is_second_enter(key, self.now));
        let is_in_field = key.is_in_field();
        let is_chord = key.name == "Enter" && key.has_control;
        if is_in_field {
            self.interrupted = None;
        }
        let effect = match key.shortcut() {
            _ if key.place == Place::Dialog => None,
            _ if is_second_enter && (is_chord || key.place != Place::Field) => Some(Effect::SwallowKey),
            _ if is_chord && is_off && !is_in_field => Some(Effect::SwallowKey),
            _ if is_chord => Some(Effect::Run(Shortcut::Submit)),
            _ if is_in_field => None,
            Some(_) if key.is_repeat && !is_off => None,
            Some(shortcut) if !is_off => {
                self.interrupted = None;
                self.guard.dismissal_key_at = (shortcut == Shortcut::Dismiss).then_some(self.now);
                Some(Effect::Run(shortcut))
            }
            Some(_) | None => self.stray(key, is_off),
        };
        self.effects.extend(effect);
    }

    /// A key that is outside any field, and no shortcut.
    fn stray(&mut self, key: &Key, is_off: bool) -> Option<Effect> {
        let presses = matches!(key.name.as_str(), "Enter" | " ");
        let is_typing = !presses && key.character().is_some() || key.name == "Backspace";
        if is_typing {
            self.guard.trip(self.now);
        }
        let is_caught = (is_typing || is_off || key.place != Place::Button) && self.catch(key);
        if is_caught {
            self.guard.trip(self.now);
        } else if let Some(id) =
            key.about.as_ref().filter(|_| is_off && key.name == "Enter" && key.place == Place::Button)
        {
            self.object(id, "That key came straight after typing or a change, so it did nothing. Wait a second.");
        }
        (is_caught || presses && is_off).then_some(Effect::SwallowKey)
    }
}
