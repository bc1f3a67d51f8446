//! What the client adds to the hub's account of a question: computed results, and the paths of the person's images.

use std::collections::BTreeSet;

use agentui_core::question::{EventKind, Output, is_image_name};
use agentui_core::spec::Spec;
use agentui_core::values::Values;
use agentui_evidence::computed;
use agentui_protocol::{Progress, Standing};
use agentui_store::{assets, questions};
use anyhow::Context;
use serde_json::Value;

use crate::Client;

impl Client {
    pub(crate) async fn complete(&self, mut standing: Standing) -> Standing {
        standing.parting_words.comments.iter_mut().for_each(|comment| self.locate(&standing.id, &mut comment.images));
        if let Some(output) = &mut standing.output {
            output.comments.iter_mut().for_each(|comment| self.locate(&standing.id, &mut comment.images));
            if !output.computed.is_empty() {
                self.compute(output).await;
            }
        }
        standing
    }

    pub(crate) async fn complete_progress(&self, mut progress: Box<Progress>) -> Box<Progress> {
        for event in &mut progress.events {
            if let EventKind::Comment { images, .. } = &mut event.kind {
                self.locate(&progress.standing.id, images);
            }
        }
        progress.standing = self.complete(progress.standing).await;
        progress
    }

    /// Turns the names of a comment's images into paths.
    fn locate(&self, question_id: &str, images: &mut Vec<String>) {
        images.retain(|name| is_image_name(name));
        for name in images {
            *name = self.data().question_files(question_id).join(&name).to_string_lossy().into_owned();
        }
    }

    /// Each computed block's id with its results for these values, or with why there are none.
    pub async fn run_computed(
        &self,
        question_id: &str,
        spec: &Spec,
        values: Values,
    ) -> anyhow::Result<Vec<(String, Result<Value, String>)>> {
        let id = question_id.to_owned();
        let used: BTreeSet<_> = spec.computed().map(|block| block.asset.clone()).collect();
        let load = move |client: &Self| {
            client.with_store(|db| {
                let mut modules = Vec::new();
                for asset in &used {
                    modules.extend(assets::find(db, &id, asset)?.map(|module| module.read(client.data())).transpose()?);
                }
                Ok(modules)
            })
        };
        computed::results(spec, &self.off_thread(load).await?, values).await
    }

    /// Whatever goes wrong here, the answer is still delivered, with the reason beside each missing result.
    async fn compute(&self, output: &mut Output) {
        let id = output.session_id.clone();
        let load = move |client: &Self| {
            client.with_store(|db| questions::load(db, &id)?.context("the question has been deleted"))
        };
        let results = async {
            let question = self.off_thread(load).await?;
            self.run_computed(&question.id, question.spec(), output.values.clone()).await
        };
        let results = results
            .await
            .unwrap_or_else(|error| output.computed.keys().map(|id| (id.clone(), Err(format!("{error:#}")))).collect());
        for (id, result) in results {
            match result {
                Ok(results) => output.computed.insert(id, results),
                Err(why) => output.computed_errors.insert(id, why.into()),
            };
        }
    }
}
