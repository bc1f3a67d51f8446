//! The one function that decides whether a preview frame opens, and what it holds.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::content::{Block, bind};
use crate::control::Kind;
use crate::spec::Spec;
use crate::vocab::{Hints, View, is_self_shown};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["view", "controls"]))]
pub struct Panel {
    pub view: View,
    /// The ids of the controls that it draws.
    pub controls: Vec<String>,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub opens_frame: bool,
    /// What the built-in views draw. An authored module takes their place, and may ask for them back.
    pub panels: Vec<Panel>,
}

pub fn plan_preview(spec: &Spec, has_module: bool) -> Plan {
    let is_app = spec.preview.is_app();
    let panels = match &spec.preview.views {
        _ if is_app || !spec.preview.auto => Vec::new(),
        Some(declared) => declared.clone(),
        None => infer(spec),
    };
    Plan { opens_frame: is_app || has_module || panels.iter().any(|panel| panel.view.draws()), panels }
}

fn infer(spec: &Spec) -> Vec<Panel> {
    // A block already shows what its controls do, and a ruler would only take its place beside them.
    let shown: BTreeSet<&str> = spec.content.iter().flat_map(followed_controls).collect();
    let all: Vec<Hints> = spec.controls.iter().filter(|control| !shown.contains(&*control.id)).map(Hints::of).collect();
    let mut panels = motion_panels(&all);
    let timed: Vec<String> = panels.iter().flat_map(|panel| panel.controls.clone()).collect();
    let rest: Vec<&Hints> = all.iter().filter(|hints| !timed.contains(&hints.control.id)).collect();

    let is_color = |hints: &Hints| matches!(hints.control.kind, Kind::Color(_));
    let is_vector = |hints: &Hints| matches!(hints.control.kind, Kind::Vector(_));
    let is_drawn = |hints: &Hints| is_color(hints) || is_vector(hints) || hints.is_size() || hints.is_font();
    type Wanted<'a> = &'a dyn Fn(&Hints) -> bool;
    let rules: [(View, Wanted); 6] = [
        (View::Swatch, &is_color),
        (View::Ruler, &|hints| hints.is_size() && !hints.is_font()),
        (View::Type, &|hints| hints.is_font()),
        (View::Pad, &is_vector),
        (View::Card, &|hints| is_color(hints) || hints.is_radius() || hints.is_font()),
        (View::State, &|hints| !is_drawn(hints) && !is_self_shown(&hints.control.kind)),
    ];
    for (view, wanted) in rules {
        let controls: Vec<_> =
            rest.iter().filter(|hints| wanted(hints)).map(|hints| hints.control.id.clone()).collect();
        if !controls.is_empty() {
            panels.push(Panel { view, controls, title: view.title().to_owned() });
        }
    }
    panels
}

/// The ids of the controls that a block is drawn from.
fn followed_controls(block: &Block) -> Vec<&str> {
    match block {
        Block::Computed(computed) => computed.args.iter().map(String::as_str).collect(),
        Block::Sample(sample) => vec![&sample.rule.control],
        Block::Markdown(_) | Block::Code(_) | Block::Diff(_) | Block::Image(_) => {
            block.bound_text().into_iter().flat_map(bind::ids).collect()
        }
    }
}

/// One panel for each easing, with the duration and the delay that are most like it.
fn motion_panels(all: &[Hints]) -> Vec<Panel> {
    let easings: Vec<&Hints> = all.iter().filter(|hints| hints.is_easing()).collect();
    let panel = |easing: &&Hints| Panel {
        view: View::Motion,
        controls: vec![easing.control.id.clone()],
        title: easing.control.label.clone(),
    };
    let mut panels: Vec<Panel> = easings.iter().map(panel).collect();
    for wants_delay in [false, true] {
        let times: Vec<&Hints> =
            all.iter().filter(|hints| hints.is_time() && hints.is_delay() == wants_delay).collect();
        let pairs = (0..easings.len()).flat_map(|e| (0..times.len()).map(move |t| (e, t)));
        let mut ranked: Vec<_> = pairs.collect();
        // Among equals, the first easing gets the first time.
        ranked.sort_by_cached_key(|&(e, t)| Reverse(kinship(easings[e], times[t])));
        let (mut easing_taken, mut time_taken) = (vec![false; easings.len()], vec![false; times.len()]);
        for (e, t) in ranked {
            if !easing_taken[e] && !time_taken[t] {
                (easing_taken[e], time_taken[t]) = (true, true);
                panels[e].controls.push(times[t].control.id.clone());
            }
        }
    }
    panels
}

fn kinship(easing: &Hints, time: &Hints) -> (usize, bool, bool) {
    let shared_words = easing.words.iter().filter(|word| time.words.contains(*word)).count();
    (shared_words, easing.control.group == time.control.group, time.mentions(&["duration"]))
}
