//! The question's blocks, and the notice of its preview.

use std::rc::Rc;

use agentui_core::content::Block;
use agentui_core::desk::Part;
use agentui_core::values::Values;

use super::threads::Notes;
use super::{Body, Drawing, LaidOut, Sources, Spot};
use crate::evidence::{self, Evidence, Results, Setting};
use crate::text::style;

/// The blocks as they were last laid out, each with what it was drawn from.
#[derive(Default)]
pub struct Cache(Vec<(Inputs, Rc<dyn Evidence>)>);

#[derive(PartialEq)]
struct Inputs {
    fingerprint: u64,
    width: usize,
    link: String,
    values: Option<Values>,
    results: Option<Results>,
}

impl Cache {
    pub(super) fn lay_out(&mut self, from: &Sources) -> Vec<LaidOut> {
        let (spec, values, width) = (&from.open.definition.spec, &from.shown.values, from.width);
        let setting = Setting { spec, values, results: from.results, link: &from.link, width };
        let before = std::mem::take(&mut self.0);
        for (block, &fingerprint) in spec.content.iter().zip(&from.open.blocks) {
            let follows_values = match block {
                Block::Markdown(markdown) => markdown.bind,
                Block::Code(code) => code.bind,
                Block::Sample(_) => true,
                Block::Diff(_) | Block::Image(_) | Block::Computed(_) => false,
            };
            let results = matches!(block, Block::Computed(_)).then(|| from.results.clone());
            let (link, values) = (from.link.clone(), follows_values.then(|| values.clone()));
            let inputs = Inputs { fingerprint, width, link, values, results };
            let known = before.iter().find(|(known, _)| *known == inputs).map(|(_, evidence)| Rc::clone(evidence));
            self.0.push((inputs, known.unwrap_or_else(|| evidence::lay_out(block, &setting).into())));
        }
        let unplaced = |(inputs, evidence): &(Inputs, Rc<dyn Evidence>)| LaidOut {
            fingerprint: inputs.fingerprint,
            evidence: Rc::clone(evidence),
            items: Vec::new(),
        };
        self.0.iter().map(unplaced).collect()
    }
}

pub fn add_preview(body: &mut Body, from: &Sources) {
    let plan = from.open.definition.plan();
    if plan.opens_frame {
        let drawn = plan.panels.iter().filter(|panel| panel.view.draws() && from.open.definition.module.is_none());
        let titles: Vec<_> = drawn.map(|panel| &*panel.title).collect();
        body.add_gap();
        let preview = &from.open.definition.spec.preview;
        let (kind, about) = match (&preview.url, &preview.path) {
            (Some(url), _) => ("Your running app", url.clone()),
            (None, Some(path)) => ("A mock-up", path.clone()),
            (None, None) => ("A live preview", titles.join(", ")),
        };
        let rows = evidence::only_in_browser(kind, &about, &from.link, from.width);
        body.add_part(Part::Preview, |body| body.add_remark(rows));
    }
}

/// Adds either the samples and computed blocks, or all the others.
pub fn add_blocks(body: &mut Body, from: &Sources, notes: &mut Notes, are_figures: bool) {
    for (place, block) in from.open.definition.spec.content.iter().enumerate() {
        if matches!(block, Block::Sample(_) | Block::Computed(_)) == are_figures {
            body.add_gap();
            body.add_part(Part::Block(place), |body| add_block(body, from, notes, place));
        }
    }
}

fn add_block(body: &mut Body, from: &Sources, notes: &mut Notes, place: usize) {
    let block = &from.open.definition.spec.content[place];
    for warning in block.warnings() {
        body.add_words(&format!("! {warning}"), style::WARNING, from.width);
    }
    if matches!(block, Block::Markdown(markdown) if !markdown.images.is_empty()) {
        body.add_remark(evidence::only_in_browser("This document's images", "", &from.link, from.width));
    }
    let rejected = match from.open.state.ending {
        Some(_) => &from.open.state.rejected_files,
        None => &from.desk.draft(&from.open.id).rejected_files,
    };
    let (fingerprint, evidence) = (body.blocks[place].fingerprint, Rc::clone(&body.blocks[place].evidence));
    for entry in 0..evidence.count() {
        body.blocks[place].items.push(body.items.len());
        let spot = (!evidence.is_gap(entry)).then_some(Spot::Entry(fingerprint, entry));
        body.push(spot, evidence.height(entry), Drawing::Entry(place, entry));
        if evidence.file_headed(entry).is_some_and(|file| rejected.iter().any(|rejected| rejected == file)) {
            body.add_words("✗ Rejected: the answer leaves this file out", style::BAD, from.width);
        }
        notes.add_after(body, from, place, entry);
    }
}
