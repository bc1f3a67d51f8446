//! Pieces that the inbox and the question page both show.

use agentui_core::question::Ending;
use agentui_core::wire::Row;
pub use agentui_core::wording::age;
use leptos::prelude::*;

use crate::dom;
use crate::hub::Hub;
use crate::icon::{Icon, icon};

/// Who asks, from where, and when.
pub fn byline(row: &Row) -> AnyView {
    let (hub, asker, asked_at) = (expect_context::<Hub>(), &row.asker, row.card.created_at);
    let part = |symbol, text: &str| view! { {icon(symbol)}<bdi>{text.to_owned()}</bdi> };
    let own = asker.clone();
    let tag = Memo::new(move |_| {
        let rows = hub.rows.read();
        own.tag(rows.iter().filter(|row| row.card.ending.is_none()).map(|row| &row.asker)).map(str::to_owned)
    });
    let tag = live(move || {
        tag.get().map(|tag| view! { <code title="Tells this agent from another on the same branch">{tag}</code> })
    });
    view! {
        <p class="byline">
            <span class="agent">{part(Icon::Agent, &asker.name)}{tag}</span>
            {(!asker.project.is_empty()).then(|| view! { <span title=asker.project.clone()>{part(Icon::Folder, asker.project_name())}</span> })}
            {asker.branch.as_ref().map(|branch| view! { <span>{part(Icon::Branch, branch)}</span> })}
            <span>{live(move || age(hub.now.get() - asked_at))}</span>
        </p>
    }
    .into_any()
}

/// Plain text, except that what an agent put between backticks is set as code.
pub fn prose(text: &str) -> AnyView {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return text.to_owned().into_any();
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(piece).collect_view().into_any()
}

/// How a question ended, in a few words.
pub fn outcome(row: &Row) -> Option<(Icon, String)> {
    // Not a tick, which would seem to approve of "Request changes".
    let symbol = if matches!(row.card.ending, Some(Ending::Finalized { .. })) { Icon::Reply } else { Icon::Cross };
    Some((symbol, row.outcome_in_words()?))
}

pub fn problem(message: Signal<Option<String>>) -> AnyView {
    let line = |text| {
        // On a phone a long answer bar scrolls with the page, and its top may be out of sight.
        dom::after_redraw(|| {
            let is_above = |line: &web_sys::HtmlElement| line.get_bounding_client_rect().top() < 0.0;
            dom::find(".dock > .problem").filter(is_above).inspect(|line| line.scroll_into_view());
        });
        view! { <p class="problem" role="alert">{icon(Icon::Alert)}<span>{text}</span></p> }
    };
    live(move || message.get().map(line))
}

/// A page with nothing on it but an explanation.
pub fn blank(symbol: Icon, heading: AnyView, hint: AnyView) -> AnyView {
    view! { <div class="blank">{icon(symbol)}{heading}<p>{hint}</p></div> }.into_any()
}

pub fn loading() -> AnyView {
    view! { <p class="loading" role="status">"Loading…"</p> }.into_any()
}

pub fn pill(tone: &'static str, text: &'static str) -> AnyView {
    view! { <span class=format!("pill {tone}")>{text}</span> }.into_any()
}

/// A picture that fills the window when it is pressed, and goes back on a second press or Escape.
pub fn picture(address: &str, of: &str) -> AnyView {
    let id = format!("picture-{}", dom::unique_key());
    view! {
        <span class="picture">
            <img src=address.to_owned() alt="" />
            <button class="square" aria-label=format!("Enlarge {of}") popovertarget=id.clone()>{icon(Icon::Enlarge)}</button>
            <button class="enlarged" id=id.clone() popover="auto" popovertarget=id.clone() aria-label="Close">
                <img src=address.to_owned() alt=of.to_owned() />
            </button>
        </span>
    }
    .into_any()
}

/// A part that is drawn again when what it reads changes.
pub fn live<V: IntoAny>(draw: impl Fn() -> V + Send + 'static) -> AnyView {
    (move || draw().into_any()).into_any()
}
