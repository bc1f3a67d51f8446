//! The order of the open questions, and what a change in it does to a press.

use agentui_core::activity::Activity;
use agentui_core::desk::{Desk, Effect, Event, GLANCE_MS, LINGER_MS};
use agentui_core::hook::{Hook, Stage, Subject};
use agentui_core::question::Timestamp;
use agentui_core::wire::{Asker, Card, Inbox, Row, ToHub, ToTab};
use serde_json::json;

use super::world::World;
use super::yes;

/// A question with an agent of the same name.
fn row(id: &str, created_at: Timestamp) -> Row {
    let question = World::unopened(json!({ "title": id, "actions": ["Yes", "No"] }), false).question;
    let (asker, card) = (Asker { id: format!("{id}'s agent"), ..Asker::default() }, Card::of(&question));
    let card = Card { created_at, ..card };
    Row { id: id.into(), asker, card, agent_present: true, read: false, activity: Activity::default(), hook: None }
}

fn hear(desk: &mut Desk, message: ToTab, now: Timestamp) -> String {
    desk.handle(Event::Heard(Box::new(message)), now);
    desk.open_rows().iter().map(|row| row.id.as_str()).collect()
}

fn waits(id: &str, is_waiting: bool) -> ToTab {
    let waits = is_waiting.then(|| Some(id.to_owned())).into_iter().collect();
    ToTab::Activity { agent: format!("{id}'s agent"), activity: Activity { waits, ..Activity::default() } }
}

fn with_three() -> Desk {
    let mut desk = Desk::new(1, []);
    desk.handle(Event::Connected, 0);
    let inbox = Inbox { rows: vec![row("c", 3), row("a", 1), row("b", 2)], ..Inbox::default() };
    assert_eq!(hear(&mut desk, ToTab::Hello { machine: "here".into(), bundle: "one".into(), inbox }, 0), "abc");
    desk
}

fn takes_a_press(desk: &mut Desk, id: &str, now: Timestamp) -> bool {
    desk.handle(Event::Tick, now);
    let is_input = |effect: &Effect| matches!(effect, Effect::Send(sent) if matches!(**sent, ToHub::Input { .. }));
    desk.handle(Event::Act(id.into(), yes()), now).iter().any(is_input)
}

#[test]
fn a_blocking_question_comes_first_and_stays_there_between_two_waits() {
    let desk = &mut with_three();
    assert_eq!(hear(desk, waits("c", true), 0), "cab");
    assert_eq!(hear(desk, waits("b", true), 0), "bca");
    assert_eq!(hear(desk, waits("b", false), 60_000), "bca");
    assert_eq!(hear(desk, ToTab::Pong, 60_000 + LINGER_MS - 1), "bca");
    assert_eq!(hear(desk, ToTab::Pong, 60_000 + LINGER_MS), "cab");
    hear(desk, waits("c", false), 80_000);
    assert_eq!(hear(desk, ToTab::Presence { agent: "c's agent".into(), present: false }, 80_000), "abc");
}

#[test]
fn only_the_rows_that_moved_ignore_a_press() {
    let desk = &mut with_three();
    hear(desk, waits("a", true), 0);
    assert_eq!(hear(desk, ToTab::Row(row("d", 4)), 0), "abcd");
    assert!(takes_a_press(desk, "d", 0));

    let card = Row { hook: Some(Hook { subject: Subject::Plan, stage: Stage::Racing }), ..row("e", 5) };
    assert_eq!(hear(desk, ToTab::Row(card), 100), "aebcd");
    assert!(takes_a_press(desk, "a", 100));
    assert!(!takes_a_press(desk, "b", 100 + GLANCE_MS - 1));
    assert!(takes_a_press(desk, "b", 100 + GLANCE_MS));
}
