//! Finding questions, the latest first.

use agentui_core::history::{Entry, Found, LONGEST_PAGE, Search};
use rusqlite::{Connection, Result, params};

use super::query::Query;
use super::{Label, words};
use crate::columns::json;
use crate::questions;

const USUAL_PAGE: usize = 50;
/// In characters. An excerpt is two of these long, and its match starts in the first.
const EXCERPT_STEP: usize = 80;

/// Without `has_token` no hook's card is found.
pub fn search(db: &Connection, search: &Search, has_token: bool) -> Result<Found> {
    let Some(typed) = Query::parse(&search.query) else { return Ok(Found::default()) };
    let mut query = typed.clone();
    let filters = [
        search.project.as_deref().map(Label::Project),
        search.agent.as_deref().map(Label::Agent),
        search.outcome.map(Label::Outcome),
    ];
    filters.iter().flatten().for_each(|label| query.require([label.word()]));
    let kinds = [Some(Label::Private(false)), has_token.then_some(Label::Private(true))];
    query.require(kinds.iter().flatten().map(Label::word));
    let (before, limit) =
        (search.before.unwrap_or(i64::MAX), search.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE));

    // One view of the database, so that nothing which is found can be deleted before it is read.
    let db = db.unchecked_transaction()?;
    let mut numbers: Vec<i64> = db
        .prepare(
            "SELECT rowid FROM history_words WHERE history_words MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
        )?
        .query_map(params![query.to_fts(), before, limit as u32 + 1], |row| row.get(0))?
        .collect::<Result<_>>()?;
    if search.permissions {
        numbers.extend(permissions(&db, &query, before, limit + 1)?);
        numbers.sort_unstable_by(|a, b| b.cmp(a));
    }
    let next = (numbers.len() > limit).then(|| numbers[limit - 1]);
    let entries = numbers.into_iter().take(limit).map(|number| entry(&db, number, &typed)).collect::<Result<_>>()?;
    Ok(Found { entries, next })
}

/// The hooks' are kept for a week, so there are few enough to read through.
fn permissions(db: &Connection, query: &Query, before: i64, limit: usize) -> Result<Vec<i64>> {
    let mut all = db.prepare(
        "SELECT number, own_words FROM history INDEXED BY history_of_permissions
         WHERE own_words IS NOT NULL AND number < ? ORDER BY number DESC",
    )?;
    let found = all.query_map([before], |row| Ok(query.matches(row.get_ref(1)?.as_str()?).then_some(row.get(0)?)))?;
    found.filter_map(Result::transpose).take(limit).collect()
}

fn entry(db: &Connection, number: i64, query: &Query) -> Result<Entry> {
    db.prepare_cached("SELECT question_id, answer, texts FROM history WHERE number = ?")?.query_row([number], |found| {
        let (mut row, answer) = (questions::row(db, found.get_ref(0)?.as_str()?)?, found.get::<_, Option<String>>(1)?);
        row.card.quick = None;
        let on_show = words::of(&format!("{} {}", row.card.title, answer.as_deref().unwrap_or_default()));
        let unexplained = query.unmatched_by(&on_show);
        let excerpt =
            if unexplained.is_empty() { None } else { excerpt(&json::<Vec<String>>(found, 2)?, &unexplained) };
        Ok(Entry { row, answer, excerpt })
    })
}

fn excerpt(texts: &[String], query: &Query) -> Option<String> {
    texts.iter().find_map(|text| {
        let starts: Vec<usize> = text.char_indices().map(|(start, _)| start).step_by(EXCERPT_STEP).collect();
        // Each piece starts and ends between words, where the text has a space near by.
        let edge = |step: usize| match starts.get(step) {
            None => text.len(),
            Some(0) => 0,
            Some(&start) => {
                let space = text[start..].char_indices().take(EXCERPT_STEP / 2).find(|(_, char)| char.is_whitespace());
                start + space.map_or(0, |(offset, _)| offset)
            }
        };
        let mut pieces = (0..starts.len()).map(|step| edge(step)..edge(step + 2));
        let piece = pieces.find(|piece| query.touches(&words::of(&text[piece.clone()])))?;
        let (opening, closing) =
            (if piece.start > 0 { "…" } else { "" }, if piece.end < text.len() { "…" } else { "" });
        Some(format!("{opening}{}{closing}", text[piece].split_whitespace().collect::<Vec<_>>().join(" ")))
    })
}

/// Each project's folder with each agent that has asked there, for a person to filter by.
pub fn askers(db: &Connection, has_token: bool) -> Result<Vec<(String, String)>> {
    db.prepare("SELECT DISTINCT is_private, project, agent FROM history WHERE is_private <= ?")?
        .query_map([has_token], |row| Ok((row.get(1)?, row.get(2)?)))?
        .collect()
}
