//! Where the hub listens beyond loopback, and the secrets that it checks. It only ever widens; stopping the hub ends that.

use std::net::IpAddr;
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use agentui_base::id;
use agentui_base::sync::lock;
use agentui_base::token::{Token, is_same_secret};
use agentui_conversation::config::away::Public;
use agentui_protocol::exposure::{Exposure, Host, lan_addresses};
use anyhow::Context;

use crate::{Hub, ports, web};

const INVITATION_LIFE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Gate {
    pub requires_token: bool,
    /// The addresses beyond loopback that are being served, best first.
    pub addresses: Vec<IpAddr>,
    /// The tunnel that is being listened for. It comes and goes with config.toml.
    pub public: Option<Public>,
    /// config.toml says that a tunnel leads to the hub's own ports, so nobody there counts as local.
    pub is_misrouted: bool,
    follows_lan: bool,
    invitations: Vec<(String, Instant)>,
}

impl Hub {
    pub(crate) fn gate(&self) -> MutexGuard<'_, Gate> {
        lock(&self.gate)
    }

    pub(crate) fn token(&self) -> Token {
        self.token.borrow().clone()
    }

    pub(crate) fn widen(self: &Arc<Self>, exposure: Exposure) -> anyhow::Result<()> {
        if exposure.requires_token && !std::mem::replace(&mut self.gate().requires_token, true) {
            // Tabs that came in without it have to show it now.
            self.token.send_modify(|_| {});
        }
        match exposure.host {
            None => {}
            Some(Host::Lan) => {
                self.gate().follows_lan = true;
                self.follow_lan();
            }
            Some(Host::Address(address)) => {
                self.listen_on(address).with_context(|| format!("cannot listen on {address}, from AGENT_UI_HOST"))?
            }
        }
        Ok(())
    }

    /// Picks up the addresses that the machine has gained, as a laptop does when it moves.
    pub(crate) fn follow_lan(self: &Arc<Self>) {
        if !self.gate().follows_lan {
            return;
        }
        let current = lan_addresses();
        for &address in &current {
            if let Err(error) = self.listen_on(address) {
                tracing::debug!("cannot listen on {address}: {error}");
            }
        }
        self.gate()
            .addresses
            .sort_by_key(|address| current.iter().position(|other| other == address).unwrap_or(usize::MAX));
    }

    fn listen_on(self: &Arc<Self>, address: IpAddr) -> std::io::Result<()> {
        let mut gate = self.gate();
        if !gate.addresses.contains(&address) {
            let (hub, ports) = (Arc::clone(self), ports::bind_pair(address, self.port)?);
            tokio::spawn(async move { web::serve(&hub, ports).await });
            gate.addresses.push(address);
        }
        Ok(())
    }
}

impl Gate {
    /// Whether a browser on this machine needs the token too.
    pub fn wants_token_here(&self) -> bool {
        self.requires_token || self.is_misrouted
    }

    /// A code that a browser trades for the token, once. A browser's command line is visible to every user.
    pub fn invite(&mut self) -> String {
        let code = id::random(26);
        self.invitations.retain(|(_, issued)| issued.elapsed() < INVITATION_LIFE);
        self.invitations.push((code.clone(), Instant::now()));
        code
    }

    pub fn redeem(&mut self, offered: &str) -> bool {
        let redeemed = self.invitations.extract_if(.., |(code, _)| is_same_secret(code, offered)).next();
        redeemed.is_some_and(|(_, issued)| issued.elapsed() < INVITATION_LIFE)
    }
}
