//! Conversations in SQLite.

use std::path::Path;

use agentui_base::data_dir::DataDir;
use agentui_base::{Invalid, clock, id, plain_text};
use agentui_store as store;
use anyhow::{Context, bail};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};

use super::claim::{Claim, Claims};
use super::columns::Json;
use super::late;
use crate::asking::Leftovers;
use crate::turn::{
    AskedQuestion, Choice, ConversationId, Outcome, ProgramSession, Prompt, ReplyPart, Status, Summary, SurfaceId,
    Turn, Usage, Verbatim,
};

const TITLE_LENGTH: usize = 60;
/// A longer prompt, with its attachments, is not offered again by a line editor.
const LONGEST_RECALLED: u32 = 64 << 10;

const SUMMARIES: &str = "
    SELECT id, title, folder, updated_at,
           (SELECT count(*) FROM turns WHERE conversation = c.id),
           (SELECT status FROM turns WHERE conversation = c.id ORDER BY id DESC LIMIT 1),
           (SELECT surface FROM turns WHERE conversation = c.id ORDER BY id DESC LIMIT 1)
    FROM conversations c";

pub struct Records {
    db: Connection,
    data: DataDir,
    claims: Claims,
}

pub struct NewTurn<'a> {
    pub prompt: &'a Prompt,
    pub choice: &'a Choice,
    pub folder: &'a Path,
}

/// What is saved when a turn ends.
pub struct Ended<'a> {
    pub outcome: &'a Outcome,
    pub usage: Option<Usage>,
    pub verbatim: Option<Verbatim>,
    pub forgets_earlier_state: bool,
}

/// A turn that is streaming. While this lives, no other surface can change its conversation.
pub struct OpenTurn {
    pub conversation: ConversationId,
    pub surface: SurfaceId,
    row: i64,
    _claim: Claim,
}

impl Records {
    pub fn open(data: &DataDir) -> anyhow::Result<Self> {
        Ok(Self { db: store::open(data)?, data: data.clone(), claims: Claims::new(data) })
    }

    pub fn resolve(&self, token: &str) -> anyhow::Result<ConversationId> {
        let sql = "SELECT id FROM conversations WHERE id = ?";
        let found = self.db.query_row(sql, [token.trim().to_ascii_lowercase()], |row| row.get(0)).optional()?;
        let unknown = || format!("there is no conversation {token:?}. To see the ids:\n  agentui conversations list");
        Ok(found.ok_or_else(|| Invalid(unknown()))?)
    }

    pub fn latest_in(&self, folder: &Path) -> anyhow::Result<Option<ConversationId>> {
        let sql = "SELECT id FROM conversations WHERE folder = ? ORDER BY updated_at DESC, rowid DESC LIMIT 1";
        Ok(self.db.query_row(sql, [folder.to_string_lossy()], |row| row.get(0)).optional()?)
    }

    pub fn list(&self, limit: u32) -> anyhow::Result<Vec<Summary>> {
        self.end_abandoned_turns()?;
        let mut query = self.db.prepare(&format!("{SUMMARIES} ORDER BY updated_at DESC, rowid DESC LIMIT ?"))?;
        Ok(query.query_map([limit], read_summary)?.collect::<Result<_, _>>()?)
    }

    pub fn summary(&self, id: &ConversationId) -> anyhow::Result<Summary> {
        self.find(id)?.with_context(|| format!("conversation {id} has been deleted"))
    }

    pub fn find(&self, id: &ConversationId) -> anyhow::Result<Option<Summary>> {
        self.end_abandoned_turns()?;
        Ok(self.db.query_row(&format!("{SUMMARIES} WHERE id = ?"), [id], read_summary).optional()?)
    }

    /// Differs from its last value whenever any process has changed the store, or died while it was streaming.
    pub fn revision(&self) -> anyhow::Result<(i64, u64)> {
        self.end_abandoned_turns()?;
        Ok((self.db.pragma_query_value(None, "data_version", |row| row.get(0))?, self.db.total_changes()))
    }

