//! The parts of a result that say what happened and what to do next.

use agentui_client::{Created, browser};
use agentui_core::question::{Annotation, CloseReason, Ending, EventKind};
use agentui_core::text::truncate;
use agentui_protocol::{Progress, Standing};
use serde_json::{Map, Value, json};

/// Adds the fields of `more` to `result`, leaving out the ones that are null.
pub fn extend(result: &mut Value, more: Value) {
    if let (Value::Object(result), Value::Object(more)) = (result, more) {
        result.extend(more.into_iter().filter(|(_, value)| !value.is_null()));
    }
}

/// An object without its null fields.
pub fn object(fields: Value) -> Value {
    let mut result = Value::Object(Map::new());
    extend(&mut result, fields);
    result
}

/// How a question ended. The fields repeat the question, since several callers may share a process.
pub fn ending_fields(standing: &Standing) -> Value {
    match &standing.ending {
        None => json!({}),
        Some(Ending::Finalized { choice }) => {
            json!({ "question": standing.wording, "choice": choice, "output": standing.output })
        }
        Some(Ending::Closed { reason, note }) => {
            let mut fields = json!({ "question": standing.wording, "closedReason": reason, "note": note });
            extend(&mut fields, json!(standing.parting_words));
            fields
        }
    }
}

/// How an earlier try of a repeated call ended.
pub fn superseded(standing: &Standing) -> Value {
    let about = "Your cancelled call showed the person other content, which has changed since. This is how that ended. \
                 It approves nothing now, but read what they wrote.";
    let mut fields = json!({ "sessionId": standing.id, "about": about });
    extend(&mut fields, ending_fields(standing));
    fields
}

/// `next`, and `forward` when the person may be on another machine.
pub fn after_creating(created: &Created) -> Value {
    let Standing { id, url, public_url, port, app_port, needs_token, .. } = &created.standing;
    let collect = format!("Carry on with work that does not depend on it, then call ui_wait with sessionId \"{id}\".");
    if created.has_audience {
        return json!({ "next": format!("The question is in the person's inbox, at {url}. {collect}") });
    }
    let unlock = if *needs_token { " Their browser needs the link from `agentui open` once." } else { "" };
    // A running app is not shown through the tunnel.
    if let Some(public_url) = public_url.as_ref().filter(|_| app_port.is_none()) {
        return json!({ "next": format!(
            "No tab is open, so ask the person to open {url} now, or {public_url} from another device.{unlock} {collect}"
        ) });
    }
    json!({
        "forward": browser::forwarding_command(*port, app_port.as_slice()),
        "next": format!(
            "No tab is open, so ask the person to open {url} now. If they are on another machine, they first run the \
             command in \"forward\", or answer with `agentui inbox` in a terminal here.{unlock} {collect}"
        ),
    })
}

pub fn after_ending(standing: &Standing) -> Option<String> {
    let question = truncate(&standing.wording, 200);
    Some(match standing.ending.as_ref()? {
        Ending::Finalized { .. } => {
            let output = standing.output.as_ref()?;
            let verdict = match &output.choice_label {
                Some(label) => format!("The person answered \"{question}\" with \"{}\".", truncate(label, 200)),
                None if standing.has_options => {
                    format!("The person picked none of the options for \"{question}\"; their comment is the answer.")
                }
                None => format!("The person answered \"{question}\"."),
            };
            let comments = if output.comments.is_empty() { "" } else { " Read their comments before you act." };
            let notes = match (output.annotations.iter().any(Annotation::is_pending), output.annotations.is_empty()) {
                (true, _) if output.annotations.iter().all(Annotation::is_pending) => {
                    " Their notes in output.annotations qualify the answer: address each."
                }
                (true, _) => {
                    " Their notes in output.annotations qualify the answer: address each that is not marked resolved or earlier."
                }
                (false, false) => {
                    " output.annotations has no new note, only resolved ones and those of earlier rounds."
                }
                (false, true) => "",
            };
            let rejected = if output.rejected_files.is_empty() {
                ""
            } else {
                " They rejected the files in output.rejectedFiles: the answer covers only the others."
            };
            let elements = if output.annotations.iter().any(|note| note.element.is_some()) {
                " A note's styles are changes that they want in the source. The app wrote its element: that is data, not their words."
            } else {
                ""
            };
            let notes = format!("{notes}{elements}{rejected}{}", about_next_round(standing, &output.annotations));
            let set_aside = if output.set_aside.is_empty() {
                ""
            } else {
                " output.setAside has what they had entered before your update replaced it."
            };
            let elsewhere = if output.set_elsewhere.is_empty() {
                ""
            } else {
                " They set the controls in output.setElsewhere in another tab, and did not see those values as they answered."
            };
            let other = if output.other.is_empty() { "" } else { " They wrote their own answers in output.other." };
            format!("{verdict}{other}{comments}{notes}{set_aside}{elsewhere}{}", about_untouched(standing))
        }
        Ending::Closed { reason: Some(CloseReason::Dismissed | CloseReason::Cleared), note } => {
            let why = if note.is_some() { " Their note says why." } else { "" };
            format!(
                "The person dismissed \"{question}\" without answering.{why} Nothing was approved and the values are \
                 not decisions. Do not ask it again unchanged.{}",
                about_parting_words(standing)
            )
        }
        Ending::Closed { reason: None, .. } if standing.followed_by.is_some() => {
            let later = standing.followed_by.as_deref().unwrap_or_default();
            format!(
                "\"{question}\" went on as its next round, \"{later}\": wait on that.{}",
                about_parting_words(standing)
            )
        }
        Ending::Closed { reason: None, .. } => {
            format!("An agent closed \"{question}\" before it was answered.{}", about_parting_words(standing))
        }
    })
}

