//! The running app in the preview: its address, its rules, and what it says about an element.

use agentui_core::preview::app::css::Sheet;
use agentui_core::preview::app::styles::{self, Styles};
use agentui_core::preview::app::{Element, Target};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{seeded, spec, try_spec, values};

fn with_preview(preview: Value) -> Value {
    json!({ "title": "T", "controls": [{ "id": "gap", "default": 8 }, { "id": "on", "default": true }], "preview": preview })
}

#[test]
fn only_a_spelling_of_loopback_is_a_target() {
    for (written, url) in [
        ("http://localhost:5173/a?b=http://c#d", "http://localhost:5173/a?b=http://c#d"),
        (" HTTP://LocalHost:80 ", "http://localhost/"),
        ("127.0.0.1:3000?x", "http://127.0.0.1:3000/?x"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
        ("http://shop.localhost:3000/", "http://shop.localhost:3000/"),
    ] {
        let target = Target::parse(written).unwrap();
        assert_eq!(target.url(), url);
        assert!(target.addresses().iter().all(|address| address.ip().is_loopback()));
    }
    for written in [
        "https://localhost",
        "file:///tmp/a.html",
        "http://localhost:0",
        "http://localhost:65536",
        "http://localhost:80@app.invalid",
        "http://app.invalid\\.localhost",
        "http://app.invalid@a.localhost",
        "http://127.0.0.1.invalid",
        "http://0.0.0.0:3000",
        "http://2130706433",
        "http://localhost/a\r\nb",
        "/pricing",
    ] {
        assert!(Target::parse(written).is_err(), "{written}");
    }
}

#[test]
fn a_redirect_is_the_apps_own_only_on_its_port_and_host() {
    let target = Target::parse("localhost:3000").unwrap();
    let own = ["http://127.0.0.1:3000/a", "//localhost:3000/a"].map(|url| target.path_of(url));
    assert_eq!(own, [Some("/a".to_owned()), Some("/a".to_owned())]);
    let others =
        ["http://localhost:3001/", "http://a.localhost:3000/", "/a?next=http://localhost:3000/", "localhost:3000"];
    assert_eq!(others.map(|url| target.path_of(url)), [const { None }; 4]);
}

#[test]
fn declarations_become_important_except_where_that_would_void_them() {
    let css = "/* } */.a { gap: {{gap}}px; &:hover { b: url(x;y) ! important } } @keyframes k { to { c: {{gap}} } }\
               @media (width > {{gap}}px) { .d { e: ';' } }";
    let sheet = Sheet::fill(css, &values(json!({ "gap": 8 })));
    assert_eq!(
        sheet.text,
        "@layer agentui{.a { gap: 8px !important; &:hover { b: url(x;y) ! important } }} @keyframes k { to { c: 8 } }\
         @layer agentui{@media (width > 8px) { .d { e: ';'  !important} }}"
    );
    assert_eq!((sheet.selectors, sheet.flaw), (vec![".a".to_owned(), ".d".to_owned()], None));
}

#[test]
fn a_preview_that_cannot_work_is_refused_with_the_reason() {
    let url = "http://localhost:5173";
    for (preview, reason) in [
        (json!({ "css": ".a { gap: 0 }" }), "preview.css: there is nothing to apply it to"),
        (json!({ "url": url, "path": "a.html" }), "give url or path, and not both"),
        (json!({ "url": url, "css": "gap: {{gap}}px" }), "a declaration needs a rule around it"),
        (json!({ "url": url, "css": ".a { gap: {{gap}}px" }), "never closed"),
        (json!({ "url": url, "css": ".a { gap: {{ gap }}px }" }), "with no spaces"),
        (json!({ "url": url, "css": ".a { gap: {{rowGap}}px }" }), "no control has the id \"rowGap\""),
        (json!({ "url": url, "css": ".a { gap: {{on}} }" }), "is a toggle"),
        (json!({ "url": url, "css": "@import 'a.css';" }), "@import cannot be used"),
        (json!({ "url": url, "css": " ".repeat(70_000) + "a {}" }), "the limit is 65536"),
    ] {
        let problems = try_spec(with_preview(preview)).unwrap_err().to_string();
        assert!(problems.contains(reason), "{problems}");
    }
}

#[test]
fn any_css_colour_is_a_default() {
    for (default, alpha, value) in [
        ("Red", false, "#ff0000"),
        ("rgb(0 128 255 / 50%)", false, "#0080ff"),
        ("oklch(0.62796 0.25768 29.23)", false, "#ff0000"),
        ("color(display-p3 0 1 0)", false, "#00ff00"),
        ("transparent", true, "#00000000"),
        ("#1234", true, "#11223344"),
        ("#123456", true, "#123456ff"),
    ] {
        let control = json!({ "id": "c", "type": "color", "default": default, "alpha": alpha });
        assert_eq!(spec(json!({ "title": "T", "controls": [control] })).controls[0].default, value, "{default}");
    }
}

#[test]
fn an_element_is_cut_to_what_a_person_can_read() {
    let text = format!("Buy\n\n now\u{202e}\u{e0041}\u{200b}\u{1b}{}", "é".repeat(500));
    let element = Element { text, component: Some("\u{e0041}".to_owned()), ..Element::default() }.bounded();
    assert!(element.text.starts_with("Buy nowéé") && element.text.len() <= 200, "{}", element.text);
    assert_eq!(element.component, None);
}

#[test]
fn a_change_keeps_its_first_origin_and_a_shorthand_replaces_its_sides() {
    let mut changed = Styles::new();
    let mut adjust = |name, computed, to: &str| {
        styles::adjust(&mut changed, name, computed, Some(to.to_owned()));
        changed.iter().map(|(name, change)| format!("{name} {} {}", change.from, change.to)).collect::<Vec<_>>()
    };
    adjust("padding-top", "4px", "6px");
    adjust("padding", "4px", "8px");
    assert_eq!(adjust("padding", "8px", "9px"), ["padding 4px 9px"]);
    assert_eq!(adjust("padding-top", "4px", "4px"), ["padding 4px 9px", "padding-top 4px 4px"]);
    adjust("gap", "1px", "2px");
    assert_eq!(adjust("gap", "2px", "1px").len(), 2);
}

proptest! {
    #![proptest_config(seeded(2_000))]

    /// The filled sheet is read again as a template, so that any punctuation which a value brought in would count.
    #[test]
    fn no_value_changes_the_shape_of_a_sheet(value in r#"([a1 ;:(){}"'\\/*!@\n]|url\(){0,8}"#) {
        let css = r#".a { b: {{v}}; c: "{{v}}"; d: calc(1 /{{v}}* 2); e: \{{v}}; f: url({{v}}) /* {{v}} */ } .g { h: 0 }"#;
        let sheet = Sheet::fill(&Sheet::fill(css, &values(json!({ "v": value }))).text, &values(json!({})));
        let properties: String = sheet.declarations.iter().map(|declaration| &declaration[..1]).collect();
        prop_assert_eq!((properties.as_str(), sheet.selectors.len(), sheet.flaw), ("bcdefh", 2, None));
    }
}

#[test]
fn a_page_is_known_however_the_browser_encodes_its_address() {
    let target = Target::parse("http://localhost:5173/café/?q=red shoes").unwrap();
    assert!(target.is_page("/caf%C3%A9?q=red%20shoes#top"));
    assert!(!target.is_page("/caf%C3%A9?q=red"));
}
