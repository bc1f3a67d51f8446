//! The address of a server on this machine.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use percent_encoding::percent_decode_str;

const LONGEST_URL: usize = 2_000;
const EXAMPLE: &str = "such as \"http://localhost:5173/pricing\"";

#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    /// In lower case, as it is sent in the Host header.
    pub host: String,
    pub port: u16,
    /// From the first slash, with the query and the fragment.
    pub path: String,
}

impl Target {
    /// Takes only the spellings that mean loopback everywhere. A name is never looked up, since it could resolve to
    /// another machine the next time.
    pub fn parse(url: &str) -> Result<Self, String> {
        let url = url.trim();
        if url.len() > LONGEST_URL || url.contains(|char: char| char.is_control() || char == '\\') {
            return Err(format!("expected an address of at most {LONGEST_URL} bytes, {EXAMPLE}"));
        }
        let rest = match url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#'])) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => rest,
            Some(_) => return Err(format!("only http:// can be shown, {EXAMPLE}. For an HTML file use \"path\"")),
            None => url,
        };
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|number| *number > 0 && !port.starts_with('+'))),
            None => (authority, Some(80)),
        };
        let host = host.to_ascii_lowercase();
        if addresses_of(&host).is_empty() {
            return Err(format!("the app must be on this machine, at localhost, 127.0.0.1 or [::1], {EXAMPLE}"));
        }
        let port = port.ok_or_else(|| format!("expected a port from 1 to 65535, {EXAMPLE}"))?;
        Ok(Self { host, port, path: if path.starts_with('/') { path.to_owned() } else { format!("/{path}") } })
    }

    pub fn authority(&self) -> String {
        if self.port == 80 { self.host.clone() } else { format!("{}:{}", self.host, self.port) }
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.authority())
    }

    pub fn url(&self) -> String {
        self.origin() + &self.path
    }

    /// Whether `path`, as a browser writes it, has this one's path and query.
    pub fn is_page(&self, path: &str) -> bool {
        let parts = |path: &str| -> [Vec<u8>; 2] {
            let page = path.split('#').next().unwrap_or_default();
            let (path, query) = page.split_once('?').unwrap_or((page, ""));
            [path.trim_end_matches('/'), query].map(|part| percent_decode_str(part).collect())
        };
        parts(&self.path) == parts(path)
    }

    /// Where to connect, in the order to try.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        addresses_of(&self.host).iter().map(|address| SocketAddr::new(*address, self.port)).collect()
    }

    /// The path of `url`, if that is on this server under any of the machine's own names.
    pub fn path_of(&self, url: &str) -> Option<String> {
        let absolute = url.strip_prefix("//").or(url.contains("://").then_some(url))?;
        let other = Self::parse(absolute).ok()?;
        let is_subdomain = |target: &Self| target.host.ends_with(".localhost");
        let is_same_host = other.host == self.host || !(is_subdomain(self) || is_subdomain(&other));
        (is_same_host && other.port == self.port).then_some(other.path)
    }
}

fn addresses_of(host: &str) -> &'static [IpAddr] {
    const BOTH: &[IpAddr] = &[IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|char| char.is_ascii_alphanumeric() || char == '-');
    match host {
        "127.0.0.1" => &BOTH[..1],
        "[::1]" => &BOTH[1..],
        "localhost" => BOTH,
        _ if host.strip_suffix(".localhost").is_some_and(|name| name.split('.').all(is_label)) => BOTH,
        _ => &[],
    }
}
