//! Putting a new question in front of the person.

use agentui_base::id;
use agentui_base::runtime::off_thread;
use agentui_core::question::Definition;
use agentui_core::read::Problems;
use agentui_core::wire::Asker;
use agentui_evidence::{computed, project};
use agentui_protocol::{Audience, NewQuestion, Request, Response, Standing};

use crate::{CallError, Caller, Client, Prepared, app, browser};

#[derive(Debug)]
pub struct Created {
    pub standing: Standing,
    /// About the starting values that did not fit.
    pub warnings: Problems,
    pub browser_opened: bool,
    /// A tab is open, or on its way.
    pub has_audience: bool,
}

impl Client {
    pub async fn create(
        &self,
        caller: &Caller,
        prepared: Prepared,
        can_open_browser: bool,
    ) -> Result<Created, CallError> {
        self.create_as(id::for_question(), caller, prepared, can_open_browser).await
    }

    /// If a question already has this id, that one is given and nothing is made.
    pub async fn create_as(
        &self,
        id: String,
        caller: &Caller,
        prepared: Prepared,
        can_open_browser: bool,
    ) -> Result<Created, CallError> {
        let Prepared { mut definition, values, assets, sequel } = prepared;
        app::try_out(&definition.spec, caller.can_read_files).await?;
        if definition.module.is_some() && definition.spec.preview.is_app() {
            return Err(Problems::one("previewModule", Definition::MODULE_OR_APP).into());
        }
        computed::try_out(&mut definition.spec, &assets, &values).await??;
        let (asker, can_open_browser) = (self.asker(caller).await, can_open_browser && browser::is_allowed());
        let new = NewQuestion { id, asker, definition, values, assets, can_open_browser, sequel };
        let (standing, warnings, audience) = match self.link.request(Request::Create(Box::new(new))).await? {
            Response::Created { standing, warnings, audience } => (self.complete(*standing).await, warnings, audience),
            other => return Err(other.into()),
        };
        let browser_opened = audience == Audience::OpenOne && self.open_browser(&standing).await;
        let has_audience = browser_opened || matches!(audience, Audience::Tab | Audience::TabOpening);
        Ok(Created { standing, warnings, browser_opened, has_audience })
    }

    pub(crate) async fn asker(&self, caller: &Caller) -> Asker {
        let folder = caller.project.clone();
        Asker {
            id: self.agent_id().to_owned(),
            name: caller.name.clone(),
            project: caller.project.to_string_lossy().into_owned(),
            branch: off_thread(move || project::branch(&folder)).await,
        }
    }

    pub(crate) async fn open_browser(&self, standing: &Standing) -> bool {
        let url = if standing.needs_token { self.with_invitation(&standing.url).await } else { standing.url.clone() };
        let is_opened = browser::open(&url).await;
        if !is_opened {
            self.link.request_if_running(Request::BrowserFailed).await;
        }
        is_opened
    }
}
