//! The ways of replying that a question's page and its row in the inbox share.

use agentui_core::desk::{Act, Change, Field, Situation};
use agentui_core::spec::{Action, Style};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;

use crate::hub::Hub;
use crate::icon::{Icon, icon};
use crate::keys;
use crate::parts::{live, picture, prose};

#[derive(Clone, Copy)]
pub struct Reply {
    pub hub: Hub,
    pub id: StoredValue<String>,
    pub situation: Signal<Situation>,
}

impl Reply {
    pub fn act(self, act: Act) {
        if let Some(id) = self.id.try_get_value() {
            self.hub.act(&id, act);
        }
    }

    pub fn answer(self, action_id: Option<String>, click: &MouseEvent) {
        self.act(Act::Answer { action_id, by_pointer: click.detail() > 0 });
    }

    /// For `aria-disabled`. Unlike `disabled`, it leaves the focus where it is.
    pub fn is_settling(self) -> impl Fn() -> Option<&'static str> + Send + Copy {
        move || self.situation.read().is_settling.then_some("true")
    }

    fn is_from_a_hook(self) -> bool {
        let id = self.id.get_value();
        self.hub.rows.with_untracked(|rows| rows.iter().any(|row| row.id == id && row.hook.is_some()))
    }

    /// The buttons of a choice. They become cards when any has a description to show. An empty id picks no option.
    pub fn options(self, actions: &[Action], address_of: &dyn Fn(&str) -> String) -> AnyView {
        let are_cards = actions.iter().any(|action| action.description.is_some() || action.image.is_some());
        let is_from_a_hook = self.is_from_a_hook();
        let button = |(index, action): (usize, &Action)| {
            let id = Some(action.id.clone()).filter(|id| !id.is_empty());
            let digit = Action::digit(actions, index, is_from_a_hook).map(String::from);
            let button = view! {
                <button
                    class="option"
                    class:primary=action.style == Style::Primary
                    class:danger=action.style == Style::Danger
                    aria-keyshortcuts=digit.clone()
                    aria-disabled=self.is_settling()
                    on:click=move |click| self.answer(id.clone(), &click)
                >
                    {digit.clone().map(|digit| view! { <kbd aria-hidden="true">{digit}</kbd> })}
                    <span class="option-text" dir="auto">
                        <span>{prose(&action.label)}</span>
                        {action.description.as_ref().map(|text| view! { <small>{prose(text)}</small> })}
                    </span>
                </button>
            };
            match &action.image {
                Some(image) => {
                    view! { <div class="pictured">{picture(&address_of(image), &action.label)}{button}</div> }
                        .into_any()
                }
                None => button.into_any(),
            }
        };
        view! { <div class="options" class:cards=are_cards>{actions.iter().enumerate().map(button).collect_view()}</div> }
            .into_any()
    }

    /// Says that the agent has changed the question. It stays once that has been seen, so that nothing moves again.
    pub fn change_notice(self) -> AnyView {
        let change = Memo::new(move |_| self.situation.read().change);
        let is_pending = move || change.get() != Change::Seen;
        let has_changed = Memo::new(move |_| change.get() != Change::None);
        let notice = move || {
            view! {
                <button
                    class="change small"
                    class:pending=is_pending
                    aria-disabled=move || self.situation.read().is_notice_new.then_some("true")
                    on:click=move |_| self.act(Act::Acknowledge)
                >
                    {icon(Icon::Alert)}
                    <span>"Changed by the agent"{live(move || (change.get() == Change::Unseen).then_some(". Press to see where"))}</span>
                </button>
            }
        };
        view! { <div class="change-notice" role="status">{live(move || has_changed.get().then(notice))}</div> }
            .into_any()
    }

    /// The second step of dismissing, with its optional reason.
    pub fn dismissal(self) -> AnyView {
        let is_dismissing = Memo::new(move |_| self.situation.read().is_dismissing);
        live(move || is_dismissing.get().then(|| untrack(|| self.confirmation())))
    }

    fn confirmation(self) -> AnyView {
        let id = self.id.get_value();
        let on_key = move |key: KeyboardEvent| match key.key().as_str() {
            _ if keys::is_composing(&key) => {}
            "Enter" if keys::is_submit(&key) || event_target::<web_sys::Element>(&key).tag_name() == "INPUT" => {
                // Here the chord confirms the dismissal, and never submits the form.
                key.prevent_default();
                self.act(Act::Dismiss);
            }
            "Escape" => self.act(Act::StopDismissing),
            _ => {}
        };
        let reason = self.situation.read().takes_words.then(|| {
            let element_id = format!("reason-{id}");
            let text = Memo::new(move |_| self.hub.read(|desk| desk.draft(&id).reason.clone()));
            view! {
                <input
                    id=element_id
                    type="text"
                    dir="auto"
                    aria-label="Reason (optional)"
                    placeholder="Tell the agent why (optional)"
                    prop:value=text
                    on:input=move |event| self.act(Act::Write(Field::Reason, event_target_value(&event)))
                />
            }
        });
        view! {
            <div class="dismissal" role="group" aria-label="Dismiss this question" on:keydown=on_key>
                {reason}
                <button class="danger" on:click=move |_| self.act(Act::Dismiss)>"Dismiss question"</button>
                <button class="quiet" on:click=move |_| self.act(Act::StopDismissing)>"Cancel"</button>
            </div>
        }
        .into_any()
    }
}
