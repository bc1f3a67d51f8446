//! Bringing the index up to date. Reading and splitting are apart from writing, for which other writers wait.

use agentui_base::id;
use agentui_core::history::Outcome;
use agentui_core::wire::Row;
use rusqlite::{Connection, Error, OptionalExtension, Result, Transaction, TransactionBehavior, params};

use super::{Label, words};
use crate::columns::to_json;
use crate::questions;

const QUESTIONS_A_BATCH: u32 = 50;
const BYTES_A_BATCH: usize = 32 * 1024;
/// How much of one question's text can be found. It bounds the longest write.
const MOST_TEXT_BYTES: usize = 256 * 1024;

/// Some questions as they were read.
pub struct Batch {
    readings: Vec<Reading>,
    /// It took all that was behind when it was read.
    pub is_last: bool,
}

struct Reading {
    id: String,
    /// These two tell whether it has changed since.
    state: String,
    is_read: bool,
    /// `None` for a question that is damaged, which must not hold up the rest, and for a widget that was only looked at.
    document: Option<Document>,
}

struct Document {
    row: Row,
    answer: Option<String>,
    texts: String,
    words: String,
    digest: String,
}

pub fn is_behind(db: &Connection) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM questions WHERE is_indexed = 0")?.exists([])
}

/// The oldest questions that the index lacks. `None` if it lacks none.
pub fn next_batch(db: &Connection) -> Result<Option<Batch>> {
    // While this is being stepped through, every read sees the same database.
    let mut behind =
        db.prepare_cached("SELECT id, state, is_read FROM questions WHERE is_indexed = 0 ORDER BY rowid LIMIT ?")?;
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for found in behind.query_map([QUESTIONS_A_BATCH], |row| <(String, String, bool)>::try_from(row))? {
        let (id, state, is_read) = found?;
        let document = match Document::of(db, &id) {
            Err(Error::FromSqlConversionFailure(..)) => None,
            other => other?,
        };
        bytes += document.as_ref().map_or(0, |document| document.words.len());
        batch.push(Reading { id, state, is_read, document });
        if bytes > BYTES_A_BATCH {
            break;
        }
    }
    let is_last = batch.len() < QUESTIONS_A_BATCH as usize && bytes <= BYTES_A_BATCH;
    Ok((!batch.is_empty()).then_some(Batch { readings: batch, is_last }))
}

impl Document {
    fn of(db: &Connection, id: &str) -> Result<Option<Self>> {
        let Some(question) = questions::load(db, id)? else { return Ok(None) };
        let (row, mut texts) = (questions::row(db, id)?, question.searchable_texts());
        let outcome = Outcome::of(row.card.ending.as_ref());
        if row.is_from_library() && outcome == Outcome::Withdrawn && question.is_unused() {
            return Ok(None);
        }
        shorten_the_longest(&mut texts);
        let labels = [
            Label::Private(row.hook.is_some()),
            Label::Project(&row.asker.project),
            Label::Agent(&row.asker.name),
            Label::Outcome(outcome),
        ];
        let unread = row.is_unread().then_some(Label::Outcome(Outcome::Unread));
        let mut words: String = labels.iter().chain(&unread).map(Label::word).collect();
        words.push_str(&texts.iter().map(|text| words::of(text)).collect::<Vec<_>>().join(words::BREAK));
        let (answer, digest) = (question.answer_in_brief(), id::digest(words.as_bytes(), 10));
        Ok(Some(Self { row, answer, texts: to_json(&texts)?, words, digest }))
    }

    fn write(&self, db: &Connection) -> Result<()> {
        let Self { row, answer, texts, words, digest } = self;
        let is_permission = row.is_permission();
        let earlier: Option<(i64, String)> = db
            .prepare_cached("SELECT number, digest FROM history WHERE question_id = ?")?
            .query_row([&row.id], |found| found.try_into())
            .optional()?;
        db.prepare_cached(
            "INSERT INTO history (question_id, project, agent, is_private, digest, answer, own_words, texts)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT DO UPDATE SET digest = ?5, answer = ?6, own_words = ?7, texts = ?8",
        )?
        .execute(params![
            row.id,
            row.asker.project,
            row.asker.name,
            row.hook.is_some(),
            digest,
            answer,
            is_permission.then_some(words),
            texts
        ])?;
        let number = match earlier {
            _ if is_permission => return Ok(()),
            Some((_, was)) if was == *digest => return Ok(()),
            Some((number, _)) => {
                db.prepare_cached("DELETE FROM history_words WHERE rowid = ?")?.execute([number])?;
                number
            }
            None => db.last_insert_rowid(),
        };
        db.prepare_cached("INSERT INTO history_words (rowid, words) VALUES (?, ?)")?.execute(params![number, words])?;
        Ok(())
    }
}

/// Cuts texts until all fit, so that one pasted log does not keep the comment after it from being found.
fn shorten_the_longest(texts: &mut [String]) {
    let mut longest = MOST_TEXT_BYTES;
    while texts.iter().map(|text| text.len().min(longest)).sum::<usize>() > MOST_TEXT_BYTES {
        longest /= 2;
    }
    texts.iter_mut().for_each(|text| text.truncate(text.floor_char_boundary(longest)));
}

impl Batch {
    /// A question that has changed since it was read stays behind, and one that has been deleted is left out.
    pub fn write(&self, db: &Connection) -> Result<()> {
        let db = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
        for Reading { id, state, is_read, document } in &self.readings {
            let is_there = db
                .prepare_cached("UPDATE questions SET is_indexed = (state = ?2 AND is_read = ?3) WHERE id = ?1")?
                .execute(params![id, state, is_read])?;
            match document {
                Some(document) if is_there > 0 => document.write(&db)?,
                Some(_) => {}
                None => db.prepare_cached("DELETE FROM history WHERE question_id = ?")?.execute([id]).map(drop)?,
            }
        }
        db.commit()
    }
}

/// One short step of rewriting the index without the words of deleted questions. False once there is no more to do.
pub fn compact_a_little(db: &Connection, is_first_step: bool) -> Result<bool> {
    const PAGES: i32 = 32;
    let before = db.total_changes();
    // A negative number starts a merge of the whole index, and a positive one carries it on.
    let pages = if is_first_step { -PAGES } else { PAGES };
    db.execute("INSERT INTO history_words (history_words, rank) VALUES ('merge', ?)", [pages])?;
    Ok(db.total_changes() - before > 1)
}
