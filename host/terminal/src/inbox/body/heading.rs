//! The question, who asks it, and what that agent is doing.

use agentui_base::clock;
use agentui_core::wording;

use super::{Body, Sources, Spot};
use crate::inbox::list;
use crate::text::{Span, prose, quoting_code, style, wrap};

pub fn add(body: &mut Body, from: &Sources) {
    let (row, spec) = (&from.open.row, &from.open.definition.spec);
    let mut spans = quoting_code(&spec.title, style::STRONG);
    let round = Some(from.open.state.round()).filter(|round| *round > 1).map(|round| format!("round {round}"));
    let age = wording::age(clock::now() - row.card.created_at);
    let byline: Vec<_> =
        [list::asker(from.desk, row)].into_iter().chain(row.asker.branch.clone()).chain([age]).chain(round).collect();
    spans.extend(prose(&format!("\n{}", byline.join(" · ")), style::FAINT));
    if row.card.ending.is_none() {
        let (tone, stance) = row.stance_in_words(list::is_stale(from.desk, row));
        spans.extend([Span::styled(" · ", style::FAINT), Span::styled(stance, style::of_tone(tone))]);
    }
    if let Some(description) = &spec.description {
        spans.extend(quoting_code(&format!("\n\n{description}"), style::PLAIN));
    }
    body.add(Spot::Heading, wrap(&spans, from.width));
}
