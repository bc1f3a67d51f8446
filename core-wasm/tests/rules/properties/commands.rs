//! No order of commands breaks one of a question's invariants.

use agentui_core::question::{Answer, Closing, Command, Effect, Input, Origin, Question, Status, Timestamp, Update};
use agentui_core::spec::Spec;
use agentui_core::values::{self, Values};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{self, seeded, spec};

/// Between them a control narrows, changes its type, moves, goes and comes, and so do the buttons.
fn revised_specs() -> Vec<Spec> {
    let slider = |id, max| json!({ "id": id, "type": "slider", "max": max, "default": 1 });
    vec![
        spec(json!({ "title": "T", "controls": [slider("b", 100), slider("a", 10)], "actions": ["Yes"] })),
        spec(json!({ "title": "T", "controls": [{ "id": "a", "required": true }, slider("c", 100)] })),
        spec(json!({ "title": "T", "actions": ["No", "Maybe"] })),
    ]
}

fn any_changes() -> impl Strategy<Value = Values> {
    let value = prop_oneof![1 => Just(Value::Null), 1 => Just("text".into()), 6 => (-2..104).prop_map(Value::from)];
    prop::collection::vec((select(vec!["a", "b", "a", "b", "c"]), value), 0..3)
        .prop_map(|pairs| support::values(Value::from_iter(pairs)))
}

fn any_input() -> impl Strategy<Value = Input> {
    let comment = || prop::option::of(select(vec![" ", "why"]).prop_map(str::to_owned));
    let answer = (prop::option::of("yes|no"), prop::option::of(1..4_u32), any_changes(), comment());
    prop_oneof![
        8 => any_changes().prop_map(Input::Commit),
        3 => (0..3_u32, any_changes()).prop_map(|(key, changes)| Input::CommitOnce { key, changes }),
        4 => any_changes().prop_map(Input::Interim),
        2 => "[ab]".prop_map(|key| Input::Comment { key, text: "x".into(), images: vec![], notes: vec![] }),
        3 => answer.prop_map(|(action_id, revision, changes, comment)| {
            Input::Answer(Answer { action_id, revision, changes, comment, ..Answer::default() })
        }),
        1 => comment().prop_map(|note| Input::Dismiss { note }),
        1 => (any_changes(), comment()).prop_map(|(changes, comment)| {
            Input::Close(Closing { changes, comment, ..Closing::default() })
        }),
        1 => "[ab]".prop_map(|name| Input::PreviewEvent { name, data: Value::Null }),
        1 => "[ab]".prop_map(|message| Input::PreviewError { message, stack: String::new() }),
    ]
}

fn any_command() -> impl Strategy<Value = Command> {
    let update = (prop::option::of(select(revised_specs())), prop::option::of("x?"), any_changes());
    prop_oneof![
        14 => any_input().prop_map(Command::Input),
        5 => update.prop_map(|(spec, module, values)| Command::Update(Box::new(Update { spec, module, values, ..Update::default() }))),
        1 => select(vec![Command::Close(None), Command::TabOpened, Command::TabLeft]),
    ]
}

fn check_effects(before: &Question, command: &Command, effects: &[Effect], after: &Question) {
    let Some(Effect::Persist(events)) = effects.first() else {
        assert_eq!(json!(after), json!(before), "nothing changes unless it is stored");
        return assert!(effects.iter().all(|effect| matches!(effect, Effect::Relay(_))));
    };
    assert!(before.state.ending.is_none() && !matches!(command, Command::Input(Input::Interim(_))));
    assert!(events.iter().map(|event| event.seq).eq(before.state.last_seq + 1..=after.state.last_seq));
    assert_eq!(effects.contains(&Effect::Wake), events.iter().any(|event| event.kind.wake().is_some()));
    assert!(after.state.ending.is_none() || effects.contains(&Effect::Wake) && effects.contains(&Effect::Broadcast));
}

fn check_values(question: &Question) {
    let (state, ids) = (&question.state, || question.spec().controls.iter().map(|control| &control.id));
    assert!(state.values.keys().eq(ids()) && state.suggested.keys().eq(ids()));
    assert_eq!(values::check(question.spec(), &state.values).0, state.values);
    assert!(state.touched.iter().eq(ids().filter(|id| state.touched.contains(id))));
    assert!(question.untouched().iter().all(|id| state.values[id] == state.suggested[id]));
}

/// A touched value is one that the person set, and only their own press answers.
fn check_authorship(before: &Question, command: &Command, after: &Question) {
    let (changes, answer) = match command {
        Command::Input(Input::Commit(changes) | Input::CommitOnce { changes, .. }) => (Some(changes), None),
        Command::Input(Input::Answer(answer)) => (Some(&answer.changes), Some(answer)),
        Command::Input(Input::Close(closing)) => (Some(&closing.changes), None),
        _ => (None, None),
    };
    for id in &after.state.touched {
        let earlier = before.state.values.get(id).filter(|_| before.state.touched.contains(id));
        let is_repeat =
            matches!(command, Command::Input(Input::CommitOnce { key, .. }) if before.state.commit_keys.contains(key));
        let set = changes
            .filter(|_| !is_repeat)
            .and_then(|changes| changes.get(id))
            .filter(|value| values::fits(after.spec(), id, value));
        assert_eq!(set.or(earlier), after.state.values.get(id));
    }
    if (before.state.status(), after.state.status()) == (Status::Active, Status::Finalized) {
        let (answer, output) = (answer.unwrap(), after.output().unwrap());
        assert!(answer.revision.is_none_or(|seen| seen == before.state.revision));
        assert_eq!((&output.choice, output.choice_label.is_some()), (&answer.action_id, answer.action_id.is_some()));
        assert!(!after.spec().actions.is_empty() || after.definition.lacking(&output.values).is_none());
    }
}

/// A tab sends again whatever it has no acknowledgement for.
fn check_repeat(command: Command, after: &Question, now: Timestamp) {
    if let Command::Input(
        Input::Commit(_)
        | Input::CommitOnce { .. }
        | Input::Comment { .. }
        | Input::Resolve { .. }
        | Input::Answer(_)
        | Input::Dismiss { .. }
        | Input::Close(_),
    ) = command
    {
        assert_eq!(after.clone().apply(command, now), Ok(Vec::new()));
    }
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn no_order_of_commands_breaks_an_invariant(
        origin in select(vec![Origin::Ask, Origin::Create]),
        commands in prop::collection::vec((any_command(), 0..3_000_i64), 0..20),
    ) {
        let mut question = crate::question::question(origin);
        // The times are in no order, as when a clock is set back.
        for (command, now) in commands {
            let before = question.clone();
            let Ok(effects) = question.apply(command.clone(), now) else {
                prop_assert_eq!(&question, &before);
                continue;
            };
            check_effects(&before, &command, &effects, &question);
            check_values(&question);
            check_authorship(&before, &command, &question);
            check_repeat(command, &question, now);
        }
    }
}
