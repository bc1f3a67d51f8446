//! The frame's entry point: takes the shell's messages, and draws at most once an animation frame.

use std::cell::RefCell;
use std::sync::Arc;

use agentui_core::motion;
use agentui_core::preview::{FromFrame, Source, ToFrame};
use agentui_core::question::Definition;
use agentui_core::values::Values;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use crate::authored::{Loader, Module};
use crate::board::Board;
use crate::dom::{Part, listen, window};
use crate::{blank, faults, gesture, port};

/// A hidden tab, or a frame scrolled out of view, gets no animation frames. A timer stands in.
const LONGEST_WAIT_MS: i32 = 100;

#[derive(Clone)]
enum Painter {
    BuiltIn(Board),
    Authored(Module),
}

#[derive(Default)]
struct Stage {
    /// Until the first values arrive.
    definition: Option<Arc<Definition>>,
    painter: Option<Painter>,
    values: Values,
    /// The source of what has not been drawn yet.
    undrawn: Option<Source>,
    /// The animation frame and the timer that race to draw it.
    requests: Option<(i32, i32)>,
}

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
    static DRAW: Function = Closure::<dyn Fn()>::new(draw).into_js_value().unchecked_into();
}

#[wasm_bindgen(js_name = startFrame)]
pub fn start_frame(loader: Loader) {
    for (name, value) in motion::css_variables() {
        Part::root().style(&name, &value);
    }
    gesture::watch();
    let origin = port::neighbour(-1);
    listen(&window(), "message", move |event: MessageEvent| {
        let text = port::shell().and_then(|shell| port::text_from(&event, &shell, &origin));
        if let Some(message) = text.and_then(|text| serde_json::from_str(&text).ok()) {
            receive(message, &loader);
        }
    });
    port::send(&FromFrame::Ready);
}

fn receive(message: ToFrame, loader: &Loader) {
    match message {
        ToFrame::Start(definition) => STAGE.with_borrow_mut(|stage| stage.definition = Some(definition)),
        ToFrame::Values { values, source } => STAGE.with_borrow_mut(|stage| {
            stage.values = values;
            stage.undrawn = Some(stage.undrawn.map_or(source, |earlier| earlier.batched_with(source)));
            if let Some(definition) = stage.definition.take() {
                wasm_bindgen_futures::spawn_local(open(definition, loader.clone()));
            } else if stage.painter.is_some() && stage.requests.is_none() {
                stage.requests = DRAW.with(|draw| {
                    let timer = window().set_timeout_with_callback_and_timeout_and_arguments_0(draw, LONGEST_WAIT_MS);
                    window().request_animation_frame(draw).ok().zip(timer.ok())
                });
            }
        }),
        ToFrame::Ended => Part::root().attribute("data-ended", ""),
        ToFrame::Ping => port::send(&FromFrame::Pong),
    }
}

async fn open(definition: Arc<Definition>, loader: Loader) {
    let container = Part::root().find("#stage");
    let painter = match &definition.module {
        None => Painter::BuiltIn(Board::mount(&container, &definition.spec, definition.plan().panels)),
        Some(source) => {
            blank::watch();
            let Some(module) = Module::import(&loader, source).await else { return };
            let values = STAGE.with_borrow(|stage| stage.values.clone());
            if let Err(error) = module.start(&container, &definition.spec, &values).await {
                return faults::raise(error);
            }
            blank::note_started();
            Painter::Authored(module)
        }
    };
    // The first picture has nothing to glide from.
    STAGE.with_borrow_mut(|stage| (stage.painter, stage.undrawn) = (Some(painter), Some(Source::User)));
    draw();
    if definition.module.is_none() {
        ask_for_room();
        listen(&window(), "resize", |_: web_sys::Event| ask_for_room());
    }
}

/// The views stretch to fill the frame, so they are measured without that.
fn ask_for_room() {
    let board = Part::root().find(".aui-board");
    board.style("min-height", "0");
    let (width, height) = (board.0.offset_width(), board.0.offset_height());
    board.style("min-height", "");
    // A frame has no width until the page has laid it out.
    if width > 0 {
        port::send(&FromFrame::NeedsHeight(height.saturating_add(1).try_into().unwrap_or(u16::MAX)));
    }
}

fn draw() {
    let (requests, painter, source, values) = STAGE.with_borrow_mut(|stage| {
        (stage.requests.take(), stage.painter.clone(), stage.undrawn.take(), stage.values.clone())
    });
    if let Some((frame, timer)) = requests {
        let _ = window().cancel_animation_frame(frame);
        window().clear_timeout_with_handle(timer);
    }
    match painter.zip(source) {
        Some((Painter::BuiltIn(board), source)) => board.show(&values, source),
        Some((Painter::Authored(module), source)) => module.show(&values, source),
        None => {}
    }
}
