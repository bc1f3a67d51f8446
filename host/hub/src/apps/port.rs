//! The proxy's port for an app. It stays the same, because a browser keeps an app's storage by its port.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;

/// Away from where dev servers listen, and below the ports that a system hands out by itself.
const PORTS: Range<u16> = 31_000..32_000;

/// `own` is the app's port, if it has had one. `taken` are those of all apps, with the one used longest ago first.
pub fn bind(own: Option<u16>, taken: &[u16], target_port: u16) -> io::Result<(u16, TcpListener)> {
    // From the app's own port, so that a stand-in for it is also the same each time.
    let start = own.unwrap_or_else(|| PORTS.start + (getrandom::u32().unwrap_or(0) % PORTS.len() as u32) as u16);
    let fresh = (start..PORTS.end).chain(PORTS.start..start).filter(|port| !taken.contains(port));
    let mut candidates = own.into_iter().chain(fresh).chain(taken.iter().copied()).filter(|port| *port != target_port);
    let bound = candidates.find_map(|port| Some((port, TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?)));
    bound.ok_or_else(|| io::Error::other(format!("no port from {} to {} is free", PORTS.start, PORTS.end - 1)))
}
