//! Line icons on a 16 px grid.

use leptos::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Icon {
    Logo,
    Fit,
    Phone,
    Tablet,
    Desktop,
    Eye,
    Point,
    Outward,
    Agent,
    Folder,
    Branch,
    Check,
    Reply,
    Cross,
    Lock,
    Reset,
    Send,
    Keyboard,
    Copy,
    Arrow,
    Inbox,
    Alert,
    Grip,
    Enlarge,
}

pub fn icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Logo => {
            "M2.5 5h5m4 0h2M2.5 11h2m4 0h5M11.5 5a2 2 0 1 0-4 0 2 2 0 0 0 4 0M8.5 11a2 2 0 1 0-4 0 2 2 0 0 0 4 0"
        }
        Icon::Fit => "M2 3.5v9m12-9v9M4.5 8h7m-5-2l-2 2 2 2m3-4l2 2-2 2",
        Icon::Phone => "M5.5 2h5a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1h-5a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1M8 11.5h.01",
        Icon::Tablet => "M3.5 2h9a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1M7 11.5h2",
        Icon::Desktop => "M2.5 3h11a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1M8 11v2.5m-2.5 0h5",
        Icon::Eye => "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.2a1.8 1.8 0 1 0 .01 0",
        Icon::Point => "M7 7l7 2.5-3.2 1.3L9.5 14zM12 5V3a1 1 0 0 0-1-1H3a1 1 0 0 0-1 1v8a1 1 0 0 0 1 1h2",
        Icon::Outward => "M9.5 2.5h4v4m0-4L8 8M12 9.5v3a1 1 0 0 1-1 1H3.5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1h3",
        Icon::Agent => "M8 2l1.6 4.4L14 8l-4.4 1.6L8 14 6.4 9.6 2 8l4.4-1.6z",
        Icon::Folder => "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.7H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
        Icon::Branch => "M4.5 2v8.5m0 0a1.7 1.7 0 1 0 .01 0M11.5 6.5a1.7 1.7 0 1 0-.01 0m.01 0c0 3-2.5 5-5.3 5.5",
        Icon::Grip => "M3 5h10M3 8h10M3 11h10",
        Icon::Enlarge => "M9.5 2.5h4v4m0-4L9 7M6.5 13.5h-4v-4m0 4L7 9",
        Icon::Check => "M3 8.5l3.2 3.2L13 4.5",
        Icon::Reply => "M6 3.5L2.5 7 6 10.5M2.5 7H10a3.5 3.5 0 0 1 3.5 3.5v2",
        Icon::Cross => "M4 4l8 8M12 4l-8 8",
        Icon::Lock => {
            "M4 7h8a1 1 0 0 1 1 1v5a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1m1.2 0V5a2.8 2.8 0 0 1 5.6 0v2"
        }
        Icon::Reset => "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.2 9.5",
        Icon::Send => "M8 13V3M3.5 7.5L8 3l4.5 4.5",
        Icon::Keyboard => {
            "M2.5 4h11a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1M4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5 9.5h6"
        }
        Icon::Copy => {
            "M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1M2.5 10V3.5a1 1 0 0 1 1-1H10"
        }
        Icon::Arrow => "M3 8h10M9 4l4 4-4 4",
        Icon::Inbox => {
            "M2 9l1.8-5.3a1 1 0 0 1 1-.7h6.4a1 1 0 0 1 1 .7L14 9v3a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1zh3.5l1 1.5h3l1-1.5H14"
        }
        Icon::Alert => "M8 2a6 6 0 1 0 .01 0M8 5v3.5M8 11h.01",
    };
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }.into_any()
}
