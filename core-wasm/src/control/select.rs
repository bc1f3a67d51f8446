use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Constraint;
use crate::limits;
use crate::read::{Fields, one_of};
use crate::spec::Files;

/// One of a few options. Its value is that option's value, and the default is the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Select {
    /// One or more. A string stands for {value}.
    pub options: Vec<Choice>,
    /// Also takes a free answer, which is then the value, and is repeated in `output.other`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other: bool,
    /// Nothing is preselected, and no option can be pressed until one of these is chosen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// With required: the option to mark as recommended. A default means the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recommended: Option<String>,
}

/// What the options of every control have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    pub value: String,
    /// Shown in place of the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The path of a picture to choose by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

impl Choice {
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.value)
    }

    /// Reads `options`. `extend` reads what the type adds to each, and sees the choice only if it is sound.
    pub(super) fn read_options<T>(
        fields: &mut Fields,
        files: &mut dyn Files,
        least: usize,
        mut extend: impl FnMut(&mut Fields, Option<Choice>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut values = BTreeSet::new();
        let options = fields.required("options", &format!("a list of {least} or more options"))?;
        options.each(least..=limits::OPTIONS, "options", |node| {
            let mut fields = node.object_or("value")?;
            let value = fields.required("value", "the string that this option gives").and_then(|node| node.scalar());
            let value = value.filter(|value| fields.unique("value", value, &mut values).is_some());
            let (label, description) = (fields.text("label"), fields.text("description"));
            let image = crate::content::image::read_for_option(&mut fields, files);
            let option = extend(&mut fields, value.map(|value| Choice { value, label, description, image }));
            fields.finish();
            option
        })
    }
}

/// The option value that `value` names. Options written as numbers are stored as their text.
pub(super) fn named<'a>(choices: &[&'a str], value: &Value) -> Option<&'a str> {
    let number = value.as_number().map(ToString::to_string);
    let wanted = value.as_str().or(number.as_deref())?;
    choices.iter().copied().find(|choice| *choice == wanted)
}

impl Select {
    pub(super) fn read(fields: &mut Fields, default: Option<&Value>, files: &mut dyn Files) -> Option<Self> {
        let options = Choice::read_options(fields, files, 1, |_, choice| choice);
        let (other, required) = (fields.flag("other", false), fields.flag("required", false));
        let recommended = fields.optional("recommended");
        let select = Self { options: options?, other, required, recommended: None };
        let choices = select.choices();
        let recommended = match recommended {
            Some(node) if !required => return node.fail(|| "this goes only with required; give a default".into()),
            Some(node) => Some(named(&choices, &node.value).or_else(|| node.mismatch(&one_of(choices.clone())))?),
            None => default.filter(|_| required).and_then(|default| named(&choices, default)),
        };
        Some(Self { recommended: recommended.map(str::to_owned), ..select })
    }
}

/// Its value is empty while nothing is chosen.
impl Constraint for Select {
    fn accept(&self, value: &Value) -> Option<Value> {
        let is_free = |text: &&str| self.other || self.required && text.is_empty();
        named(&self.choices(), value).or(value.as_str().filter(is_free)).map(Value::from)
    }

    fn expected(&self) -> String {
        one_of(self.choices())
    }

    fn fallback(&self) -> Value {
        self.choices().first().copied().filter(|_| !self.required).unwrap_or_default().into()
    }

    fn lacking(&self, value: &Value) -> Option<&'static str> {
        let is_blank = value.as_str()?.trim().is_empty() && named(&self.choices(), value).is_none();
        is_blank.then_some(if self.other { "Choose one, or write your own." } else { "Choose one." })
    }

    fn choices(&self) -> Vec<&str> {
        self.options.iter().map(|option| option.value.as_str()).collect()
    }
}

/// A control whose value is one of its options'.
pub(super) trait OneOf {
    fn values(&self) -> Vec<&str>;
}

impl<T: OneOf> Constraint for T {
    fn accept(&self, value: &Value) -> Option<Value> {
        named(&self.choices(), value).map(Value::from)
    }

    fn expected(&self) -> String {
        one_of(self.choices())
    }

    fn fallback(&self) -> Value {
        self.choices().first().copied().into()
    }

    fn choices(&self) -> Vec<&str> {
        self.values()
    }
}
