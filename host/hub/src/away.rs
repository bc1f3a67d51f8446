//! Following `[notify]` and `[public]` in config.toml, so that an edit needs no restart.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentui_base::runtime::off_thread;
use agentui_base::sync::lock;
use agentui_conversation::config::Config;
use agentui_conversation::config::away::{Notify, Public};
use agentui_protocol::away::AwayStatus;
use tokio::task::JoinHandle;

use crate::web::access::Address;
use crate::{Hub, ports, web};

const READ_EVERY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Away {
    /// From the last reading that succeeded.
    notify: Mutex<Notify>,
    problem: Mutex<Option<String>>,
    /// The task that has the public listeners. One reading at a time holds this.
    serving: tokio::sync::Mutex<Option<JoinHandle<anyhow::Result<()>>>>,
}

impl Away {
    pub fn notify(&self) -> Notify {
        lock(&self.notify).clone()
    }
}

impl Hub {
    pub(crate) async fn keep_following_config(self: &Arc<Self>) -> Infallible {
        loop {
            tokio::time::sleep(READ_EVERY).await;
            self.follow_config().await;
        }
    }

    /// A file with a mistake in it changes nothing.
    pub(crate) async fn follow_config(self: &Arc<Self>) {
        let (mut serving, data) = (self.away.serving.lock().await, self.data.clone());
        let problem = match off_thread(move || Config::of_file(&data).map(|config| config.away)).await {
            Ok(away) => {
                self.notifier.note_settings(&self.away.notify(), &away.notify);
                *lock(&self.away.notify) = away.notify;
                self.serve_public(away.public, &mut serving).await.err()
            }
            Err(invalid) => Some(invalid.to_string()),
        };
        *lock(&self.away.problem) = problem;
    }

    async fn serve_public(
        self: &Arc<Self>,
        wanted: Option<Public>,
        serving: &mut Option<JoinHandle<anyhow::Result<()>>>,
    ) -> Result<(), String> {
        // The tunnel then leads to the listeners that trust this machine, and no request there can be told from its own.
        let is_misrouted = wanted.as_ref().is_some_and(|public| public.port.abs_diff(self.port) <= 1);
        let was_misrouted = std::mem::replace(&mut self.gate().is_misrouted, is_misrouted);
        let withdrawn = self.gate().public.take_if(|public| Some(&*public) != wanted.as_ref());
        if withdrawn.is_some() || is_misrouted && !was_misrouted {
            // Tabs that came in that way have to show that they still may.
            self.token.send_modify(|_| {});
        }
        if let Some(task) = serving.take_if(|_| self.gate().public.is_none()) {
            task.abort();
            // Its ports are free once it has ended.
            task.await.ok();
        }
        let Some(public) = wanted.filter(|_| serving.is_none()) else { return Ok(()) };
        let (shell, frame) = (public.port, public.port + 1);
        if is_misrouted {
            let own = self.port;
            return Err(format!(
                "public.port must not meet the hub's own ports, {own} and {}. Until it is changed, every browser needs the token",
                own + 1
            ));
        }
        let ports = ports::bind_pair(Ipv4Addr::LOCALHOST.into(), shell)
            .map_err(|error| format!("cannot listen on ports {shell} and {frame}, from public.port: {error}"))?;
        self.gate().public = Some(public.clone());
        let hub = Arc::clone(self);
        *serving = Some(tokio::spawn(async move { web::tunnel::serve(&hub, ports, &public).await }));
        Ok(())
    }

    /// The address at which a person who is elsewhere is most likely to reach the inbox.
    pub(crate) fn url_from_afar(&self) -> String {
        let gate = self.gate();
        let on_lan = gate.addresses.first().map(|&ip| format!("http://{}", std::net::SocketAddr::new(ip, self.port)));
        gate.public.as_ref().map(|public| Address::of(public, 0).origin(0)).or(on_lan).unwrap_or_else(|| self.url())
    }

    pub(crate) fn away_status(&self) -> AwayStatus {
        AwayStatus {
            public_url: self.gate().public.as_ref().map(|public| Address::of(public, 0).origin(0)),
            config_problem: lock(&self.away.problem).clone(),
            notifications: self.notifier.attempts(&self.away.notify()),
        }
    }
}
