//! One question's page.

mod actions;
mod attachments;
mod carried;
pub mod comments;
mod ending;
mod layout;
mod session;

pub use attachments::take as attach;
pub use session::Session;

use leptos::prelude::*;

use crate::hub::Hub;
use crate::icon::Icon;
use crate::parts;

#[derive(Clone)]
enum Stage {
    Loading,
    Missing,
    Locked,
    Ready(Box<Session>),
}

pub fn page(id: String) -> AnyView {
    follow(id, false).into_any()
}

/// The same question, as a part of another page.
pub fn embedded(id: String) -> AnyView {
    follow(id, true).into_any()
}

fn follow(id: String, is_embedded: bool) -> impl IntoView {
    let hub = expect_context::<Hub>();
    let stage = RwSignal::new(Stage::Loading);
    let owner = Owner::current().expect("a page is drawn inside the app");
    hub.watch(id, move |gliding| {
        hub.peek(|desk| match (stage.get_untracked(), desk.open()) {
            (Stage::Ready(session), Some(open)) => {
                session.refresh(desk, open);
                gliding.into_iter().for_each(|controls| session.glide(controls));
            }
            (_, Some(open)) => stage.set(Stage::Ready(owner.with(|| Box::new(Session::new(hub, desk, open))))),
            (Stage::Loading, None) if desk.is_missing() => stage.set(Stage::Missing),
            (Stage::Loading, None) if desk.is_locked_out() => stage.set(Stage::Locked),
            (_, None) => {}
        })
    });
    move || match stage.get() {
        Stage::Loading | Stage::Missing | Stage::Locked if is_embedded => ().into_any(),
        Stage::Loading => view! { <main>{parts::loading()}</main> }.into_any(),
        Stage::Locked => crate::app::locked(),
        Stage::Missing => {
            let hint = view! { "It may belong to another machine's hub, or have been pruned. "<a href="/">"Go to the inbox"</a>"." };
            let heading = view! { <h1>"There is no such question"</h1> };
            view! { <main>{parts::blank(Icon::Alert, heading.into_any(), hint.into_any())}</main> }.into_any()
        }
        Stage::Ready(session) => {
            provide_context(*session);
            untrack(|| layout::view(*session, is_embedded))
        }
    }
}
