//! An agent tells a loaded session's history again, in the same messages as a new reply.
//!
//! It should finish before it answers `session/load`. Some releases of Gemini CLI answer first, so the prompt waits.

use std::time::{Duration, Instant};

use agent_client_protocol::v1::schema::{ContentBlock, SessionUpdate};

/// The silence that ends a replay which has repeated every reply, and one which has not.
const PAUSE_WHEN_WHOLE: Duration = Duration::from_millis(40);
const PAUSE_OTHERWISE: Duration = Duration::from_millis(750);
const DEADLINE: Duration = Duration::from_secs(20);

/// How much has been told again.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub struct Replay {
    updates: usize,
    letters: usize,
}

impl Replay {
    pub fn hear(&mut self, update: &SessionUpdate) {
        self.updates += 1;
        if let SessionUpdate::AgentMessageChunk(chunk) = update
            && let ContentBlock::Text(content) = &chunk.content
        {
            self.letters += letters(&content.text);
        }
    }
}

/// `said` is the text that the agent has to repeat.
pub async fn wait_for_end<'a>(said: impl Iterator<Item = &'a str>, so_far: impl Fn() -> Replay) {
    let expected: usize = said.map(letters).sum();
    let started = Instant::now();
    let (mut heard, mut heard_at) = (so_far(), started);
    let pause = |heard: Replay| if heard.letters >= expected { PAUSE_WHEN_WHOLE } else { PAUSE_OTHERWISE };
    while heard_at.elapsed() < pause(heard) && started.elapsed() < DEADLINE {
        tokio::time::sleep(PAUSE_WHEN_WHOLE).await;
        if so_far() != heard {
            (heard, heard_at) = (so_far(), Instant::now());
        }
    }
}

/// Without spaces and line ends, which we add between an agent's messages.
fn letters(text: &str) -> usize {
    text.split_whitespace().map(str::len).sum()
}
