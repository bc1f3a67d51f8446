//! One frame: the title, the list, the open question and the foot.

use std::ops::Range;

use agentui_core::desk::{Link, Part};
use agentui_core::spec::Action;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::app::App;
use super::body::{self, Button, Spot};
use super::editor::Editor;
use super::{foot, list};
use crate::text::{Line, Span, fit, hanging, prose, quoting_code, style, width_of, wrap};

/// From this width on, the list is beside the question and not above it.
const WIDE: u16 = 120;
const SIDEBAR_WIDTH: u16 = 38;
/// The cursor's column and that of the marks on changes.
const GUTTER: usize = 2;
const SMALLEST: (u16, u16) = (24, 8);

pub fn frame(frame: &mut Frame, app: &mut App) {
    let mut area = frame.area();
    app.is_too_small = area.width < SMALLEST.0 || area.height < SMALLEST.1;
    if app.is_too_small {
        return put(frame, area, wrap(&[Span::raw("The terminal is too small.")], area.width.into()));
    }
    put(frame, take_bottom(&mut area, 1), vec![indented(foot::hints(app, usize::from(frame.area().width) - 1))]);
    if !app.is_single {
        put(frame, take_top(&mut area, 1), vec![title(app, frame.area().width.into())]);
    }
    if app.shows_help {
        return put(frame, area, help(area.width.into(), area.height.into()));
    }
    if !app.is_single {
        draw_list(frame, app, &mut area);
    }
    let (width, most) = (usize::from(area.width), usize::from(area.height) / 3);
    if let Some(editor) = &app.editor {
        let inside = take_bottom(&mut area, editor_height(editor, width - GUTTER).clamp(1, most.max(1)));
        frame.render_widget(&editor.area, Rect { x: inside.x + 1, width: inside.width - GUTTER as u16, ..inside });
        let label = prose(&editor.slot.label(&app.desk), style::STRONG);
        put(frame, take_bottom(&mut area, 1), vec![indented(fit(&label, width - 1).into())]);
    }
    let messages: Vec<_> = foot::messages(app, width - GUTTER).into_iter().take(most.max(1)).map(indented).collect();
    put(frame, take_bottom(&mut area, messages.len()), messages);
    let edge = take_bottom(&mut area, 1);
    app.resize(width - GUTTER - 1, area.height.into());
    let (lower_edge, is_cut) = lower_edge(app, width);
    app.are_options_cut = is_cut;
    put(frame, edge, vec![lower_edge]);
    put(frame, area, if app.desk.open().is_some() { question(app) } else { no_question(app, width) });
}

fn take_top(area: &mut Rect, rows: usize) -> Rect {
    let taken = Rect { height: area.height.min(rows as u16), ..*area };
    (area.y, area.height) = (taken.bottom(), area.height - taken.height);
    taken
}

