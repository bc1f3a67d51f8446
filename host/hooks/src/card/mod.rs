//! The three kinds of card that a hook puts in the inbox, and what an answer to each decides.

mod permission;
mod plan;
mod questions;
mod remarks;

pub use permission::Permission;
pub use plan::{Approving, Plan};
pub use questions::Questions;

use std::io::Read;
use std::path::Path;

use agentui_client::{Caller, Prepared};
use agentui_conversation::config::HookFeature;
use agentui_core::hook::Subject;
use agentui_core::limits;
use agentui_core::question::Output;
use serde_json::{Value, json};

use crate::event::Decision;

const ALLOW: &str = "allow_once";
const REFUSE: &str = "refuse";
/// Followed by the grant's place. The page gives no single key to an option with such an id.
const GRANT: &str = "allow_always_";

pub enum Card {
    Plan(Plan),
    Questions(Questions),
    Permission(Permission),
}

/// A way of allowing that outlasts this request.
pub struct Grant {
    pub label: String,
    /// Exactly what it grants, and for how long.
    pub effect: String,
}

impl Card {
    pub fn feature(&self) -> HookFeature {
        match self {
            Self::Plan(_) => HookFeature::Plans,
            Self::Questions(_) => HookFeature::Questions,
            Self::Permission(_) => HookFeature::Permissions,
        }
    }

    pub async fn prepare(&self, caller: &Caller) -> anyhow::Result<(Subject, Prepared)> {
        let (subject, spec) = match self {
            Self::Plan(plan) => (Subject::Plan, plan.spec()),
            Self::Questions(questions) => (Subject::Questions, questions.spec()),
            Self::Permission(permission) => (Subject::Permission, permission.spec()),
        };
        Ok((subject, Prepared::of_spec(caller, spec).await?))
    }

    /// `None` for an answer that decides nothing.
    pub fn decision(&self, answer: &Output) -> Option<Decision> {
        let remarks = remarks::of(answer);
        let (refusal, grants) = match self {
            Self::Questions(questions) => {
                return Some(Decision::Answers { answers: questions.answers(&answer.values), remarks });
            }
            Self::Plan(plan) => ("The user asks for changes to the plan.", plan.grants()),
            Self::Permission(permission) => ("The user refused this.", &permission.grants[..]),
        };
        match answer.choice.as_deref()? {
            REFUSE => Some(Decision::Refuse { reason: format!("{refusal}\n\n{remarks}").trim_end().to_owned() }),
            ALLOW => Some(Decision::Allow { grant: None, remarks }),
            other => {
                let place = other.strip_prefix(GRANT)?.parse().ok().filter(|place| *place < grants.len())?;
                Some(Decision::Allow { grant: Some(place), remarks })
            }
        }
    }
}

fn actions(allow: Value, grants: &[Grant], refuse: Value) -> Vec<Value> {
    let action = |(place, grant): (usize, &Grant)| json!({ "id": format!("{GRANT}{place}"), "label": grant.label, "description": grant.effect });
    [allow].into_iter().chain(grants.iter().enumerate().map(action)).chain([refuse]).collect()
}

/// `None` for anything but a regular file of text that is small enough to show.
pub fn read_file(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= limits::CALL_TEXT_BYTES as u64)?;
    let mut text = String::new();
    std::fs::File::open(path).ok()?.read_to_string(&mut text).ok()?;
    Some(text)
}
