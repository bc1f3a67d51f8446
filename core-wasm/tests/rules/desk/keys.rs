use agentui_core::desk::{Act, Effect, Event, Field, Key, Place, QUIET_MS, Shortcut};
use serde_json::json;

use super::world::{ID, World};
use super::yes;

fn choice() -> World {
    World::new(json!({ "title": "T", "actions": ["Yes", "No"] }))
}

fn press(world: &mut World, name: &str, has_control: bool, place: Place) -> Option<Effect> {
    let key = Key { name: name.into(), has_control, has_alt: false, is_repeat: false, place, about: Some(ID.into()) };
    world.tell(0, Event::Key(key)).into_iter().find(|effect| matches!(effect, Effect::Run(_) | Effect::SwallowKey))
}

/// The shortcuts that typing this outside any field runs, at a slow typist's pace.
fn shortcuts_in(world: &mut World, text: &str) -> Vec<Shortcut> {
    let run = |character: char| {
        let effect = press(world, &character.to_string(), false, Place::Elsewhere);
        world.pass(QUIET_MS - 100);
        if let Some(Effect::Run(shortcut)) = effect { Some(shortcut) } else { None }
    };
    text.chars().filter_map(run).collect()
}

#[test]
fn a_word_turns_single_keys_off_until_a_quiet_second() {
    let mut world = choice();
    assert_eq!(shortcuts_in(&mut world, "Use 1 node"), []);
    world.pass(100);
    assert_eq!(shortcuts_in(&mut world, " j1"), [Shortcut::Down, Shortcut::Pick('1')]);
}

#[test]
fn a_change_or_a_withdrawal_turns_them_off_and_a_push_does_not() {
    let changes: [fn(&mut World); 3] = [
        |world| world.update(Some(json!({ "title": "Other", "actions": ["No", "Yes"] })), json!({})),
        World::withdraw,
        |world| world.update(None, json!({})),
    ];
    let counts = changes.map(|change| {
        let mut world = choice();
        change(&mut world);
        world.settle();
        shortcuts_in(&mut world, "n1").len()
    });
    assert_eq!(counts, [0, 0, 2]);
}

#[test]
fn ones_own_answer_slows_nothing() {
    let mut world = choice();
    world.act(0, yes());
    world.act(0, Act::FieldTaken(Field::Comment, String::new()));
    world.settle();
    assert_eq!(shortcuts_in(&mut world, "n"), [Shortcut::Next]);
}

#[test]
fn what_is_typed_after_a_field_has_gone_joins_what_was_in_it() {
    let mut world = choice();
    world.act(0, Act::Write(Field::Comment, "We need o".into()));
    world.withdraw();
    world.settle();
    world.act(0, Act::FieldTaken(Field::Comment, "We need o".into()));
    assert_eq!(shortcuts_in(&mut world, "nly 1 replica"), []);
    assert_eq!(world.desk(0).unsent().lines, ["We need only 1 replica"]);
}

#[test]
fn enter_presses_nothing_in_the_middle_of_typing_or_twice() {
    let mut world = choice();
    let enters = [(false, Place::Button), (false, Place::Reason), (true, Place::Field), (true, Place::Elsewhere)];
    let swallowed = || Some(Effect::SwallowKey);
    assert_eq!(
        enters.map(|(has_control, place)| press(&mut world, "Enter", has_control, place)),
        [None, swallowed(), Some(Effect::Run(Shortcut::Submit)), swallowed()]
    );
    press(&mut world, "x", false, Place::Button);
    assert_eq!([" ", "Enter"].map(|name| press(&mut world, name, false, Place::Button)), [swallowed(), swallowed()]);
}

#[test]
fn a_dangerous_option_and_a_lasting_permission_take_no_single_key() {
    let actions =
        json!(["Allow once", { "id": "allow_always_2" }, "Always allow", { "label": "Drop", "style": "danger" }]);
    let spec = crate::support::spec(json!({ "title": "T", "actions": actions }));
    assert_eq!(
        spec.actions.iter().map(|action| action.takes_a_single_key()).collect::<Vec<_>>(),
        [true, false, false, false]
    );
}

#[test]
fn typing_on_in_a_field_does_not_keep_them_off() {
    let mut world = choice();
    world.update(Some(json!({ "title": "Other", "actions": ["Yes", "No"] })), json!({}));
    world.settle();
    for _ in 0..4 {
        press(&mut world, "a", false, Place::Field);
        world.pass(QUIET_MS / 2);
    }
    assert_eq!(press(&mut world, "Enter", false, Place::Button), None);
}
