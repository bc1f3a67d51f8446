//! The answer, as an agent receives it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Annotation, Question, SetAside, Status, Timestamp};
use crate::values::Values;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub schema_version: u8,
    pub session_id: String,
    pub title: String,
    pub finalized_at: Timestamp,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice_label: Option<String>,
    pub values: Values,
    pub touched: Vec<String>,
    /// Controls that still hold the agent's own suggestion. They are not decisions.
    pub untouched: Vec<String>,
    /// What the person wrote in place of a control's options, by the control's id.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub other: Map<String, Value>,
    pub comments: Vec<OutputComment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<Annotation>,
    /// The files of a `partial` diff that the choice does not cover.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected_files: Vec<String>,
    /// What the person had entered that an update took the place of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    /// Controls that the person set in another tab, whose values were not on show where they answered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_elsewhere: Vec<String>,
    /// Each computed block's id, with null until the host has run it.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub computed: Map<String, Value>,
    /// Why a block has no result for these values.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub computed_errors: Map<String, Value>,
    pub event_count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutputComment {
    pub ts: Timestamp,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
}

impl Question {
    /// `None` until a person has answered.
    pub fn output(&self) -> Option<Output> {
        let state = &self.state;
        (state.status() == Status::Finalized).then(|| Output {
            schema_version: 1,
            session_id: self.id.clone(),
            title: self.spec().title.clone(),
            finalized_at: state.updated_at,
            status: "answered".to_owned(),
            choice: state.choice().map(str::to_owned),
            choice_label: self.choice_label().map(str::to_owned),
            values: state.values.clone(),
            touched: state.touched.clone(),
            untouched: self.untouched(),
            other: self.free_answers(),
            comments: state
                .comments
                .iter()
                .map(|sent| OutputComment { ts: sent.ts, text: sent.text.clone(), images: sent.images.clone() })
                .collect(),
            annotations: self.annotations(),
            rejected_files: state.rejected_files.clone(),
            set_aside: state.set_aside.clone(),
            set_elsewhere: state.set_elsewhere.clone(),
            computed: self.spec().computed().map(|block| (block.id.clone(), Value::Null)).collect(),
            computed_errors: Map::new(),
            event_count: state.last_seq,
        })
    }

    fn free_answers(&self) -> Map<String, Value> {
        let free = |id: &String| {
            let text = self.spec().control(id)?.kind.free_answer(self.state.values.get(id)?)?;
            Some((id.clone(), text.trim().into()))
        };
        self.state.touched.iter().filter_map(free).collect()
    }

    pub fn choice_label(&self) -> Option<&str> {
        Some(&self.spec().action(self.state.choice()?)?.label)
    }
}
