//! Tool calls, put together from their fragments.

use std::collections::HashMap;

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::state::State;
use crate::backend::http::format::{Sink, distinct_id, text};
use crate::turn::{Action, arguments_as_object};

#[derive(Default)]
pub struct Calls {
    calls: Vec<Call>,
    /// For each of the server's indexes, the place of the latest call that had it.
    places: HashMap<u64, usize>,
}

#[derive(Default)]
struct Call {
    action: Action,
    state: State,
}

impl Calls {
    pub fn take(&mut self, fragments: Vec<Value>, reply: &impl Sink) {
        for (fragment, position) in fragments.into_iter().zip(0..) {
            let (id, name) = (text(&fragment["id"]), text(&fragment["function"]["name"]));
            let arguments = match &fragment["function"]["arguments"] {
                Value::Null => String::new(),
                Value::String(piece) => piece.clone(),
                whole => whole.to_string(),
            };
            reply.receive(id.len() + name.len() + arguments.len());
            let index = fragment["index"].as_u64().unwrap_or(position);
            let known = self.places.get(&index).copied();
            let known = known.filter(|place| !starts_another(&self.calls[*place].action, id, name, &arguments));
            let place = known.unwrap_or_else(|| {
                reply.receive(size_of::<Call>());
                self.calls.push(Call::default());
                self.calls.len() - 1
            });
            self.places.insert(index, place);

            let Call { action, state } = &mut self.calls[place];
            if action.id.is_empty() {
                action.id += id;
            }
            // Some servers repeat the whole name in every fragment.
            if action.name != name {
                action.name += name;
            }
            action.arguments += &arguments;
            if let Value::Object(fields) = fragment {
                fields.into_iter().for_each(|(field, value)| state.take(field, value, reply));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    pub fn have_state(&self) -> bool {
        self.calls.iter().any(|call| !call.state.is_empty())
    }

    /// Gives the calls to carry out, and the same calls as the server wants them back.
    pub fn finish(self) -> (Vec<Action>, Vec<Value>) {
        let (mut actions, mut written) = (Vec::new(), Vec::new());
        for Call { mut action, state } in self.calls {
            action.id = distinct_id(&action.id, &actions);
            let function =
                json!({ "name": action.name, "arguments": arguments_as_object(&action.arguments).to_string() });
            let mut call = json!({ "id": action.id, "type": "function", "function": function });
            state.put_in(&mut call);
            written.push(call);
            actions.push(action);
        }
        (actions, written)
    }
}

/// Some servers give every call the same index, and some of those the same id too.
fn starts_another(current: &Action, id: &str, name: &str, arguments: &str) -> bool {
    let has_other_id = !id.is_empty() && !current.id.is_empty() && id != current.id;
    let is_whole = || {
        current.arguments.trim_end().ends_with('}') && serde_json::from_str::<IgnoredAny>(&current.arguments).is_ok()
    };
    !name.is_empty() && (has_other_id || arguments.trim_start().starts_with('{') && is_whole())
}
