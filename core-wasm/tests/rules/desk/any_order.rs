//! In any order of presses, updates, withdrawals, reloads and lost messages, an answer is to what was seen, every
//! word arrives or stays on the page, and what is on show is what is sent.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use agentui_core::desk::{Act, Effect, Event, Field, GLANCE_MS, Part, Record};
use agentui_core::question::{Annotation, Ending, Note, Timestamp};
use agentui_core::spec::Spec;
use agentui_core::values::{Values, exact};
use agentui_core::wire::Card;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::world::{ID, World};
use crate::support::seeded;

/// The title, the options, and three paragraphs. Each has been rewritten some number of times.
const SLOTS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    /// No controls, so the inbox can answer it.
    None,
    Wide,
    /// The number's range shrinks, and the text field goes.
    Narrow,
}

#[derive(Debug, Clone)]
enum Step {
    Rewrite(usize),
    Reshape(Form),
    Push,
    Withdraw,

    Go {
        to_page: bool,
    },
    Reload,
    Cut,
    Silence(bool),
    ToHub,
    ToTab,
    Straggler,
    Settle,
    Wait(Timestamp),

    /// Has these slots in view for so long.
    Look([bool; SLOTS], Timestamp),
    PressNotice,
    Comment,
    SendComment,
    Note,
    Attach,
    Text,
    Number(&'static str),
    Commit,
    Answer,
    Dismiss,
    Clear,

    InOtherTab(Vec<Step>),
}

/// Steps for one tab, none of which ends the question.
fn any_episode() -> impl Strategy<Value = Vec<Step>> {
    use Step::*;
    let number = || select(vec!["7", "7", "50", "4006381333931", "0.1234567890123", "1,5"]).prop_map(Number);
    let look = (prop::array::uniform(prop::bool::weighted(0.75)), select(vec![100, 700, 700]));
    let single = prop_oneof![
        3 => (0..SLOTS).prop_map(Rewrite),
        3 => any_form().prop_map(Reshape),
        2 => any::<bool>().prop_map(|to_page| Go { to_page }),
        3 => prop::bool::weighted(0.3).prop_map(Silence),
        3 => select(vec![50, 700, 3_500, 9_000]).prop_map(Wait),
        4 => number(),
        8 => select(vec![ToHub, ToTab, Straggler, Settle]),
        6 => select(vec![Reload, Cut, Push, PressNotice]),
        16 => select(vec![Comment, SendComment, Note, Attach, Text, Commit]),
    ];
    // A commit is stuck on a line that is given up, and arrives after a later one.
    let overtaken = vec![Number("7"), Text, Silence(true), Commit, Wait(9_000), Silence(false), Wait(6_000), Settle];
    let overtaken = [overtaken, vec![Number("50"), Text, Commit, Settle, Straggler, Straggler]].concat();
    prop_oneof![
        24 => single.prop_map(|step| vec![step]),
        3 => (0..SLOTS).prop_map(|slot| vec![Rewrite(slot), Settle]),
        3 => prop::bool::weighted(0.7).prop_map(|to_page| vec![Go { to_page }, Settle]),
        2 => number().prop_map(|number| vec![number, Commit, ToHub]),
        8 => look.prop_map(|(slots, time)| vec![Wait(100), Settle, Look(slots, time)]),
        1 => Just(overtaken),
    ]
}

/// What chance alone would seldom put right before a press.
fn any_close_call() -> impl Strategy<Value = Vec<Step>> {
    use Step::*;
    let both_up_to_date = [Go { to_page: true }, InOtherTab(vec![Go { to_page: true }]), Settle, PressNotice];
    let changed_during_reload = |slot| {
        let all_else = std::array::from_fn(|other| other != slot);
        vec![InOtherTab(vec![Reload]), Reload, Rewrite(slot), Settle, Look(all_else, 700)]
    };
    prop_oneof![
        (0..SLOTS).prop_map(changed_during_reload),
        Just(vec![InOtherTab(vec![Silence(true), Comment, SendComment])]),
        Just(vec![InOtherTab(vec![Number("7"), Commit, ToHub, ToTab, ToTab, ToTab])]),
    ]
    .prop_map(move |steps| [&both_up_to_date[..], &steps].concat())
}

/// Episodes in either tab, and several tries at an ending, since the first is often held back or refused.
fn any_steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let in_a_tab = |(tab, steps): (usize, Vec<Step>)| steps.into_iter().map(|step| (tab, step)).collect::<Vec<_>>();
    let episodes = |count| prop::collection::vec((0..2_usize, any_episode()).prop_map(in_a_tab), count);
    let ending = prop_oneof![14 => Just(Step::Answer), 3 => select(vec![Step::Dismiss, Step::Clear, Step::Withdraw])];
    let ending = (prop::option::weighted(0.2, any_close_call()), ending)
        .prop_map(|(before, ending)| [before.unwrap_or_default(), vec![ending]].concat());
    let tries = prop::collection::vec((episodes(0..5), (0..2_usize, ending).prop_map(in_a_tab)), 2..7);
    (episodes(3..14), tries).prop_map(|(first, tries)| {
        let tries = tries.into_iter().flat_map(|(before, ending)| [before.concat(), ending].concat());
        first.concat().into_iter().chain(tries).collect()
    })
}

