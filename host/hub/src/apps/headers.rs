//! Making a request look to the app as if the browser had come to it directly, and its reply fit for our frame.

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use encoding_rs::Encoding;

use super::guard::{self, COOKIE_PREFIX, MARK, Visit};
use super::html::Coding;
use super::policy;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The browser will show the reply as a page.
    Navigation,
    /// A script asks. It may be a service worker, which will show the reply as a page later.
    Script,
    Other,
}

pub fn purpose(request: &HeaderMap) -> Purpose {
    let [mode, destination] =
        ["sec-fetch-mode", "sec-fetch-dest"].map(|name| text(request, &HeaderName::from_static(name)));
    let accepts_html = text(request, &header::ACCEPT).is_some_and(|accepted| accepted.contains("text/html"));
    match (mode, destination) {
        (Some("navigate"), _) => Purpose::Navigation,
        (_, Some("empty")) => Purpose::Script,
        // Outside a secure context a browser does not say.
        (_, None) if accepts_html => Purpose::Navigation,
        _ => Purpose::Other,
    }
}

/// `None` unless the reply is a whole page of HTML. Some servers compress whatever they were asked for, and the error
/// names a compression that we cannot undo.
pub fn coding_of_page(response: &HeaderMap) -> Option<Result<Coding, &'static str>> {
    let media_type = text(response, &header::CONTENT_TYPE)?.to_ascii_lowercase();
    if !media_type.starts_with("text/html") || response.contains_key(header::CONTENT_RANGE) {
        return None;
    }
    let label = media_type.split(';').find_map(|parameter| parameter.trim().strip_prefix("charset="));
    let charset = label.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
    Some(match text(response, &header::CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase().as_str() {
        "" | "identity" => Ok(Coding { is_gzipped: false, charset }),
        "gzip" | "x-gzip" => Ok(Coding { is_gzipped: true, charset }),
        "br" => Err("Brotli"),
        "zstd" => Err("Zstandard"),
        _ => Err("one other than gzip"),
    })
}

/// Where a reply sends the browser, if that is not a page of the app's.
pub fn other_site<'a>(response: &'a HeaderMap, visit: &Visit) -> Option<&'a str> {
    let is_whole = |location: &&str| ["http://", "https://", "//"].iter().any(|start| location.starts_with(start));
    let is_own = |location: &&str| {
        visit.target.path_of(location).is_some() || format!("{location}/").starts_with(&format!("{}/", visit.origin))
    };
    text(response, &header::LOCATION).filter(is_whole).filter(|location| !is_own(location))
}

pub fn for_app(headers: &mut HeaderMap, visit: &Visit, purpose: Purpose) {
    drop_hop_by_hop(headers, headers.contains_key(header::UPGRADE));
    change(headers, header::HOST, |_| Some(visit.target.authority()));
    change(headers, header::ORIGIN, |origin| (origin != "null").then(|| visit.target.origin()));
    change(headers, header::REFERER, |referer| {
        let path = referer.strip_prefix(&visit.origin).filter(|path| path.starts_with('/'))?;
        Some(visit.target.origin() + path)
    });
    let own: Vec<_> = guard::cookies(headers).filter(|cookie| !cookie.starts_with(COOKIE_PREFIX.as_bytes())).collect();
    match HeaderValue::from_bytes(&own.join(&b"; "[..])).ok().filter(|cookies| !cookies.is_empty()) {
        Some(cookies) => headers.insert(header::COOKIE, cookies),
        None => headers.remove(header::COOKIE),
    };
    headers.insert(MARK, HeaderValue::from_static("1"));
    if purpose == Purpose::Script {
        let readable = |accepted: &str| if accepted.contains("gzip") { "gzip" } else { "identity" };
        change(headers, header::ACCEPT_ENCODING, |accepted| Some(readable(accepted).to_owned()));
    }
    if purpose == Purpose::Navigation {
        // The script has to go into it, so it must come whole and uncompressed.
        headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        remove(headers, [header::IF_NONE_MATCH, header::IF_MODIFIED_SINCE]);
    }
}

pub fn for_browser(headers: &mut HeaderMap, visit: &Visit, is_upgraded: bool, is_page: bool) {
    drop_hop_by_hop(headers, is_upgraded);
    change(headers, header::LOCATION, |location| Some(visit.origin.clone() + &visit.target.path_of(location)?));
    // It would blank the Origin of the app's own forms, which outside a secure context nothing else vouches for.
    change(headers, header::REFERRER_POLICY, |policy| (policy == "no-referrer").then(|| "same-origin".to_owned()));
    change(headers, header::SET_COOKIE, |cookie| Some(without_domain(cookie)));
    for name in [header::CONTENT_SECURITY_POLICY, header::CONTENT_SECURITY_POLICY_REPORT_ONLY] {
        change(headers, name, |policies| Some(policy::admit_us(policies, visit)));
    }
    // Clearing cookies would take the proxy's own with them, and those of every other port.
    remove(headers, [header::X_FRAME_OPTIONS, HeaderName::from_static("clear-site-data")]);
    let framing = format!("frame-ancestors {} {} 'self'", visit.page_origin, visit.holder_origin);
    let framing = HeaderValue::try_from(framing).unwrap_or(HeaderValue::from_static("frame-ancestors 'none'"));
    headers.append(header::CONTENT_SECURITY_POLICY, framing);
    // Gives the app a process of its own, so that it cannot freeze the form.
    headers.insert("origin-agent-cluster", HeaderValue::from_static("?1"));
    if is_page {
        remove(headers, [header::CONTENT_LENGTH, header::CONTENT_ENCODING, header::ETAG, header::LAST_MODIFIED]);
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
}

/// The browser is at another host name than the app believes, and would refuse a cookie for that one.
fn without_domain(cookie: &str) -> String {
    let is_domain = |attribute: &str| attribute.trim_start().to_ascii_lowercase().starts_with("domain=");
    let parts = cookie.split(';').enumerate().filter(|(place, part)| *place == 0 || !is_domain(part));
    parts.map(|(_, part)| part).collect::<Vec<_>>().join(";")
}

/// These describe one connection, and each side has its own.
fn drop_hop_by_hop(headers: &mut HeaderMap, is_upgrade: bool) {
    let [keep_alive, proxy_connection] = ["keep-alive", "proxy-connection"].map(HeaderName::from_static);
    remove(headers, [header::CONNECTION, keep_alive, proxy_connection, header::PROXY_AUTHORIZATION, header::TE]);
    if is_upgrade {
        headers.insert(header::CONNECTION, HeaderValue::from_static("Upgrade"));
    } else {
        headers.remove(header::UPGRADE);
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn remove(headers: &mut HeaderMap, names: impl IntoIterator<Item = HeaderName>) {
    for name in names {
        headers.remove(name);
    }
}

/// Replaces each value of a header for which `new` gives another.
fn change(headers: &mut HeaderMap, name: HeaderName, new: impl Fn(&str) -> Option<String>) {
    let header::Entry::Occupied(mut values) = headers.entry(name) else { return };
    for value in values.iter_mut() {
        let changed = str::from_utf8(value.as_bytes()).ok().and_then(&new);
        if let Some(changed) = changed.and_then(|text| HeaderValue::try_from(text).ok()) {
            *value = changed;
        }
    }
}
