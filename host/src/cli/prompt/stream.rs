//! The prompt stream: follows one turn to its end, refuses its actions, and decides the exit code.

use std::process::ExitCode;
use std::time::Duration;
use std::{io, iter};

use agentui_base::platform::terminal::Interrupts;
use agentui_conversation::ConversationModel;
use agentui_conversation::history::{Change, Update};
use agentui_conversation::turn::Status;
use anyhow::Context;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};

use super::printer::Printer;

const SPINNER_FRAME: Duration = Duration::from_millis(100);
/// A write wakes another thread, which costs as much as reading dozens of chunks. A slower reply is never held back.
const WRITE_GAP: Duration = Duration::from_millis(8);
/// After a signal, how long a reader that has stalled may keep us alive.
const LAST_WRITE_DEADLINE: Duration = Duration::from_secs(1);

pub async fn follow(
    model: &ConversationModel,
    mut changes: UnboundedReceiver<Change>,
    mut interrupts: Interrupts,
    mut printer: Printer,
) -> anyhow::Result<ExitCode> {
    let mut ending = None;
    let mut signal = None;
    let mut write_error: Option<io::Error> = None;
    // One write at a time, off this thread: a full pipe then delays neither saving nor Ctrl-C.
    let mut writing = JoinSet::new();
    let mut gap = std::pin::pin!(sleep(Duration::ZERO));
    let mut is_in_gap = false;
    let mut frames = interval_at(Instant::now() + SPINNER_FRAME, SPINNER_FRAME);
    frames.set_missed_tick_behavior(MissedTickBehavior::Delay);

    while ending.is_none() || !writing.is_empty() {
        tokio::select! {
            Some(change) = changes.recv() => {
                for change in iter::once(change).chain(iter::from_fn(|| changes.try_recv().ok())) {
                    ending = show(&change, model, &mut printer).or(ending);
                }
            }
            Some(written) = writing.join_next() => {
                if let Err(error) = written? {
                    write_error = Some(error);
                    model.leave();
                }
            }
            () = &mut gap, if is_in_gap => is_in_gap = false,
            code = interrupts.next() => {
                signal.get_or_insert(code);
                model.leave();
            }
            _ = frames.tick(), if printer.is_waiting() => printer.spin(),
            () = async { sleep(LAST_WRITE_DEADLINE).await }, if signal.is_some() && ending.is_some() => break,
        }
        if writing.is_empty()
            && (!is_in_gap || ending.is_some())
            && let Some(batch) = printer.take()
            && write_error.is_none()
        {
            writing.spawn_blocking(move || batch.write());
            gap.as_mut().reset(Instant::now() + WRITE_GAP);
            is_in_gap = true;
        }
    }

    match (signal, write_error) {
        (Some(code), _) => Ok(code.into()),
        (None, Some(error)) => Err(error).context("cannot write the reply"),
        (None, None) if ending == Some(Status::Success) => Ok(ExitCode::SUCCESS),
        (None, None) => Ok(ExitCode::FAILURE),
    }
}

/// Gives the turn's status if this change ends it.
fn show(change: &Change, model: &ConversationModel, printer: &mut Printer) -> Option<Status> {
    printer.show(change);
    match change {
        Change::Updated { conversation_id, update: Update::Action(action) } => {
            printer.remark(&format!("unsupported action: {}", action.name));
            model.refuse_action(conversation_id);
            None
        }
        Change::StatusChanged { status, .. } if *status != Status::InProgress => Some(*status),
        _ => None,
    }
}
