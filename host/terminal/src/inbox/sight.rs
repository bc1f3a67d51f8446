//! Tells the desk which of the agent's changes the person has in view, and leads them to the others.

use agentui_core::content::Block;
use agentui_core::control::Kind;
use agentui_core::desk::{Act, Event, Part};
use agentui_core::hook::WATCHED_FOR_MS;
use agentui_core::question::Definition;

use super::app::App;

impl App {
    /// A terminal cannot tell whether it is hidden, so a change counts as in view only while someone is using it.
    pub fn is_looking(&self) -> bool {
        self.has_focus && !self.shows_help && !self.is_too_small && self.now() - self.present_at < WATCHED_FOR_MS
    }

    /// Call it after each frame. True if that changed how the question stands.
    pub fn look(&mut self) -> bool {
        let (Some(open), mut sights) = (self.desk.open(), self.desk.unseen()) else { return false };
        if sights.is_empty() {
            return false;
        }
        let (id, is_looking) = (open.id.clone(), self.is_looking());
        sights.retain(|sight| {
            let part = sight.part.as_ref().filter(|part| is_looking && is_drawn(&open.definition, part));
            part.is_some_and(|part| self.viewport.has_in_view(part, self.body.rows_of(part)))
        });
        let before = self.desk.situation(&id);
        self.tell(Event::InView(sights));
        self.desk.situation(&id) != before
    }

    /// The first row of each unseen change that is out of view, and that Ctrl-G has not stopped at.
    pub fn changes_ahead(&self) -> Vec<usize> {
        let rows = self.unseen_rows().into_iter();
        rows.filter(|row| !self.viewport.rows().contains(row) && self.viewport.visited.binary_search(row).is_err())
            .collect()
    }

    fn unseen_rows(&self) -> Vec<usize> {
        let parts = self.desk.unseen().into_iter().filter_map(|sight| sight.part);
        let mut rows: Vec<_> = parts.map(|part| self.body.rows_of(&part).start).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Goes to the next change. Once there is none, the person vouches for what could not be shown whole.
    pub fn go_to_change(&mut self) {
        let Some(&next) = self.changes_ahead().first() else { return self.act(Act::Acknowledge) };
        let in_view: Vec<_> = self.unseen_rows().into_iter().filter(|row| self.viewport.rows().contains(row)).collect();
        self.viewport.visited.extend(in_view);
        self.viewport.visited.sort_unstable();
        self.viewport.show(&self.body, next);
    }
}

/// False for a part with anything in it that only the page shows.
fn is_drawn(definition: &Definition, part: &Part) -> bool {
    let spec = &definition.spec;
    match part {
        Part::Heading => true,
        Part::Actions => spec.actions.iter().all(|action| action.image.is_none()),
        Part::Preview => !definition.plan().opens_frame,
        Part::Control(id) => spec.control(id).is_none_or(|control| !has_pictures(&control.kind)),
        Part::Block(place) => match spec.content.get(*place) {
            Some(Block::Image(_)) => false,
            Some(Block::Markdown(markdown)) => markdown.images.is_empty(),
            Some(Block::Code(_) | Block::Diff(_) | Block::Sample(_) | Block::Computed(_)) | None => true,
        },
        Part::Line { block, line } => match spec.content.get(*block) {
            Some(Block::Markdown(markdown)) if !markdown.images.is_empty() => {
                markdown.value.lines().nth(line - 1).is_none_or(|text| !text.contains("!["))
            }
            _ => true,
        },
        Part::Passage { .. } => false,
    }
}

fn has_pictures(kind: &Kind) -> bool {
    match kind {
        Kind::Select(select) => select.options.iter().any(|choice| choice.image.is_some()),
        Kind::Rank(rank) => rank.options.iter().any(|choice| choice.image.is_some()),
        Kind::Multiselect(list) => list.options.iter().any(|item| item.choice.image.is_some()),
        Kind::Compare(compare) => compare.options.iter().any(|candidate| candidate.choice.image.is_some()),
        Kind::Slider(_)
        | Kind::Number(_)
        | Kind::Toggle(_)
        | Kind::Color(_)
        | Kind::Text(_)
        | Kind::Vector(_)
        | Kind::Date(_) => false,
    }
}
