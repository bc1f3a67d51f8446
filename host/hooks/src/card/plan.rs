//! A plan, as a document to review.

use agentui_base::plain_text;
use serde_json::{Value, json};

use super::{ALLOW, Grant, REFUSE, actions};

pub struct Plan {
    /// Markdown.
    pub text: String,
    pub approving: Approving,
}

pub enum Approving {
    /// The hook can approve, also with one of these grants.
    Here(Vec<Grant>),
    /// The hook can only ask for changes. The client takes the approval itself.
    InTerminal,
}

impl Plan {
    pub(super) fn grants(&self) -> &[Grant] {
        match &self.approving {
            Approving::Here(grants) => grants,
            Approving::InTerminal => &[],
        }
    }

    pub(super) fn spec(&self) -> Value {
        let heading = self.text.lines().find(|line| !line.trim().is_empty()).filter(|line| line.starts_with('#'));
        let name = heading.map(|line| plain_text::one_line(line.trim_start_matches('#'), 80));
        let caveat = match self.approving {
            Approving::Here(_) => None,
            Approving::InTerminal => Some("You then confirm in the terminal. Notes go only with Request changes."),
        };
        let approve = json!({ "id": ALLOW, "label": "Approve", "description": caveat });
        json!({
            "title": format!("Approve this plan? {}", name.unwrap_or_default()).trim_end(),
            "content": [{ "kind": "markdown", "value": self.text }],
            "actions": actions(approve, self.grants(), json!({ "id": REFUSE, "label": "Request changes" })),
        })
    }
}
