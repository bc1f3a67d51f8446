//! The inbox in a terminal. Like the page, it is a thin surface: the core's desk decides, and it speaks as a tab.

mod acting;
mod app;
mod body;
mod computing;
mod draw;
mod editor;
mod foot;
mod keys;
mod link;
mod list;
mod meaning;
mod screen;
mod sight;
mod storage;
mod typing;
mod viewport;

use std::time::Duration;

use agentui_base::platform::terminal::Interrupts;
use agentui_client::Client;

use app::App;
use screen::Screen;

/// What a shell reports for a program whose terminal hung up.
const HUNG_UP: u8 = 129;

/// How the screen was left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Left {
    /// The one question has ended, here or anywhere else.
    Ended,
    /// With `q`, or with Esc from one question.
    Postponed,
    /// With Ctrl-C.
    Interrupted,
    /// With the exit code that a shell would report for the signal.
    Signalled(u8),
}

pub struct Visit {
    pub left: Left,
    /// Something that the person sent has not reached the hub. It goes when a terminal next connects.
    pub has_outgoing: bool,
    /// The person has entered something for an open question, and not sent it.
    pub has_drafts: bool,
}

/// Shows every question until the person quits.
pub async fn show_inbox(client: &Client) -> anyhow::Result<Visit> {
    screen::require_terminal()?;
    // A client of its own, which is gone at once, so that the inbox does not count as an agent.
    Client::new(client.data().clone()).start_hub().await?;
    visit(App::new(client, None), Interrupts::listen()?.and_quit()?).await
}

/// Shows one question until it ends. The terminal is restored on return, and also if the future is dropped.
pub async fn answer_one(client: &Client, question_id: &str) -> anyhow::Result<Left> {
    screen::require_terminal()?;
    Ok(visit(App::new(client, Some(question_id)), Interrupts::listen()?).await?.left)
}

async fn visit(mut app: App, mut interrupts: Interrupts) -> anyhow::Result<Visit> {
    let mut screen = Screen::take()?;
    loop {
        app.settle();
        if let Some(left) = app.has_left() {
            let has_drafts = app.desk.open_rows().iter().any(|row| app.desk.situation(&row.id).has_draft);
            return Ok(Visit { left, has_outgoing: app.desk.has_outgoing(), has_drafts });
        }
        if show(&mut screen, &mut app).is_err() {
            app.leave(Left::Signalled(HUNG_UP));
        }
        if app.note_frame()
            && let Some(batch) = screen.waiting_input()
        {
            app.take_input(&batch, true);
            continue;
        }
        let rest = Duration::from_millis((app.next_tick() - app.now()).max(1) as u64);
        let is_leaving = app.is_leaving();
        let news = async {
            match &mut app.connection {
                Some(connection) => connection.news().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            // Keys first: one that was pressed before a message came was aimed at what is on the screen now.
            biased;
            code = interrupts.next() => app.leave(Left::Signalled(code)),
            input = screen.input(), if !is_leaving => match input {
                Some(batch) => app.take_input(&batch, false),
                None => app.leave(Left::Signalled(HUNG_UP)),
            },
            news = news => app.hear(news),
            () = app.computing.finished() => app.take_results(),
            () = tokio::time::sleep(rest) => {}
        }
        app.tick();
    }
}

fn show(screen: &mut Screen, app: &mut App) -> std::io::Result<()> {
    if std::mem::take(&mut app.should_repaint) {
        screen.wipe()?;
    }
    screen.draw(|frame| draw::frame(frame, app))?;
    if app.look() {
        screen.draw(|frame| draw::frame(frame, app))?;
    }
    if std::mem::take(&mut app.should_ring) { screen.ring() } else { Ok(()) }
}
