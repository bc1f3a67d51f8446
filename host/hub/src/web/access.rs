//! Who may talk to the hub over HTTP. Loopback is the security model; anyone else needs the token.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use agentui_base::token::is_same_secret;
use agentui_conversation::config::away::Public;
use axum::extract::{ConnectInfo, FromRequestParts, Query, RawPathParams, Request, State};
use axum::http::uri::Authority;
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use crate::Hub;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
pub const NEEDS_TOKEN: &str = "This needs AgentUI's token. Use the link from `agentui open` or `agentui status`.";

/// The host and port that the browser used, which differ from the hub's own when a port is forwarded.
#[derive(Debug, Clone)]
pub struct Address {
    host: String,
    port: u16,
    is_secure: bool,
}

/// Marks a request that came through a tunnel, with the address that config.toml gives for it.
#[derive(Clone)]
pub struct Tunnelled(pub Address);

impl Address {
    pub fn of(public: &Public, offset: u16) -> Self {
        Self { host: public.host.clone(), port: public.outer_port + offset, is_secure: true }
    }

    /// The origin on the port `offset` away from this one.
    pub fn origin(&self, offset: i16) -> String {
        match self.port.saturating_add_signed(offset) {
            443 if self.is_secure => format!("https://{}", self.host),
            port => format!("{}://{}:{port}", if self.is_secure { "https" } else { "http" }, self.host),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Peer {
    pub has_token: bool,
    /// By the socket's address and the listener, which no header can change.
    pub is_loopback: bool,
}

impl Peer {
    pub fn is_admitted(self, hub: &Hub) -> bool {
        self.has_token || self.is_loopback && !hub.gate().requires_token
    }
}

/// For every request: the Host and Origin checks, and finding out who the peer is.
pub async fn identify(
    State(hub): State<Arc<Hub>>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let address = match check_origin(&hub, &request) {
        Ok(address) => address,
        Err(why) => return (StatusCode::FORBIDDEN, why).into_response(),
    };
    if parameter(&request, "invitation").is_some_and(|code| hub.gate().redeem(&code)) {
        return Redirect::to(&hub.token().link(&format!("{}{}", address.origin(0), request.uri().path())))
            .into_response();
    }
    let bearer =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let offered = bearer.map(str::to_owned).or_else(|| parameter(&request, "token"));
    let is_tunnelled = request.extensions().get::<Tunnelled>().is_some();
    let peer = Peer {
        has_token: offered.is_some_and(|offered| hub.token().is(&offered)),
        is_loopback: from.ip().to_canonical().is_loopback() && !is_tunnelled && !hub.gate().is_misrouted,
    };
    request.extensions_mut().insert(address);
    request.extensions_mut().insert(peer);
    next.run(request).await
}

pub async fn require_admission(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Response {
    if !is_admitted(&hub, &request) {
        return (StatusCode::UNAUTHORIZED, NEEDS_TOKEN).into_response();
    }
    // Checked here, so that no route about a question can forget it.
    let has_token = request.extensions().get::<Peer>().is_some_and(|peer| peer.has_token);
    let (mut parts, body) = request.into_parts();
    let named = RawPathParams::from_request_parts(&mut parts, &()).await;
    let access = named.iter().flatten().try_for_each(|(_, value)| hub.board().check_access(value, has_token));
    match access {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) => error.into_response(),
    }
}

/// For routes whose second segment is a question's id. That question's read-only key opens them too.
pub async fn require_key(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Response {
    let question_id = request.uri().path().split('/').nth(2).unwrap_or_default();
    let has_key = parameter(&request, "key").is_some_and(|key| is_same_secret(&hub.token().key_for(question_id), &key));
    if has_key { next.run(request).await } else { require_admission(State(hub), request, next).await }
}

fn is_admitted(hub: &Hub, request: &Request) -> bool {
    request.extensions().get::<Peer>().is_some_and(|peer| peer.is_admitted(hub))
}

fn parameter(request: &Request, name: &str) -> Option<String> {
    Query::<HashMap<String, String>>::try_from_uri(request.uri()).ok()?.0.remove(name)
}

pub fn check_origin(hub: &Hub, request: &Request) -> Result<Address, &'static str> {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let only_reads = matches!(*request.method(), Method::GET | Method::HEAD) && text(header::UPGRADE).is_none();
    let check = |own: &str| match text(header::ORIGIN) {
        Some(origin) if !only_reads && !origin.eq_ignore_ascii_case(own) => {
            Err("AgentUI takes no requests from other origins.")
        }
        Some(_) | None => Ok(()),
    };
    // A proxy may put anything in Host. Whatever name led here, the peer needs the token.
    if let Some(Tunnelled(address)) = request.extensions().get() {
        return check(&address.origin(0)).map(|()| address.clone());
    }
    let host = text(header::HOST).unwrap_or_default();
    // A fixed list, because a name that merely resolves to this machine may be anyone's.
    let is_ours = |name: &str| {
        LOOPBACK_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
            || name
                .trim_matches(['[', ']'])
                .parse::<IpAddr>()
                .is_ok_and(|address| hub.gate().addresses.contains(&address))
    };
    let known = host.parse::<Authority>().ok().filter(|authority| !host.contains('@') && is_ours(authority.host()));
    let authority = known.ok_or("AgentUI does not answer to this host name.")?;
    check(&format!("http://{host}"))?;
    Ok(Address { host: authority.host().to_owned(), port: authority.port_u16().unwrap_or(80), is_secure: false })
}