fn any_form() -> impl Strategy<Value = Form> {
    select(vec![Form::None, Form::None, Form::Wide, Form::Wide, Form::Narrow])
}

fn written(versions: [u32; SLOTS], form: Form) -> Value {
    let controls = match form {
        Form::None => json!([]),
        Form::Wide => json!([{ "id": "size", "type": "number", "max": 1e15 }, { "id": "why", "type": "text" }]),
        Form::Narrow => json!([{ "id": "size", "type": "number", "max": 10 }]),
    };
    let text = |slot: usize| format!("Part {slot}, version {}", versions[slot]);
    let content = [2, 3, 4].map(text).join("\n\n");
    let actions = json!([{ "id": "yes", "label": text(1) }, "No"]);
    json!({ "title": text(0), "actions": actions, "content": content, "controls": controls, "preview": { "auto": false } })
}

/// Each slot's text, from a spec or a card.
fn texts_in(shown: Value) -> Vec<String> {
    let shown = shown.to_string();
    let text = |slot| {
        let from = &shown[shown.find(&format!("Part {slot}, version ")).unwrap()..];
        from[..from.find(['"', '\\']).unwrap()].to_owned()
    };
    (0..SLOTS).map(text).collect()
}

/// What was in front of the person when they pressed.
struct Press {
    tab: usize,
    texts: Vec<String>,
    unseen: Vec<String>,
    spec: Option<Spec>,
    values: Values,
    words: Vec<String>,
}

/// The person keeps their own account of what they saw and wrote, which owes nothing to the desk's.
struct Run {
    world: World,
    versions: [u32; SLOTS],
    form: Form,
    seen: BTreeSet<String>,
    has_opened_page: bool,
    words: Vec<String>,
    numbers: BTreeSet<String>,
    /// The tabs in which each control was changed.
    setters: BTreeSet<(&'static str, usize)>,
    presses: BTreeMap<u32, Press>,
}

impl Run {
    fn new(form: Form) -> Self {
        let first = written([0; SLOTS], form);
        let (words, numbers, setters, presses) = Default::default();
        let seen = texts_in(first.clone()).into_iter().collect();
        let world = World::unopened(first, false);
        Self { world, versions: [0; SLOTS], form, seen, has_opened_page: false, words, numbers, setters, presses }
    }

    /// `None` while the tab shows no more than a title.
    fn texts(&self, tab: usize) -> Option<Vec<String>> {
        let desk = self.world.desk(tab);
        if self.world.tabs[tab].is_on_page {
            return Some(texts_in(json!(desk.open()?.definition.spec)));
        }
        let card: &Card = &desk.inbox().rows.first()?.card;
        card.quick.as_ref().map(|_| texts_in(json!(card)))
    }

