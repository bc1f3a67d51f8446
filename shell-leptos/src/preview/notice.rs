//! What the preview's box says while the frame loads, waits or fails.

use agentui_core::preview::fault::Fault;
use leptos::prelude::*;

use crate::icon::{Icon, icon};

pub const WHY_A_CLICK: &str = "It waits for you, because here a fault in it could freeze the page.";

#[derive(Debug, Clone)]
pub enum Status {
    AwaitingClick,
    Loading,
    Running,
    /// It threw, and may still be drawing.
    Faulty(Fault),
    Stopped(Fault),
}

pub fn view(status: Status, has_ended: bool, restart: impl Fn() + 'static) -> AnyView {
    let restart = move |_| restart();
    let (class, fault) = match status {
        Status::Running => return ().into_any(),
        Status::Loading => {
            return view! { <p class="preview-cover waiting" role="status">"Loading the preview…"</p> }.into_any();
        }
        Status::AwaitingClick => {
            let offer = view! {
                <div class="preview-cover">
                    <button on:click=restart>"Run the preview"</button>
                    <p>{WHY_A_CLICK}</p>
                </div>
            };
            return offer.into_any();
        }
        Status::Faulty(fault) => ("preview-fault", fault),
        Status::Stopped(fault) => ("preview-fault preview-cover", fault),
    };
    let (frames, message) = (fault.frames().to_owned(), fault.message);
    let comfort = if has_ended { "" } else { "The agent is told, and you can still answer." };
    view! {
        <div class=class role="alert">
            <strong>{icon(Icon::Alert)}"The preview failed"</strong>
            <pre tabindex="0">{message}"\n"<span>{frames}</span></pre>
            <p>{comfort}</p>
            <button class="small" on:click=restart>"Run again"</button>
        </div>
    }
    .into_any()
}
