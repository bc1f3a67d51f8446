//! A question as a file holds it: a spec, or a whole call of `ui_ask` or `ui_create` as in `examples/`.

use std::time::Duration;

use agentui_client::{CallError, Caller, Client, Prepared};
use agentui_protocol::Standing;
use agentui_tools::{Tool, ask, create};
use serde_json::Value;

use super::output::remark;

pub enum Written {
    Spec(Value),
    Ask(Value),
    Create(Value),
}

impl Written {
    pub fn of(mut json: Value) -> Self {
        match json["tool"].as_str().and_then(Tool::named) {
            Some(Tool::Ask) => Self::Ask(json["arguments"].take()),
            Some(Tool::Create) => Self::Create(json["arguments"].take()),
            _ => Self::Spec(json),
        }
    }

    /// Reads the question and the files that it names, and asks it under `id`.
    pub async fn ask(
        self,
        id: &str,
        client: &Client,
        caller: &Caller,
        can_open_browser: bool,
    ) -> Result<Standing, CallError> {
        let (prepared, wants_browser, template) = match self {
            Self::Spec(spec) => (Prepared::of_spec(caller, spec).await?, true, None),
            Self::Ask(arguments) => {
                let read = ask::read(caller, arguments, Duration::MAX).await?;
                (read.prepared, read.can_open_browser, None)
            }
            Self::Create(arguments) => {
                let read = create::read(client, caller, arguments).await?;
                (read.prepared, read.can_open_browser, read.template)
            }
        };
        let warnings = prepared.definition.spec.warnings();
        let created = client.create_as(id.to_owned(), caller, prepared, can_open_browser && wants_browser).await?;
        for warning in warnings {
            remark!("warning: {warning}");
        }
        if let Some(saved) = template
            && let Err(error) = client.note_use(saved, &caller.project, id).await
        {
            remark!("The widget will not remember this answer: {error:#}");
        }
        Ok(created.standing)
    }
}
