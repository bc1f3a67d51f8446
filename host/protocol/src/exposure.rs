//! How far beyond this user's loopback a client wants the hub to reach.

use std::net::IpAddr;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exposure {
    pub host: Option<Host>,
    /// Ask for the token on loopback too, for machines that other people log in to.
    pub requires_token: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Host {
    Lan,
    Address(IpAddr),
}

impl Exposure {
    pub fn from_env() -> anyhow::Result<Self> {
        let variable = |name| std::env::var(name).unwrap_or_default().trim().to_ascii_lowercase();
        let host = match variable("AGENT_UI_HOST").as_str() {
            "" | "localhost" => None,
            "lan" => Some(Host::Lan),
            text => match text.trim_matches(['[', ']']).parse::<IpAddr>() {
                Ok(address) if address.is_unspecified() => Some(Host::Lan),
                Ok(address) => (!address.is_loopback()).then_some(Host::Address(address)),
                Err(_) => {
                    return Err(anyhow!("AGENT_UI_HOST is {text:?}; expected lan, or an IP address of this machine"));
                }
            },
        };
        Ok(Self { host, requires_token: !matches!(variable("AGENT_UI_REQUIRE_TOKEN").as_str(), "" | "0" | "false") })
    }
}

/// This machine's IPv4 addresses, with the one that a phone on the same network would use first.
pub fn lan_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    best_first(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())))
}

fn best_first<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    const TUNNELS: [&str; 8] = ["tun", "tap", "utun", "wg", "tailscale", "zt", "ppp", "ipsec"];
    const BRIDGES: [&str; 12] =
        ["docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "virtualbox", "vmware", "cni", "podman", "lx"];
    let rank = |(name, address): (&str, IpAddr)| {
        let IpAddr::V4(v4) = address else { return None };
        let is_one_of = |kinds: &[&str]| kinds.iter().any(|kind| name.to_ascii_lowercase().starts_with(kind));
        let order = (is_one_of(&BRIDGES), is_one_of(&TUNNELS), !v4.is_private(), v4.octets()[0] != 192);
        (!v4.is_loopback() && !v4.is_link_local()).then_some((order, address))
    };
    let mut ranked: Vec<_> = interfaces.filter_map(rank).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, address)| address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_network_comes_before_a_vpn_or_a_bridge() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("virbr0", "192.168.122.1"),
            ("tailscale0", "100.64.0.7"),
            ("eth1", "169.254.3.3"),
            ("wg0", "10.8.0.2"),
            ("wlan0", "10.0.0.23"),
            ("wlan0", "fe80::1"),
        ];
        let ranked = best_first(interfaces.into_iter().map(|(name, address)| (name, address.parse().unwrap())));
        let ranked: Vec<_> = ranked.iter().map(ToString::to_string).collect();
        assert_eq!(ranked, ["10.0.0.23", "10.8.0.2", "100.64.0.7", "192.168.122.1", "172.17.0.1"]);
    }
}
