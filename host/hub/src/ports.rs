//! The hub's pair of ports. A data folder picks its own once, so that its address stays the same.

use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Instant;

use agentui_base::Channel;
use agentui_store as store;
use anyhow::{Context, bail};
use rusqlite::Connection;
use tokio::net::TcpListener;
use tokio::time::sleep;

use crate::lifetime::FOLDER_CHECK_EVERY;
use crate::settings::Settings;

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

pub struct Ports {
    pub number: u16,
    pub shell: TcpListener,
    pub frame: TcpListener,
}

/// A new folder may stand where one was just deleted, and then it waits for that folder's hub to let go of the ports.
pub async fn bind(
    channel: Channel,
    settings: &Settings,
    db: &Connection,
    is_new_folder: bool,
) -> anyhow::Result<Ports> {
    let pairs: Vec<u16> = channel.ports().step_by(2).collect();
    let wanted = match settings.port {
        Some(port) => port,
        None => {
            let picked = || pairs[getrandom::u32().unwrap_or(0) as usize % pairs.len()].to_string();
            store::setting(db, "port", picked)?.parse().context("the stored port is not a number")?
        }
    };
    let started = Instant::now();
    let error = loop {
        match bind_pair(LOOPBACK, wanted) {
            Ok(ports) => return Ok(ports),
            Err(_) if is_new_folder && started.elapsed() < FOLDER_CHECK_EVERY * 3 / 2 => {
                sleep(FOLDER_CHECK_EVERY / 20).await
            }
            Err(error) => break format!("cannot listen on ports {wanted} and {}: {error}", wanted + 1),
        }
    };
    if settings.is_port_pinned {
        bail!("{error}. Free them, or change AGENT_UI_PORT");
    }
    // In a fixed order, so that the stand-in is also the same from one start to the next.
    for other in (wanted..u16::MAX).step_by(2).skip(1).take(pairs.len()) {
        if let Ok(ports) = bind_pair(LOOPBACK, other) {
            tracing::warn!("{error}; using {other} for now");
            return Ok(ports);
        }
    }
    bail!("{error}, nor on any nearby. Set AGENT_UI_PORT to a free pair")
}

pub fn bind_pair(address: IpAddr, number: u16) -> io::Result<Ports> {
    let listen = |port| {
        let listener = std::net::TcpListener::bind((address, port))?;
        listener.set_nonblocking(true)?;
        TcpListener::from_std(listener)
    };
    Ok(Ports { number, shell: listen(number)?, frame: listen(number + 1)? })
}
