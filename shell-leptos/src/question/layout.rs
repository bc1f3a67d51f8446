//! Where the parts of a question go. Parts that an update leaves alone keep their elements, and so their focus.

use agentui_core::content::Block;
use agentui_core::desk::Desk;
use agentui_core::question::SetAside;
use agentui_core::spec::{Position, Spec};
use leptos::prelude::*;

use super::{Session, actions, comments, ending};
use crate::parts::live;
use crate::preview::{Preview, app};
use crate::{content, control, dom, parts, sight};

/// Opening prose up to this long reads as part of the question. More than that is evidence.
const LONGEST_LEAD: usize = 420;

fn lead_length(spec: &Spec) -> usize {
    let mut length = 0;
    let is_lead = |block: &&Block| {
        let Block::Markdown(markdown) = block else { return false };
        length += markdown.value.len() + 60 * markdown.value.matches('\n').count();
        length <= LONGEST_LEAD && markdown.read.is_none() && markdown.stored.is_none()
    };
    spec.content.iter().take_while(is_lead).count()
}

pub fn view(session: Session, is_embedded: bool) -> AnyView {
    let definition = session.definition;
    let about = move |test: fn(&Spec) -> bool| Memo::new(move |_| test(&definition.read().spec));
    let has_controls = about(|spec| !spec.controls.is_empty());
    let has_evidence = about(|spec| lead_length(spec) < spec.content.len());
    let has_diff = about(|spec| spec.content.iter().any(|block| matches!(block, Block::Diff(_))));
    let is_preview_on_top = about(|spec| spec.preview.position == Position::Top);
    let has_preview = Memo::new(move |_| definition.read().plan().opens_frame);
    let is_app = about(|spec| spec.preview.is_app());
    provide_context(app::Stage::new(session));
    let arrangement = move || match (has_controls.get(), has_evidence.get(), has_preview.get()) {
        _ if is_app.get() && !is_preview_on_top.get() => "with-app",
        (true, _, true) if !is_preview_on_top.get() => "with-preview",
        (true, true, false) => "with-evidence",
        _ if has_diff.get() => "wide",
        _ => "single",
    };
    let preview = move || {
        let height = move || format!("{}px", definition.read().spec.preview.height);
        let inside = live(move || if is_app.get() { untrack(app::view) } else { view! { <Preview /> }.into_any() });
        view! { <section class="preview" aria-label="Preview" style=("--preview-height", height)>{inside}</section> }
    };
    let changed = Memo::new(move |_| session.hub.read(Desk::changed_parts));
    Effect::new(move || {
        changed.track();
        definition.track();
        dom::after_redraw(move || sight::mark(session.hub));
    });
    let problem =
        Memo::new(move |_| session.situation.with(|situation| situation.problem.clone().or(situation.refusal.clone())));
    let id = session.id.get_value();
    let inside = view! {
        {heading(session)}
        {content::rounds::view(session)}
        <div class="lead">{content::list(session, |spec| 0..lead_length(spec))}</div>
        <div class="body">
            {live(move || has_preview.get().then(preview))}
            <div class="evidence">{content::list(session, |spec| lead_length(spec)..spec.content.len())}</div>
            {live(move || has_controls.get().then(|| untrack(|| control::form(session))))}
        </div>
        {content::notes::unplaced(session)}
        {comments::sent(session)}
        <div class="dock">
            {parts::problem(problem.into())}
            {set_aside(session)}
            {actions::view(session)}
            {ending::view(session, is_embedded)}
        </div>
    }
    .into_any();
    if is_embedded {
        return view! { <section class="question" aria-label="Question" data-question=id>{inside}</section> }
            .into_any();
    }
    view! { <main class="question" data-arrangement=arrangement data-question=id>{inside}</main> }.into_any()
}

/// What the person had entered that an update took the place of.
fn set_aside(session: Session) -> AnyView {
    let entries = Memo::new(move |_| session.hub.read(Desk::set_aside));
    let line = |entry: SetAside| view! { <p><bdi>{entry.label}</bdi>": "<bdi>{entry.text}</bdi></p> };
    view! {
        <section class="set-aside" aria-label="Set aside" aria-live="polite" tabindex="0" hidden=move || entries.read().is_empty()>
            <strong>"The agent's update set aside what you had entered"</strong>
            {live(move || entries.get().into_iter().map(line).collect_view())}
        </section>
    }
    .into_any()
}

fn heading(session: Session) -> AnyView {
    let spec = move |part: fn(&Spec) -> Option<&String>| {
        move || part(&session.definition.read().spec).map(|text| parts::prose(text))
    };
    let situation = Memo::new(move |_| {
        let row = session.row.read();
        row.card.ending.is_none().then(|| row.stance_in_words(session.hub.is_stale(&row)))
    });
    let first_revision = session.state.read_untracked().revision;
    let is_updated = Memo::new(move |_| session.state.read().revision > first_revision && !session.has_ended());
    view! {
        <header class="heading">
            <div class="meta">
                {parts::byline(&session.row.read_untracked())}
                <p class="standing" role="status">
                    {live(move || is_updated.get().then(|| parts::pill("accent", "Updated by the agent")))}
                    {live(move || situation.get().map(|(tone, text)| parts::pill(tone, text)))}
                </p>
            </div>
            <h1 dir="auto">{spec(|spec| Some(&spec.title))}</h1>
            <p class="description" dir="auto">{spec(|spec| spec.description.as_ref())}</p>
        </header>
    }
    .into_any()
}
