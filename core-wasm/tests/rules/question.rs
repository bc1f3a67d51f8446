use agentui_core::question::{
    Answer, CloseReason, Closing, Command, Definition, Effect, Ending, EventKind, Input, Note, Origin, Question,
    Refusal, State, Update,
};
use agentui_core::{fingerprint, limits};
use serde_json::{Value, json};

use crate::support::{spec, values};

fn slider(id: &str, max: u32, default: u32) -> Value {
    json!({ "id": id, "type": "slider", "max": max, "default": default })
}

pub fn question(origin: Origin) -> Question {
    let spec =
        spec(json!({ "title": "T", "controls": [slider("a", 100, 1), slider("b", 100, 2)], "actions": ["Yes", "No"] }));
    Question::create("q".into(), Definition { origin, spec, module: None, needs_token: false }, &values(json!({})), 0).0
}

fn input(question: &mut Question, input: Input) -> Result<Vec<Effect>, Refusal> {
    question.apply(Command::Input(input), 1_000)
}

fn commit(question: &mut Question, changes: Value) -> Vec<Effect> {
    input(question, Input::Commit(values(changes))).unwrap()
}

fn update(question: &mut Question, controls: Option<Value>, pushed: Value) -> Result<Vec<Effect>, Refusal> {
    let spec = controls.map(|controls| spec(json!({ "title": "T", "controls": controls })));
    question.apply(Command::Update(Box::new(Update { spec, values: values(pushed), ..Update::default() })), 1_000)
}

fn press(action: &str) -> Answer {
    Answer { action_id: Some(action.into()), ..Answer::default() }
}

fn situation(question: &Question) -> Value {
    json!([question.state.values, question.state.touched])
}

#[test]
fn drag_frames_are_relayed_ten_times_a_second_and_never_wake() {
    let mut question = question(Origin::Create);
    let effects: Vec<_> = (0..1_000)
        .flat_map(|now| question.apply(Command::Input(Input::Interim(values(json!({ "a": now % 100 })))), now).unwrap())
        .collect();
    assert_eq!(effects.len(), 10);
    assert!(effects.iter().all(|effect| matches!(effect, Effect::Relay(_))));
    assert_eq!((question.state.last_seq, situation(&question)), (1, json!([{ "a": 1, "b": 2 }, []])));
}

#[test]
fn touched_is_replaced_whole_and_a_reset_takes_a_control_out() {
    let mut question = question(Origin::Create);
    commit(&mut question, json!({ "b": 2, "a": 9 }));
    assert_eq!(situation(&question), json!([{ "a": 9, "b": 2 }, ["a", "b"]]));
    let effects = commit(&mut question, json!({ "a": null }));
    let Effect::Persist(events) = &effects[0] else { panic!("{effects:?}") };
    assert_eq!(json!(events[0])["payload"], json!({ "values": { "a": 1, "b": 2 }, "touched": ["b"] }));
    assert_eq!(commit(&mut question, json!({ "a": null, "b": 2 })), []);
}

#[test]
fn a_button_press_is_one_step_with_one_wake() {
    let mut question = question(Origin::Ask);
    let answer = Answer { changes: values(json!({ "a": 7 })), comment: Some(" why ".into()), ..press("no") };
    let effects = input(&mut question, Input::Answer(answer.clone())).unwrap();
    let [Effect::Persist(events), Effect::Wake, Effect::Broadcast] = &effects[..] else { panic!("{effects:?}") };
    let types: Vec<_> = events.iter().map(|event| json!(event)["type"].take()).collect();
    assert_eq!(types, ["values_committed", "comment", "action", "finalized"]);
    let expected = json!({
        "schemaVersion": 1, "sessionId": "q", "title": "T", "finalizedAt": 1000, "status": "answered", "choice": "no",
        "choiceLabel": "No", "values": { "a": 7, "b": 2 }, "touched": ["a"], "untouched": ["b"],
        "comments": [{ "ts": 1000, "text": "why" }], "eventCount": 5,
    });
    assert_eq!(json!(question.output()), expected);

    assert_eq!(input(&mut question, Input::Answer(answer)), Ok(vec![]));
    for other in [press("yes"), Answer { changes: values(json!({ "b": 3 })), ..press("no") }] {
        assert!(matches!(input(&mut question, Input::Answer(other)), Err(Refusal::Ended(_))));
    }
    assert_eq!(json!(question.output()), expected);
}

