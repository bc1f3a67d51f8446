//! The foot of the screen: what the person must know just now, and the keys that apply.

use agentui_base::plain_text::one_line;
use agentui_core::control::Kind;
use agentui_core::desk::{Change, Field, Link};
use agentui_core::spec::Action;
use agentui_core::text::counted;
use ratatui::style::Style;

use super::app::App;
use super::body::{Facet, Spot};
use crate::text::{Line, Span, prose, style, width_of, wrap};

pub const HELP: &[(&str, &str)] = &[
    ("1 to 9", "Pick the option that shows this digit"),
    ("j k n", "The question below, the one above, the next that is waiting"),
    ("c", "Write a comment. Esc keeps it for your answer"),
    ("d", "Dismiss the question"),
    ("q Ctrl-C", "Quit. What you have not sent is kept"),
    ("↑ ↓", "Move the cursor. PgUp, PgDn, Home and End scroll"),
    ("Tab", "The next control, note or option. Shift-Tab goes back"),
    ("] [", "The next file or hunk of a diff, and the one before"),
    ("Enter", "Press, choose, edit, note a line, or answer in a thread"),
    ("Space", "Choose, or start a range of lines to note"),
    ("← →", "Step a number, by ten with Shift, or move a ranked option"),
    ("Ctrl-R", "Return a control to its suggestion"),
    ("Ctrl-S", "Submit the form, or send the comment or note being written"),
    ("Ctrl-T", "In a note, suggest a replacement for its lines"),
    ("Ctrl-X", "Remove a note, resolve a thread, or reject a file"),
    ("Ctrl-L", "Draw the screen again"),
    ("Ctrl-G", "Go to the next change, and after the last count all as seen"),
];

/// The most pressing come first, since a small screen may cut the rest.
pub fn messages(app: &App, width: usize) -> Vec<Line> {
    let (desk, mut messages) = (&app.desk, Vec::<(String, Style)>::new());
    let mut say = |text: Option<&str>, look| messages.extend(text.map(|text| (text.to_owned(), look)));
    let is_online = desk.link() == Link::Online;
    say(
        matches!(desk.link(), Link::Reconnecting | Link::Locked)
            .then_some("The hub cannot be reached. Trying again; a key starts it if it has stopped."),
        style::BAD,
    );
    say(app.fault.as_deref().or(desk.trouble()), style::BAD);
    say(app.notice, style::WARNING);
    if let Some(open) = desk.open() {
        let (situation, row) = (desk.situation(&open.id), &open.row);
        say(situation.problem.as_deref().or(situation.refusal.as_deref()), style::BAD);
        match situation.change {
            Change::None => {}
            Change::Arriving | Change::Unseen => {
                let text = match app.changes_ahead().len() {
                    0 => "Changed by the agent, where ▌ marks it. Ctrl-G counts it as seen.".to_owned(),
                    count => {
                        format!("Changed by the agent, in {} out of view. Ctrl-G goes there.", counted(count, "place"))
                    }
                };
                say(Some(&text), style::WARNING);
            }
            Change::Seen => say(Some("Changed by the agent, where ▌ marks it."), style::FAINT),
        }
        let sending = if is_online { "Sending…" } else { "Not sent yet. It will go as soon as the hub is back." };
        say(situation.is_sending.then_some(sending), style::WARNING);
        say((situation.is_dismissing && app.editor.is_none()).then_some("Dismiss this question?"), style::WARNING);
        match row.outcome_in_words().filter(|_| open.state.ending.is_some()) {
            Some(outcome) => say(
                Some(&format!("{outcome} · {}", row.delivery_in_words(open.state.review.later.is_some()))),
                style::STRONG,
            ),
            None => say(row.hook.map(|hook| hook.explain(&row.asker.name, None)).as_deref(), style::FAINT),
        }
        let is_set_aside = open.state.ending.is_none() && !desk.set_aside().is_empty();
        say(is_set_aside.then_some("An update set aside some of what you had entered. End shows it."), style::WARNING);
    }
    for id in desk.refused_elsewhere() {
        let title = desk.inbox().rows.iter().find(|row| row.id == id).map_or("A question", |row| &row.card.title);
        say(desk.situation(&id).refusal.map(|why| format!("{title} · {why}")).as_deref(), style::BAD);
    }
    messages.iter().flat_map(|(text, look)| wrap(&prose(text, *look), width)).collect()
}

