//! Draws a computed block. It changes every frame of a drag, so it writes to the DOM and holds no signals.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use agentui_core::content::computed::{Computed, Plot, Scale, Show, Tick};
use agentui_frame::dom::Part;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, MouseEvent};

use super::runner::Finished;
use crate::dom::percent;

const CAPTION: &str =
    r#"<figcaption><strong dir="auto"></strong><span class="legend remark">Suggested</span></figcaption>"#;
const PROBLEM: &str = r#"<p class="problem" role="alert"><span></span></p>"#;
const WARNING: &str = r#"<p class="caution" role="status"></p>"#;
const NUMBER: &str = r#"<p class="result" role="status"><strong></strong> <span class="remark"></span></p>"#;
const PLOT: &str = r#"<div class="result plot" role="img"><p class="up-label" dir="auto"></p><div class="up"></div><div class="area"><svg viewBox="0 0 10000 10000" preserveAspectRatio="none"><path class="suggested"/><path class="shown"/></svg><p class="readout"><span><bdi></bdi> <strong></strong> <small></small></span></p></div><div class="across"></div><p class="across-label" dir="auto"></p></div>"#;
const DISCLOSURE: &str = "<details><summary>Table</summary></details>";
const TABLE: &str = r#"<div class="result table" tabindex="0" role="group"><table><thead><tr><th class="name" dir="auto"></th><th class="figure">Result</th><th class="figure suggested">Suggested</th></tr></thead><tbody></tbody></table></div>"#;
const ROW: &str = r#"<tr><th scope="row"><div><bdi></bdi><span class="bar"></span></div></th><td class="figure shown"></td><td class="figure suggested"></td></tr>"#;
const FOOT: &str = r#"<div class="panel-foot"><p class="source" dir="auto"></p></div>"#;

pub struct Figure {
    pub block: Computed,
    root: Part,
    labels: Vec<String>,
    plot: Option<Plot>,
    shown: RefCell<Vec<f64>>,
    suggested: RefCell<Vec<f64>>,
    /// The scale at which the axis and the suggested trace stand, if they are up to date.
    drawn_at: Cell<Option<Scale>>,
    pointed: Cell<usize>,
    listener: Closure<dyn Fn(Event)>,
}

impl Figure {
    pub fn new(block: Computed) -> Rc<Self> {
        let has_bars = block.show == Show::Bars;
        let plot = block.over.as_ref().filter(|_| block.show != Show::Table).map(|sweep| Plot::new(sweep, has_bars));
        let figure = Rc::new_cyclic(|figure: &std::rc::Weak<Self>| {
            let figure = figure.clone();
            Self {
                root: Part::new("figure", if has_bars { "panel computed bars" } else { "panel computed" }),
                labels: block.point_labels(),
                plot,
                shown: RefCell::default(),
                suggested: RefCell::default(),
                drawn_at: Cell::new(None),
                pointed: Cell::new(0),
                listener: Closure::new(move |event| figure.upgrade().map_or((), |figure| figure.react(&event))),
                block,
            }
        });
        figure.build();
        figure
    }

    pub fn element(&self) -> Element {
        self.root.0.clone().into()
    }

    fn build(&self) {
        let (root, block) = (&self.root, &self.block);
        let listen = |part: &Part, name| {
            part.0.add_event_listener_with_callback(name, self.listener.as_ref().unchecked_ref()).ok()
        };
        let with_unit = |label: &str, unit: &Option<String>| {
            unit.as_ref().map_or(label.to_owned(), |unit| format!("{label} ({unit})"))
        };
        let point_name = block.over.as_ref().map_or("Case", |sweep| &sweep.label);
        root.attribute("data-computed", &block.id);
        root.append(CAPTION).text("strong", &block.label);
        root.append(PROBLEM);
        let mut holder = root.clone();
        if let Some((plot, sweep)) = self.plot.as_ref().zip(block.over.as_ref()) {
            let drawing = root.append(PLOT);
            drawing.attribute(
                "aria-label",
                &format!("{} by {point_name}. The table that follows has the numbers.", block.label),
            );
            drawing.text(".up-label", block.unit.as_ref().unwrap_or(&block.label));
            drawing.text(".across-label", &with_unit(point_name, &sweep.unit));
            draw_ticks(&drawing.find(".across"), &plot.ticks());
            holder = root.append(DISCLOSURE);
            listen(&drawing, "pointermove");
            listen(&drawing, "pointerdown");
            listen(&holder, "toggle");
        }
        if block.gives_a_list() {
            let table = holder.append(TABLE);
            table.attribute("aria-label", &block.label);
            table.text(".name", point_name);
        } else {
            root.append(NUMBER);
        }
        root.append(WARNING);
        root.append(FOOT).text(".source", &format!("Source: {}", block.source));
    }

