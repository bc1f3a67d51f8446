use agentui_core::desk::{Act, Desk, Draft, Field, Outgoing, Record};
use agentui_core::question::Note;
use serde_json::{Value, json};

use super::world::{ID, World};
use super::yes;

fn form(most: u32) -> Value {
    json!({ "title": "T", "content": "Text.", "controls": [{ "id": "n", "max": most }], "actions": ["Yes", "No"] })
}

fn type_in(world: &mut World, text: &str) {
    world.act(0, Act::Type { entry: "n:input".into(), text: text.into() });
}

fn mark(world: &mut World) {
    let on = world.desk(0).open().unwrap().blocks[0].to_string();
    world.act(0, Act::AddNote(Box::new(Note { on, ..Note::default() })));
}

#[test]
fn a_mark_with_no_words_goes_with_the_answer() {
    let mut world = World::new(form(10));
    mark(&mut world);
    world.act(0, yes());
    world.settle();
    assert_eq!(json!(world.question.annotations()), json!([{ "id": "n1", "block": 0, "text": "" }]));
}

#[test]
fn an_entry_is_taken_once_the_agent_allows_it_and_set_aside_once_it_does_not() {
    let mut world = World::new(form(10));
    type_in(&mut world, "50");
    world.update(Some(form(100)), json!({}));
    world.settle();
    assert_eq!((&world.question.state.values["n"], world.desk(0).draft(ID)), (&json!(50), &Draft::default()));
    type_in(&mut world, "70");
    world.update(Some(form(60)), json!({}));
    world.settle();
    assert_eq!(json!([world.desk(0).shown().values, world.desk(0).set_aside()[0].text]), json!([{ "n": 50 }, "70"]));
}

#[test]
fn a_commit_that_is_sent_again_does_not_undo_what_came_after_it() {
    let mut world = World::new(form(10));
    type_in(&mut world, "5");
    world.act(0, Act::Commit);
    world.carry_to_hub(0);
    world.cut(0);
    world.update(None, json!({ "n": 9 }));
    world.pass(1_000);
    assert_eq!([&world.question.state.values["n"], &world.desk(0).shown().values["n"]], [9, 9]);
}

#[test]
fn something_else_needs_words_of_its_own() {
    let mut world = World::new(form(10));
    let in_words = || Act::Answer { action_id: None, by_pointer: true };
    for act in [Act::Write(Field::Comment, "earlier".into()), Act::SendComment, in_words()] {
        world.act(0, act);
        world.settle();
    }
    assert_eq!(world.question.state.ending, None);
    world.act(0, Act::Write(Field::Comment, "this".into()));
    world.act(0, in_words());
    world.settle();
    assert_eq!(world.question.output().unwrap().comments.len(), 2);
}

#[test]
fn an_approval_is_given_no_words() {
    let approval = json!({ "title": "T", "content": "Text.", "actions": ["Yes", "No"], "comment": false });
    let mut world = World::unopened(approval, true);
    world.follow(0, true);
    world.settle();
    mark(&mut world);
    assert_eq!([0, 1].map(|tab| world.desk(tab).situation(ID).takes_words), [false; 2]);
    assert_eq!(world.desk(0).notes(), []);
}

#[test]
fn an_ending_waits_for_an_image_that_is_on_its_way() {
    let mut world = World::new(form(10));
    for act in [Act::Attaching, yes(), Act::Attached(Ok("a.png".into())), yes()] {
        assert_eq!(world.question.state.ending, None);
        world.act(0, act);
        world.settle();
    }
    assert_eq!(world.question.state.comments[0].images, ["a.png"]);
}

#[test]
fn a_refusal_is_shown_on_any_page_of_any_tab_until_it_is_closed() {
    let mut world = World::new(form(10));
    world.cut(0);
    world.update(None, json!({ "n": 9 }));
    world.act(0, yes());
    world.follow(0, false);
    world.pass(1_000);
    world.reload(1);
    assert_eq!([0, 1].map(|tab| world.desk(tab).refused_elsewhere()), [[ID], [ID]]);
    assert!(world.desk(1).situation(ID).refusal.unwrap().contains("The agent changed this question"));
    world.act(1, Act::ForgetRefusal);
    assert_eq!(world.desk(0).refused_elsewhere(), [""; 0]);
}

#[test]
fn a_draft_and_an_outbox_of_release_0_1_0_open_whole() {
    let note = json!({ "region": null, "quote": null, "block": 0, "on": "12", "key": "k", "text": "here", "top": 3 });
    let draft = json!({
        "changes": { "n": 4 }, "rejected": { "m:entry": "500" }, "comment": "half", "images": ["a.png"],
        "notes": [note], "note": "why not",
    });
    let answer =
        json!({ "actionId": "yes", "revision": 1, "changes": {}, "comment": "", "images": [], "notes": [note] });
    let outgoing: Outgoing =
        serde_json::from_value(json!({ "ticket": 7, "id": "other", "input": { "answer": answer } })).unwrap();
    let draft = Record::Draft(ID.into(), serde_json::from_value(draft).unwrap());
    let desk = Desk::new(0, [draft, Record::Outgoing(7, Some(Box::new(outgoing)))]);
    let Draft { changes, rejected, comment, images, notes, reason, .. } = desk.draft(ID);
    assert_eq!(
        json!([changes, rejected, comment, images, notes[0].annotation.text, reason]),
        json!([{ "n": 4 }, { "m:entry": "500" }, "half", ["a.png"], "here", "why not"])
    );
    assert!(desk.situation("other").is_sending);
}