/// As many as fit, and always the last.
pub fn hints(app: &App, width: usize) -> Line {
    let draw = |(key, meaning): (&'static str, &str)| {
        [Span::styled(key, style::ACCENT), Span::styled(format!(" {meaning}  "), style::FAINT)]
    };
    let is_one_of_several = app.desk.open().is_some_and(|open| open.definition.spec.actions.len() > 1);
    let name = |action: Action| if is_one_of_several { one_line(&action.label, 16) } else { "submit".to_owned() };
    let submit = app.submit_action().map(name);
    let mut hints: Vec<_> = applicable(app, submit.as_deref()).into_iter().map(draw).collect();
    while hints.len() > 1 && width_of(hints.as_flattened()) > width + 2 {
        hints.remove(hints.len() - 2);
    }
    hints.concat().into()
}

/// `submit` names what Ctrl-S would press.
fn applicable<'a>(app: &App, submit: Option<&'a str>) -> Vec<(&'static str, &'a str)> {
    let quit = ("q", if app.is_single { "later" } else { "quit" });
    let submit = submit.map(|name| ("Ctrl-S", name));
    if app.shows_help {
        return vec![("Any key", "closes this")];
    } else if app.is_dismissing() {
        let has_words = app.editor.as_ref().is_some_and(|editor| !editor.area.is_empty());
        return vec![
            ("Enter", "dismiss"),
            ("Esc", if has_words { "cancel, and keep these words for your answer" } else { "cancel" }),
        ];
    } else if let Some(editor) = &app.editor {
        let (send, switch) = match editor.slot.field() {
            Field::Comment => (Some(("Ctrl-S", "send now")), None),
            Field::Note(_) => {
                (Some(("Ctrl-S", "send now")), app.replaceable_text().map(|_| ("Ctrl-T", "suggest a replacement")))
            }
            Field::Suggestion(_) => (Some(("Ctrl-S", "send now")), Some(("Ctrl-T", "the note's words"))),
            Field::Reason | Field::Control(_) => (submit, None),
        };
        let done = match editor.slot.control_id() {
            Some(_) if editor.slot.takes_several_lines(&app.desk) => ("Esc", "done"),
            Some(_) => ("Enter", "done"),
            None => ("Esc", "keep for your answer"),
        };
        return send.into_iter().chain(switch).chain([done]).collect();
    } else if app.is_on_words() {
        return [("Type", "or Enter to edit"), ("Tab", "next")]
            .into_iter()
            .chain(submit)
            .chain([("Ctrl-C", quit.1)])
            .collect();
    }
    let mut hints: Vec<(_, &str)> = at_cursor(app);
    if app.takes_input() {
        hints.extend(submit.into_iter().chain([("Tab", "next")]));
        hints.extend(app.body.find(&Spot::Comment).map(|_| ("c", "comment")));
    }
    hints.extend((!app.is_single).then_some(("j k", "questions")));
    hints.extend([quit, ("?", "keys")]);
    hints
}

fn at_cursor(app: &App) -> Vec<(&'static str, &'static str)> {
    let reset = ("Ctrl-R", "reset");
    match (&app.viewport.spot, app.control_at_cursor()) {
        (Spot::Button(_), _) => vec![("Enter", "press")],
        _ if !app.takes_input() => Vec::new(),
        _ if app.has_escaped() && app.slot_at_cursor().is_some() => vec![("Enter", "edit")],
        _ if app.bounds_at_cursor().is_some() => vec![("← →", "step"), ("0-9", "type"), reset],
        (_, Some((_, Facet::Label))) => vec![("↓", "options"), reset],
        (_, Some((control, _))) if matches!(control.kind, Kind::Rank(_)) => vec![("← →", "move up, down"), reset],
        (_, Some(_)) => vec![("Space", "choose"), reset],
        (Spot::Held(_), _) => vec![("Enter", "edit"), ("Ctrl-X", "remove")],
        (Spot::Thread(_), _) => vec![("Enter", "answer"), ("Ctrl-X", "resolve or reopen")],
        _ if app.viewport.anchor.is_some() => vec![("↑ ↓", "extend"), ("Enter", "note"), ("Esc", "cancel")],
        _ if app.rejectable_file().is_some() => vec![("Ctrl-X", "reject or keep this file")],
        _ if app.note_at_cursor().is_some() => vec![("Enter", "note"), ("Space", "range")],
        _ => vec![("↑ ↓", "move")],
    }
}
