//! Decides what the shell does with a message from the frame, which it does not trust.

use serde_json::Value;

use super::FromFrame;
use super::fault::Fault;
use crate::limits;
use crate::question::{Definition, Input, Timestamp};
use crate::text::truncate;
use crate::values::{self, Values};

const EVENTS_A_SECOND: u32 = 10;
const MOST_FAULTS: usize = 5;
/// How long a browser goes on saying that the person has just acted.
const ACTIVATION_MS: Timestamp = 5_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Admitted {
    /// Send the definition and the values.
    Start,
    /// Replay these as if the person had moved the controls.
    Write {
        values: Values,
        commit: bool,
    },
    Log(Input),
    Fault(Fault),
    Grow(u16),
}

/// One for each run of a frame.
#[derive(Debug, Default)]
pub struct Gate {
    /// A press is under way, and whether the browser vouched for it. For a finger it does so only on release.
    press: Option<bool>,
    /// When the person last acted in the page, outside the frame.
    acted_outside: Option<Timestamp>,
    has_told_of_ignoring: bool,
    second: Timestamp,
    events_this_second: u32,
    faults: Vec<Fault>,
}

impl Gate {
    /// `is_gesture` is the browser's word that the person has just acted inside the frame.
    pub fn admit(
        &mut self,
        message: FromFrame,
        is_gesture: bool,
        definition: &Definition,
        now: Timestamp,
    ) -> Option<Admitted> {
        // Without a module, the frame runs no code but ours.
        let is_gesture = is_gesture || definition.module.is_none();
        match message {
            FromFrame::Ready => return Some(Admitted::Start),
            // A module could use this to push the form off the screen.
            FromFrame::NeedsHeight(pixels) => return definition.module.is_none().then_some(Admitted::Grow(pixels)),
            FromFrame::Pong => {}
            FromFrame::Pressed => self.press = Some(is_gesture),
            FromFrame::Released => self.press = None,
            // The browser's word lapses after a few seconds, so a press that began with it stands in for it.
            FromFrame::SetValues { values, commit } if is_gesture || self.press == Some(true) => {
                let (values, problems) = values::check(&definition.spec, &values);
                if problems.is_empty() {
                    return Some(Admitted::Write { values, commit });
                }
                return self.fault(Fault::new(&format!("setValues was refused: {}", problems.lines().join("; ")), ""));
            }
            FromFrame::SetValues { .. } if self.press.is_some() || self.has_told_of_ignoring => {}
            FromFrame::SetValues { .. } => {
                self.has_told_of_ignoring = true;
                let why = "setValues works only during the person's own click, drag or key press in the preview";
                return self.event("set_values_ignored", why.into(), now);
            }
            FromFrame::Event { name, data } => return self.event(&name, data, now),
            FromFrame::Error(fault) => return self.fault(Fault::new(&fault.message, &fault.stack)),
        }
        None
    }

    /// The person has acted outside the frame, which ends a press that a module may never admit to releasing.
    /// `may_enter` is for the Tab key, which can take them into the frame.
    pub fn note_outside(&mut self, may_enter: bool, now: Timestamp) {
        (self.press, self.acted_outside) = (None, (!may_enter).then_some(now));
    }

    /// Some browsers say only that the person has just acted somewhere in the page, and a module can take the focus by
    /// itself. So after an act outside the frame, it counts as the frame's only if the pointer has gone there.
    pub fn is_frames_own(&self, is_pointed_at: bool, now: Timestamp) -> bool {
        is_pointed_at || self.acted_outside.is_none_or(|at| now - at > ACTIVATION_MS)
    }

    /// The hub has the same limits. These keep a flood, or one huge event, from costing the tab its socket.
    fn event(&mut self, name: &str, data: Value, now: Timestamp) -> Option<Admitted> {
        if self.second != now / 1000 {
            (self.second, self.events_this_second) = (now / 1000, 0);
        }
        self.events_this_second = self.events_this_second.saturating_add(1);
        (self.events_this_second <= EVENTS_A_SECOND)
            .then(|| Admitted::Log(Input::PreviewEvent { name: truncate(name, 200), data: limits::event_data(data) }))
    }

    fn fault(&mut self, fault: Fault) -> Option<Admitted> {
        if self.faults.len() == MOST_FAULTS || self.faults.iter().any(|known| known.is_repeated_by(&fault)) {
            return None;
        }
        self.faults.push(fault.clone());
        Some(Admitted::Fault(fault))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn definition(module: Option<&str>) -> Definition {
        let size = json!({ "id": "size", "label": "Size", "type": "number", "max": 10, "default": 1 });
        let spec = json!({
            "schemaVersion": 1, "title": "?", "content": [], "controls": [size], "actions": [],
            "comment": {}, "preview": {},
        });
        serde_json::from_value(json!({ "origin": "create", "spec": spec, "module": module })).unwrap()
    }

    fn set(size: u32) -> FromFrame {
        FromFrame::SetValues { values: Values::from_iter([("size".into(), size.into())]), commit: false }
    }

    /// What comes of each message, with or without the browser's word for a gesture.
    fn outcomes(module: Option<&str>, messages: impl IntoIterator<Item = (FromFrame, bool)>) -> Vec<&'static str> {
        let (mut gate, definition) = (Gate::default(), definition(module));
        let outcome = |(message, is_gesture)| match gate.admit(message, is_gesture, &definition, 0) {
            None => "-",
            Some(Admitted::Start) => "start",
            Some(Admitted::Write { .. }) => "write",
            Some(Admitted::Log(_)) => "log",
            Some(Admitted::Fault(_)) => "fault",
            Some(Admitted::Grow(_)) => "grow",
        };
        messages.into_iter().map(outcome).collect()
    }

    #[test]
    fn a_module_writes_only_in_a_gesture_and_hears_of_it_once() {
        assert_eq!(outcomes(Some(""), [(set(2), false), (set(2), false), (set(2), true)]), ["log", "-", "write"]);
        assert_eq!(outcomes(None, [(set(2), false)]), ["write"]);
    }

    #[test]
    fn a_real_press_counts_until_its_release_and_a_claimed_one_never() {
        let drag =
            |is_real| [(FromFrame::Pressed, is_real), (set(2), false), (FromFrame::Released, false), (set(3), false)];
        assert_eq!(outcomes(Some(""), drag(true)), ["-", "write", "-", "log"]);
        assert_eq!(outcomes(Some(""), drag(false)), ["-", "-", "-", "log"]);
    }

    #[test]
    fn a_value_that_does_not_fit_is_a_fault_and_is_not_written() {
        assert_eq!(outcomes(Some(""), [(set(11), true), (set(11), true)]), ["fault", "-"]);
    }

    #[test]
    fn a_flood_of_events_is_cut_to_the_rate() {
        let flood = (0..100).map(|_| (FromFrame::Event { name: "tick".into(), data: Value::Null }, false));
        assert_eq!(outcomes(Some(""), flood).iter().filter(|outcome| **outcome == "log").count(), 10);
    }
}
