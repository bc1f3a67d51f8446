//! The list of questions.

use agentui_base::clock;
use agentui_core::desk::{Change, Desk};
use agentui_core::wire::Row;
use agentui_core::wording;

use crate::text::{Line, Span, fit, prose, quoting_code, style, width_of};

/// The questions that are waiting, then the stale ones, then the finished ones with the latest first.
pub fn rows(desk: &Desk) -> Vec<&Row> {
    let mut rows = desk.open_rows();
    rows.sort_by_key(|row| is_stale(desk, row));
    let mut finished: Vec<_> = desk.inbox().rows.iter().filter(|row| row.card.ending.is_some()).collect();
    finished.sort_by_key(|row| -row.card.updated_at);
    [rows, finished].concat()
}

pub fn waiting(desk: &Desk) -> Vec<&Row> {
    desk.open_rows().into_iter().filter(|row| !is_stale(desk, row)).collect()
}

/// Without the cards that only a client's own terminal can answer.
pub fn answerable(desk: &Desk) -> Vec<&Row> {
    waiting(desk).into_iter().filter(|row| !row.is_in_terminal()).collect()
}

pub fn is_stale(desk: &Desk, row: &Row) -> bool {
    row.card.is_stale(clock::now(), desk.inbox().stale_after_ms) && !desk.is_blocking(&row.id)
}

/// The agent's name and its project.
pub fn asker(desk: &Desk, row: &Row) -> String {
    let others = desk.inbox().rows.iter().filter(|row| row.card.ending.is_none()).map(|row| &row.asker);
    let tag = row.asker.tag(others).map(|tag| format!(" {tag}")).unwrap_or_default();
    let project = Some(row.asker.project_name()).filter(|name| !name.is_empty()).map(|name| format!(" · {name}"));
    format!("{}{tag}{}", row.asker.name, project.unwrap_or_default())
}

/// What most needs saying about it.
fn status(desk: &Desk, row: &Row) -> Vec<Span> {
    let situation = desk.situation(&row.id);
    match row.outcome_in_words() {
        _ if situation.is_sending => prose("sending…", style::WARNING),
        _ if situation.refusal.is_some() => prose("not sent", style::BAD),
        Some(_) if situation.has_draft => prose("unsent draft", style::WARNING),
        Some(outcome) => prose(&outcome, style::FAINT),
        None if matches!(situation.change, Change::Arriving | Change::Unseen) => prose("changed", style::WARNING),
        None if row.is_in_terminal() => prose("in its terminal", style::WARNING),
        None if situation.has_draft => prose("draft", style::ACCENT),
        None if desk.is_blocking(&row.id) => prose("agent blocked", style::GOOD),
        None if is_stale(desk, row) => prose("stale", style::FAINT),
        None => prose(&wording::age(clock::now() - row.card.created_at), style::FAINT),
    }
}

/// On one row, or with `is_tall` on two.
pub fn draw(desk: &Desk, row: &Row, is_selected: bool, width: usize, is_tall: bool) -> Vec<Line> {
    const STATUS_WIDTH: usize = 15;
    let is_open = row.card.ending.is_none();
    let look = if is_open { style::PLAIN } else { style::FAINT };
    let look = if is_selected { style::INVERSE } else { look };
    let title = [prose(if is_open { " ● " } else { " ○ " }, look), quoting_code(&row.card.title, look)].concat();
    let title = |width| fit(&title, width).into_iter().map(|span| span.patch_style(look)).collect::<Vec<_>>();
    let (asker, status) = (prose(&format!("   {}", asker(desk, row)), style::FAINT), status(desk, row));
    let fitted = |width| [vec![Span::raw(" ")], fit(&status, width)].concat();
    if is_tall {
        let right = fitted(width_of(&status).min(STATUS_WIDTH));
        let second = [fit(&asker, width.saturating_sub(width_of(&right))), right].concat();
        return vec![title(width).into(), second.into()];
    }
    let (asker_width, status_width) = (if width >= 70 { width * 3 / 10 } else { 0 }, STATUS_WIDTH.min(width / 4));
    let title = title(width.saturating_sub(asker_width + status_width + 1));
    vec![[title, fit(&asker[..], asker_width), fitted(status_width)].concat().into()]
}