#[test]
fn nobody_approves_what_they_did_not_see() {
    let mut question = question(Origin::Ask);
    update(&mut question, None, json!({ "a": 50 })).unwrap();
    assert_eq!(input(&mut question, Input::Answer(Answer { revision: Some(1), ..press("yes") })), Err(Refusal::Stale));
    assert!(input(&mut question, Input::Answer(Answer { revision: Some(2), ..press("yes") })).is_ok());
}

#[test]
fn only_an_ask_takes_something_else_and_only_with_words() {
    let in_words = || Input::Answer(Answer { comment: Some("neither".into()), ..Answer::default() });
    assert!(input(&mut question(Origin::Create), in_words()).is_err());
    assert!(input(&mut question(Origin::Ask), Input::Answer(Answer::default())).is_err());
    let mut asked = question(Origin::Ask);
    input(&mut asked, in_words()).unwrap();
    assert_eq!(asked.output().unwrap().choice, None);
}

#[test]
fn a_pushed_value_is_untouched_and_becomes_what_a_reset_returns_to() {
    let mut question = question(Origin::Create);
    commit(&mut question, json!({ "a": 9, "b": 9 }));
    update(&mut question, None, json!({ "a": 40 })).unwrap();
    assert_eq!(situation(&question), json!([{ "a": 40, "b": 9 }, ["b"]]));
    commit(&mut question, json!({ "a": 41 }));
    commit(&mut question, json!({ "a": null }));
    assert_eq!(situation(&question), json!([{ "a": 40, "b": 9 }, ["b"]]));
}

#[test]
fn a_new_spec_keeps_what_still_fits() {
    let mut question = question(Origin::Create);
    commit(&mut question, json!({ "a": 90, "b": 9 }));
    update(&mut question, Some(json!([slider("c", 10, 3), slider("b", 10, 5), slider("a", 10, 4)])), json!({}))
        .unwrap();
    assert_eq!(situation(&question), json!([{ "c": 3, "b": 9, "a": 4 }, ["b"]]));
    update(&mut question, Some(json!([slider("c", 10, 8)])), json!({})).unwrap();
    assert_eq!(situation(&question), json!([{ "c": 8 }, []]));
}

#[test]
fn a_comment_sent_twice_is_kept_once() {
    let mut question = question(Origin::Create);
    for key in ["first", "first", "second"] {
        input(&mut question, Input::Comment { key: key.into(), text: "same".into(), images: vec![], notes: vec![] })
            .unwrap();
    }
    assert_eq!(question.state.comments.len(), 2);
}

#[test]
fn looking_does_not_keep_a_question_fresh() {
    let mut question = question(Origin::Ask);
    let effects = question.apply(Command::TabOpened, 9_000).unwrap();
    assert!(matches!(&effects[..], [Effect::Persist(events)] if events[0].kind == EventKind::ClientConnected));
    assert_eq!((question.state.seen, question.state.updated_at), (true, 0));
}

