//! The ways to answer or, once the question has ended, what there is to know about that.

use agentui_core::desk::Open;
use agentui_core::hook::Stage;
use agentui_core::question::Ending;
use agentui_core::spec::{Action, Style};

use super::{Body, Button, Sources, Spot, entered};
use crate::evidence::only_in_browser;
use crate::text::{Span, hanging, prose, quoting_code, style, wrap};

/// Marks a button that takes Enter.
pub const NO_KEY: char = '▪';

/// The options that can be pressed here, each with its digit if it has one. "Done" has an empty id.
pub fn options(open: &Open) -> Vec<(Option<char>, Action)> {
    let actions: &[Action] = match &open.definition.spec.actions[..] {
        _ if open.row.is_in_terminal() || open.state.ending.is_some() => &[],
        [] => &[Action::sole("", "Done")][..],
        declared => declared,
    };
    let with_digit =
        |(place, action): (usize, &Action)| (Action::digit(actions, place, open.row.hook.is_some()), action.clone());
    actions.iter().enumerate().map(with_digit).collect()
}

impl Button {
    pub fn of(action: &Action) -> Self {
        Self::Answer(Some(action.id.clone()).filter(|id| !id.is_empty()))
    }
}

pub fn add(body: &mut Body, from: &Sources) {
    let set_aside = from.desk.set_aside();
    if !set_aside.is_empty() {
        body.add_words("The agent's update set aside what you had entered:", style::WARNING, from.width);
        set_aside
            .iter()
            .for_each(|entry| body.add_words(&format!("{}: {}", entry.label, entry.text), style::PLAIN, from.width));
        body.add_gap();
    }
    match &from.open.state.ending {
        None => add_ways_to_answer(body, from),
        Some(ending) => add_ending(body, from, ending),
    }
}

fn add_ways_to_answer(body: &mut Body, from: &Sources) {
    let Sources { desk, open, width, .. } = *from;
    let (draft, settings) = (desk.draft(&open.id), &open.definition.spec.comment);
    // Words that were written before the agent turned comments off stay in sight, since they will be sent.
    if settings.enabled && !open.row.is_in_terminal() || draft.has_comment() {
        let label = prose(&format!("{}: ", settings.label.as_deref().unwrap_or("Comment")), style::STRONG);
        let words = entered(&draft.comment, settings.placeholder.as_deref());
        body.add_stop(Spot::Comment, wrap(&[label, words].concat(), width));
    }
    let reason =
        Some(draft.reason.trim()).filter(|reason| !reason.is_empty() && !desk.situation(&open.id).is_dismissing);
    let carried: Vec<_> = desk.extras(&open.id).into_iter().chain(reason.map(|reason| format!("“{reason}”"))).collect();
    if !carried.is_empty() {
        body.add_words(&format!("With your answer: {}", carried.join(", ")), style::FAINT, width);
    }
    for (digit, action) in options(open) {
        let look = match action.style {
            Style::Default => style::PLAIN,
            Style::Primary => style::STRONG,
            Style::Danger => style::BAD,
        };
        let mut spans = quoting_code(&action.label, look);
        spans.extend(action.description.iter().flat_map(|text| quoting_code(&format!("\n{text}"), style::FAINT)));
        let mut rows = hanging(vec![key(digit.unwrap_or(NO_KEY))], &spans, width);
        if action.image.is_some() {
            rows.extend(only_in_browser("This option's picture", "", &from.link, width));
        }
        body.add_stop(Spot::Button(Button::of(&action)), rows);
    }
    if open.row.hook.is_some_and(|hook| hook.stage == Stage::Held) {
        add_button(body, Button::HandBack, NO_KEY, "Answer in the agent's terminal", width);
    }
    if open.definition.offers_something_else() && !open.row.is_in_terminal() {
        add_button(body, Button::Answer(None), NO_KEY, "Something else", width);
    }
    add_button(body, Button::Dismiss, 'd', "Dismiss", width);
}

pub fn key(name: char) -> Span {
    Span::styled(format!("{name}  "), style::ACCENT.patch(style::STRONG))
}

fn add_button(body: &mut Body, button: Button, name: char, label: &str, width: usize) {
    body.add_stop(Spot::Button(button), hanging(vec![key(name)], &prose(label, style::FAINT), width));
}

fn add_ending(body: &mut Body, from: &Sources, ending: &Ending) {
    let Sources { desk, open, width, .. } = *from;
    let (spec, state) = (&open.definition.spec, &open.state);
    if let Ending::Closed { note: Some(note), .. } = ending {
        body.add_words(&format!("Your reason: {note}"), style::PLAIN, width);
    }
    if spec.actions.len() > 1 {
        let others = spec.actions.iter().filter(|action| Some(&*action.id) != state.choice());
        let labels: Vec<_> = others.map(|action| &*action.label).collect();
        body.add_words(&format!("Not picked: {}", labels.join(" · ")), style::FAINT, width);
    }
    for control in state.set_elsewhere.iter().filter_map(|id| spec.control(id)) {
        let value = state.values.get(&control.id).map(|value| control.display(value)).unwrap_or_default();
        body.add_words(
            &format!("{} was set in another tab, and went as {value}.", control.label),
            style::WARNING,
            width,
        );
    }
    let unsent = desk.unsent();
    if unsent.is_empty() {
        return add_button(body, Button::Clear, NO_KEY, "Clear from the inbox", width);
    }
    body.add_words("The question ended before this was sent:", style::WARNING, width);
    unsent.lines.iter().for_each(|line| body.add_words(line, style::PLAIN, width));
    add_button(body, Button::Discard, NO_KEY, "Discard", width);
}
