use agentui_core::desk::{Act, Change, Effect, Event, GLANCE_MS, Part};
use serde_json::{Value, json};

use super::world::{ID, World};
use super::yes;

fn plan(second: &str) -> Value {
    let content = format!("First.\n\n{second}\n\nThird.");
    json!({ "title": "T", "content": content, "controls": [{ "id": "n", "default": 1 }], "actions": ["Yes", "No"] })
}

fn look_at_all(world: &mut World, tab: usize) {
    for _ in 0..8 {
        world.tell(tab, Event::InView(world.desk(tab).unseen()));
        world.pass(100);
    }
}

fn is_taken(world: &mut World, tab: usize) -> bool {
    world.act(tab, yes());
    world.settle();
    world.question.state.ending.is_some()
}

#[test]
fn a_change_out_of_sight_holds_the_answer_through_a_reload_until_its_notice_is_pressed() {
    let mut world = World::new(plan("Keep the data."));
    world.update(Some(plan("Drop the data.")), json!({}));
    world.settle();
    world.reload(0);
    world.pass(2_000);
    world.tell(0, Event::InView(vec![]));
    assert_eq!([0, 1].map(|tab| world.desk(tab).situation(ID).change == Change::Seen), [false; 2]);
    assert!(!is_taken(&mut world, 0));
    assert!(world.act(0, Act::Acknowledge).contains(&Effect::Reveal(Part::Line { block: 0, line: 3 })));
    assert!(is_taken(&mut world, 0));
    // What was seen is kept for a next round, for as long as the question is listed.
    assert_eq!(world.stored().len(), 1);
    world.act(0, Act::Clear);
    world.settle();
    assert_eq!(world.stored().len(), 0);
}

#[test]
fn a_change_in_plain_view_costs_a_glance_and_a_push_costs_nothing() {
    let mut world = World::new(plan("One."));
    world.update(Some(plan("Two.")), json!({}));
    world.settle();
    world.act(0, Act::Acknowledge);
    assert!(!is_taken(&mut world, 0), "a press that was already on its way counts for nothing");
    look_at_all(&mut world, 0);
    world.update(Some(plan("Two.")), json!({ "n": 5 }));
    world.settle();
    assert!(is_taken(&mut world, 0));
}

#[test]
fn what_was_unseen_stays_so_through_a_later_change() {
    let mut world = World::new(plan("One."));
    for second in ["Two.", "New.\n\nTwo."] {
        world.update(Some(plan(second)), json!({}));
        world.settle();
    }
    let parts: Vec<_> = world.desk(0).unseen().into_iter().filter_map(|sight| sight.part).collect();
    assert_eq!(parts, [3, 5].map(|line| Part::Line { block: 0, line }));
}

#[test]
fn a_rewritten_row_takes_no_answer_until_it_has_been_in_view() {
    let mut world = World::unopened(json!({ "title": "Keep it?", "actions": ["Yes", "No"] }), false);
    world.update(Some(json!({ "title": "Drop it?", "actions": ["No", "Yes"] })), json!({}));
    world.pass(2_000);
    assert!(!is_taken(&mut world, 1));
    look_at_all(&mut world, 1);
    assert_eq!(world.desk(1).situation(ID).change, Change::Seen);
    assert!(is_taken(&mut world, 1));
}

#[test]
fn a_stream_of_changes_does_not_keep_the_notice_from_being_pressed() {
    let mut world = World::new(plan("0"));
    for count in 1..4 {
        world.pass(GLANCE_MS - 100);
        world.update(Some(plan(&count.to_string())), json!({}));
        world.settle();
    }
    world.tell(0, Event::Act(ID.into(), Act::Acknowledge));
    assert!(is_taken(&mut world, 0));
}
