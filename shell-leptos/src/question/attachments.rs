//! Images that are pasted or dropped into a comment.

use agentui_core::desk::Act;
use agentui_core::limits::COMMENT_IMAGE_BYTES;
use agentui_core::values::display;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, DataTransfer, Event, File, HtmlCanvasElement, ImageBitmap};

use super::Session;
use crate::hub::api;
use crate::icon::{Icon, icon};
use crate::parts;

/// Models scale anything larger down to about this, so more would only cost tokens.
const LONGEST_EDGE: f64 = 1_568.0;

/// Attaches the files of a paste or a drop. Text that is pasted with them is left for the field to take.
pub fn take(session: Session, event: &Event, transfer: Option<DataTransfer>) {
    let Some(transfer) = transfer.filter(|_| untrack(|| session.takes_notes())) else { return };
    let Some(files) = transfer.files().filter(|files| files.length() > 0) else { return };
    if event.type_() != "paste" || transfer.get_data("text/plain").unwrap_or_default().is_empty() {
        event.prevent_default();
    }
    let files: Vec<File> = (0..files.length()).filter_map(|index| files.get(index)).collect();
    // The upload outlives the question's page, so it holds none of that page's signals.
    let (hub, id) = (session.hub, session.id.get_value());
    files.iter().for_each(|_| hub.act(&id, Act::Attaching));
    spawn_local(async move {
        for file in files {
            let outcome = match scaled(&file).await {
                Ok(uri) => api::post(&format!("/api/session/{id}/image"), &uri.into()).await,
                Err(_) => Err(format!("{} is not an image that this browser can read.", file.name())),
            };
            hub.act(&id, Act::Attached(outcome.map(|name| display(&name))));
        }
    });
}

async fn scaled(file: &File) -> Result<String, JsValue> {
    let bitmap: ImageBitmap = JsFuture::from(window().create_image_bitmap_with_blob(file)?).await?.unchecked_into();
    let scale = (LONGEST_EDGE / f64::from(bitmap.width().max(bitmap.height()))).min(1.0);
    let [width, height] = [bitmap.width(), bitmap.height()].map(|edge| (f64::from(edge) * scale).round().max(1.0));
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    context.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, width, height)?;
    // PNG keeps a screenshot's text sharp. A photograph is too large that way.
    let png = canvas.to_data_url()?;
    if png.len() < COMMENT_IMAGE_BYTES / 4 {
        return Ok(png);
    }
    // JPEG has no transparency, and would make it black.
    let is_light = is_light(&context.get_image_data(0.0, 0.0, width, height)?.data());
    context.set_global_composite_operation("destination-over")?;
    context.set_fill_style_str(if is_light { "#222" } else { "#fff" });
    context.fill_rect(0.0, 0.0, width, height);
    canvas.to_data_url_with_type("image/jpeg")
}

/// Whether what is drawn in these RGBA pixels is so light that it would be lost on white.
fn is_light(pixels: &[u8]) -> bool {
    const LIGHT: u64 = 200;
    let (mut brightness, mut opacity) = (0, 0);
    for pixel in pixels.as_chunks::<4>().0 {
        let [red, green, blue, alpha] = pixel.map(u64::from);
        (brightness, opacity) = (brightness + (red + green + blue) / 3 * alpha, opacity + alpha);
    }
    brightness > LIGHT * opacity
}

pub fn thumbnails(session: Session, names: &[String], can_remove: bool) -> AnyView {
    let thumbnail = |name: &String| {
        let own = name.clone();
        let remove = move |_| session.act(Act::Detach(own.clone()));
        view! {
            <span class="thumbnail">
                {parts::picture(&session.asset_address(name), "your image")}
                <button class="square" aria-label="Remove image" hidden=!can_remove on:click=remove>{icon(Icon::Cross)}</button>
            </span>
        }
    };
    view! { <div class="thumbnails">{names.iter().map(thumbnail).collect_view()}</div> }.into_any()
}
