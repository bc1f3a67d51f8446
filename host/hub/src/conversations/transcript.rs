//! Turns as HTML. A reply goes through the core's markdown filter, and every other text is escaped.

use std::fmt::{self, Write};

use agentui_conversation::turn::{AskedQuestion, Outcome, ReplyPart, Status, Turn};
use agentui_core::content::markdown;
use agentui_core::text::{capitalize, counted, escape_html};

/// Stands for the turns that have not been sent yet.
pub fn earlier(count: u32) -> String {
    let turns = counted(count as usize, "earlier turn");
    format!(r#"<button class="earlier small" data-earlier>Show {turns}</button>"#)
}

/// One element. `number` counts from 1.
pub fn turn(turn: &Turn, number: u32) -> String {
    let mut html = String::new();
    write_turn(&mut html, turn, number).expect("a string takes any text");
    html
}

fn write_turn(html: &mut String, turn: &Turn, number: u32) -> fmt::Result {
    write!(html, r#"<article class="turn" aria-label="Turn {number}"><div class="said">"#)?;
    if number > 1 {
        let about = "Move this turn and the later ones into a new conversation";
        write!(html, r#"<button class="quiet small" data-split="{number}" title="{about}">Split here</button>"#)?;
    }
    html.push_str(r#"<div class="prompt">"#);
    for file in &turn.prompt.attachments {
        write!(html, r#"<span class="pill">{}</span>"#, escape_html(&file.name))?;
    }
    write!(html, r#"<p dir="auto">{}</p></div></div>"#, escape_html(turn.prompt.text.trim_end()))?;

    let speaker = turn.choice.model.as_ref().or(turn.choice.backend.as_ref()).map_or("", String::as_str);
    let origin = escape_html(turn.surface.kind());
    write!(html, r#"<p class="speaker"><bdi>{}</bdi><span>from a {origin}</span></p>"#, escape_html(speaker))?;
    for part in &turn.reply {
        match part {
            ReplyPart::Text(text) => {
                write!(html, r#"<div class="markdown" dir="auto">{}</div>"#, markdown::to_html(text))?
            }
            ReplyPart::Action(action) => {
                write!(
                    html,
                    r#"<p class="aside warn">Unsupported action: <code>{}</code></p>"#,
                    escape_html(&action.name)
                )?;
            }
            ReplyPart::Question(question) => write_question(html, question, turn)?,
            ReplyPart::Note(note) => {
                write!(html, r#"<p class="aside" dir="auto">{}</p>"#, escape_html(&capitalize(note)))?
            }
            ReplyPart::Answer(_) => {}
        }
    }
    write_outcome(html, &turn.outcome)?;
    html.write_str("</article>")
}

fn write_question(html: &mut String, question: &AskedQuestion, turn: &Turn) -> fmt::Result {
    let answer = match turn.answer_to(question) {
        Some(answer) => answer,
        // The page shows the question itself below.
        None if turn.outcome.status == Status::InProgress => return Ok(()),
        None => "The turn ended before an answer came",
    };
    let (id, text, answer) = (escape_html(&question.id), escape_html(&question.text), escape_html(answer));
    write!(html, r#"<div class="exchange"><a href="/s/{id}" dir="auto">{text}</a><p dir="auto">{answer}</p></div>"#)
}

fn write_outcome(html: &mut String, outcome: &Outcome) -> fmt::Result {
    match outcome.status {
        Status::Success | Status::Blocked => Ok(()),
        Status::InProgress => html.write_str(r#"<p class="pulse" aria-hidden="true"><i></i><i></i><i></i></p>"#),
        Status::Cancelled => html.write_str(r#"<p class="aside">Stopped</p>"#),
        Status::Error => {
            let error = capitalize(outcome.error.as_deref().unwrap_or("the reply failed"));
            let left_out = if outcome.left_out { "<small>Later requests leave this turn out.</small>" } else { "" };
            write!(html, r#"<p class="aside bad">{}{left_out}</p>"#, escape_html(&error))
        }
    }
}
