use agentui_core::desk::Link;
use serde_json::json;

use super::world::World;
use super::yes;

fn choice() -> World {
    World::new(json!({ "title": "T", "actions": ["Yes", "No"] }))
}

#[test]
fn a_silent_line_is_noticed_within_ten_seconds_whenever_it_falls_silent() {
    for quiet_for in (0..4_000).step_by(500) {
        let mut world = choice();
        world.pass(quiet_for);
        world.tabs[0].is_silent = true;
        world.pass(9_000);
        assert_eq!([0, 1].map(|tab| world.desk(tab).link()), [Link::Reconnecting, Link::Online]);
    }
}

#[test]
fn an_answer_given_over_a_silent_line_arrives_once_there_is_a_new_one() {
    let mut world = choice();
    world.tabs.iter_mut().for_each(|tab| tab.is_silent = true);
    world.act(0, yes());
    world.pass(85_000);
    world.tabs[0].is_silent = false;
    world.pass(8_000);
    assert_eq!((world.desk(0).link(), world.question.state.choice()), (Link::Online, Some("yes")));
}

#[test]
fn a_question_that_takes_long_to_come_is_not_cut_off_for_ever() {
    let mut world = choice();
    world.reload(0);
    let mut waited = 0;
    // The greeting comes at once on each new line, and all that follows takes 15 seconds.
    for _ in 0..600 {
        if world.desk(0).link() != Link::Online && world.is_greeting_next(0) {
            world.carry_to_tab(0);
            waited = 0;
        }
        world.wait(100);
        waited += 100;
        if waited >= 15_000 {
            world.settle();
        }
    }
    assert!(world.desk(0).open().is_some());
}
