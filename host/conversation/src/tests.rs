//! The layers together, over a real store and a backend that the test steers. Every selection must pass the same suite.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use agentui_base::data_dir::DataDir;
use agentui_base::sync::lock;
use futures_util::future::BoxFuture;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::backend::{Backend, BackendError, Completion, Request};
use crate::config::Target;
use crate::emitter::Subscription;
use crate::history::{Change, History, SurfaceHistory, Update};
use crate::reply::Reply;
use crate::selection::{Entrance, SelectionEvent, SelectionHandle};
use crate::tab_view::TabView;
use crate::turn::{Action, Attachment, Choice, ConversationId, Status, SurfaceId};
use crate::{BrowserSelection, ConversationModel, TerminalSelection};

/// Does what the prompt says.
struct Obedient;

impl Backend for Obedient {
    fn describe(&self) -> String {
        "obedient".into()
    }

    fn stream<'a>(
        &'a self,
        request: &'a Request,
        reply: &'a Arc<Reply>,
    ) -> BoxFuture<'a, Result<Completion, BackendError>> {
        Box::pin(async move {
            match request.prompt.text.as_str() {
                "wait" => reply.stopped().await,
                "act" => reply.request(vec![Action { name: "shell".into(), ..Action::default() }]).await,
                _ => reply.text("done"),
            }
            Ok(Completion::Finished)
        })
    }
}

fn target() -> Target {
    Target {
        backend: Box::new(Obedient),
        choice: Choice::default(),
        model: None,
        system: None,
        key_variable: None,
        folder: "/project".into(),
        idle_limit: Duration::from_secs(20),
        asking: None,
    }
}

type Select = fn(SurfaceId) -> SelectionHandle;

struct Surface {
    id: SurfaceId,
    select: Select,
    history: Arc<History>,
    selection: SelectionHandle,
    model: ConversationModel,
    changes: UnboundedReceiver<Change>,
    events: Arc<Mutex<Vec<SelectionEvent>>>,
    _listening: Subscription,
    _folder: Arc<tempfile::TempDir>,
}

impl Surface {
    fn new(select: Select) -> Self {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        Self::on(History::open(&DataDir::at(folder.path())).unwrap(), folder, select)
    }

    fn sibling(&self) -> Self {
        Self::on(self.history.clone(), self._folder.clone(), self.select)
    }

    fn on(history: Arc<History>, folder: Arc<tempfile::TempDir>, select: Select) -> Self {
        let id = SurfaceId::new("test");
        let selection = select(id.clone());
        let (model, changes) = ConversationModel::new(history.clone(), id.clone(), selection.clone());
        let events = Arc::<Mutex<Vec<_>>>::default();
        let log = events.clone();
        let listening = selection.subscribe(Box::new(move |event| lock(&log).push(event.clone())));
        Self { id, select, history, selection, model, changes, events, _listening: listening, _folder: folder }
    }

    fn send(&self, text: &str) -> ConversationId {
        self.model.send_prompt(text.into(), target()).unwrap()
    }

    async fn ending(&mut self) -> Status {
        loop {
            match self.changes.recv().await.unwrap() {
                Change::StatusChanged { status, .. } if status != Status::InProgress => return status,
                _ => {}
            }
        }
    }

    async fn converse(&mut self) -> ConversationId {
        let id = self.send("hello");
        assert_eq!(self.ending().await, Status::Success);
        id
    }

    fn take_events(&self) -> Vec<SelectionEvent> {
        std::mem::take(&mut lock(&self.events))
    }

    fn shown(&self) -> SurfaceHistory {
        self.history.surface(&self.id)
    }
}

fn deactivated(conversation: &ConversationId, switching: bool) -> SelectionEvent {
    SelectionEvent::Deactivated { conversation: conversation.clone(), switching }
}

async fn one_id_serves_a_new_conversation_its_restore_and_a_follow_up(select: Select) {
    let mut first = Surface::new(select);
    let id = first.converse().await;
    assert_eq!(first.take_events(), [SelectionEvent::Changed, SelectionEvent::Activated { origin: Entrance::Prompt }]);

    let mut second = first.sibling();
    let token = format!(" {} ", id.to_string().to_uppercase());
    assert_eq!(second.model.restore_and_send(&token, "again".into(), target()).unwrap(), id);
    second.ending().await;
    assert_eq!(second.converse().await, id);
    assert_eq!(
        second.take_events(),
        [SelectionEvent::Changed, SelectionEvent::Activated { origin: Entrance::Restore }]
    );

    assert!(second.model.restore_and_send("unknown", "hello".into(), target()).is_err());
    let saved: Vec<_> = first.history.list(9).unwrap().into_iter().map(|c| (c.conversation_id, c.turn_count)).collect();
    assert_eq!(saved, [(id, 3)]);
}