    pub fn turns(&self, id: &ConversationId, skip: u32) -> anyhow::Result<Vec<Turn>> {
        self.end_abandoned_turns()?;
        let mut query = self.db.prepare(
            "SELECT id, surface, started_at, choice, session, prompt, status, error, left_out, verbatim, usage
             FROM turns WHERE conversation = ? ORDER BY id LIMIT -1 OFFSET ?",
        )?;
        let turns = query.query_map(params![id, skip], |row| {
            let mut turn = Turn {
                reply: self.reply(row.get(0)?)?,
                surface: SurfaceId(row.get(1)?),
                started_at: row.get(2)?,
                choice: row.get::<_, Json<_>>(3)?.0,
                session: row.get::<_, Option<Json<_>>>(4)?.map(|json| json.0),
                prompt: row.get::<_, Json<_>>(5)?.0,
                outcome: Outcome { status: row.get(6)?, error: row.get(7)?, left_out: row.get(8)? },
                verbatim: row.get::<_, Option<Json<_>>>(9)?.map(|json| json.0),
                usage: row.get::<_, Option<Json<_>>>(10)?.map(|json| json.0),
            };
            late::adopt_answers(&self.db, &self.data, row.get(0)?, &mut turn)?;
            Ok(turn)
        })?;
        Ok(turns.collect::<Result<_, _>>()?)
    }

    pub fn leftovers(&self, turns: &[Turn]) -> anyhow::Result<Leftovers> {
        Ok(late::leftovers(&self.db, turns)?)
    }

    pub fn open_questions(&self, id: &ConversationId) -> anyhow::Result<Vec<AskedQuestion>> {
        Ok(late::open_questions(&self.db, &self.turns(id, 0)?)?)
    }

    fn reply(&self, turn: i64) -> rusqlite::Result<Vec<ReplyPart>> {
        let mut query = self.db.prepare_cached("SELECT part FROM reply_parts WHERE turn = ? ORDER BY id")?;
        let mut parts = Vec::new();
        for part in query.query_map([turn], |row| row.get::<_, Json<ReplyPart>>(0))? {
            match (parts.last_mut(), part?.0) {
                (Some(ReplyPart::Text(text)), ReplyPart::Text(more)) => text.push_str(&more),
                (_, part) => parts.push(part),
            }
        }
        Ok(parts)
    }

    /// What the last turn chose, even if it failed. Only a model that was never accepted is not carried on.
    pub fn choice(&self, id: &ConversationId) -> anyhow::Result<Choice> {
        let last = "SELECT choice FROM turns WHERE conversation = ? ORDER BY id DESC LIMIT 1";
        let Json(last): Json<Choice> = self.db.query_row(last, [id], |row| row.get(0))?;
        let accepted = "SELECT choice ->> 'model' FROM turns
                        WHERE conversation = ? AND NOT left_out AND choice ->> 'backend' IS ? ORDER BY id DESC LIMIT 1";
        let model = self.db.query_row(accepted, params![id, last.backend], |row| row.get(0)).optional()?;
        Ok(Choice { model: model.flatten(), ..last })
    }

    pub fn recent_prompts(&self, limit: u32) -> anyhow::Result<Vec<String>> {
        let mut query = self
            .db
            .prepare("SELECT prompt ->> 'text' FROM turns WHERE octet_length(prompt) < ? ORDER BY id DESC LIMIT ?")?;
        let mut prompts: Vec<String> =
            query.query_map([LONGEST_RECALLED, limit], |row| row.get(0))?.collect::<Result<_, _>>()?;
        prompts.reverse();
        Ok(prompts)
    }

    pub fn give_receipt(&self, id: &ConversationId, receipt: &str) -> anyhow::Result<()> {
        let sql = "UPDATE turns SET receipt = ? WHERE id = (SELECT max(id) FROM turns WHERE conversation = ?)";
        Ok(self.db.execute(sql, params![receipt, id]).map(drop)?)
    }

