//! Questions outlive the turns that asked them, so history looks in the inbox's tables for how they ended.

use agentui_base::data_dir::DataDir;
use agentui_protocol::PartingWords;
use agentui_store::questions;
use rusqlite::{Connection, OptionalExtension, params};

use super::columns::Json;
use crate::asking::{Leftovers, in_words};
use crate::turn::{AnswerInWords, AskedQuestion, ReplyPart, Status, Turn};

fn asked_in(turn: &Turn) -> impl Iterator<Item = &AskedQuestion> {
    turn.reply.iter().filter_map(|part| if let ReplyPart::Question(asked) = part { Some(asked) } else { None })
}

/// Adds the answers that came after the turn had ended. `row` is the turn's id in the database.
pub fn adopt_answers(db: &Connection, data: &DataDir, row: i64, turn: &mut Turn) -> rusqlite::Result<()> {
    if turn.outcome.status == Status::InProgress {
        return Ok(());
    }
    let mut late = Vec::new();
    // An approval that comes late allows nothing, so it is no part of what happened.
    for asked in asked_in(turn).filter(|asked| !asked.is_approval && turn.answer_to(asked).is_none()) {
        let Some(question) = questions::load(db, &asked.id)? else { continue };
        let parting = PartingWords::of(&question);
        if let Some(ending) = question.state.ending.as_ref().filter(|ending| parting.has_any_with(ending)) {
            let text = in_words(ending, question.output().as_ref(), &parting, &data.question_files(&asked.id));
            late.push(ReplyPart::Answer(AnswerInWords { question: asked.id.clone(), text }));
        }
    }
    for part in late {
        // Stored, so that it outlasts a prune. If that fails, the next reading finds it again.
        db.execute("INSERT INTO reply_parts (turn, part) VALUES (?, ?)", params![row, Json(&part)]).ok();
        db.execute("UPDATE turns SET left_out = 0 WHERE id = ?", [row]).ok();
        turn.reply.push(part);
        turn.outcome.left_out = false;
    }
    Ok(())
}

/// Without approvals, which allow nothing once their turn has ended.
pub fn open_questions(db: &Connection, turns: &[Turn]) -> rusqlite::Result<Vec<AskedQuestion>> {
    let mut open = Vec::new();
    for asked in turns.iter().flat_map(asked_in).filter(|asked| !asked.is_approval) {
        if questions::marks(db, &asked.id).optional()?.is_some_and(|marks| marks.is_open) && !open.contains(asked) {
            open.push(asked.clone());
        }
    }
    Ok(open)
}

pub fn leftovers(db: &Connection, turns: &[Turn]) -> rusqlite::Result<Leftovers> {
    let mut leftovers = Leftovers::default();
    for (turn, asked) in turns.iter().flat_map(|turn| asked_in(turn).map(move |asked| (turn, asked))) {
        let Some(marks) = questions::marks(db, &asked.id).optional()? else { continue };
        if asked.is_approval && marks.is_open {
            leftovers.approvals.push(asked.id.clone());
        } else if !asked.is_approval && !marks.is_read && turn.answer_to(asked).is_some() {
            leftovers.answered.push(asked.id.clone());
        }
    }
    Ok(leftovers)
}
