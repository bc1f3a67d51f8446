//! A strict reader for the HTML that AgentUI writes, which a page takes as it is.

const TAGS: &str = "a bdi blockquote br code del details div em h2 h3 h4 h5 h6 hr img ins li mark ol p pre span strong summary sup \
    table tbody td th thead tr ul";
const ATTRIBUTES: &str = "alt aria-label class dir href id loading open rel role start style tabindex target title";
const LINK_STARTS: [&str; 4] = ["http://", "https://", "mailto:", "#"];

/// The text that a browser would show. Panics unless every tag is closed, and is one that runs and loads nothing.
pub fn inert_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let (mut text, mut open) = (unescape(pieces.next().unwrap_or_default()), Vec::new());
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or_else(|| panic!("a bare < in {html}"));
        text += &unescape(after);
        if let Some(name) = tag.strip_prefix('/') {
            assert_eq!(open.pop(), Some(name), "{html}");
            continue;
        }
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        assert!(TAGS.split(' ').any(|known| known == name), "<{name}> in {html}");
        assert!(name != "a" || !open.contains(&"a"), "a link within a link in {html}");
        check_attributes(attributes.trim_end_matches('/'));
        if !attributes.ends_with('/') {
            open.push(name);
        }
    }
    assert!(open.is_empty(), "{open:?} left open in {html}");
    text
}

fn check_attributes(attributes: &str) {
    assert_eq!(attributes.matches('"').count() % 2, 0, "{attributes}");
    let mut parts = attributes.split('"');
    while let Some(before) = parts.next() {
        let is_known = |name: &str| name.starts_with("data-") || ATTRIBUTES.split(' ').any(|known| known == name);
        assert!(before.trim_end_matches('=').split_whitespace().all(is_known), "{attributes}");
        let value = parts.next().unwrap_or_default().to_ascii_lowercase();
        assert!(!before.ends_with("href=") || LINK_STARTS.iter().any(|start| value.starts_with(start)), "{attributes}");
    }
}

fn unescape(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}