    pub fn find_receipt(&self, receipt: &str) -> anyhow::Result<Option<ConversationId>> {
        let sql = "SELECT conversation FROM turns WHERE receipt = ?";
        Ok(self.db.query_row(sql, [receipt], |row| row.get(0)).optional()?)
    }

    /// Saves the prompt, in a new conversation if there is no `target`, and gives the turns before it.
    pub fn begin_turn(
        &self,
        surface: &SurfaceId,
        target: Option<ConversationId>,
        turn: &NewTurn,
    ) -> anyhow::Result<(OpenTurn, Vec<Turn>)> {
        let claim = self.claims.take().context("cannot claim the conversation")?;
        let transaction = self.write()?;
        let (conversation, earlier) = match target {
            Some(id) => {
                self.ensure_idle(&id)?;
                let earlier = self.turns(&id, 0)?;
                self.db.execute("UPDATE conversations SET updated_at = ? WHERE id = ?", params![clock::now(), id])?;
                (id, earlier)
            }
            None => (self.create(turn.prompt, &turn.folder.to_string_lossy())?, Vec::new()),
        };
        let (choice, prompt) = (Json(turn.choice), Json(turn.prompt));
        self.db.execute(
            "INSERT INTO turns (conversation, surface, started_at, status, claim, choice, prompt)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![conversation, surface.0, clock::now(), Status::InProgress, claim.name, choice, prompt],
        )?;
        let row = self.db.last_insert_rowid();
        transaction.commit()?;
        Ok((OpenTurn { conversation, surface: surface.clone(), row, _claim: claim }, earlier))
    }

    fn create(&self, first: &Prompt, folder: &str) -> rusqlite::Result<ConversationId> {
        let id = ConversationId(id::random(10).into());
        self.db.execute(
            "INSERT INTO conversations (id, title, folder, updated_at) VALUES (?, ?, ?, ?)",
            params![id, plain_text::one_line(&first.text, TITLE_LENGTH), folder, clock::now()],
        )?;
        Ok(id)
    }

    /// Adds to the reply. With `ended` the turn ends too, in the same transaction.
    pub fn save(
        &self,
        turn: &OpenTurn,
        parts: &[ReplyPart],
        session: Option<&ProgramSession>,
        ended: Option<&Ended>,
    ) -> anyhow::Result<()> {
        let transaction = self.write()?;
        for part in parts {
            let mut insert = self.db.prepare_cached("INSERT INTO reply_parts (turn, part) VALUES (?, ?)")?;
            insert.execute(params![turn.row, Json(part)])?;
        }
        if let Some(session) = session {
            self.db.execute("UPDATE turns SET session = ? WHERE id = ?", params![Json(session), turn.row])?;
        }
        if ended.is_some_and(|ended| ended.forgets_earlier_state) {
            self.db.execute("UPDATE turns SET verbatim = NULL WHERE conversation = ?", [&turn.conversation])?;
        }
        if let Some(Ended { outcome: Outcome { status, error, left_out }, usage, verbatim, .. }) = ended {
            self.db.execute(
                "UPDATE turns SET status = ?, error = ?, left_out = ?, usage = ?, verbatim = ?, claim = NULL WHERE id = ?",
                params![status, error, left_out, usage.map(Json), verbatim.as_ref().map(Json), turn.row],
            )?;
        }
        Ok(transaction.commit()?)
    }