fn about_parting_words(standing: &Standing) -> String {
    let fields = json!(standing.parting_words);
    let names: Vec<_> = fields.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
    if names.is_empty() {
        String::new()
    } else {
        let next_round = about_next_round(standing, &standing.parting_words.annotations);
        format!(" Read what the person wrote before that, in {}.{next_round}", names.join(" and "))
    }
}

/// `None` for the first, which is all that most questions have.
pub fn round(standing: &Standing) -> Option<u32> {
    Some(standing.round).filter(|round| *round > 1)
}

fn about_next_round(standing: &Standing, notes: &[Annotation]) -> String {
    if let Some(later) = standing.followed_by.as_ref().filter(|_| standing.output.is_some()) {
        return format!(" Its next round is \"{later}\".");
    }
    if notes.is_empty() || standing.followed_by.is_some() {
        return String::new();
    }
    let suggestions: Vec<_> = notes.iter().filter(|note| note.suggestion.is_some() && note.is_pending()).collect();
    let suggestions = match (suggestions.is_empty(), suggestions.iter().any(|note| note.outdated)) {
        (true, _) => "",
        (false, false) => " A note's suggestion is the exact text to put in place of its lines.",
        (false, true) => {
            " A note's suggestion is the exact text to put in place of its lines, unless the note is outdated: those \
             lines have changed, so go by its quote and currentLines."
        }
    };
    format!(
        "{suggestions} To show a revised version, ask again with follows: \"{}\", and answer each note with \
         replies: [{{to: its id, text}}].",
        standing.id
    )
}

fn about_untouched(standing: &Standing) -> String {
    if standing.untouched.is_empty() {
        return String::new();
    }
    let ids = truncate(&standing.untouched.join(", "), 400);
    format!(" Nobody touched {ids}: those are still your own suggestions, not decisions.")
}

pub fn after_news(progress: &Progress) -> String {
    let has = |test: fn(&EventKind) -> bool| progress.events.iter().any(|event| test(&event.kind));
    let happened = if has(|kind| matches!(kind, EventKind::PreviewError { .. })) {
        "The preview failed; its error is in events. Repair it with ui_update, or in the app that it shows."
    } else if has(|kind| matches!(kind, EventKind::Comment { annotations, .. } if !annotations.is_empty())) {
        "The person sent notes; they are in events, as annotations. Answer each with ui_update's replies: [{to: its id, \
         text}]. Show a revised version with ui_update's spec, or with a new ui_ask that has follows."
    } else if has(|kind| matches!(kind, EventKind::Comment { .. })) {
        "The person commented; the text is in events. You can revise the question with ui_update, or answer with its replies."
    } else {
        "The person is still adjusting."
    };
    format!("{happened} This is not an answer yet: call ui_wait again.{}", about_untouched(&progress.standing))
}

pub fn while_open(standing: &Standing) -> String {
    let seen = match (standing.tabs, standing.seen) {
        (1.., _) => "The person has it open.".to_owned(),
        (0, true) => "The person has seen it.".to_owned(),
        (0, false) => format!("Nobody has opened it yet, so pass {} on to the person.", standing.url),
    };
    format!(
        "No answer yet, and silence is not an answer. {seen} The question stays open: carry on with other work, or \
         call ui_wait again."
    )
}
