//! The core as JavaScript sees it. `agentui` and `agentui/motion` are thin wrappers of these.

use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::motion::{self, DURATIONS, Easing};
use crate::plan::plan_preview;
use crate::spec::Spec;
use crate::{number, values};

/// Plain objects and arrays, as `JSON.parse` would give.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

pub fn from_js(value: JsValue) -> Result<Value, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| JsError::new(&error.to_string()))
}

/// A spec with its gaps filled, as `setup` is given it.
pub fn read_spec(json: &str) -> Result<Spec, JsError> {
    serde_json::from_str(json).map_err(|_| JsError::new("expected the spec that setup is given"))
}

#[wasm_bindgen(js_name = planPreview)]
pub fn plan(spec_json: &str, has_module: bool) -> Result<JsValue, JsError> {
    Ok(to_js(&plan_preview(&read_spec(spec_json)?, has_module)))
}

#[wasm_bindgen]
pub fn display(value: JsValue, unit: Option<String>) -> Result<String, JsError> {
    match value.as_f64() {
        Some(number) => Ok(number::with_unit(number, unit.as_deref())),
        None => Ok(values::display(&from_js(value)?)),
    }
}

#[wasm_bindgen(unchecked_return_type = "[string, number][]")]
pub fn durations() -> JsValue {
    to_js(&DURATIONS.as_slice())
}

#[wasm_bindgen(js_name = easingNames)]
pub fn easing_names() -> Vec<String> {
    Easing::NAMED.iter().map(|(name, _)| (*name).to_owned()).collect()
}

#[wasm_bindgen]
pub struct Curve(Easing);

#[wasm_bindgen]
impl Curve {
    /// With no name, the usual easing.
    #[wasm_bindgen(constructor)]
    pub fn new(name: Option<String>) -> Result<Self, JsError> {
        let Some(name) = name else { return Ok(Self(Easing::USUAL)) };
        Easing::resolve(&name).map(Self).ok_or_else(|| {
            let names = easing_names().join(", ");
            JsError::new(&format!(
                "\"{name}\" is no easing; expected {names}, or cubic-bezier(x1, y1, x2, y2) with x in 0..1, y in ±1e6"
            ))
        })
    }

    pub fn at(&self, time: f64) -> f64 {
        self.0.at(time)
    }
}

#[wasm_bindgen]
pub struct Spring(motion::Spring);

#[wasm_bindgen]
impl Spring {
    #[wasm_bindgen(constructor)]
    pub fn new(initial: f64, stiffness: Option<f64>, damping: Option<f64>) -> Result<Self, JsError> {
        motion::Spring::new(finite(initial)?, stiffness, damping).map(Self).map_err(JsError::new)
    }

    pub fn position(&self) -> f64 {
        self.0.position()
    }

    pub fn aim(&mut self, target: f64) -> Result<(), JsError> {
        finite(target).map(|target| self.0.aim(target))
    }

    pub fn jump(&mut self, position: f64) -> Result<(), JsError> {
        finite(position).map(|position| self.0.jump(position))
    }

    /// Whether it is still moving.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        self.0.advance(milliseconds)
    }
}

fn finite(number: f64) -> Result<f64, JsError> {
    number.is_finite().then_some(number).ok_or_else(|| JsError::new("a spring's value must be a finite number"))
}