fn take_bottom(area: &mut Rect, rows: usize) -> Rect {
    let height = area.height.min(rows as u16);
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

fn put(frame: &mut Frame, area: Rect, rows: Vec<Line>) {
    for (row, y) in rows.iter().zip(area.top()..area.bottom()) {
        frame.buffer_mut().set_line(area.x, y, row, area.width);
    }
}

fn indented(mut row: Line) -> Line {
    row.spans.insert(0, Span::raw(" "));
    row
}

/// With room for the cursor after the last word.
fn editor_height(editor: &Editor, width: usize) -> usize {
    editor.area.lines().iter().take(50).map(|line| wrap(&[Span::raw(format!("{line}_"))], width).len()).sum()
}

fn title(app: &App, width: usize) -> Line {
    let waiting = list::waiting(&app.desk).len() + app.desk.inbox().unlisted;
    let mut spans = vec![Span::styled(" AgentUI", style::STRONG)];
    if app.desk.link() != Link::Connecting {
        spans
            .push(Span::styled(format!("  {waiting} waiting"), if waiting > 0 { style::ACCENT } else { style::FAINT }));
        spans.extend(prose(&format!("  on {}", app.desk.machine()), style::FAINT));
    }
    fit(&spans, width).into()
}

fn help(width: usize, height: usize) -> Vec<Line> {
    let row = |(keys, meaning): &(&'static str, &'static str)| {
        hanging(fit(&[Span::styled(format!(" {keys}"), style::ACCENT)], 12), &[Span::raw(*meaning)], width)
    };
    let mut rows: Vec<_> = foot::HELP.iter().flat_map(row).collect();
    if rows.len() > height {
        rows.truncate(height - 1);
        rows.push(Span::styled(" A taller terminal shows more.", style::FAINT).into());
    }
    rows
}

/// Takes its room out of `area`.
fn draw_list(frame: &mut Frame, app: &App, area: &mut Rect) {
    let (rows, is_beside) = (list::rows(&app.desk), area.width >= WIDE);
    let selected = rows.iter().position(|row| Some(&row.id) == app.selected.as_ref());
    let wanted = match is_beside {
        true => usize::from(area.height) / 2,
        false if app.selected.is_none() => usize::from(area.height) / 2,
        // Finished questions take no room from the one being answered.
        false => {
            app.desk.open_rows().len().max(selected.map_or(0, |place| place + 1)).min(usize::from(area.height) / 5)
        }
    };
    let count = wanted.min(rows.len());
    let first = selected.unwrap_or(0).saturating_sub(count / 2).min(rows.len() - count);
    let own = if is_beside { Rect { width: SIDEBAR_WIDTH, ..*area } } else { take_top(area, count) };
    let draw = |place: usize| list::draw(&app.desk, rows[place], Some(place) == selected, own.width.into(), is_beside);
    put(frame, own, (first..first + count).flat_map(draw).collect());
    if is_beside {
        let bar = vec![Line::from(Span::styled(" │", style::FAINT)); area.height.into()];
        put(frame, Rect { x: own.right(), width: 2, ..*area }, bar);
        (area.x, area.width) = (own.right() + 2, area.width - own.width - 2);
    } else {
        let place = selected.filter(|_| count < rows.len()).map(|place| format!("{} of {}", place + 1, rows.len()));
        put(frame, take_top(area, 1), vec![rule(Vec::new(), place, own.width.into())]);
    }
}

/// A line across, with words at either end.
fn rule(left: Vec<Span>, right: Option<String>, width: usize) -> Line {
    let right = Span::styled(right.map(|text| format!(" {text} ─")).unwrap_or_default(), style::FAINT);
    let room = width.saturating_sub(right.width());
    let left = fit(&left, width_of(&left).min(room.saturating_sub(1)));
    let line = Span::styled("─".repeat(room - width_of(&left)), style::FAINT);
    [left, vec![line, right]].concat().into()
}

/// It has the options while they are out of view, and how much is below. Also says whether any label is cut short.
fn lower_edge(app: &App, width: usize) -> (Line, bool) {
    const ROOM_FOR_COUNT: usize = 18;
    let in_view = app.viewport.rows();
    let mut options = app.desk.open().filter(|_| app.editor.is_none()).map(body::options).unwrap_or_default();
    let is_hidden = |(_, action): &(_, Action)| {
        let item = app.body.find(&Spot::Button(Button::of(action)));
        item.is_some_and(|item| !in_view.contains(&app.body.items[item].rows.start))
    };
    if !options.iter().any(is_hidden) {
        options.clear();
    }
    let do_digits_pick = app.do_digits_pick();
    let draw = |(digit, action): &(Option<char>, Action)| {
        let key = format!(" {} ", digit.filter(|_| do_digits_pick).unwrap_or(body::NO_KEY));
        [
            vec![Span::styled(key, style::ACCENT.patch(style::STRONG))],
            quoting_code(&format!("{} ", action.label), style::PLAIN),
        ]
        .concat()
    };
    let (mut labels, room): (Vec<_>, _) = (options.iter().map(draw).collect(), width.saturating_sub(ROOM_FOR_COUNT));
    let is_cut = labels.iter().map(|label| width_of(label)).sum::<usize>() > room;
    if is_cut {
        let share = (room / labels.len()).max(8);
        labels.iter_mut().for_each(|label| *label = fit(label, width_of(label).min(share)));
    }
    let below = app.body.height().checked_sub(in_view.end).filter(|rows| *rows > 0);
    (rule(labels.concat(), below.map(|rows| format!("↓ {rows} more")), width), is_cut)
}

fn question(app: &App) -> Vec<Line> {
    let (body, viewport, in_view) = (&app.body, &app.viewport, app.viewport.rows());
    let overlaps = |rows: &Range<usize>| rows.start < in_view.end && in_view.start < rows.end;
    let has_preview = app.desk.open().is_some_and(|open| open.definition.plan().opens_frame);
    let changed = app.desk.changed_parts().into_iter().filter(|part| *part != Part::Preview || has_preview);
    let changed: Vec<_> = changed.map(|part| body.rows_of(&part)).filter(overlaps).collect();
    let cursor = viewport.cursor(body);
    let anchor = viewport.anchor.as_ref().and_then(|anchor| body.find(anchor));
    let mut drawn = Vec::new();
    let items = body.items.iter().enumerate().skip(body.item_at(in_view.start));
    for (index, item) in items.take_while(|(_, item)| item.rows.start < in_view.end) {
        let is_in_range = anchor.is_some_and(|anchor| (anchor.min(cursor)..=anchor.max(cursor)).contains(&index));
        for (mut row, place) in
            body.draw(item).into_iter().zip(item.rows.clone()).filter(|(_, place)| in_view.contains(place))
        {
            let pointer = match () {
                () if index == cursor && place == item.rows.start.max(in_view.start) => "›",
                () if is_in_range => "┃",
                () => " ",
            };
            let mark = if changed.iter().any(|rows| rows.contains(&place)) { "▌" } else { " " };
            if place == item.rows.start
                && matches!(item.spot, Some(Spot::Button(Button::Answer(_))))
                && !app.do_digits_pick()
            {
                row.spans[0] = body::key(body::NO_KEY);
            }
            if index == cursor && place == item.rows.start && matches!(item.spot, Some(Spot::Button(_))) {
                row.spans.iter_mut().for_each(|span| span.style = span.style.patch(style::INVERSE));
            }
            row.spans.splice(
                ..0,
                [Span::styled(pointer, style::ACCENT.patch(style::STRONG)), Span::styled(mark, style::WARNING)],
            );
            drawn.push(row);
        }
    }
    drawn
}

fn no_question(app: &App, width: usize) -> Vec<Line> {
    let spans = match app.selected {
        _ if app.desk.link() == Link::Connecting => Vec::new(),
        Some(_) if app.desk.is_missing() => prose("There is no such question.", style::STRONG),
        Some(_) => prose("Loading…", style::FAINT),
        None => {
            let hint = "\nLeave this open and new questions appear here. To see some, run `agentui demo`.";
            [prose("Nothing is waiting for you", style::STRONG), quoting_code(hint, style::FAINT)].concat()
        }
    };
    [Line::default()].into_iter().chain(hanging(vec![Span::raw("  ")], &spans, width)).collect()
}
