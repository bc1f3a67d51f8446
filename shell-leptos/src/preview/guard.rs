//! Keeps a preview that hung from running again by itself.
//!
//! Where a frame shares the page's process, an endless loop in it stops the page too, and nothing can record that
//! afterwards. So the page keeps renewing a mark in storage while a preview runs, and removes it when it leaves. A mark
//! that nobody renews was left by a page that froze.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use agentui_core::desk::Act;
use agentui_core::preview::fault::Fault;
use agentui_core::question::{Input, Timestamp};
use leptos::ev;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use web_sys::Event;

use crate::dom;
use crate::question::Session;

const RENEWAL_MS: u32 = 1_000;
/// A page that has not renewed its mark for this long is taken for frozen.
const OVERDUE_MS: u32 = 3_000;
const LOOK_AGAIN_MS: u32 = 250;
const FROZE: &str =
    "The page froze or was killed while the preview ran, so it was not run again. It may loop for ever.";

/// What a frame would run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Code {
    fingerprint: u64,
    is_agents: bool,
}

impl Code {
    pub fn by_agent(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Self { fingerprint: hasher.finish(), is_agents: true }
    }

    pub fn app_at(address: &str) -> Self {
        Self { is_agents: false, ..Self::by_agent(address) }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    /// Another tab left a mark, and may yet renew it.
    Undecided,
    AwaitsClick,
    Stopped(Fault),
    MayRun,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Mark {
    /// The text differs with each renewal.
    Running(Code, String),
    Stopped(Code, Fault),
}

#[derive(Clone, Copy)]
pub struct Guard {
    session: Session,
    key: StoredValue<String>,
    verdict: RwSignal<Option<(Code, Verdict)>>,
    /// The last mark that this page wrote.
    own: StoredValue<Option<Mark>>,
    /// When the last two were written.
    renewed_at: StoredValue<[Timestamp; 2]>,
}

impl Guard {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            key: StoredValue::new(format!("agentui:preview:{}", session.id.read_value())),
            verdict: RwSignal::default(),
            own: StoredValue::default(),
            renewed_at: StoredValue::default(),
        }
    }

    /// Judges each `code` and marks it while it runs, for as long as the calling view is on the page.
    pub fn watch(self, code: impl Fn() -> Option<Code> + Send + Sync + 'static) {
        let code = Memo::new(move |_| code());
        Effect::new(move || {
            self.unmark();
            self.verdict.set(code.get().map(|code| (code, Verdict::Undecided)));
            code.get().into_iter().for_each(|code| self.judge(code, self.stored(), 0));
        });
        Effect::new(move || {
            self.session.shown.track();
            self.expect_work();
        });
        let renew_if_shown = move || {
            if !document().hidden() {
                self.renew();
            }
        };
        let renewals = set_interval_with_handle(renew_if_shown, Duration::from_millis(RENEWAL_MS.into())).ok();
        let listeners = [
            window_event_listener(ev::pagehide, move |_| self.leave()),
            window_event_listener(ev::Custom::<Event>::new("visibilitychange"), move |_| {
                if document().hidden() { self.leave() } else { self.start_marking() }
            }),
        ];
        on_cleanup(move || {
            listeners.into_iter().for_each(WindowListenerHandle::remove);
            renewals.iter().for_each(IntervalHandle::clear);
            self.unmark();
            self.verdict.try_set(None);
        });
    }

    pub fn verdict(self, code: Code) -> Verdict {
        let verdict = self.verdict.get().filter(|(judged, _)| *judged == code);
        verdict.map_or(Verdict::Undecided, |(_, verdict)| verdict)
    }

    /// The person asks for it to run, or to run again.
    pub fn allow(self) {
        self.decide(Verdict::MayRun);
        self.start_marking();
    }

    pub fn stop(self, fault: Fault) {
        if let Some(code) = self.verdict.get_untracked().map(|(code, _)| code) {
            self.store(Some(&Mark::Stopped(code, fault.clone())));
            self.decide(Verdict::Stopped(fault));
        }
    }

    /// A hidden page may be put to sleep, so it has a mark only while its frame has something new to run.
    pub fn expect_work(self) {
        if document().hidden() {
            self.start_marking();
        }
    }

    fn judge(self, code: Code, first: Option<Mark>, waited_ms: u32) {
        if self.verdict.try_get_untracked().flatten() != Some((code, Verdict::Undecided)) {
            return;
        }
        match self.stored() {
            Some(Mark::Stopped(marked, fault)) if marked == code => self.decide(Verdict::Stopped(fault)),
            Some(ref mark @ Mark::Running(marked, _)) if marked == code && first.as_ref() == Some(mark) => {
                if waited_ms < OVERDUE_MS {
                    return dom::after(LOOK_AGAIN_MS, move || self.judge(code, first, waited_ms + LOOK_AGAIN_MS));
                }
                self.stop(Fault::new(FROZE, ""));
                self.session.act(Act::Report(Input::PreviewError { message: FROZE.into(), stack: String::new() }));
            }
            // Outside a secure context no browser gives the frame its own process.
            _ if code.is_agents && !window().is_secure_context() => self.decide(Verdict::AwaitsClick),
            _ => {
                self.allow();
                // Without storage, a freeze would come back with every reopening.
                if self.stored().is_none() {
                    self.decide(Verdict::AwaitsClick);
                }
            }
        }
    }

    fn decide(self, verdict: Verdict) {
        self.verdict.update(|judged| *judged = judged.take().map(|(code, _)| (code, verdict)));
    }

    fn start_marking(self) {
        self.renewed_at.set_value([dom::steady_now(); 2]);
        self.renew();
        if document().hidden() {
            self.unmark_soon();
        }
    }

    fn renew(self) {
        let Some((code, Verdict::MayRun)) = self.verdict.get_untracked() else { return };
        let mark = Mark::Running(code, dom::unique_key());
        self.store(Some(&mark));
        self.own.set_value(Some(mark));
        self.renewed_at.update_value(|times| *times = [times[1], dom::steady_now()]);
    }

    /// Firefox ends a loop in order to close its page, which then leaves as any other does, but with renewals overdue.
    fn leave(self) {
        let since_last_but_one = dom::steady_now() - self.renewed_at.get_value()[0];
        if since_last_but_one < Timestamp::from(OVERDUE_MS) { self.unmark() } else { self.unmark_soon() }
    }

    /// Only a page that is still alive gets to do it.
    fn unmark_soon(self) {
        let mark = self.own.get_value();
        dom::after(2 * RENEWAL_MS, move || {
            if self.own.try_get_value() == Some(mark) {
                self.unmark();
            }
        });
    }

    fn unmark(self) {
        if self.own.try_get_value().flatten().is_some_and(|own| self.stored() == Some(own)) {
            self.store(None);
        }
    }

    fn stored(self) -> Option<Mark> {
        dom::load(&self.key.read_value())
    }

    fn store(self, mark: Option<&Mark>) {
        dom::store(&self.key.read_value(), mark);
    }
}
