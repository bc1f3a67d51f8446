//! Telling the hub that a person is here, since only then may a hook keep a prompt from its terminal.

use super::Desk;
use crate::question::Timestamp;
use crate::wire::ToHub;

const REPORT_EVERY_MS: Timestamp = 1_000;

impl Desk {
    pub(super) fn report_attention(&mut self, is_attended: bool) {
        let is_news = match self.attention_sent {
            Some(sent) => !is_attended || self.now - sent >= REPORT_EVERY_MS,
            None => is_attended,
        };
        if is_news {
            self.attention_sent = is_attended.then_some(self.now);
            self.send(ToHub::Attention(is_attended));
        }
    }
}
