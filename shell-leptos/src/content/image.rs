use agentui_core::content::image::Image;
use agentui_core::question::{Annotation, Note, Region};
use leptos::ev::PointerEvent;
use leptos::html::Img;
use leptos::prelude::*;

use super::notes::Notes;
use crate::{dom, pointer};

/// A drag shorter than this many screen pixels is a click, and marks a point.
const SHORTEST_DRAG: f64 = 6.0;
/// As in the style sheet.
const SMALLEST_WIDTH: f64 = 24.0;
const MOST_ZOOM: f64 = 8.0;

pub fn view(notes: Notes, image: &Image) -> AnyView {
    let alt = image.alt.clone().unwrap_or_else(|| "An image from the agent".to_owned());
    let (picture, has_failed) = (NodeRef::<Img>::new(), RwSignal::new(false));
    // The width on screen, once the person has zoomed.
    let width = RwSignal::new(None::<f64>);
    let (pressed_at, drawing) = (StoredValue::new(None::<[f64; 2]>), RwSignal::new(None::<Region>));
    // The next drag of a finger draws a box whichever way it goes, and does not scroll.
    let is_armed = RwSignal::new(false);

    // The most that it is drawn at, and the width over the height.
    let shape = RwSignal::new(None::<(f64, f64)>);
    let measure = move |_| {
        let Some(picture) = picture.get() else { return };
        let [natural, height] = [picture.natural_width(), picture.natural_height()].map(f64::from);
        // An SVG with only a viewBox has no size of its own, and collapses until it is given one.
        let is_scalable = f64::from(picture.width()) < natural.min(SMALLEST_WIDTH + 1.0);
        shape.set(Some((if is_scalable { f64::from(u16::MAX) } else { natural }, natural / height.max(1.0))));
    };
    let sizes = move || {
        let (most, ratio) = shape.get().unwrap_or_default();
        format!("--most:{most}px;--ratio:{ratio};--width:{}px", width.get().unwrap_or_default())
    };

    let region = move |from: [f64; 2], to: [f64; 2]| {
        let picture = picture.get_untracked()?;
        let (shown, size) = (picture.get_bounding_client_rect(), [picture.natural_width(), picture.natural_height()]);
        let to = if (to[0] - from[0]).abs().max((to[1] - from[1]).abs()) < SHORTEST_DRAG { from } else { to };
        let axis = |axis: usize, start: f64, length: f64| {
            let [a, b] = [from, to]
                .map(|point| (((point[axis] - start) / length).clamp(0.0, 1.0) * f64::from(size[axis])).round() as u32);
            (a.min(b), a.abs_diff(b))
        };
        let ((x, width), (y, height)) = (axis(0, shown.left(), shown.width()), axis(1, shown.top(), shown.height()));
        Some(Region { x, y, width, height, image_width: size[0], image_height: size[1] })
    };
    let point = |event: &PointerEvent| [f64::from(event.client_x()), f64::from(event.client_y())];
    let dragged = move |event: &PointerEvent| region(pressed_at.get_value()?, point(event));
    let press = move |event: PointerEvent| {
        let stops_a_scroll = event.pointer_type() == "touch" && pointer::is_page_gliding();
        if event.button() == 0 && notes.are_taken() && !stops_a_scroll {
            pressed_at.set_value(Some(point(&event)));
            dom::target(&event).map(|target| target.set_pointer_capture(event.pointer_id()));
        }
    };
    let finish = move |region: Option<Region>| {
        pressed_at.set_value(None);
        drawing.set(None);
        is_armed.set(false);
        if region.is_some() {
            notes.add(Note { annotation: Annotation { region, ..Annotation::default() }, ..Note::default() });
        }
    };
    let note_whole = move |_| finish(region([f64::MIN; 2], [f64::MAX; 2]));
    let zoom = move |text: &'static str, factor: f64| {
        let press = move |_| {
            let Some(picture) = picture.get() else { return };
            let widest = f64::from(picture.natural_width()) * MOST_ZOOM;
            width.set(Some((picture.get_bounding_client_rect().width() * factor).min(widest)).filter(|_| factor > 0.0));
        };
        view! { <button class="quiet small repeats" on:click=press>{text}</button> }
    };
    let takes_words = !notes.is_past && notes.session.situation.read_untracked().takes_words;
    let marks = move || {
        notes
            .own()
            .into_iter()
            .filter_map(|note| note.annotation.region.filter(|_| !note.annotation.resolved))
            .chain(drawing.get())
            .map(mark)
            .collect::<String>()
    };
    view! {
        <figure class="image">
            <div class="toolbar" hidden=has_failed>
                <span class="hint">{takes_words.then_some("Press a point, or drag a box, to leave a note.")}</span>
                <button class="quiet small draw" hidden=!takes_words aria-pressed=move || is_armed.get().to_string() on:click=move |_| is_armed.set(!is_armed.get())>"Draw a box"</button>
                <button class="quiet small" hidden=!takes_words on:click=note_whole>"Note on all of it"</button>
                {zoom("Zoom in", 1.5)}{zoom("Fit", 0.0)}
            </div>
            <div class="scroller" tabindex="0" hidden=has_failed>
                <div class="canvas" class:draws=is_armed class:zoomed=move || width.read().is_some() class:measured=move || shape.read().is_some() style=sizes>
                    <img
                        node_ref=picture
                        src=notes.session.asset_address(&image.asset)
                        alt=alt
                        draggable="false"
                        on:load=measure
                        on:error=move |_| has_failed.set(true)
                        on:pointerdown=press
                        on:pointermove=move |event| dragged(&event).into_iter().for_each(|region| drawing.set(Some(region)))
                        on:pointerup=move |event| finish(dragged(&event))
                        on:pointercancel=move |_| finish(None)
                    />
                    <div class="marks" inner_html=marks></div>
                </div>
            </div>
            <p class="hint" hidden=move || !has_failed.get()>"This image cannot be shown. It is damaged, or has been deleted."</p>
            {image.caption.clone().map(|caption| view! { <figcaption dir="auto">{caption}</figcaption> })}
        </figure>
    }
    .into_any()
}

/// Only numbers go into this HTML.
fn mark(Region { x, y, width, height, image_width, image_height }: Region) -> String {
    let share = |part: u32, whole: u32| dom::percent(f64::from(part) / f64::from(whole));
    let class = if width == 0 && height == 0 { "point" } else { "box" };
    let (left, top) = (share(x, image_width), share(y, image_height));
    let (width, height) = (share(width, image_width), share(height, image_height));
    format!("<i class=\"{class}\" style=\"left:{left};top:{top};width:{width};height:{height}\"></i>")
}
