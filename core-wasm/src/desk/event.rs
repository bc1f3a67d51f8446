//! What a surface tells its desk, and what it is asked to do in return.

use serde_json::Value;

use super::{Draft, Key, Outgoing, Part, Seen, Shortcut, Sight};
use crate::question::{Annotation, Input, Note};
use crate::wire::{Row, ToHub, ToTab};

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Tick,
    Connected,
    Disconnected,
    /// The hub is there, and wants a token that this surface does not have.
    Locked,
    Heard(Box<ToTab>),
    /// Another surface that shares this one's storage has written to it.
    Stored(Record),
    /// Show this question in full, or none.
    Follow(Option<String>),
    /// Which of the desk's unseen changes the person can see right now. Send it often while there are any.
    InView(Vec<Sight>),
    Key(Key),
    /// A shortcut had nothing to act on, so its key was typing.
    Typed,
    /// What is under the person's hands has changed, and they did not ask for that.
    Disturbed,
    /// The person has given some input, or with `false` the surface has gone out of view.
    Attention(bool),
    ClearFinished,
    /// The person has picked these rows, and confirmed.
    DismissSeveral {
        ids: Vec<String>,
        reason: String,
    },
    /// Something done to the question with this id.
    Act(String, Act),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    /// "Answer in the terminal", on a card whose hook hides the client's own prompt.
    HandBack,
    /// A pointer is down on this control, so an agent's push must not move it.
    Hold(String),
    /// One step of a gesture. A value that the control does not accept is ignored.
    Set(String, Value),
    /// The text of an entry, which is named `control:part`. A vector's parts after the first are numbers.
    Type {
        entry: String,
        text: String,
    },
    /// The gesture has ended.
    Commit,
    /// What looked like a drag was a scroll.
    Abandon,
    /// Return these controls to "no opinion".
    Reset(Vec<String>),

    Write(Field, String),
    /// Hold a new note. Its `on` names its block, or is empty for a note on something else.
    AddNote(Box<Note>),
    /// Replace the annotation of the held note with this key.
    AmendNote(String, Box<Annotation>),
    RemoveNote(String),
    /// Send the held notes with these keys now.
    SendNotes(Vec<String>),
    /// Start an answer in the thread with this id. It is a held note, whose `to` is that id.
    Respond(String),
    /// Close the thread with this id, or with `false` open it again.
    Resolve(String, bool),
    /// Leave this file of a `partial` diff out of the answer, or with `false` take it in again.
    RejectFile(String, bool),
    /// An earlier round is on show in place of the latest, or with `false` no longer.
    LookBack(bool),
    /// An image is on its way to the hub. `Attached` must follow, with its name or with what went wrong.
    Attaching,
    Attached(Result<String, String>),
    Detach(String),
    /// It takes the held notes along.
    SendComment,

    /// The notice of a change was pressed.
    Acknowledge,
    Answer {
        action_id: Option<String>,
        by_pointer: bool,
    },
    StartDismissing,
    StopDismissing,
    Dismiss,
    /// Take it off the inbox, closing it if it is open.
    Clear,
    /// Throw away what an ended question left unsent.
    Discard,
    ForgetRefusal,

    /// The field that had the focus has gone, or been disabled, with this text in it.
    FieldTaken(Field, String),
    /// A preview's event or error.
    Report(Input),
}

/// Somewhere to type.
#[derive(Debug, Clone, PartialEq)]
pub enum Field {
    Comment,
    Reason,
    Note(String),
    /// The suggested edit of the note with this key.
    Suggestion(String),
    Control(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Connect,
    /// Drop the connection, and send no `Disconnected` for it.
    HangUp,
    Send(Box<ToHub>),
    Store(Record),
    /// The hub is now another release, with another page.
    Reload,
    /// A question has arrived.
    Announce(Box<Row>),
    /// Let these controls animate to their new values.
    Glide(Vec<String>),
    /// Move the focus within the question with this id.
    Focus(String, Target),
    /// Scroll to a part of the open question.
    Reveal(Part),
    /// The key is this shortcut.
    Run(Shortcut),
    /// The key must do nothing, not even what the platform would do with it.
    SwallowKey,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Field(Field),
    Entry(String),
    DismissButton,
}

/// One item of a surface's storage. `None` removes it.
#[derive(Debug, Clone, PartialEq)]
pub enum Record {
    Draft(String, Option<Box<Draft>>),
    Seen(String, Option<Seen>),
    /// Each has a record of its own, so that tabs which share the storage cannot overwrite each other's.
    Outgoing(u32, Option<Box<Outgoing>>),
}
