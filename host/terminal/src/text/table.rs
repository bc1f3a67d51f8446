//! Cells in columns that fit the width.

use pulldown_cmark::Alignment;

use super::{Line, Span, hanging, style, width_of, wrap};

const GAP: &str = " │ ";
const GAP_WIDTH: usize = 3;
/// A table that cannot give a wide column this much is written a row at a time.
const NARROWEST: usize = 8;

pub type Cells = Vec<Vec<Span>>;

/// The screen's rows for each row of the table. The first is its header.
pub fn lay_out(table: &[Cells], alignments: &[Alignment], width: usize) -> Vec<Vec<Line>> {
    let Some(widths) = column_widths(table, width) else { return as_records(table, width) };
    let mut rows: Vec<_> = table.iter().map(|cells| in_columns(cells, &widths, alignments)).collect();
    let rule = widths.iter().map(|width| "─".repeat(*width)).collect::<Vec<_>>().join("─┼─");
    rows.iter_mut().take(1).for_each(|header| header.push(Line::from(Span::styled(rule.clone(), style::FAINT))));
    rows
}

/// The widest columns give way first.
fn column_widths(table: &[Cells], width: usize) -> Option<Vec<usize>> {
    let mut wanted = vec![2; table.iter().map(Vec::len).max()?];
    for (column, cell) in table.iter().flat_map(|cells| cells.iter().enumerate()) {
        wanted[column] = wanted[column].max(width_of(cell));
    }
    let room = width.checked_sub(GAP_WIDTH * wanted.len().saturating_sub(1))?;
    let fits = |cap: &usize| wanted.iter().map(|width| width.min(cap)).sum::<usize>() <= room;
    let cap = (NARROWEST..=room).rev().find(fits)?;
    Some(wanted.into_iter().map(|width| width.min(cap)).collect())
}

fn in_columns(cells: &Cells, widths: &[usize], alignments: &[Alignment]) -> Vec<Line> {
    let wrapped: Vec<_> = cells.iter().zip(widths).map(|(cell, width)| wrap(cell, *width)).collect();
    let row = |index: usize| {
        let mut spans = Vec::new();
        for (column, rows) in wrapped.iter().enumerate() {
            let text = rows.get(index).map_or(&[][..], |row| &row.spans);
            let spare = widths[column].saturating_sub(width_of(text));
            let before = match alignments.get(column) {
                Some(Alignment::Right) => spare,
                Some(Alignment::Center) => spare / 2,
                Some(Alignment::Left | Alignment::None) | None => 0,
            };
            spans.push(Span::raw(" ".repeat(before)));
            spans.extend_from_slice(text);
            if column + 1 < wrapped.len() {
                spans.extend([Span::raw(" ".repeat(spare - before)), Span::styled(GAP, style::FAINT)]);
            }
        }
        Line::from(spans)
    };
    (0..wrapped.iter().map(Vec::len).max().unwrap_or(1)).map(row).collect()
}

fn as_records(table: &[Cells], width: usize) -> Vec<Vec<Line>> {
    let Some((header, body)) = table.split_first() else { return Vec::new() };
    let field = |(column, cell): (usize, &Vec<Span>)| {
        let name = header.get(column).into_iter().flat_map(|name| name.iter().cloned().chain([Span::raw(": ")]));
        let lead = Span::styled(if column == 0 { "▸ " } else { "  " }, style::FAINT);
        hanging(vec![lead], &name.chain(cell.iter().cloned()).collect::<Vec<_>>(), width)
    };
    let records = body.iter().map(|cells| cells.iter().enumerate().flat_map(field).collect());
    [wrap(&header.join(&Span::styled(" · ", style::FAINT)), width)].into_iter().chain(records).collect()
}
