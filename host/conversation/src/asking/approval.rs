//! An agent's request for permission, as a question that only a holder of the token can answer.

use std::time::Duration;

use agentui_base::plain_text;
use agentui_client::{CallError, Draft};
use serde_json::{Value, json};
use similar::TextDiff;

use super::Inquirer;
use crate::reply::{Reply, Stop};

const TITLE_LENGTH: usize = 200;
/// After this the diff is still right, but no longer the shortest.
const DIFF_DEADLINE: Duration = Duration::from_millis(200);

pub struct Approval {
    pub title: String,
    pub evidence: Vec<Evidence>,
    /// The ways of allowing that the agent understands. Refusing is always offered.
    pub offered: Vec<Verdict>,
}

pub enum Evidence {
    Command(String),
    Edit { path: String, before: String, after: String },
    Input(Value),
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    AllowOnce,
    AllowAlways,
    Refuse,
}

impl Verdict {
    /// The labels are ours, so that a button cannot say one thing and mean another.
    fn option(self) -> Value {
        match self {
            Self::AllowOnce => json!({ "id": "allow_once", "label": "Allow once" }),
            Self::AllowAlways => json!({ "id": "allow_always", "label": "Always allow" }),
            Self::Refuse => json!({ "id": "refuse", "label": "Refuse", "style": "danger" }),
        }
    }
}

impl Evidence {
    fn block(self) -> Option<Value> {
        Some(match self {
            Self::Command(command) => json!({ "kind": "code", "language": "sh", "value": command }),
            Self::Input(input) => json!({ "kind": "code", "language": "json", "value": format!("{input:#}") }),
            Self::Text(text) if text.trim().is_empty() => return None,
            Self::Text(text) => json!({ "kind": "code", "value": text }),
            Self::Edit { path, before, after } if before == after => {
                json!({ "kind": "code", "filename": path, "value": "(no lines change)" })
            }
            Self::Edit { path, before, after } => {
                let diff = TextDiff::configure().timeout(DIFF_DEADLINE).diff_lines(&before, &after);
                json!({ "kind": "diff", "filename": path, "value": diff.unified_diff().to_string() })
            }
        })
    }
}

impl Inquirer {
    /// Anything but a press on an allowing button refuses. `None` if the turn has been stopped.
    pub async fn approve(&self, approval: Approval, reply: &Reply) -> Option<Verdict> {
        let verdicts: Vec<_> = approval.offered.into_iter().chain([Verdict::Refuse]).collect();
        let mut evidence = approval.evidence;
        let title = plain_text::one_line(&approval.title, TITLE_LENGTH);
        if title != approval.title.trim() {
            evidence.insert(0, Evidence::Text(approval.title));
        }
        let spec = json!({
            "title": format!("Allow this? {title}"),
            "content": evidence.into_iter().filter_map(Evidence::block).collect::<Vec<_>>(),
            // The protocol takes a verdict and no words, so a comment would never arrive.
            "comment": { "enabled": false },
            "actions": verdicts.iter().map(|verdict| verdict.option()).collect::<Vec<_>>(),
        });
        let asked = async {
            let mut draft = Draft::of_spec(&self.caller, spec).await?;
            draft.definition.needs_token = true;
            self.ask(draft, reply).await
        };
        match asked.await {
            Ok(ended) => {
                let choice = ended?.standing.output.and_then(|output| output.choice);
                let chosen = verdicts.into_iter().find(|verdict| verdict.option()["id"].as_str() == choice.as_deref());
                Some(chosen.unwrap_or(Verdict::Refuse))
            }
            Err(CallError::Invalid(problems)) => {
                reply.notice(&format!("refused \"{title}\", which cannot be shown: {problems}"));
                Some(Verdict::Refuse)
            }
            Err(error) => {
                reply.stop(Stop::Failed(error.to_string()));
                None
            }
        }
    }
}