    pub fn set_busy(&self) {
        self.root.attribute("aria-busy", "true");
    }

    /// Takes the results for the values on show, or for the recommended ones.
    pub fn show(&self, outcome: Result<Finished, String>, is_shown: bool) {
        let warning = outcome.as_ref().ok().and_then(|finished| finished.warning.clone());
        let outcome = outcome.map(|finished| finished.results);
        if is_shown {
            self.root.text(".caution", &warning.unwrap_or_default());
            self.root.text(".problem span", outcome.as_ref().err().map_or("", String::as_str));
            self.shown.replace(outcome.unwrap_or_default());
        } else {
            self.suggested.replace(outcome.unwrap_or_default());
            self.drawn_at.set(None);
        }
        self.root.attribute("aria-busy", "false");
        self.draw();
    }

    fn react(&self, event: &Event) {
        if let Some((plot, pointer)) = self.plot.as_ref().zip(event.dyn_ref::<MouseEvent>()) {
            let area = self.root.find(".area").0.get_bounding_client_rect();
            self.pointed.set(plot.nearest((f64::from(pointer.client_x()) - area.left()) / area.width()));
        }
        self.draw();
    }

    fn draw(&self) {
        let (root, block) = (&self.root, &self.block);
        let (shown, suggested) = (&self.shown.borrow()[..], &self.suggested.borrow()[..]);
        let is_same = |(a, b): (&f64, &f64)| a == b || !(a.is_finite() || b.is_finite());
        let differs = !suggested.is_empty() && (shown.is_empty() || !shown.iter().zip(suggested).all(is_same));
        root.0.class_list().toggle_with_force("differs", differs).ok();
        let up = Scale::covering([shown, suggested], block.show == Show::Bars);
        let text = |results: &[f64], index: usize| results.get(index).map_or("–".to_owned(), |n| block.display(*n));
        let comparison = |index| if differs { format!("suggested {}", text(suggested, index)) } else { String::new() };
        let place = |results: &[f64], index: usize| results.get(index).filter(|n| n.is_finite()).map(|n| up.place(*n));
        let position =
            |part: &Part, name, place: Option<f64>| part.style(name, &place.map(percent).unwrap_or_default());

        if !block.gives_a_list() {
            root.text(".result strong", &text(shown, 0));
            return root.text(".result span", &comparison(0));
        }
        if let Some(plot) = &self.plot {
            root.find("path.shown").attribute("d", &plot.path(shown, up, false));
            if self.drawn_at.replace(Some(up)) != Some(up) {
                root.find("path.suggested").attribute("d", &plot.path(suggested, up, true));
                draw_ticks(&root.find(".up"), &Tick::along(up, 0.0));
            }
            let (readout, index) = (root.find(".readout"), self.pointed.get());
            position(&readout, "--x", Some(plot.place(index)));
            position(&readout, "--y", place(shown, index));
            readout.0.class_list().toggle_with_force("far", plot.place(index) > 0.5).ok();
            readout.text("bdi", &self.labels[index]);
            readout.text("strong", &text(shown, index));
            readout.text("small", &comparison(index));
            if !root.find("details").0.has_attribute("open") {
                return;
            }
        }
        for (index, row) in root.find("tbody").rows(self.labels.len(), ROW).iter().enumerate() {
            row.text("bdi", &self.labels[index]);
            row.text(".shown", &text(shown, index));
            row.text(".suggested", &text(suggested, index));
            if block.show == Show::Bars {
                let bar = row.find(".bar");
                position(&bar, "--zero", Some(up.place(0.0)));
                position(&bar, "--shown", place(shown, index));
                position(&bar, "--suggested", place(suggested, index));
            }
        }
    }
}

fn draw_ticks(axis: &Part, ticks: &[Tick]) {
    let longest = ticks.iter().map(|tick| tick.label.len()).max().unwrap_or(0);
    axis.style("--longest", &longest.to_string());
    for (part, tick) in axis.rows(ticks.len(), "<p><span></span></p>").iter().zip(ticks) {
        part.style("--at", &percent(tick.place));
        part.text("span", &tick.label);
    }
}