#[test]
fn a_required_control_holds_back_an_option_and_nothing_else() {
    let controls = json!([{ "id": "why", "required": true }, { "id": "tags", "type": "multiselect", "options": ["a", "b"], "required": true }]);
    let spec = spec(json!({ "title": "T", "controls": controls, "actions": ["Yes", "No"] }));
    let definition = Definition { origin: Origin::Ask, spec, module: None, needs_token: false };
    let attempt = |with| {
        input(&mut Question::create("q".into(), definition.clone(), &values(json!({})), 0).0, with)
            .map(drop)
            .map_err(|refusal| refusal.to_string())
    };
    let filled = |changes| Input::Answer(Answer { changes: values(changes), ..press("yes") });
    assert_eq!(
        attempt(filled(json!({ "why": " ", "tags": ["a"] }))),
        Err("values.why: it is required. Fill this in.".into())
    );
    assert_eq!(attempt(filled(json!({ "why": "x" }))), Err("values.tags: it is required. Choose at least one.".into()));
    assert_eq!(attempt(filled(json!({ "why": "x", "tags": ["a"] }))), Ok(()));
    assert_eq!(attempt(Input::Dismiss { note: None }), Ok(()));
    assert_eq!(attempt(Input::Answer(Answer { comment: Some("neither".into()), ..Answer::default() })), Ok(()));
}

#[test]
fn a_malformed_note_or_an_image_that_is_a_path_changes_nothing() {
    let mut question = question(Origin::Ask);
    let before = question.clone();
    assert!(serde_json::from_value::<Answer>(json!({ "notes": [{ "block": 0 }] })).is_err());
    let (changes, images) = (values(json!({ "a": 5 })), vec!["../token.png".to_owned()]);
    let closing = Closing { changes: changes.clone(), images: images.clone(), ..Closing::default() };
    for ending in [Input::Answer(Answer { changes, images, ..press("yes") }), Input::Close(closing)] {
        assert!(input(&mut question, ending).is_err());
    }
    assert_eq!(question, before);
}

#[test]
fn a_dismissal_or_a_clear_carries_all_that_was_not_sent() {
    for reason in [CloseReason::Dismissed, CloseReason::Cleared] {
        let mut question = question(Origin::Ask);
        let note: Note = serde_json::from_value(json!({ "block": 0, "lines": [1, 2], "text": "here" })).unwrap();
        let closing = Input::Close(Closing {
            reason,
            note: Some("not now".into()),
            changes: values(json!({ "a": 7, "b": 700, "gone": "my words" })),
            comment: Some("see the note".into()),
            images: vec!["shot.png".into()],
            notes: vec![note],
            ..Closing::default()
        });
        input(&mut question, closing.clone()).unwrap();
        let state = &question.state;
        assert_eq!(state.ending, Some(Ending::Closed { reason: Some(reason), note: Some("not now".into()) }));
        assert_eq!(situation(&question), json!([{ "a": 7, "b": 2 }, ["a"]]));
        assert_eq!(json!([state.comments[0].text, state.comments[0].images]), json!(["see the note", ["shot.png"]]));
        assert_eq!(json!(question.annotations()), json!([{ "id": "n1", "block": 0, "lines": [1, 2], "text": "here" }]));
        assert_eq!(state.set_aside.iter().map(|entry| &entry.text).collect::<Vec<_>>(), ["700", "my words"]);

        assert_eq!(input(&mut question, closing), Ok(vec![]));
        let more = Closing { reason, comment: Some("other words".into()), ..Closing::default() };
        assert!(matches!(input(&mut question, Input::Close(more)), Err(Refusal::Ended(_))));
    }
}

#[test]
fn notes_that_release_0_1_0_stored_still_open() {
    let from_page = json!({
        "file": null, "lines": [1, 1], "quote": "The", "after": null, "top": 21, "left": 0, "block": 0,
        "on": "1234663906628909396", "key": "1a-bd", "text": "one", "at": 2,
    });
    let from_script = json!({ "block": 1, "text": "two", "key": 7, "on": {}, "at": "top" });
    let state: State = serde_json::from_value(json!({ "notes": [from_page, from_script] })).unwrap();
    assert!(state.notes[0].is_on(1_234_663_906_628_909_396));
    assert_eq!((state.notes[0].at, state.notes[1].annotation.text.as_str()), (Some(2), "two"));
}

