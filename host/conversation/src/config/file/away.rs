//! Reads `[notify]` and `[public]`.

use std::time::Duration;

use agentui_base::Invalid;
use reqwest::Url;

use super::Section;
use crate::config::away::{Away, Notify, Public};

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn read(root: &Section) -> Result<Away, Invalid> {
    Ok(Away {
        notify: root.section("notify")?.as_ref().map(notify).transpose()?.unwrap_or_default(),
        public: root.section("public")?.as_ref().map(public).transpose()?,
    })
}

fn notify(section: &Section) -> Result<Notify, Invalid> {
    section.allow_only(&["command", "url", "after_seconds", "desktop"])?;
    let url = section.value("url", "must be an http:// or https:// address, in quotes", |item| {
        Url::parse(item.as_str()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    })?;
    let after = section.value("after_seconds", "must be a number from 0 to 86400, with no quotes", |item| {
        let seconds = item.as_float().or(item.as_integer().map(|whole| whole as f64))?;
        Duration::try_from_secs_f64(seconds).ok().filter(|after| *after <= LONGEST_WAIT)
    })?;
    let after = after.unwrap_or(Notify::default().after);
    Ok(Notify { desktop: section.flag("desktop")?, command: section.command("command")?, url, after })
}

fn public(section: &Section) -> Result<Public, Invalid> {
    section.allow_only(&["url", "port"])?;
    let has_next = |port: &u16| (1..u16::MAX).contains(port);
    let rule = r#"must be an https:// address with no path, as in "https://box.example.org:8443""#;
    let address = section.value("url", rule, |item| {
        let url = Url::parse(item.as_str()?).ok()?;
        let is_bare = url.scheme() == "https" && url.as_str() == format!("{}/", url.origin().ascii_serialization());
        // The host goes into headers, where other characters would mean something.
        let is_plain = |host: &&str| host.chars().all(|char| char.is_ascii_alphanumeric() || "-_.:[]".contains(char));
        let host = url.host_str().filter(is_plain).filter(|_| is_bare)?;
        Some((host.to_owned(), url.port_or_known_default().filter(has_next)?))
    })?;
    let rule = "must be a port from 1 to 65534, with no quotes; the preview frame takes the next";
    let port = section.value("port", rule, |item| u16::try_from(item.as_integer()?).ok().filter(has_next))?;
    let (host, outer_port) = section.required("url", address)?;
    Ok(Public { host, outer_port, port: section.required("port", port)? })
}
