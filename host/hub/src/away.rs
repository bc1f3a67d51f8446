//! Following `[notify]` and `[public]` in config.toml, so that an edit needs no restart.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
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

    /// A file with a mistake in it may have been meant to shut a way in or out, so all of them are shut.
    pub(crate) async fn follow_config(self: &Arc<Self>) {
        let (mut serving, data) = (self.away.serving.lock().await, self.data.clone());
        let problem = match off_thread(move || Config::of_file(&data).map(|config| config.away)).await {
            Ok(away) => {
                self.follow_notify(away.notify);
                self.serve_public(away.public, &mut serving).await.err()
            }
            Err(invalid) => {
                self.follow_notify(Notify { command: None, url: None, ..self.away.notify() });
                self.stop_serving_public(&mut serving).await;
                Some(format!("{invalid}\nUntil that is put right, [public] is closed and [notify] sends nothing out."))
            }
        };
        if std::mem::replace(&mut *lock(&self.away.problem), problem.clone()) != problem
            && let Some(problem) = problem
        {
            tracing::warn!("config.toml is not in effect: {problem}");
        }
    }

    fn follow_notify(&self, notify: Notify) {
        self.notifier.note_settings(&self.away.notify(), &notify);
        *lock(&self.away.notify) = notify;
    }

    async fn stop_serving_public(&self, serving: &mut Option<JoinHandle<anyhow::Result<()>>>) {
        if let Some(task) = serving.take() {
            self.gate().public = None;
            // Tabs that came in that way have to show that they still may.
            self.token.send_modify(|_| {});
            task.abort();
            // Its ports are free once it has ended.
            task.await.ok();
        }
    }

    async fn serve_public(
        self: &Arc<Self>,
        wanted: Option<Public>,
        serving: &mut Option<JoinHandle<anyhow::Result<()>>>,
    ) -> Result<(), String> {
        // The tunnel then leads to the listeners that trust this machine, and no request there can be told from its own.
        let is_misrouted = wanted.as_ref().is_some_and(|public| public.port.abs_diff(self.port) <= 1);
        let was_misrouted = std::mem::replace(&mut self.gate().is_misrouted, is_misrouted);
        if is_misrouted && !was_misrouted {
            // Tabs that came in without the token have to show it now.
            self.token.send_modify(|_| {});
        }
        if self.gate().public != wanted {
            self.stop_serving_public(serving).await;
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
        let on_lan = self.gate().addresses.first().map(|&ip| format!("http://{}", SocketAddr::new(ip, self.port)));
        self.public_url().or(on_lan).unwrap_or_else(|| self.url())
    }

    pub(crate) fn public_url(&self) -> Option<String> {
        self.gate().public.as_ref().map(|public| Address::of(public, 0).origin(0))
    }

    pub(crate) fn away_status(&self) -> AwayStatus {
        AwayStatus {
            public_url: self.public_url(),
            config_problem: lock(&self.away.problem).clone(),
            notifications: self.notifier.attempts(&self.away.notify()),
        }
    }
}
