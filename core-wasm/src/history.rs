//! Searching every question that has been asked: what a search says, and what it finds.

use serde::{Deserialize, Serialize};

use crate::control::Kind;
use crate::control::select::Choice;
use crate::question::{Ending, Note, Question, Reply};
use crate::text::{counted, truncate};
use crate::wire::Row;

/// The most entries that one search gives.
pub const LONGEST_PAGE: usize = 500;
const BRIEF_BYTES: usize = 240;
const PART_BYTES: usize = 72;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    pub query: String,
    /// A project's folder.
    pub project: Option<String>,
    /// An agent's name, in any case.
    pub agent: Option<String>,
    pub outcome: Option<Outcome>,
    /// Also finds the clients' requests for permission.
    pub permissions: bool,
    /// The `next` of the page before.
    pub before: Option<i64>,
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Waiting,
    Answered,
    Dismissed,
    Withdrawn,
    /// Answered or dismissed, and no agent has been given that.
    Unread,
}

impl Outcome {
    pub const ALL: [Self; 5] = [Self::Waiting, Self::Answered, Self::Dismissed, Self::Withdrawn, Self::Unread];

    /// Never [`Self::Unread`], which an ending alone does not tell.
    pub fn of(ending: Option<&Ending>) -> Self {
        match ending {
            None => Self::Waiting,
            Some(Ending::Finalized { .. }) => Self::Answered,
            Some(Ending::Closed { reason: Some(_), .. }) => Self::Dismissed,
            Some(Ending::Closed { reason: None, .. }) => Self::Withdrawn,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Answered => "answered",
            Self::Dismissed => "dismissed",
            Self::Withdrawn => "withdrawn",
            Self::Unread => "unread",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }
}

/// One page of what was found, the latest question first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub entries: Vec<Entry>,
    /// Present if there is more.
    pub next: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub row: Row,
    pub answer: Option<String>,
    /// Where the query matched, unless the title or the answer shows that.
    pub excerpt: Option<String>,
}

impl Question {
    /// What the person decided, on one short line. A value that nobody touched is no decision, and is left out.
    ///
    /// Whatever qualifies the choice comes straight after it, so that no cut can make "Yes, but" read as "Yes".
    pub fn answer_in_brief(&self) -> Option<String> {
        let (spec, state) = (self.spec(), &self.state);
        let (choice, reason, values) = match state.ending.as_ref()? {
            Ending::Closed { reason: None, .. } => return None,
            Ending::Closed { note, .. } => (Some("Dismissed"), note.as_deref(), Vec::new()),
            Ending::Finalized { .. } => {
                (self.choice_label().filter(|_| spec.actions.len() > 1), None, self.decided_values().collect())
            }
        };
        let latest = state.comments.last().map(|sent| sent.text.as_str()).filter(|text| !text.is_empty());
        let quote = reason.or(latest);
        let is_all_quoted = state.comments.len() == 1 && reason.is_none() && latest.is_some();
        let counts = [
            (state.rejected_files.len(), "rejected file"),
            (state.notes.iter().filter(|note| note.annotation.is_pending()).count(), "note"),
            (if is_all_quoted { 0 } else { state.comments.len() }, "comment"),
        ];
        let mut parts: Vec<String> = choice.map(|choice| truncate(choice, PART_BYTES)).into_iter().collect();
        parts.extend(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
        parts.extend(quote.map(|text| format!("“{}”", truncate(text.trim(), 2 * PART_BYTES))));
        parts.extend(values.iter().map(|value| truncate(value, PART_BYTES)));
        if parts.is_empty() {
            parts.push(if spec.controls.is_empty() { "Answered" } else { "Answered, with no value changed" }.into());
        }
        Some(truncate(&parts.join("; ").split_whitespace().collect::<Vec<_>>().join(" "), BRIEF_BYTES))
    }

    /// The person has set nothing and sent no words.
    pub fn is_unused(&self) -> bool {
        self.state.touched.is_empty() && self.state.comments.is_empty() && self.state.notes.is_empty()
    }

    /// Each control that the person set, as its label and its value.
    fn decided_values(&self) -> impl Iterator<Item = String> {
        self.state.touched.iter().filter_map(|id| {
            let control = self.spec().control(id)?;
            Some(format!("{}: {}", control.label, control.display(self.state.values.get(id)?)))
        })
    }

    /// The texts that a search looks in: what was asked, the options, and all that was said. Evidence is not among them.
    pub fn searchable_texts(&self) -> Vec<String> {
        let (spec, state) = (self.spec(), &self.state);
        let mut texts = vec![spec.title.clone()];
        texts.extend(spec.description.clone());
        if let Some(Ending::Closed { note: Some(note), .. }) = &state.ending {
            texts.push(note.clone());
        }
        texts.extend(self.decided_values());
        texts.extend(state.comments.iter().map(|sent| sent.text.clone()));
        // A thread is carried from question to question. What was said before this one is found where it was said.
        let is_new = |reply: &&Reply| reply.ts >= state.created_at;
        for Note { annotation, .. } in &state.notes {
            if !annotation.earlier {
                texts.push(annotation.text.clone());
                texts.extend(annotation.suggestion.clone());
            }
            texts.extend(annotation.replies.iter().filter(is_new).map(|reply| reply.text.clone()));
        }
        texts.extend(state.review.messages.iter().filter(is_new).map(|message| message.text.clone()));
        texts.extend(state.rejected_files.iter().cloned());
        texts.extend(state.set_aside.iter().map(|entry| entry.text.clone()));
        // A lone button is "Submit" or "Done", which says nothing about the question.
        for action in spec.actions.iter().filter(|_| spec.actions.len() > 1) {
            texts.push(action.label.clone());
            texts.extend(action.description.clone());
        }
        for control in &spec.controls {
            texts.push(control.label.clone());
            for option in options_of(&control.kind) {
                texts.push(option.value.clone());
                texts.extend(option.label.iter().chain(&option.description).cloned());
            }
        }
        texts.retain(|text| !text.trim().is_empty());
        texts
    }
}

fn options_of(kind: &Kind) -> Vec<&Choice> {
    match kind {
        Kind::Select(select) => select.options.iter().collect(),
        Kind::Rank(rank) => rank.options.iter().collect(),
        Kind::Multiselect(multiselect) => multiselect.options.iter().map(|item| &item.choice).collect(),
        Kind::Compare(compare) => compare.options.iter().map(|candidate| &candidate.choice).collect(),
        Kind::Slider(_)
        | Kind::Number(_)
        | Kind::Toggle(_)
        | Kind::Color(_)
        | Kind::Text(_)
        | Kind::Vector(_)
        | Kind::Date(_) => Vec::new(),
    }
}