    fn step(&mut self, tab: usize, step: Step) {
        let world = &mut self.world;
        let can_enter = world.desk(tab).open().is_some() && world.desk(tab).takes_input(ID);
        match step {
            Step::Rewrite(slot) => {
                self.versions[slot] += 1;
                world.update(Some(written(self.versions, self.form)), json!({}));
            }
            Step::Reshape(form) => {
                self.form = form;
                world.update(Some(written(self.versions, form)), json!({}));
            }
            Step::Push => world.update(None, json!({ "size": 3, "why": "pushed" })),
            Step::InOtherTab(steps) => steps.into_iter().for_each(|step| self.step(1 - tab, step)),
            Step::Withdraw => world.withdraw(),
            Step::Go { to_page } => world.follow(tab, to_page),
            Step::Reload => world.reload(tab),
            Step::Cut => world.cut(tab),
            Step::Silence(is_silent) => world.tabs[tab].is_silent = is_silent,
            Step::ToHub => drop(world.carry_to_hub(tab)),
            Step::ToTab => drop(self.carry_to_tab(tab)),
            Step::Straggler => drop(world.carry_straggler()),
            Step::Settle => while (0..2).any(|tab| self.world.carry_to_hub(tab) || self.carry_to_tab(tab)) {},
            Step::Wait(milliseconds) => world.wait(milliseconds),
            Step::Look(slots, milliseconds) => self.look(tab, slots, milliseconds),
            Step::PressNotice => {
                world.tell(tab, Event::InView(vec![]));
                if let Some(texts) = self.texts(tab) {
                    self.seen.extend(texts);
                    self.world.act(tab, Act::Acknowledge);
                }
            }
            Step::Answer => self.press(tab, Act::Answer { action_id: Some("yes".into()), by_pointer: false }),
            Step::Dismiss => {
                world.act(tab, Act::StartDismissing);
                self.press(tab, Act::Dismiss);
            }
            Step::Clear if !world.tabs[tab].is_on_page => self.press(tab, Act::Clear),
            step if can_enter => self.enter(tab, step),
            _ => {}
        }
    }

    /// Whoever opens a long question for the first time reads it as it is then. All they knew was its row.
    fn carry_to_tab(&mut self, tab: usize) -> bool {
        let was_carried = self.world.carry_to_tab(tab);
        if let Some(open) = self.world.desk(tab).open().filter(|_| !self.has_opened_page) {
            self.has_opened_page = true;
            if open.row.card.quick.is_none() {
                self.seen.extend(self.texts(tab).unwrap().split_off(2));
            }
        }
        was_carried
    }

    fn look(&mut self, tab: usize, slots: [bool; SLOTS], milliseconds: Timestamp) {
        let Some(texts) = self.texts(tab) else { return };
        let slots = if self.world.tabs[tab].is_on_page { slots } else { [slots[0]; SLOTS] };
        let mut sights = self.world.desk(tab).unseen();
        sights.retain(|sight| match &sight.part {
            None | Some(Part::Heading) => slots[0],
            Some(Part::Actions) => slots[1],
            Some(Part::Line { line, .. }) => slots[2 + line / 2],
            Some(Part::Block(_) | Part::Passage { .. } | Part::Preview | Part::Control(_)) => true,
        });
        self.world.tell(tab, Event::InView(sights.clone()));
        self.world.wait(milliseconds);
        self.world.tell(tab, Event::InView(sights));
        self.world.tell(tab, Event::InView(vec![]));
        self.seen.extend(
            texts
                .into_iter()
                .zip(slots)
                .filter(|(_, is_in_view)| *is_in_view && milliseconds >= GLANCE_MS)
                .map(|(text, _)| text),
        );
    }

    fn enter(&mut self, tab: usize, step: Step) {
        let (desk, word) = (self.world.desk(tab), format!("w{}w", self.words.len()));
        let (values, block) = (desk.shown().values, desk.open().unwrap().blocks[0]);
        let act = match step {
            Step::Comment => Act::Write(Field::Comment, format!("{} {word}", desk.draft(ID).comment)),
            Step::Attach if desk.draft(ID).images.len() < 4 => Act::Attached(Ok(format!("{word}.png"))),
            Step::Note => {
                let annotation = Annotation { text: word.clone(), ..Annotation::default() };
                Act::AddNote(Box::new(Note { annotation, on: block.to_string(), ..Note::default() }))
            }
            // In one tab only: whoever edits an old copy of their own text in another has chosen to replace it.
            Step::Text if tab == 0 && values.contains_key("why") => {
                self.setters.insert(("why", tab));
                Act::Set("why".into(), format!("{} {word}", exact(&values["why"])).into())
            }
            Step::Number(text) if values.contains_key("size") => {
                self.setters.insert(("size", tab));
                self.numbers.insert(text.into());
                return drop(self.world.act(tab, Act::Type { entry: "size:input".into(), text: text.into() }));
            }
            Step::SendComment => return drop(self.world.act(tab, Act::SendComment)),
            Step::Commit => return drop(self.world.act(tab, Act::Commit)),
            _ => return,
        };
        self.words.push(word);
        self.world.act(tab, act);
    }

