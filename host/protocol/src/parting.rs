//! What the person had sent by the time that a question was closed without an answer.

use agentui_core::question::{Annotation, Ending, OutputComment, Question, SetAside, Status};
use agentui_core::values::Values;
use serde::{Deserialize, Serialize};

/// An answer has all of this in its output.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PartingWords {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<OutputComment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<Annotation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejected_files: Vec<String>,
    /// The controls that they had set. These are no decisions.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub entered: Values,
}

impl PartingWords {
    pub fn of(question: &Question) -> Self {
        let state = &question.state;
        if state.status() != Status::Closed {
            return Self::default();
        }
        let comments = state.comments.iter();
        let entered = state.values.iter().filter(|(id, _)| state.touched.contains(id));
        Self {
            comments: comments
                .map(|sent| OutputComment { ts: sent.ts, text: sent.text.clone(), images: sent.images.clone() })
                .collect(),
            annotations: question.annotations(),
            rejected_files: state.rejected_files.clone(),
            set_aside: state.set_aside.clone(),
            entered: entered.map(|(id, value)| (id.clone(), value.clone())).collect(),
        }
    }

    /// Whether these and the ending hold anything from the person. A question that was only withdrawn does not.
    pub fn has_any_with(&self, ending: &Ending) -> bool {
        !matches!(ending, Ending::Closed { reason: None, .. }) || *self != Self::default()
    }
}
