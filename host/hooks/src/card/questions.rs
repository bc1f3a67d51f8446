//! A client's own questions, as one form. The four clients write them almost alike.

use agentui_core::values::Values;
use serde::Deserialize;
use serde_json::{Value, json};

pub struct Questions(Vec<Question>);

#[derive(Deserialize)]
struct Question {
    question: String,
    header: Option<String>,
    options: Option<Vec<Choice>>,
    #[serde(default, rename = "multiSelect", alias = "multiple")]
    takes_several: bool,
    /// False if the client takes no free answer.
    custom: Option<bool>,
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default, rename = "isSecret")]
    is_secret: bool,
}

#[derive(Deserialize)]
struct Choice {
    label: String,
    description: Option<String>,
    preview: Option<String>,
}

impl Questions {
    /// `None` also if one asks for a secret, because answers are stored.
    pub fn read(list: &Value) -> Option<Self> {
        let questions = Vec::<Question>::deserialize(list).ok()?;
        (!questions.is_empty() && !questions.iter().any(|question| question.is_secret)).then_some(Self(questions))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|question| question.question.as_str())
    }

    /// For a client that takes answers only as the reason for refusing its question tool.
    pub fn as_refusal(&self, answers: &[Vec<String>], remarks: &str) -> String {
        let pairs =
            self.texts().zip(answers).map(|(question, answer)| format!("{question}\nAnswer: {}", answer.join(", ")));
        let opening = "This is no error: the user answered in AgentUI, so do not ask again.".to_owned();
        let parts: Vec<_> = [opening].into_iter().chain(pairs).chain([remarks.to_owned()]).collect();
        parts.join("\n\n").trim_end().to_owned()
    }

    pub(super) fn spec(&self) -> Value {
        let is_alone = self.0.len() == 1;
        let title = if is_alone {
            self.0[0].question.clone()
        } else {
            let headers: Vec<_> = self.0.iter().filter_map(|question| question.header.as_deref()).collect();
            format!("{} questions: {}", self.0.len(), headers.join(", ")).trim_end_matches([':', ' ']).to_owned()
        };
        let options = self.0.iter().flat_map(|question| question.options.iter().flatten());
        let preview = |option: &Choice| {
            let text = option.preview.as_deref().filter(|text| !text.trim().is_empty())?;
            Some(json!({ "kind": "code", "language": "text", "filename": option.label, "value": text }))
        };
        json!({
            "title": title,
            "content": options.filter_map(preview).collect::<Vec<_>>(),
            "controls": self.0.iter().enumerate().map(|(place, question)| question.control(place, is_alone)).collect::<Vec<_>>(),
            "actions": [{ "id": "submit", "label": "Submit" }],
            "preview": { "auto": false },
        })
    }

    pub(super) fn answers(&self, values: &Values) -> Vec<Vec<String>> {
        let answer = |place| match values.get(&control_id(place)) {
            Some(Value::Array(chosen)) => chosen.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            Some(Value::String(text)) => vec![text.clone()],
            _ => Vec::new(),
        };
        (0..self.0.len()).map(answer).collect()
    }
}

fn control_id(place: usize) -> String {
    format!("answer_{}", place + 1)
}

impl Question {
    /// A question that is alone is the card's title, so its control has only the short header.
    fn control(&self, place: usize, is_alone: bool) -> Value {
        let label = if is_alone { self.header.as_deref().unwrap_or("Answer") } else { &self.question };
        let mut control = json!({ "id": control_id(place), "label": label, "required": true });
        let option = |option: &Choice| json!({ "value": option.label, "description": option.description });
        let options: Vec<_> = match self.kind.as_deref() {
            Some("yesno") => vec!["Yes".into(), "No".into()],
            Some("text") => Vec::new(),
            _ => self.options.iter().flatten().map(option).collect(),
        };
        if options.is_empty() {
            control["type"] = "text".into();
        } else {
            control["type"] = if self.takes_several && options.len() > 1 { "multiselect" } else { "select" }.into();
            control["other"] = self.custom.unwrap_or(true).into();
            control["options"] = options.into();
        }
        control
    }
}
