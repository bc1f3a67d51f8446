//! The person's running app, or an agent's mock-up, as the preview.

mod access;
mod adjust;
mod bar;
pub mod element;
mod frame;
mod hearing;
mod notice;

use std::collections::BTreeMap;
use std::time::Duration;

use agentui_core::preview::app::{Availability, Target, ToApp};
use agentui_core::preview::fault::Fault;
use agentui_core::preview::{Gate, Watchdog};
use leptos::prelude::*;
use leptos::{ev, html};

use super::guard::{Guard, Verdict};
use crate::parts::live;
use crate::question::Session;
use crate::{dom, focus};
use frame::{Frame, Source};

/// While it is held, the app shows without our rules. The script in the app has the same key.
const COMPARE_KEY: &str = "b";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Life {
    Loading,
    Live,
    /// Our script has not started, or has stopped replying.
    Silent,
}

/// What the preview and the notes on its elements share.
#[derive(Clone, Copy)]
pub struct Stage {
    session: Session,
    target: Memo<Option<Target>>,
    /// What the hub last said about the target, or why it could not say.
    access: RwSignal<Option<Result<Availability, String>>>,
    guard: Guard,
    frame: StoredValue<Option<Frame>, LocalStorage>,
    life: RwSignal<Life>,
    /// A new page has started in the frame, and knows nothing yet.
    started: Trigger,
    /// Where the app is, from the first slash.
    path: RwSignal<String>,
    is_pointing: RwSignal<bool>,
    is_comparing: RwSignal<bool>,
    /// The width to lay the app out at, if not that of the stage.
    width: RwSignal<Option<u16>>,
    unmatched: RwSignal<Vec<String>>,
    fault: RwSignal<Option<Fault>>,
    /// Limits what the app can put in the question's log.
    gate: StoredValue<Gate>,
    /// The computed styles of each note's element, by the note's key.
    measured: RwSignal<BTreeMap<String, BTreeMap<String, String>>>,
}

impl Stage {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            target: Memo::new(move |_| session.definition.read().spec.preview.target()),
            access: RwSignal::default(),
            guard: Guard::new(session),
            frame: StoredValue::new_local(None),
            life: RwSignal::new(Life::Loading),
            started: Trigger::new(),
            path: RwSignal::default(),
            is_pointing: RwSignal::default(),
            is_comparing: RwSignal::default(),
            width: RwSignal::default(),
            unmatched: RwSignal::default(),
            fault: RwSignal::default(),
            gate: StoredValue::default(),
            measured: RwSignal::default(),
        }
    }

    fn post(self, message: &ToApp) {
        self.frame.try_with_value(|frame| frame.iter().for_each(|frame| frame.post(message)));
    }

    /// Tells the app now, whenever what `message` reads has changed, and each new page again.
    fn keep_told(self, message: impl Fn() -> ToApp + Send + Sync + 'static) {
        let message = Memo::new(move |_| message());
        Effect::new(move || {
            self.started.track();
            self.post(&message.read());
        });
    }

    /// What the frame should hold now.
    fn source(self) -> Option<Source> {
        self.available().filter(|source| self.guard.verdict(source.code()) == Verdict::MayRun)
    }

    /// What there is to show, whether or not it may run.
    fn available(self) -> Option<Source> {
        let Some(target) = self.target.get() else {
            return self.session.definition.read().spec.preview.asset.clone().map(Source::MockUp);
        };
        match self.access.get()? {
            Ok(Availability::Showing(showing)) if showing.is_running && !self.session.has_ended() => {
                Some(Source::App { target, offset: showing.offset, pass: showing.pass })
            }
            Ok(_) | Err(_) => None,
        }
    }

    /// Always makes a new element, since a hung frame ignores a new address.
    fn open(self, path: String) {
        self.frame.set_value(None);
        self.path.set(path);
        self.life.set(Life::Loading);
        self.is_pointing.set(false);
        self.unmatched.set(Vec::new());
        self.fault.set(None);
        let frame = untrack(|| {
            Frame::open(self.session, &self.source()?, &self.path.read(), &dom::find(".app-screen")?.into())
        });
        self.frame.set_value(frame);
    }

    fn reload(self) {
        match self.life.get_untracked() {
            Life::Live => self.post(&ToApp::Reload),
            Life::Loading | Life::Silent => self.open(self.path.get_untracked()),
        }
    }
}

pub fn view() -> AnyView {
    let stage = expect_context::<Stage>();
    let (session, screen) = (stage.session, NodeRef::<html::Div>::new());
    Effect::new(move || {
        stage.access.set(None);
        stage.path.set(stage.target.get().map(|target| target.path).unwrap_or_default());
        untrack(|| access::ask(stage, None));
    });
    stage.guard.watch(move || stage.available().map(|source| source.code()));
    let source = Memo::new(move |_| stage.source());
    Effect::new(move || {
        if let (_, Some(_)) = (source.get(), screen.get()) {
            stage.open(stage.path.get_untracked());
        }
    });
    Effect::new(move || {
        session.definition.track();
        stage.gate.set_value(Gate::default());
        stage.fault.set(None);
        stage.unmatched.set(Vec::new());
    });
    Effect::new(move |_| (!session.takes_notes()).then(|| stage.is_pointing.set(false)));
    stage.keep_told(move || ToApp::tune(&session.definition.read().spec.preview, session.values()));
    stage.keep_told(move || ToApp::check(&session.definition.read().spec.preview, &session.state.read().suggested));
    stage.keep_told(move || ToApp::Compare { on: stage.is_comparing.get() });
    stage.keep_told(move || ToApp::Point { on: stage.is_pointing.get() });
    stage.keep_told(move || element::adjustments(stage));
    listen(stage);

    let width = move || stage.width.get().map(|pixels| format!("{pixels}px"));
    view! {
        <div class="app" class:pointing=stage.is_pointing>
            {bar::view(stage)}
            <div class="app-stage">
                <div class="app-screen" class:sized=move || stage.width.read().is_some() style=("--width", width) node_ref=screen></div>
                {live(move || notice::cover(stage))}
            </div>
            {notice::lines(stage)}
        </div>
    }
    .into_any()
}

fn listen(stage: Stage) {
    super::typing::keep_focus();
    let on_key = move |key: ev::KeyboardEvent| {
        let Some(target) = dom::target(&key).filter(|target| !dom::is(target, focus::TEXT_FIELD)) else { return };
        let is_plain = !(key.ctrl_key() || key.meta_key() || key.alt_key() || dom::is(&target, "select"));
        match key.key().as_str() {
            COMPARE_KEY if is_plain => stage.is_comparing.set(true),
            "Escape" => stage.is_pointing.set(false),
            _ => {}
        }
    };
    let listeners = [
        window_event_listener(ev::message, move |event| hearing::receive(stage, &event)),
        window_event_listener(ev::keydown, on_key),
        window_event_listener(ev::keyup, move |_| stage.is_comparing.set(false)),
        window_event_listener(ev::blur, move |_| stage.is_comparing.set(false)),
    ];
    let watch = access::Watch::new(stage);
    let tick = move || {
        hearing::ping(stage);
        watch.tick();
    };
    let ticks = set_interval_with_handle(tick, Duration::from_millis(Watchdog::PING_INTERVAL_MS.into())).ok();
    on_cleanup(move || {
        listeners.into_iter().for_each(WindowListenerHandle::remove);
        ticks.iter().for_each(IntervalHandle::clear);
        stage.frame.try_set_value(None);
    });
}
