//! Who may use an app's proxy. All of it is checked before the request's Host and Origin are rewritten.

use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;

use agentui_base::id;
use agentui_base::token::is_same_secret;
use agentui_core::preview::app::Target;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;
use crate::Hub;
use crate::web::access;

/// On every request that the proxy makes.
pub const MARK: HeaderName = HeaderName::from_static("x-agentui-proxy");
/// Cookies take no notice of ports, so each app's has its own name.
pub const COOKIE_PREFIX: &str = "agentui_app_";

/// An admitted request. The origins are those that the browser uses, which differ when ports are forwarded.
pub struct Visit {
    pub target: Target,
    pub origin: String,
    pub page_origin: String,
    /// That of the empty page which lies between ours and the app.
    pub holder_origin: String,
    /// Lets our script past a policy that takes no addresses.
    pub nonce: String,
}

pub enum Verdict {
    Admit(Visit),
    Reply(Box<Response>),
}

pub(super) fn judge(hub: &Hub, app: &App, from: SocketAddr, request: &Request) -> Verdict {
    let reply = |response: Response| Verdict::Reply(Box::new(response));
    let visit = match check(hub, app, request) {
        Ok(visit) => visit,
        Err(why) => return reply((StatusCode::FORBIDDEN, why).into_response()),
    };
    let cookie_name = format!("{COOKIE_PREFIX}{}=", app.port);
    let is_trusted = from.ip().to_canonical().is_loopback() && !hub.gate().requires_token;
    let mut offered = cookies(request.headers()).filter_map(|cookie| cookie.strip_prefix(cookie_name.as_bytes()));
    if is_trusted || offered.any(|pass| is_same_secret(&app.pass(hub), &String::from_utf8_lossy(pass))) {
        Verdict::Admit(visit)
    } else {
        reply((StatusCode::UNAUTHORIZED, "Open this app from its question in AgentUI.").into_response())
    }
}

/// What to set in a browser that offers the app's pass. A cookie reaches every port of its host, so the holder can set
/// it, and the pass is never in an address that the app's service worker could read.
pub(super) fn cookie_for(hub: &Hub, app: &App, offered: &str) -> Option<String> {
    is_same_secret(&app.pass(hub), offered)
        .then(|| format!("{COOKIE_PREFIX}{}={offered}; Path=/; HttpOnly; SameSite=Lax", app.port))
}

fn check(hub: &Hub, app: &App, request: &Request) -> Result<Visit, &'static str> {
    let headers = request.headers();
    // The hub checks the Host. The Origin is checked below, on reads too.
    let mut host_only = Request::default();
    host_only.headers_mut().extend(headers.get(header::HOST).map(|host| (header::HOST, host.clone())));
    access::check_origin(hub, &host_only)?;
    let [origin, page_origin, holder_origin] =
        [app.port, hub.port, hub.port + 1].map(|port| origin_for(headers, app.port, port));
    // Under `Referrer-Policy: no-referrer` the app's own forms have no origin, and the browser vouches for them.
    let is_vouched_for = headers.get("sec-fetch-site").is_some_and(|site| site == "same-origin");
    let is_own = |given: &[u8]| given.eq_ignore_ascii_case(origin.as_bytes()) || given == b"null" && is_vouched_for;
    if !headers.get_all(header::ORIGIN).iter().all(|given| is_own(given.as_bytes())) {
        return Err("AgentUI takes no requests from other origins.");
    }
    if headers.contains_key(MARK) || request.method() == Method::CONNECT || request.uri().authority().is_some() {
        return Err("This port leads to one app, and nowhere else.");
    }
    if !app.is_wanted(&mut hub.board()) {
        return Err("No open question shows this app.");
    }
    if !app.is_allowed.load(Relaxed) {
        return Err("Press \"Show this app\" in AgentUI first.");
    }
    Ok(Visit { target: app.target.clone(), origin, page_origin, holder_origin, nonce: id::random(24) })
}

/// Where the browser finds our port `wanted`, given a checked request that came to our port `reached`. A tunnel may
/// move the ports, as long as it moves them all by the same amount.
pub fn origin_for(headers: &HeaderMap, reached: u16, wanted: u16) -> String {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()?.parse::<Authority>().ok());
    let (name, port) =
        host.as_ref().map_or(("127.0.0.1", reached), |host| (host.host(), host.port_u16().unwrap_or(80)));
    format!("http://{name}:{}", i32::from(port) - i32::from(reached) + i32::from(wanted))
}

/// Each `name=value`. They are bytes, because a browser sends an app's cookies back as it was given them.
pub fn cookies(headers: &HeaderMap) -> impl Iterator<Item = &[u8]> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';')).map(<[u8]>::trim_ascii)
}

/// For the hub's own ports. The proxy vouches for its app's origin, so through it an app could use the API of any hub,
/// by a tunnel or under another data folder.
pub async fn refuse_proxied(request: Request, next: Next) -> Response {
    if request.headers().contains_key(MARK) {
        return (StatusCode::FORBIDDEN, "AgentUI cannot be shown as an app.").into_response();
    }
    next.run(request).await
}