    /// Moves turn number `at` (from 1; by default the last) and those after it into a new conversation.
    pub fn split(&self, id: &ConversationId, at: Option<u32>) -> anyhow::Result<ConversationId> {
        let transaction = self.write()?;
        self.ensure_idle(id)?;
        let Summary { turn_count, folder, .. } = self.summary(id)?;
        let at = at.unwrap_or(turn_count);
        if turn_count < 2 {
            bail!(Invalid(format!("conversation {id} has only one turn, so it cannot be split")));
        } else if !(2..=turn_count).contains(&at) {
            bail!(Invalid(format!("conversation {id} can be split at turns 2 to {turn_count}, not at {at}")));
        }
        let sql = "SELECT id, prompt FROM turns WHERE conversation = ? ORDER BY id LIMIT 1 OFFSET ?";
        let (first, Json(prompt)): (i64, _) = self.db.query_row(sql, params![id, at - 1], |row| row.try_into())?;
        let new_half = self.create(&prompt, &folder)?;
        // A program's session remembers both halves, so neither may resume it.
        self.db.execute(
            "UPDATE turns SET session = NULL, conversation = iif(id >= ?1, ?2, ?3) WHERE conversation = ?3",
            params![first, new_half, id],
        )?;
        // A signature may cover the turns before it, which the new half no longer has.
        self.db.execute("UPDATE turns SET verbatim = NULL WHERE conversation = ?", [&new_half])?;
        transaction.commit()?;
        Ok(new_half)
    }

    pub fn join(&self, first: &ConversationId, second: &ConversationId) -> anyhow::Result<()> {
        let transaction = self.write()?;
        self.ensure_idle(first)?;
        self.ensure_idle(second)?;
        // Turns are ordered by id, so any others would interleave.
        let sql = "SELECT (SELECT max(id) FROM turns WHERE conversation = ?) < (SELECT min(id) FROM turns WHERE conversation = ?)";
        if !self.db.query_row(sql, [first, second], |row| row.get::<_, bool>(0))? {
            bail!(Invalid(format!("conversation {first} has gone on since {second} began, so they cannot be joined")));
        }
        self.db.execute(
            "UPDATE turns SET session = NULL, conversation = ?1 WHERE conversation IN (?1, ?2)",
            [first, second],
        )?;
        self.db.execute("UPDATE conversations SET updated_at = ? WHERE id = ?", params![clock::now(), first])?;
        self.db.execute("DELETE FROM conversations WHERE id = ?", [second])?;
        Ok(transaction.commit()?)
    }

    pub fn delete(&self, id: &ConversationId) -> anyhow::Result<()> {
        let transaction = self.write()?;
        self.ensure_idle(id)?;
        self.db.execute("DELETE FROM conversations WHERE id = ?", [id])?;
        Ok(transaction.commit()?)
    }

    pub fn is_streaming(&self, id: &ConversationId) -> anyhow::Result<bool> {
        self.end_abandoned_turns()?;
        Ok(self.db.prepare_cached("SELECT 1 FROM turns WHERE conversation = ? AND claim IS NOT NULL")?.exists([id])?)
    }

    pub fn ensure_idle(&self, id: &ConversationId) -> anyhow::Result<()> {
        self.resolve(&id.0)?;
        if self.is_streaming(id)? {
            bail!("conversation {id} is streaming elsewhere; wait for that reply or stop it");
        }
        Ok(())
    }

    fn end_abandoned_turns(&self) -> rusqlite::Result<()> {
        let mut query = self.db.prepare_cached("SELECT claim FROM turns WHERE claim IS NOT NULL")?;
        let claims: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for claim in claims.iter().filter(|claim| !self.claims.is_held(claim)) {
            self.db.execute(
                "UPDATE turns SET status = ?, error = 'the process ended before the reply did', claim = NULL,
                                  left_out = NOT EXISTS (SELECT 1 FROM reply_parts
                                                         WHERE turn = turns.id AND part -> 'note' IS NULL)
                 WHERE claim = ?",
                params![Status::Error, claim],
            )?;
            self.claims.discard(claim);
        }
        Ok(())
    }

    fn write(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
    }
}

fn read_summary(row: &Row) -> rusqlite::Result<Summary> {
    let (conversation_id, title, folder, updated_at, turn_count, status, surface) = row.try_into()?;
    Ok(Summary { conversation_id, title, folder, updated_at, turn_count, status, surface: SurfaceId(surface) })
}
