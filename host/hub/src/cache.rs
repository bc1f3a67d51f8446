//! Questions kept parsed. The database holds the truth, so forgetting one costs only a read.

use std::collections::HashMap;
use std::sync::Arc;

use agentui_base::size::json_size;
use agentui_core::question::Question;

/// Of JSON. Parsed, it takes a few times as much.
const MOST_BYTES: usize = 1024 * 1024;

#[derive(Default)]
pub struct QuestionCache {
    cached: HashMap<String, Cached>,
    bytes: usize,
}

struct Cached {
    question: Question,
    definition_bytes: usize,
    state_bytes: usize,
}

impl Cached {
    fn bytes(&self) -> usize {
        self.definition_bytes + self.state_bytes
    }
}

impl QuestionCache {
    pub fn get(&self, id: &str) -> Option<&Question> {
        self.cached.get(id).map(|cached| &cached.question)
    }

    pub fn put(&mut self, question: Question) {
        // A drag frame changes neither part, and must not pay for measuring them.
        let earlier = self.take(&question.id);
        let same_definition =
            earlier.as_ref().filter(|was| Arc::ptr_eq(&was.question.definition, &question.definition));
        let same_state = earlier.as_ref().filter(|was| was.question.state.last_seq == question.state.last_seq);
        let cached = Cached {
            definition_bytes: same_definition
                .map_or_else(|| json_size(&question.definition), |was| was.definition_bytes),
            state_bytes: same_state.map_or_else(|| json_size(&question.state), |was| was.state_bytes),
            question,
        };
        self.bytes += cached.bytes();
        self.cached.insert(cached.question.id.clone(), cached);
    }

    pub fn forget(&mut self, id: &str) {
        self.take(id);
    }

    /// Once it is over its bound, keeps only the questions that are in use.
    pub fn shrink(&mut self, is_in_use: impl Fn(&str) -> bool) {
        if self.bytes > MOST_BYTES {
            self.cached.retain(|id, _| is_in_use(id));
            self.bytes = self.cached.values().map(Cached::bytes).sum();
        }
    }

    fn take(&mut self, id: &str) -> Option<Cached> {
        self.cached.remove(id).inspect(|cached| self.bytes -= cached.bytes())
    }
}
