//! An agent's request for permission, as a question that only a holder of the token can answer.

use std::time::Duration;

use agentui_base::plain_text;
use agentui_client::{CallError, Prepared};
use agentui_core::content::unseen::spelled_out;
use agentui_core::text::words;
use serde_json::{Value, json};
use similar::TextDiff;

use super::Inquirer;
use crate::reply::{Reply, Stop};

const TITLE_LENGTH: usize = 200;
const NAME_LENGTH: usize = 400;
/// After this the diff is still right, but no longer the shortest.
const DIFF_DEADLINE: Duration = Duration::from_millis(200);

pub struct Approval {
    pub title: String,
    pub evidence: Vec<Evidence>,
    /// Refusing is always offered beside these.
    pub offers: Vec<Offer>,
    /// The agent can only be refused for good.
    pub refusal_lasts: bool,
}

pub enum Evidence {
    Command(String),
    Edit { path: String, before: String, after: String },
    Input(Value),
    Text(String),
}

/// One of the agent's ways of being allowed.
pub struct Offer {
    /// The agent's own id and name for it.
    pub id: String,
    pub name: String,
    pub kind: OfferKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OfferKind {
    Once,
    Always,
}

pub enum Verdict {
    /// With the id of the offer that the person picked.
    Allow(String),
    Refuse,
}

impl Approval {
    /// The one way of allowing just this step. With several, choosing between them is for the person.
    fn plain_grant(&self) -> Option<&Offer> {
        let mut single_steps = self.offers.iter().filter(|offer| offer.kind == OfferKind::Once);
        single_steps.next().filter(|_| single_steps.next().is_none())
    }

    /// For the record of a grant that nobody looked at: all that was asked, but for the lines of an edit.
    fn in_full(&self) -> String {
        let details = self.evidence.iter().map(|evidence| match evidence {
            Evidence::Command(detail) | Evidence::Edit { path: detail, .. } | Evidence::Text(detail) => {
                detail.trim().to_owned()
            }
            Evidence::Input(input) => input.to_string(),
        });
        let unsaid = details.filter(|detail| !self.title.contains(detail.as_str()));
        let whole = [self.title.clone()].into_iter().chain(unsaid).collect::<Vec<_>>().join("\n");
        // The bar keeps a line of the agent's from passing for one of ours.
        spelled_out(&whole).replace('\n', "\n  │ ")
    }
}

impl Offer {
    /// A label starts with our words, so that a button cannot say one thing and mean another. The agent's name for it
    /// follows wherever it tells more: two offers of one kind can grant very different things.
    fn button(&self, place: usize, all: &[Self]) -> Value {
        let (id, label) = match self.kind {
            OfferKind::Once => ("allow_once", "Allow once"),
            OfferKind::Always => ("allow_always", "Always allow"),
        };
        let name = plain_text::one_line(&self.name, NAME_LENGTH);
        let is_alike = |other: &&Self| other.kind == self.kind;
        let id = match all[..place].iter().filter(is_alike).count() {
            0 => id.to_owned(),
            earlier => format!("{id}_{}", earlier + 1),
        };
        if all.iter().filter(is_alike).count() > 1 {
            return json!({ "id": id, "label": format!("{label}: {name}") });
        }
        let tells_more = words(&name).iter().any(|word| !["allow", "always", "once", "yes"].contains(&word.as_str()));
        json!({ "id": id, "label": label, "description": tells_more.then(|| format!("The agent calls this “{name}”.")) })
    }
}

impl Evidence {
    /// As a block of a spec. `None` if there is nothing to show.
    pub fn block(self) -> Option<Value> {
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
        if let Some(offer) = approval.plain_grant().filter(|_| self.autoexecutes) {
            reply.record(format!("allowed once without asking: {}", approval.in_full()));
            return Some(Verdict::Allow(offer.id.clone()));
        }
        let mut offers = approval.offers;
        // The first button is the recommended one, which must not be a lasting grant.
        offers.sort_by_key(|offer| offer.kind);
        let mut buttons: Vec<_> =
            offers.iter().enumerate().map(|(place, offer)| offer.button(place, &offers)).collect();
        let warning = approval.refusal_lasts.then_some("The agent will remember this, and not ask again.");
        buttons.push(json!({ "id": "refuse", "label": "Refuse", "style": "danger", "description": warning }));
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
            "actions": buttons,
        });
        let asked = async {
            let mut prepared = Prepared::of_spec(&self.caller, spec).await?;
            prepared.definition.needs_token = true;
            self.ask(prepared, reply).await
        };
        match asked.await {
            Ok(ended) => {
                let choice = ended?.standing.output.and_then(|output| output.choice);
                let chosen =
                    offers.into_iter().zip(&buttons).find(|(_, button)| button["id"].as_str() == choice.as_deref());
                Some(chosen.map_or(Verdict::Refuse, |(offer, _)| Verdict::Allow(offer.id)))
            }
            Err(CallError::Invalid(problems)) => {
                reply.note(&format!("refused \"{title}\", which cannot be shown: {problems}"));
                Some(Verdict::Refuse)
            }
            Err(error) => {
                reply.stop(Stop::Failed(error.to_string()));
                None
            }
        }
    }
}
