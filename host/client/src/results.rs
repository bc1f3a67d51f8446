//! What the client adds to the hub's account of a question: computed results, and the paths of the person's images.

use std::collections::BTreeSet;

use agentui_core::question::{EventKind, Output, is_image_name};
use agentui_evidence::computed;
use agentui_protocol::{Progress, Standing};
use agentui_store::{assets, questions};
use anyhow::Context;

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

    /// Whatever goes wrong here, the answer is still delivered, with the reason beside each missing result.
    async fn compute(&self, output: &mut Output) {
        let id = output.session_id.clone();
        let load = move |client: &Self| {
            client.with_store(|db| {
                let question = questions::load(db, &id)?.context("the question has been deleted")?;
                let used: BTreeSet<_> = question.spec().computed().map(|block| &block.asset).collect();
                let mut modules = Vec::new();
                for asset in used {
                    modules.extend(assets::find(db, &id, asset)?.map(|module| module.read(client.data())).transpose()?);
                }
                Ok((question, modules))
            })
        };
        let results = async {
            let (question, modules) = self.off_thread(load).await?;
            computed::results(question.spec(), &modules, output.values.clone()).await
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
