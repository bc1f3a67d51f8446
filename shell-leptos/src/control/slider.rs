use agentui_core::control::slider::Slider;
use agentui_core::desk::Act;
use agentui_core::number;
use leptos::ev::PointerEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::entry::Entry;
use super::field::Field;
use crate::{dom, pointer};

/// A finger that has gone this many pixels has shown which way it is going.
const SLOP: f64 = 8.0;

/// A browser moves the thumb under a finger at once, before it knows whether the finger is scrolling.
#[derive(Clone, Copy, PartialEq)]
enum Finger {
    /// There is none, or it is dragging the thumb.
    Trusted,
    Undecided {
        from: [f64; 2],
        value: Option<f64>,
        may_tap: bool,
    },
    Scrolling,
}

/// The characters that its widest value takes, with its unit.
pub fn readout_length(slider: &Slider) -> usize {
    const LONGEST: usize = 24;
    let decimals = |number: f64| number::display(number).split_once('.').map_or(0, |(_, decimals)| decimals.len() + 1);
    let whole = [slider.min, slider.max].map(|end| number::display(end.trunc()).len()).into_iter().max().unwrap_or(0);
    let unit = slider.unit.as_ref().map_or(0, |unit| unit.chars().count() + 1);
    (whole + decimals(slider.step).max(decimals(slider.min)) + unit).min(LONGEST)
}

/// The native input takes the gestures, unseen. The track is drawn under it, because a native thumb cannot glide.
pub fn view(field: Field, slider: &Slider) -> AnyView {
    let (min, max, unit) = (slider.min, slider.max, slider.unit.clone());
    let place = move |value: f64| number::fraction(value, min, max).to_string();
    let (input, finger) = (NodeRef::<Input>::new(), StoredValue::new(Finger::Trusted));
    // Keys and pointers end their own gestures. A change with neither down comes from assistive technology.
    let is_pressed = StoredValue::new(false);
    let release = move || {
        is_pressed.try_set_value(false);
        field.commit();
    };
    let point = |event: &PointerEvent| [f64::from(event.client_x()), f64::from(event.client_y())];
    let grab = move |event: PointerEvent| {
        let undecided = Finger::Undecided { from: point(&event), value: None, may_tap: !pointer::is_page_gliding() };
        finger.set_value(if event.pointer_type() == "mouse" { Finger::Trusted } else { undecided });
        is_pressed.set_value(true);
        field.hold();
    };
    let trust = move |value: Option<f64>| {
        finger.set_value(Finger::Trusted);
        value.into_iter().for_each(|value| field.set(value.into()));
    };
    let put_back = move || input.get_untracked().inspect(|input| input.set_value_as_number(untrack(|| field.number())));
    let give_up = move || {
        finger.set_value(Finger::Scrolling);
        field.session.act(Act::Abandon);
        put_back();
    };
    let on_input = move |event| {
        let value = number::parse(&event_target_value(&event));
        match finger.get_value() {
            Finger::Trusted => trust(value),
            Finger::Undecided { from, may_tap, .. } => finger.set_value(Finger::Undecided { from, value, may_tap }),
            Finger::Scrolling => drop(put_back()),
        }
    };
    let follow = move |event: PointerEvent, is_lifted: bool| {
        let Some(Finger::Undecided { from, value, may_tap }) = finger.try_get_value() else { return };
        let [across, down] = [0, 1].map(|axis| (point(&event)[axis] - from[axis]).abs());
        if across >= SLOP && across > down || is_lifted && may_tap && down < SLOP {
            trust(value);
        } else if is_lifted {
            give_up();
        }
    };
    let press_key = move |_| {
        finger.set_value(Finger::Trusted);
        is_pressed.set_value(true);
    };
    let let_go = move |event| {
        follow(event, true);
        release();
    };
    let lift = move || {
        release();
        // After the events that the browser still has to send for this touch.
        dom::after(0, move || {
            _ = finger.try_update_value(|finger| {
                if *finger == Finger::Scrolling {
                    *finger = Finger::Trusted
                }
            })
        });
    };
    let entry = Entry {
        name: Some(format!("{} value", field.label())),
        ..Entry::number("entry", slider.bounds(), slider.unit.as_ref())
    };
    view! {
        <div
            class="slider"
            style=("--at", move || place(field.number()))
            style=("--suggested", move || place(field.suggestion().as_f64().unwrap_or(min)))
        >
            <input
                node_ref=input
                id=field.part_id("input")
                type="range"
                min=min.to_string()
                max=max.to_string()
                step=slider.step.to_string()
                prop:value=move || field.number()
                aria-valuetext=move || number::followed_by(number::exact(field.number()), unit.as_deref())
                aria-describedby=field.described_by()
                on:input=on_input
                on:pointerdown=grab
                on:keydown=press_key
                on:change=move |_| (is_pressed.try_get_value() == Some(false)).then(release).unwrap_or_default()
                on:pointermove=move |event| follow(event, false)
                on:pointerup=let_go
                on:pointercancel=move |_| give_up()
                on:touchend=move |_| lift()
                on:touchcancel=move |_| lift()
                on:keyup=move |_| release()
                on:blur=move |_| release()
            />
            <span class="track"></span><span class="fill"></span><span class="mark"></span><span class="thumb"></span>
        </div>
        {entry.whole_value(field)}
    }
    .into_any()
}
