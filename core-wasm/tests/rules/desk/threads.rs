use agentui_core::desk::{Act, Draft, Field};
use agentui_core::question::{
    Annotation, Command, Definition, Effect, EventKind, Input, NewReply, Note, NoteStage, Question, Refusal, Update,
};
use serde_json::{Value, json};

use super::world::{ID, World};
use super::yes;
use crate::support::{spec, values};

fn plan(text: &str) -> Value {
    json!({ "title": "T", "content": text, "actions": ["Yes", "No"] })
}

/// Gives the new note's key.
fn note(world: &mut World, text: &str) -> String {
    let on = world.desk(0).open().unwrap().blocks[0].to_string();
    let annotation = Annotation { text: text.into(), lines: Some([1, 1]), ..Annotation::default() };
    world.act(0, Act::AddNote(Box::new(Note { annotation, on, ..Note::default() })));
    world.desk(0).draft(ID).notes.last().unwrap().key.clone()
}

fn sent_note(text: &str) -> World {
    let mut world = World::new(plan("Text."));
    let key = note(&mut world, text);
    world.act(0, Act::SendNotes(vec![key]));
    world.settle();
    world
}

fn reply(to: Option<&str>) -> Vec<NewReply> {
    vec![NewReply { text: "Done".into(), to: to.map(str::to_owned), ..NewReply::default() }]
}

fn replying(to: Option<&str>) -> Command {
    Command::Update(Box::new(Update { replies: reply(to), ..Update::default() }))
}

fn texts(world: &World) -> Vec<(String, String)> {
    world.question.annotations().into_iter().map(|note| (note.id, note.text)).collect()
}

#[test]
fn a_note_is_sent_now_or_held_and_the_answer_has_both() {
    let mut world = World::new(plan("Text."));
    let (_held, now) = (note(&mut world, "held"), note(&mut world, "now"));
    world.act(0, Act::SendNotes(vec![now]));
    let stages = |world: &World| world.desk(0).notes().iter().map(|note| note.stage).collect::<Vec<_>>();
    assert_eq!(stages(&world), [NoteStage::Sending, NoteStage::Held]);
    world.carry_to_hub(0);
    // The acknowledgement is lost, so it goes again.
    world.cut(0);
    world.pass(5_000);
    assert_eq!(stages(&world), [NoteStage::Sent, NoteStage::Held]);
    assert!(world.question.state.comments.is_empty());
    world.act(0, yes());
    world.settle();
    assert_eq!(json!(texts(&world)), json!([["n1", "now"], ["n2", "held"]]));
}

#[test]
fn a_comment_takes_the_held_notes_along_and_a_refusal_gives_them_back() {
    for is_withdrawn in [false, true] {
        let mut world = World::new(plan("Text."));
        note(&mut world, "here");
        world.act(0, Act::Write(Field::Comment, "see my note".into()));
        world.act(0, Act::SendComment);
        if is_withdrawn {
            world.withdraw();
        }
        world.settle();
        assert_eq!(
            (texts(&world).len(), world.desk(0).unsent().lines.len()),
            if is_withdrawn { (0, 2) } else { (1, 0) }
        );
    }
}

#[test]
fn a_reply_alone_is_no_revision_and_must_name_a_note_that_exists() {
    let mut question = sent_note("why?").question;
    let before = question.state.clone();
    let Err(Refusal::Invalid(problems)) = question.apply(replying(Some("n2")), 0) else { panic!() };
    assert!(problems.to_string().contains("replies[0].to") && question.state == before, "{problems}");
    for to in [Some("n1"), None] {
        assert_eq!(question.apply(replying(to), 0), Ok(vec![Effect::Persist(vec![]), Effect::Broadcast]));
    }
    let state = &question.state;
    assert_eq!((state.revision, state.round(), state.last_seq), (before.revision, 1, before.last_seq));
    assert_eq!((question.annotations()[0].replies.len(), state.review.messages.len()), (1, 1));
}

