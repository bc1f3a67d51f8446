//! Runs the open question's computed blocks, as the host will for the answer. It skips values that it cannot keep up with.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentui_client::Client;
use agentui_core::desk::Desk;
use agentui_core::question::Definition;
use agentui_core::values::Values;
use serde_json::Value;
use tokio::task::JoinSet;

use crate::evidence::Results;

#[derive(Clone)]
struct Job {
    id: String,
    definition: Arc<Definition>,
    /// Only the values that some block takes.
    shown: Values,
    suggested: Values,
}

impl Job {
    fn has_blocks_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.definition, &other.definition)
    }
}

type Outcomes = BTreeMap<String, Result<Vec<f64>, String>>;

pub struct Computing {
    client: Client,
    pub results: Results,
    /// What `results` are for.
    done: Option<Job>,
    running: JoinSet<(Job, Results)>,
}

impl Computing {
    pub fn new(client: Client) -> Self {
        Self { client, results: Results::default(), done: None, running: JoinSet::new() }
    }

    pub fn follow(&mut self, desk: &Desk) {
        let Some(open) = desk.open().filter(|open| open.definition.spec.computed().next().is_some()) else { return };
        let is_taken = |id: &String| open.definition.spec.computed().any(|block| block.args.contains(id));
        let [shown, suggested] = [desk.shown().values, open.state.suggested.clone()]
            .map(|values| values.into_iter().filter(|(id, _)| is_taken(id)).collect::<Values>());
        let job = Job { id: open.id.clone(), definition: Arc::clone(&open.definition), shown, suggested };
        let done = self.done.as_ref().filter(|done| done.has_blocks_of(&job));
        if done.is_none() {
            self.results = Results::default();
        }
        let known = done.filter(|done| done.suggested == job.suggested);
        self.results.is_behind = known.is_none_or(|done| done.shown != job.shown);
        if self.results.is_behind && self.running.is_empty() {
            let (client, suggested) = (self.client.clone(), known.map(|_| self.results.suggested.clone()));
            self.running.spawn(async move {
                let shown = run(&client, &job, &job.shown).await;
                let suggested = match suggested {
                    _ if job.shown == job.suggested => shown.clone(),
                    Some(known) => known,
                    None => run(&client, &job, &job.suggested).await,
                };
                (job, Results { shown, suggested, is_behind: false })
            });
        }
    }

    /// Waits for new results, which is for ever while nothing runs.
    pub async fn finished(&mut self) {
        match self.running.join_next().await {
            Some(Ok((job, results))) => (self.done, self.results) = (Some(job), results),
            Some(Err(_)) | None => std::future::pending().await,
        }
    }
}

async fn run(client: &Client, job: &Job, values: &Values) -> Outcomes {
    let spec = &job.definition.spec;
    let numbers = |output: Value| {
        let results = output.as_array().map_or(std::slice::from_ref(&output), Vec::as_slice);
        results.iter().map(|result| result.as_f64().unwrap_or(f64::NAN)).collect()
    };
    match client.run_computed(&job.id, spec, values.clone()).await {
        Ok(outcomes) => outcomes.into_iter().map(|(id, outcome)| (id, outcome.map(numbers))).collect(),
        Err(error) => spec.computed().map(|block| (block.id.clone(), Err(format!("{error:#}")))).collect(),
    }
}
