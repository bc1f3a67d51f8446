//! The desk's records, in the storage that all of this browser's tabs share.

use agentui_core::desk::{Outgoing, Record};
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use crate::dom;

const DRAFT: &str = "agentui:draft:";
const SEEN: &str = "agentui:seen:";
const OUTGOING: &str = "agentui:outgoing:";
/// Release 0.1.0 kept its whole outbox as one list.
const OLD_OUTBOX: &str = "agentui:outbox";

pub fn load() -> Vec<Record> {
    let Ok(Some(storage)) = window().local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut records: Vec<_> = keys.filter_map(|key| read(&key, storage.get_item(&key).ok()?)).collect();
    for (outgoing, order) in dom::load::<Vec<Outgoing>>(OLD_OUTBOX).into_iter().flatten().zip(0..) {
        let record = Record::Outgoing(outgoing.ticket, Some(Box::new(Outgoing { order, ..outgoing })));
        save(&record);
        records.push(record);
    }
    storage.remove_item(OLD_OUTBOX).ok();
    records
}

pub fn save(record: &Record) {
    match record {
        Record::Draft(id, draft) => dom::store(&[DRAFT, id].concat(), draft.as_ref()),
        Record::Seen(id, seen) => dom::store(&[SEEN, id].concat(), seen.as_ref()),
        Record::Outgoing(ticket, outgoing) => dom::store(&format!("{OUTGOING}{ticket}"), outgoing.as_ref()),
    }
}

/// Hears what other tabs store.
pub fn follow(on_record: impl Fn(Record) + 'static) {
    // A page that comes back from the browser's cache has missed some, and would write over them.
    dom::listen_first("pageshow", |event: web_sys::Event| {
        if js_sys::Reflect::get(&event, &"persisted".into()).is_ok_and(|is_back| is_back.is_truthy()) {
            location().reload().ok();
        }
    });
    window_event_listener(leptos::ev::storage, move |event| {
        // What is there now, since this tab may have written after the event was queued.
        let current = |key: String| read(&key, window().local_storage().ok()??.get_item(&key).ok()?);
        event.key().and_then(current).into_iter().for_each(&on_record);
    });
}

fn read(key: &str, text: Option<String>) -> Option<Record> {
    fn parsed<T: DeserializeOwned>(text: Option<String>) -> Option<T> {
        serde_json::from_str(&text?).ok()
    }
    if let Some(id) = key.strip_prefix(DRAFT) {
        Some(Record::Draft(id.to_owned(), parsed(text)))
    } else if let Some(id) = key.strip_prefix(SEEN) {
        Some(Record::Seen(id.to_owned(), parsed(text)))
    } else {
        Some(Record::Outgoing(key.strip_prefix(OUTGOING)?.parse().ok()?, parsed(text)))
    }
}