#[test]
fn an_answer_in_a_thread_reopens_it_and_goes_with_the_ending_if_it_was_not_sent() {
    let mut world = sent_note("why?");
    world.act(0, Act::Resolve("n1".into(), true));
    world.settle();
    assert!(world.question.annotations()[0].resolved);
    world.act(0, Act::Respond("n1".into()));
    let key = world.desk(0).draft(ID).notes[0].key.clone();
    world.act(0, Act::Write(Field::Note(key), "still no".into()));
    world.act(0, yes());
    world.settle();
    let [thread] = &world.question.annotations()[..] else { panic!() };
    assert_eq!((thread.resolved, thread.replies[0].text.as_str()), (false, "still no"));
    assert_eq!(world.desk(0).draft(ID), &Draft::default());
}

#[test]
fn words_that_a_stale_tab_adds_to_a_sent_note_join_its_thread() {
    let mut question = sent_note("why").question;
    let mut note = question.state.notes[0].clone();
    note.annotation.text = "why not".into();
    let comment =
        Command::Input(Input::Comment { key: "k".into(), text: String::new(), images: vec![], notes: vec![note] });
    let Effect::Persist(events) = question.apply(comment.clone(), 0).unwrap().remove(0) else { panic!() };
    assert!(
        matches!(&events[0].kind, EventKind::Comment { annotations, .. } if annotations[0].replies[0].text == "why not")
    );
    assert_eq!(question.apply(comment, 0), Ok(vec![]));
}

#[test]
fn only_new_evidence_makes_a_round_and_a_note_that_missed_it_is_outdated() {
    let mut world = World::new(plan("Text."));
    note(&mut world, "here");
    world.update(Some(json!({ "title": "Other", "content": "Text.", "actions": ["Yes", "No"] })), json!({}));
    world.settle();
    assert_eq!(world.question.state.round(), 1);
    // It is on its way when the agent replaces its block.
    world.act(0, Act::StartDismissing);
    world.act(0, Act::Dismiss);
    world.update(Some(plan("Something else.")), json!({}));
    world.settle();
    assert_eq!((world.question.state.round(), world.question.annotations()[0].outdated), (2, true));
}

#[test]
fn a_held_note_stays_on_its_block_when_another_is_put_before_it() {
    let mut world = World::new(plan("Text."));
    note(&mut world, "here");
    world.update(Some(json!({ "title": "T", "content": ["New.", "Text."], "actions": ["Yes", "No"] })), json!({}));
    world.pass(1_000);
    world.act(0, Act::Acknowledge);
    world.act(0, yes());
    world.settle();
    assert_eq!(
        json!(world.question.annotations()),
        json!([{ "id": "n1", "block": 1, "lines": [1, 1], "text": "here" }])
    );
}

#[test]
fn no_answer_goes_while_an_earlier_round_is_on_show() {
    let mut world = World::new(plan("Text."));
    for (is_back, is_answered) in [(true, false), (false, true)] {
        world.act(0, Act::LookBack(is_back));
        world.act(0, yes());
        world.settle();
        assert_eq!(world.question.output().is_some(), is_answered);
    }
}

#[test]
fn a_question_that_follows_takes_over_the_threads() {
    let mut world = sent_note("why?");
    world.act(0, yes());
    world.settle();
    let before = world.question;
    let definition = Definition { spec: spec(plan("Text.")), module: None, ..*before.definition };
    let mut next = Question::create("next".into(), definition, &values(json!({})), 9).0;
    next.follow(&before, &before.state.notes, reply(Some("n1")), true).unwrap();
    let (thread, review) = (&next.annotations()[0], &next.state.review);
    assert_eq!((next.state.round(), review.answered_round, next.review_id()), (2, 1, ID));
    assert_eq!((thread.id.as_str(), thread.is_pending(), thread.replies.len()), ("n1", false, 1));
}
