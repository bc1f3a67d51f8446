//! A note's card: an editor while it is held, and a thread once it has been sent.

use agentui_core::content::diff::changed_words;
use agentui_core::content::unseen::{self, Setting};
use agentui_core::desk::{Act, Field};
use agentui_core::question::{Annotation, Author, Note, NoteStage, Reply, Side, Timestamp};
use agentui_core::text::escape_html;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::notes::{Cards, Notes};
use crate::hub::api;
use crate::parts::live;
use crate::preview::app::element;
use crate::question::{self, Session};
use crate::{dom, focus, keys};

pub fn card(notes: Notes, key: String, cards: Cards) -> AnyView {
    let (session, card, home) = (notes.session, NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let note = follow(session, key.clone(), false);
    let (name, own_key) = (format!("card-{}", dom::unique_key()), key.clone());
    Effect::new(move |_| {
        let entry = (own_key.clone(), card.get()?.into(), home.get()?.into());
        cards.try_update(|cards| cards.push(entry))
    });
    // The card has left its wrapper, which is all that Leptos would remove.
    let selector = format!("#{name}");
    on_cleanup(move || {
        cards.try_update(|cards| cards.retain(|(known, ..)| *known != key));
        dom::find(&selector).iter().for_each(|card| card.remove());
    });
    let is_held = Memo::new(move |_| note.read().stage == NoteStage::Held);
    let is_unfolded = RwSignal::new(false);
    let is_folded = move || note.read().annotation.resolved && !is_unfolded.get();
    let heading = Memo::new(move |_| heading(&note.read(), notes.fingerprint == 0));
    let subject = Memo::new(move |_| subject(&note.read()));
    let inside = move || {
        let draw = if is_held.get() { editor } else { thread };
        untrack(|| draw(session, note))
    };
    view! {
        <div node_ref=home>
            <div class="note-card" class:sent=move || !is_held.get() class:folded=is_folded id=name data-thread=move || note.read().annotation.id.clone() tabindex="-1" node_ref=card>
                <div class="note-heading">
                    <span inner_html=heading></span>
                    <button class="quiet small" hidden=move || !note.read().annotation.resolved on:click=move |_| is_unfolded.set(!is_unfolded.get())>
                        {live(move || if is_unfolded.get() { "Hide" } else { "Show" })}
                    </button>
                </div>
                <div class="subject" inner_html=subject></div>
                {untrack(|| element::description(&note.get()))}
                {live(inside)}
            </div>
        </div>
    }
    .into_any()
}

/// The note with this key. It stays as it last was while its card is being taken down.
fn follow(session: Session, key: String, is_answer: bool) -> Memo<Note> {
    Memo::new(move |last: Option<&Note>| {
        let notes = session.notes.read();
        notes
            .iter()
            .rfind(|note| note.key == key && note.to.is_some() == is_answer)
            .or(last)
            .cloned()
            .unwrap_or_default()
    })
}

fn heading(note: &Note, is_unplaced: bool) -> String {
    let annotation = &note.annotation;
    let is_outdated = annotation.outdated || is_unplaced && annotation.block.is_some() && note.round == 0;
    let is_rewritten = note.rewrite.as_ref().is_some_and(|rewrite| !rewrite.was.is_empty());
    let pills = [
        (is_outdated && is_rewritten, "warn", "Changed since"),
        (is_outdated && !is_rewritten, "warn", "On an earlier version"),
        (annotation.resolved, "plain", "Resolved"),
        (note.stage == NoteStage::Sending, "plain", "Sending…"),
    ];
    let pills = pills
        .iter()
        .filter(|(is_so, ..)| *is_so)
        .map(|(_, tone, text)| format!("<span class=\"pill {tone}\">{text}</span>"));
    let lines = note.rewrite.as_ref().filter(|_| is_rewritten).map(|rewrite| rewrite.lines).or(annotation.lines);
    let within =
        Annotation { lines, side: annotation.side, region: annotation.region, ..Annotation::default() }.place();
    // An element's place is long, and is set out below.
    let place = if annotation.element.is_some() { "on an element".to_owned() } else { within };
    // The style sheet leaves the file out where the card is inside it.
    let comma = if place.is_empty() { "" } else { ", " };
    let file =
        annotation.file.as_ref().map(|file| format!("<span class=\"in-file\">{}{comma}</span>", escape_html(file)));
    format!("<bdi>Note {}{}</bdi>{}", file.unwrap_or_default(), escape_html(&place), pills.collect::<String>())
}

/// What it is about: its lines before and after the agent changed them, or else its quote.
fn subject(note: &Note) -> String {
    match (&note.rewrite, &note.annotation.quote) {
        (Some(rewrite), _) if !rewrite.was.is_empty() => {
            side_by_side(["When you wrote this", "Now"], &rewrite.was, &rewrite.now)
        }
        (_, Some(quote)) => format!("<blockquote dir=\"auto\">{}</blockquote>", escape_html(quote)),
        (_, None) => String::new(),
    }
}

fn side_by_side(titles: [&str; 2], was: &str, now: &str) -> String {
    let half = |class: &str, title: &str, text: &str, other: &str| {
        let (others, shown) = (other.split('\n').collect::<Vec<_>>(), |text| unseen::to_html(text, Setting::Code));
        let line = |(place, line): (usize, &'_ str)| {
            let changed =
                others.get(place).filter(|_| !other.contains(line)).and_then(|other| changed_words(line, other));
            let span = changed.unwrap_or_default();
            [0..span.start, span.clone(), span.end..line.len()].map(|part| line[part].to_owned())
        };
        let lines: Vec<[String; 3]> = text.split('\n').enumerate().map(line).collect();
        let lines = lines.iter().map(|[before, changed, after]| {
            format!("{}<mark>{}</mark>{}\n", shown(before), shown(changed), shown(after))
        });
        let lines = if text.is_empty() { "<i>Nothing</i>".to_owned() } else { lines.collect() };
        format!("<div class=\"{class}\"><small>{title}</small><pre>{lines}</pre></div>")
    };
    format!("<div class=\"sides\">{}{}</div>", half("was", titles[0], was, now), half("now", titles[1], now, was))
}

fn button(
    text: &'static str,
    class: &'static str,
    is_hidden: impl Fn() -> bool + Send + Sync + 'static,
    press: impl Fn() + 'static,
) -> AnyView {
    let (is_hidden, press): (Signal<bool>, Box<dyn Fn()>) = (Signal::derive(is_hidden), Box::new(press));
    plain_button(text, class, is_hidden, press)
}

/// Apart from the generic part, so that it is in the wasm once.
fn plain_button(text: &'static str, class: &'static str, is_hidden: Signal<bool>, press: Box<dyn Fn()>) -> AnyView {
    let on_click = move |click: MouseEvent| {
        // The button may be about to go, and the focus must stay with its note.
        let card = dom::target(&click).and_then(|target| target.closest(".note-card").ok()?);
        card.iter().for_each(|card| focus::quietly(card.unchecked_ref()));
        press();
    };
    view! { <button class=class hidden=is_hidden on:click=on_click>{text}</button> }.into_any()
}

fn field(session: Session, note: Memo<Note>, is_suggestion: bool) -> AnyView {
    let Note { key, to, annotation, .. } = note.get_untracked();
    let (id, label, field) = match (is_suggestion, to) {
        (true, _) => (format!("suggestion-{key}"), "Suggested text".to_owned(), Field::Suggestion(key.clone())),
        (false, Some(_)) => (format!("note-{key}"), "Your reply".to_owned(), Field::Note(key.clone())),
        (false, None) => (format!("note-{key}"), format!("Note {}", annotation.place()), Field::Note(key.clone())),
    };
    let hint = match (is_suggestion, &annotation.element) {
        (true, _) => "Nothing: the lines are to be deleted",
        (false, Some(_)) => "Write or adjust something to send it",
        (false, None) => "It goes with your answer",
    };
    let text = Memo::new(move |_| {
        let annotation = &note.read().annotation;
        if is_suggestion { annotation.suggestion.clone().unwrap_or_default() } else { annotation.text.clone() }
    });
    let on_key = move |event: KeyboardEvent| {
        let is_escape = event.key() == "Escape" && !keys::is_composing(&event);
        // Here the chord finishes the note, and never the question.
        if keys::is_submit(&event) || is_escape {
            event.prevent_default();
            event_target::<HtmlElement>(&event).blur().ok();
            if is_escape && note.try_with_untracked(Note::is_blank) == Some(true) {
                session.act(Act::RemoveNote(key.clone()));
            }
        }
    };
    view! {
        <textarea
            id=id
            class:suggestion=is_suggestion
            rows="1"
            dir="auto"
            spellcheck=(!is_suggestion).to_string()
            aria-label=label
            placeholder=hint
            readonly=move || !session.is_open()
            prop:value=text
            on:input=move |event| session.act(Act::Write(field.clone(), event_target_value(&event)))
            on:paste=move |event| question::attach(session, &event, event.clipboard_data())
            on:drop=move |event| question::attach(session, &event, event.data_transfer())
            on:keydown=on_key
        ></textarea>
    }
    .into_any()
}

fn editor(session: Session, note: Memo<Note>) -> AnyView {
    let is_suggesting = Memo::new(move |_| note.read().annotation.suggestion.is_some());
    let key = move || note.read_untracked().key.clone();
    let cannot_suggest = move || {
        let annotation = &note.read().annotation;
        is_suggesting.get() || annotation.lines.is_none() || annotation.outdated || annotation.side == Some(Side::Old)
    };
    let withdraw_suggestion = move || {
        let mut annotation = note.get_untracked().annotation;
        annotation.suggestion = None;
        session.act(Act::AmendNote(key(), Box::new(annotation)));
    };
    // A hook's agent hears nothing until the answer.
    let cannot_send = move || note.read().is_blank() || session.row.read().hook.is_some();
    let problem = RwSignal::new(None::<String>);
    view! {
        {field(session, note, false)}
        {element::styles(&note.get_untracked())}
        {live(move || is_suggesting.get().then(|| view! { <small>"Replace the whole of those lines with"</small>{untrack(|| field(session, note, true))} }))}
        <div class="note-actions" hidden=move || !session.is_open()>
            {button("Send now", "small", cannot_send, move || session.act(Act::SendNotes(vec![key()])))}
            {button("Suggest an edit", "quiet small", cannot_suggest, move || suggest(session, note, problem))}
            {button("Drop the suggestion", "quiet small", move || !is_suggesting.get(), withdraw_suggestion)}
            {button("Remove", "quiet small", || false, move || session.act(Act::RemoveNote(key())))}
        </div>
        {crate::parts::problem(problem.into())}
    }
    .into_any()
}

/// Starts from the source of the note's lines, which the hub has.
fn suggest(session: Session, note: Memo<Note>, problem: RwSignal<Option<String>>) {
    let (address, note) = (format!("/api/session/{}/source", session.id.read_value()), note.get_untracked());
    let Annotation { file, lines, .. } = &note.annotation;
    let place =
        json!({ "round": note.round, "at": note.at, "after": note.after, "file": file, "lines": lines, "text": "" });
    spawn_local(async move {
        let reply = api::post(&address, &place).await;
        let text = reply
            .and_then(|text| text.as_str().map(str::to_owned).ok_or("These lines are not all in the diff.".into()));
        problem.try_set(text.as_ref().err().cloned());
        if let Ok(text) = text {
            session.act(Act::Write(Field::Suggestion(note.key.clone()), text));
            dom::after_redraw(move || _ = dom::focus(&format!("#suggestion-{}", note.key)));
        }
    });
}

/// One message of a thread, or of the comments. An agent's has been made inert by the hub.
pub fn message(reply: &Reply, agent: &str) -> String {
    let time = time(reply.ts);
    match reply.by {
        Author::Agent => {
            format!(
                "<div class=\"message agent\"><strong>{}</strong>{time}<div class=\"markdown\" dir=\"auto\">{}</div></div>",
                escape_html(agent),
                reply.html
            )
        }
        Author::Person => {
            format!(
                "<div class=\"message\"><strong>You</strong>{time}<p dir=\"auto\">{}</p></div>",
                escape_html(&reply.text)
            )
        }
    }
}

/// A time of day and not an age, which would have a live region read out again every minute. Empty for one that is not known.
pub fn time(ts: Timestamp) -> String {
    const PARTS: &str = r#"{"month":"short","day":"numeric","hour":"numeric","minute":"2-digit"}"#;
    let Some(parts) = js_sys::JSON::parse(PARTS).ok().filter(|_| (1..Timestamp::MAX).contains(&ts)) else {
        return String::new();
    };
    let date = js_sys::Date::new(&(ts as f64).into());
    format!("<time>{}</time>", String::from(date.to_locale_string("default", &parts)))
}

fn thread(session: Session, note: Memo<Note>) -> AnyView {
    let id = move || note.with(|note| note.annotation.id.clone());
    let answers = move |stage: NoteStage| {
        let (notes, id) = (session.notes.read(), Some(id()));
        notes.iter().filter(|answer| answer.to == id && answer.stage == stage).cloned().collect::<Vec<_>>()
    };
    let messages = Memo::new(move |_| {
        let (Note { annotation, ts, .. }, agent) = (note.get(), session.row.read().asker.name.clone());
        let own =
            |text: String, ts: Option<Timestamp>| message(&Reply { text, ts: ts.unwrap_or(0), ..Reply::default() }, "");
        let mut html = if annotation.text.trim().is_empty() { String::new() } else { own(annotation.text, ts) };
        if let Some(text) = &annotation.suggestion {
            html += &side_by_side(
                ["Noted", "The whole of its lines become"],
                annotation.quote.as_deref().unwrap_or_default(),
                text,
            );
        }
        html.extend(annotation.replies.iter().map(|reply| message(reply, &agent)));
        html.extend(
            answers(NoteStage::Sending)
                .into_iter()
                .map(|answer| own(answer.annotation.text, None) + "<small>Sending…</small>"),
        );
        html
    });
    let held = Memo::new(move |_| answers(NoteStage::Held).into_iter().map(|answer| answer.key).collect::<Vec<_>>());
    let answer = move |key| untrack(|| editor(session, follow(session, key, true)));
    let is_resolved = move || note.read().annotation.resolved;
    let resolve = move |is_resolved| move || session.act(Act::Resolve(untrack(id), is_resolved));
    view! {
        {element::styles(&note.get_untracked())}
        <div class="messages" aria-live="polite" inner_html=messages></div>
        <For each=move || held.get() key=String::clone children=answer />
        <div class="note-actions" hidden=move || !session.is_open() || id().is_empty() || !held.read().is_empty()>
            {button("Reply", "small", || false, move || session.act(Act::Respond(untrack(id))))}
            {button("Resolve", "quiet small", is_resolved, resolve(true))}
            {button("Reopen", "quiet small", move || !is_resolved(), resolve(false))}
        </div>
    }
    .into_any()
}