    fn press(&mut self, tab: usize, act: Act) {
        let desk = self.world.desk(tab);
        let texts = self.texts(tab);
        if texts.is_none() && (self.world.tabs[tab].is_on_page || matches!(act, Act::Answer { .. })) {
            return;
        }
        let texts = texts.unwrap_or_default();
        let unseen = texts.iter().filter(|text| !self.seen.contains(*text)).cloned().collect();
        let spec = desk.open().map(|open| open.definition.spec.clone());
        let press = Press { tab, texts, unseen, spec, values: desk.shown().values, words: self.words.clone() };
        let stored =
            |effect| if let Effect::Store(Record::Outgoing(ticket, Some(_))) = effect { Some(ticket) } else { None };
        if let Some(ticket) = self.world.act(tab, act).into_iter().find_map(stored) {
            self.presses.insert(ticket, press);
        }
    }

    /// Mends every line, and opens the question afresh.
    fn come_back(&mut self) {
        while self.world.carry_straggler() {}
        self.world.tabs.iter_mut().for_each(|tab| tab.is_silent = false);
        for _ in 0..3 {
            self.world.settle();
            self.world.wait(4_000);
        }
        self.world.withdraw();
        self.world.tabs[0].is_on_page = true;
        self.world.reload(0);
        self.world.settle();
    }

    fn check_seen(&self, press: &Press) {
        assert_eq!(press.unseen, [""; 0], "it was answered with these unseen");
        assert_eq!(press.texts, texts_in(json!(self.world.question.spec())), "another version was answered");
        assert!(press.spec.as_ref().is_none_or(|spec| spec == self.world.question.spec()));
    }

    fn check_delivered(&self, press: Option<&Press>) {
        let state = &self.world.question.state;
        let sent =
            json!([state.comments, self.world.question.annotations(), state.values, state.set_aside]).to_string();
        let on_page = format!("{:?}", self.world.desk(0).unsent());
        for word in &self.words {
            assert!(sent.contains(word) || on_page.contains(word), "{word} is lost");
            assert!(
                sent.contains(word) || press.is_none_or(|press| !press.words.contains(word)),
                "{word} was left behind"
            );
            assert!(json!(state.comments).to_string().matches(word).count() <= 1, "{word} was sent twice");
        }
    }

    fn check_same(&self, press: &Press) {
        let output = self.world.question.output().unwrap();
        for (id, value) in &output.values {
            let is_told = output.set_elsewhere.contains(id);
            assert_eq!(
                press.values.get(id) != Some(value),
                is_told,
                "{id} was shown as {:?}, and sent as {value}",
                press.values.get(id)
            );
            assert!(!is_told || self.setters.contains(&(id, 1 - press.tab)), "{id} changed behind the person's back");
        }
        let size = output.values.get("size").filter(|_| output.touched.iter().any(|id| id == "size"));
        assert!(size.is_none_or(|size| self.numbers.contains(&exact(size))), "{size:?} was never typed");
    }
}

#[test]
fn an_answer_is_seen_delivered_and_the_same_in_any_order_of_events() {
    let reached = RefCell::new(BTreeMap::<&str, usize>::new());
    let runs = (any_form(), prop::bool::weighted(0.8), any_steps());
    let outcome = TestRunner::new(seeded(800)).run(&runs, |(form, starts_on_page, steps)| {
        let mut run = Run::new(form);
        for (tab, step) in [(0, Step::Go { to_page: starts_on_page }), (0, Step::Settle)].into_iter().chain(steps) {
            run.step(tab, step);
        }
        run.come_back();
        let (state, press) = (&run.world.question.state, run.world.ended_by.map(|ticket| &run.presses[&ticket]));
        run.check_delivered(press);
        let kind = match (&state.ending, press) {
            (Some(Ending::Finalized { .. }), Some(press)) => {
                run.check_seen(press);
                run.check_same(press);
                match (state.changed_in > 0, &press.spec) {
                    (false, _) => "answered as first asked",
                    (true, Some(_)) => "answered on its page after a change",
                    (true, None) => "answered in the inbox after a change",
                }
            }
            (_, Some(press)) if !press.words.is_empty() => "closed by the person, with words",
            _ if !run.world.desk(0).unsent().is_empty() => "withdrawn with words unsent",
            _ => return Ok(()),
        };
        *reached.borrow_mut().entry(kind).or_default() += 1;
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let reached = reached.into_inner();
    assert!(
        reached.len() == 5 && reached.values().all(|count| *count >= 10),
        "too few runs got far enough: {reached:?}"
    );
}