#[test]
fn a_value_that_an_update_replaces_is_set_aside_until_it_is_set_again() {
    let mut question = question(Origin::Create);
    commit(&mut question, json!({ "a": 90, "b": 9 }));
    update(&mut question, Some(json!([slider("a", 10, 4), slider("b", 10, 5), "why"])), json!({ "b": 3 })).unwrap();
    commit(&mut question, json!({ "why": "my words" }));
    update(&mut question, None, json!({ "why": "the agent's" })).unwrap();
    commit(&mut question, json!({ "b": 8, "why": "others" }));
    input(&mut question, Input::Answer(Answer::default())).unwrap();
    assert_eq!(
        json!(question.output())["setAside"],
        json!([{ "id": "a", "label": "A", "text": "90" }, { "id": "why", "label": "Why", "text": "my words", "prose": true }])
    );
}

#[test]
fn an_answer_names_the_values_that_another_tab_set_out_of_its_sight() {
    let mut question = question(Origin::Ask);
    let shown = [1, 2].map(|value| fingerprint::of_value(&json!(value))).to_vec();
    commit(&mut question, json!({ "b": 50 }));
    input(&mut question, Input::Answer(Answer { shown, ..press("yes") })).unwrap();
    assert_eq!(json!(question.output())["setElsewhere"], json!(["b"]));
}

#[test]
fn only_a_different_spec_counts_as_a_change() {
    let mut question = question(Origin::Create);
    let changed_in = [None, Some(json!(["a"])), Some(json!(["a"])), None].map(|controls| {
        update(&mut question, controls, json!({})).unwrap();
        question.state.changed_in
    });
    assert_eq!(changed_in, [0, 3, 3, 3]);
}

#[test]
fn the_wording_follows_an_update() {
    let after = |asked: Value, updates: &[[&str; 2]]| {
        let spec = crate::support::try_ask(asked).unwrap();
        let definition = Definition { origin: Origin::Ask, spec, module: None, needs_token: false };
        let mut question = Question::create("q".into(), definition, &values(json!({})), 0).0;
        for [title, description] in updates {
            let spec =
                crate::support::spec(json!({ "title": title, "description": description, "actions": ["A", "B"] }));
            question.apply(Command::Update(Box::new(Update { spec: Some(spec), ..Update::default() })), 0).unwrap();
            assert!(question.definition.offers_something_else());
        }
        question.definition.wording().to_owned()
    };
    let (plain, titled) = (json!({ "question": "Ship?" }), json!({ "question": "Ship?", "title": "Deploy" }));
    assert_eq!(after(plain.clone(), &[["Ship?", "Tests pass."]]), "Ship?");
    assert_eq!(after(plain, &[["Ship v2?", "Tests pass."], ["Ship v2?", "All pass."]]), "Ship v2?");
    assert_eq!(after(titled.clone(), &[["Deploy", "Ship v2?"]]), "Ship v2?");
    assert_eq!(after(titled, &[["Roll back?", "Tests fail."]]), "Roll back?");
}

#[test]
fn a_question_logs_only_so_many_preview_events_and_says_when_it_stops() {
    for data in [json!(1), json!("x".repeat(8_000))] {
        let mut question = question(Origin::Create);
        let mut logged = Vec::new();
        for tenth in 0..3_000 {
            // As after a restart, which must not start the count again.
            question = serde_json::from_value(json!(question)).unwrap();
            let event = Input::PreviewEvent { name: "tick".into(), data: data.clone() };
            if let [Effect::Persist(events)] = &question.apply(Command::Input(event), tenth * 100).unwrap()[..] {
                logged.push(json!(events[0])["payload"].take());
            }
        }
        assert_eq!(logged.pop().unwrap()["name"], "events_stopped");
        assert!((60..limits::PREVIEW_EVENTS).contains(&logged.len()));
        assert!(logged.len() * data.to_string().len() <= limits::PREVIEW_EVENTS_BYTES);
    }
}
