//! What a person had entered in a control, and an agent's update took the place of.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::control::{Control, Kind};
use crate::limits;
use crate::text::label_from_id;
use crate::values;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    /// The control's id.
    pub id: String,
    pub label: String,
    /// The value as the person saw it.
    pub text: String,
    /// It is prose. Setting the control again replaces a number or a pick, but prose is never dropped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prose: bool,
}

impl SetAside {
    /// `control` is the one that the value was entered in, if it is still known.
    pub fn new(id: &str, control: Option<&Control>, value: &Value) -> Self {
        Self {
            id: id.to_owned(),
            label: control.map_or_else(|| label_from_id(id), |control| control.label.clone()),
            text: control.map_or_else(|| values::exact(value), |control| control.display(value)),
            prose: value.is_string()
                && control.is_none_or(|control| {
                    matches!(control.kind, Kind::Text(_)) || control.kind.free_answer(value).is_some()
                }),
        }
    }

    /// Whether `other` says nothing that this does not.
    pub fn covers(&self, other: &Self) -> bool {
        self.id == other.id && (self.text.starts_with(&other.text) || !other.prose)
    }

    pub fn add_to(self, list: &mut Vec<Self>) {
        if self.text.trim().is_empty() || self.prose && list.iter().any(|kept| kept.covers(&self)) {
            return;
        }
        list.retain(|kept| !self.covers(kept));
        list.drain(..(list.len() + 1).saturating_sub(limits::CONTROLS));
        list.push(self);
    }
}