async fn losing_the_selected_conversation_selects_new_and_losing_another_does_not(select: Select) {
    let losses: [fn(&Surface, &ConversationId); 3] = [
        |surface, id| surface.history.remove(&surface.id, id),
        |surface, id| surface.history.delete(id).unwrap(),
        |surface, id| drop(surface.sibling().model.restore(&id.to_string()).unwrap()),
    ];
    for lose in losses {
        let mut surface = Surface::new(select);
        let other = surface.converse().await;
        surface.model.leave();
        let selected = surface.converse().await;
        surface.take_events();

        lose(&surface, &other);
        assert_eq!((surface.selection.selected(), surface.take_events()), (Some(selected.clone()), vec![]));
        lose(&surface, &selected);
        assert_eq!(surface.selection.selected(), None);
        assert_eq!(surface.take_events(), [deactivated(&selected, false), SelectionEvent::Changed]);
        assert_eq!(surface.shown(), SurfaceHistory::default());
    }
}

async fn clearing_selects_new_on_that_surface_alone(select: Select) {
    let mut surface = Surface::new(select);
    let id = surface.converse().await;
    let other = surface.sibling();
    surface.history.clear(&other.id);
    assert_eq!(surface.selection.selected(), Some(id.clone()));
    assert!(surface.changes.is_empty());
    assert_eq!(other.take_events(), [], "nothing was selected there, so nothing changed");

    surface.history.clear(&surface.id);
    assert_eq!(surface.selection.selected(), None);
    assert_eq!(surface.shown(), SurfaceHistory { live: vec![], cleared: vec![id.clone()], active: None });
    assert_ne!(surface.converse().await, id);
}

async fn a_split_selects_the_new_half(select: Select) {
    let mut surface = Surface::new(select);
    let id = surface.converse().await;
    surface.converse().await;
    surface.take_events();
    let half = surface.history.split(&id, Some(2)).unwrap();
    let entered = SelectionEvent::Activated { origin: Entrance::Split };
    assert_eq!(surface.take_events(), [deactivated(&id, true), SelectionEvent::Changed, entered]);
    assert_eq!(surface.shown().active, Some(id), "selecting is not streaming");
    assert_eq!(surface.converse().await, half);
}

async fn a_transfer_says_where_the_conversation_went_and_waits_for_its_stream(select: Select) {
    let mut first = Surface::new(select);
    let second = first.sibling();
    let id = first.send("wait");
    assert!(second.model.restore(&id.to_string()).unwrap_err().to_string().contains("streaming elsewhere"));
    assert!(first.model.send_prompt("hello".into(), target()).unwrap_err().to_string().contains("still streaming"));
    assert!(first.history.delete(&id).is_err());
    first.model.leave();
    assert_eq!(first.ending().await, Status::Cancelled);

    second.model.restore(&id.to_string()).unwrap();
    assert_eq!(
        first.changes.try_recv(),
        Ok(Change::Transferred { conversation_id: id.clone(), to: second.id.clone() })
    );
    assert_eq!((first.shown().live, second.shown().live), (vec![], vec![id]));
}

async fn leaving_cancels_a_stream_and_switching_does_not(select: Select) {
    let mut surface = Surface::new(select);
    let idle = surface.converse().await;
    surface.model.leave();
    let streaming = surface.send("wait");

    surface.model.restore(&idle.to_string()).unwrap();
    assert_eq!(surface.converse().await, idle);
    assert!(surface.history.is_streaming(&streaming).unwrap());

    surface.model.restore(&streaming.to_string()).unwrap();
    surface.model.leave();
    assert_eq!(surface.ending().await, Status::Cancelled);
}

async fn an_action_waits_for_the_surface_and_refusing_it_blocks_the_turn(select: Select) {
    let mut surface = Surface::new(select);
    let id = surface.send("act");
    while !matches!(surface.changes.recv().await, Some(Change::Updated { update: Update::Action(_), .. })) {}
    assert!(surface.history.is_streaming(&id).unwrap());
    surface.model.refuse_action(&id);
    assert_eq!(surface.ending().await, Status::Blocked);
    assert_eq!(surface.converse().await, id);
}

