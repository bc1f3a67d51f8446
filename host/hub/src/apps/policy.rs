//! An app's content security policy, changed just enough to let in our frame and our script.

use super::guard::Visit;
use super::script;

/// These would keep the app out of the frame, or away from the proxy's plain HTTP.
const DROPPED: [&str; 3] = ["frame-ancestors", "sandbox", "upgrade-insecure-requests"];
/// The first of these that a policy has decides about a script element.
const FOR_SCRIPTS: [&str; 3] = ["script-src-elem", "script-src", "default-src"];

/// A header can hold several policies.
pub fn admit_us(policies: &str, visit: &Visit) -> String {
    policies.split(',').map(|policy| amend(policy, visit)).collect::<Vec<_>>().join(", ")
}

fn amend(policy: &str, visit: &Visit) -> String {
    let read = |directive: &str| {
        let mut words = directive.split_whitespace();
        let name = words.next()?.to_ascii_lowercase();
        let sources = words.flat_map(|source| [Some(source.to_owned()), through_proxy(source, visit)]).flatten();
        (!DROPPED.contains(&name.as_str())).then(|| (name, sources.collect()))
    };
    let mut directives: Vec<(String, Vec<String>)> = policy.split(';').filter_map(read).collect();
    let deciding = FOR_SCRIPTS.iter().find_map(|wanted| directives.iter().position(|(name, _)| name == wanted));
    if let Some(place) = deciding {
        let (name, mut sources) = directives[place].clone();
        sources.retain(|source| !source.eq_ignore_ascii_case("'none'"));
        // A nonce would turn off 'unsafe-inline', and under 'strict-dynamic' an address counts for nothing.
        sources.push(match sources.iter().any(|source| source.eq_ignore_ascii_case("'strict-dynamic'")) {
            true => format!("'nonce-{}'", visit.nonce),
            false => format!("{}{}", visit.origin, script::PATH),
        });
        match name.as_str() {
            "default-src" => directives.push(("script-src".to_owned(), sources)),
            _ => directives[place].1 = sources,
        }
    }
    directives.iter().map(|(name, sources)| format!("{name} {}", sources.join(" "))).collect::<Vec<_>>().join("; ")
}

/// For a source that names the app's own port, the same through the proxy.
fn through_proxy(source: &str, visit: &Visit) -> Option<String> {
    let address = source.strip_prefix("ws://").or(source.strip_prefix("http://")).unwrap_or(source);
    let path = visit.target.path_of(&format!("//{}", address.replace(":*", &format!(":{}", visit.target.port))))?;
    let origin =
        if source.starts_with("ws://") { visit.origin.replacen("http", "ws", 1) } else { visit.origin.clone() };
    Some(origin + &path)
}