async fn attachments_go_with_one_prompt_and_are_dropped_on_leaving(select: Select) {
    let mut surface = Surface::new(select);
    let file = Attachment { name: "a.txt".into(), text: "a".into(), image: None };
    surface.model.attach(file.clone()).unwrap();
    assert!(surface.model.send_prompt(" ".into(), target()).is_err());
    let id = surface.converse().await;
    surface.converse().await;
    surface.model.attach(file.clone()).unwrap();
    surface.model.leave();
    surface.model.restore(&id.to_string()).unwrap();
    surface.converse().await;
    let sent: Vec<_> = surface.history.read(&id).unwrap().1.into_iter().map(|turn| turn.prompt.attachments).collect();
    assert_eq!(sent, [vec![file], vec![], vec![]]);
}

async fn entering_another_conversation_resets_autoexecute_and_entering_the_same_changes_nothing(select: Select) {
    let mut surface = Surface::new(select);
    let selection = surface.selection.clone();
    let state = || (selection.is_active(), selection.pending_autoexecute());
    assert_eq!((state(), selection.is_fullscreen()), ((false, false), false));
    let first = surface.converse().await;
    surface.model.leave();
    let second = surface.converse().await;
    selection.set_pending_autoexecute(true);
    surface.take_events();

    selection.select_existing(&second, Entrance::Restore);
    assert_eq!((state(), surface.take_events()), ((true, true), vec![]));
    selection.select_existing(&first, Entrance::Restore);
    let entered = SelectionEvent::Activated { origin: Entrance::Restore };
    assert_eq!(surface.take_events(), [deactivated(&second, true), SelectionEvent::Changed, entered]);
    assert_eq!(state(), (true, false));
    selection.select_new();
    selection.select_new();
    assert_eq!(surface.take_events(), [deactivated(&first, false), SelectionEvent::Changed]);
    assert_eq!((state(), selection.is_fullscreen()), ((false, false), false));
}

async fn stopping_cancels_the_reply_and_keeps_the_selection(select: Select) {
    let mut surface = Surface::new(select);
    let id = surface.send("wait");
    surface.model.stop(&id);
    assert_eq!(surface.ending().await, Status::Cancelled);
    assert_eq!(surface.selection.selected(), Some(id));
}

macro_rules! contract {
    ($($case:ident),* $(,)?) => {$(
        mod $case {
            use super::*;

            #[tokio::test]
            async fn terminal() {
                $case(TerminalSelection::handle).await;
            }

            #[tokio::test]
            async fn browser() {
                $case(|surface| BrowserSelection::handle(surface, Arc::default())).await;
            }
        }
    )*};
}

contract![
    one_id_serves_a_new_conversation_its_restore_and_a_follow_up,
    losing_the_selected_conversation_selects_new_and_losing_another_does_not,
    clearing_selects_new_on_that_surface_alone,
    a_split_selects_the_new_half,
    a_transfer_says_where_the_conversation_went_and_waits_for_its_stream,
    leaving_cancels_a_stream_and_switching_does_not,
    an_action_waits_for_the_surface_and_refusing_it_blocks_the_turn,
    attachments_go_with_one_prompt_and_are_dropped_on_leaving,
    entering_another_conversation_resets_autoexecute_and_entering_the_same_changes_nothing,
    stopping_cancels_the_reply_and_keeps_the_selection,
];

#[tokio::test]
async fn whatever_a_terminal_selects_is_fullscreen() {
    let mut surface = Surface::new(TerminalSelection::handle);
    surface.converse().await;
    assert!(surface.selection.is_fullscreen());
}

#[tokio::test]
async fn a_tab_changes_its_layout_in_silence_and_selects_nothing_by_watching() {
    let mut other = Surface::new(TerminalSelection::handle);
    let watched = other.converse().await;
    other.model.leave();
    let entered = other.converse().await;
    let view = Arc::<TabView>::default();
    let selection = BrowserSelection::handle(SurfaceId::new("tab"), view.clone());
    selection.select_existing(&entered, Entrance::Restore);
    let (log, events) = std::sync::mpsc::channel();
    let _listening = selection.subscribe(Box::new(move |event| log.send(event.clone()).unwrap()));

    assert!(!selection.is_fullscreen());
    view.set_fullscreen(true);
    view.show(&watched, None);
    assert_eq!((selection.selected(), selection.is_active(), selection.is_fullscreen()), (None, true, true));
    assert_eq!(Vec::from_iter(events.try_iter()), [deactivated(&entered, true), SelectionEvent::Changed]);
}
