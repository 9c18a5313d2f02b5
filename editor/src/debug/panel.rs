//! The Debug panel: why the game has stopped, and all that can be seen of the moment.

use imgui::Ui;
use wirework_ecs::Entity;
use wirework_sim::Name;
use wirework_sim::debug::{Change, Debugger, Halt, Vantage, Writer};

use super::values::{WHAT_CHANGED, plain_value, show_group};
use super::{Breakpoints, Order, Reader, place_of, title, whereabouts};
use crate::landmark::landmark;
use crate::reports::Line;
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{hint, icon_button, list_row, marked, picker, property, section, text_field, tooltip};

/// The most rows of the call stack, and of the waiting runs.
const MOST_ROWS: usize = 40;
/// How many instructions are shown on each side of the next.
const LISTED: usize = 30;

pub(crate) struct DebugPanel {
    watches: Vec<(String, Reader)>,
    pub inspected: Entity,
    /// The only entity whose runs the canvas shows.
    pub single: Option<Entity>,
    /// The call of the stack whose values are shown.
    pub call: usize,
}

impl Default for DebugPanel {
    fn default() -> DebugPanel {
        DebugPanel { watches: Vec::new(), inspected: Entity::NONE, single: None, call: 0 }
    }
}

fn change(Change { expression, writer, before, after }: &Change) -> String {
    let [before, after] = [before, after].map(|it| it.as_deref().unwrap_or("nothing"));
    let by = match writer {
        Writer::Node(node, owner) => format!("This step of {} changes", whereabouts(node, owner.as_ref())),
        Writer::System(name) => format!("After this step, the {name} changes"),
        Writer::Hand => "Here you changed".to_owned(),
    };
    format!("{by} `{expression}` from {before} to {after}.")
}

fn reason(debugger: &Debugger) -> Option<(Rgba, String)> {
    Some(match debugger.halt()? {
        Halt::Paused | Halt::Arrived | Halt::Failed => return None,
        Halt::ScriptEnded if debugger.has_passed() => {
            (theme::GOOD, "The test ends here, and all that it expects has held.".to_owned())
        }
        Halt::Beginning => (theme::DIM, "This is the beginning.".to_owned()),
        Halt::RunEnded => (theme::DIM, "That run has ended. This is what comes next.".to_owned()),
        Halt::ScriptEnded => (theme::DIM, "The recorded input ends here.".to_owned()),
        Halt::Breakpoint(_) => (theme::WARNING, "Stopped at a breakpoint, before its node runs.".to_owned()),
        Halt::State(_, state, owner) => (
            theme::WARNING,
            format!("Entered {}, in {}.", title(&state.key), whereabouts(state, owner.as_ref())),
        ),
        Halt::Fault(message) => (theme::ERROR, format!("This step faults: {message}.")),
        Halt::BadCondition(_, cause) => {
            (theme::ERROR, format!("The breakpoint's condition has no value: {cause}"))
        }
        Halt::Change(found) => (theme::WARNING, change(found)),
        Halt::Unchanged(expression) => {
            (theme::WARNING, format!("Nothing has changed `{expression}` since the beginning."))
        }
    })
}

impl DebugPanel {
    pub(crate) fn watch(&mut self, expression: String, reader: Reader) {
        self.watches.retain(|(other, _)| *other != expression);
        self.watches.push((expression, reader));
    }

    pub(crate) fn vantage(&self, reader: &Reader, debugger: &Debugger) -> Vantage {
        let here = Vantage::of_call(self.call);
        match reader {
            Reader::At(Vantage::Here) => here,
            Reader::At(vantage) => *vantage,
            Reader::Graph(file)
                if debugger.call_stack().nth(self.call).is_some_and(|it| *it.step.file == **file) =>
            {
                here
            }
            Reader::Graph(file) => {
                let wanted = self.single.unwrap_or(self.inspected);
                let instance = debugger
                    .instances_of(file)
                    .find(|it| it.1 == wanted)
                    .or_else(|| debugger.instances_of(file).next());
                instance.map_or(here, |(instance, ..)| Vantage::Instance(instance))
            }
        }
    }

    /// `staleness` is why the game is not running what the user has written, if it is not.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        debugger: Option<&mut Debugger>,
        staleness: Option<String>,
        breakpoints: &mut Breakpoints,
        requests: &mut Vec<Request>,
    ) {
        let Some(_scrolled) = ui.child_window("sections").begin() else { return };
        let Some(debugger) = debugger else {
            hint(
                ui,
                "Play the game to see its variables here, to step through its graphs, and to wind it back.",
            );
            return breakpoints.show(ui, None, requests);
        };
        let failures = debugger.session().failures().iter().rev().take(3).map(|it| {
            let line =
                it.place.as_ref().map_or(String::new(), |place| format!(" at its line {}", place.line));
            (theme::ERROR, format!("The test fails{line}: {}; {}.", it.message, it.help))
        });
        let said = failures.chain(reason(debugger)).chain(staleness.map(|words| (theme::WARNING, words)));
        for (color, words) in said {
            ui.group(|| marked(ui, color, &words, ui.content_region_avail()[0]));
            landmark(ui, format_args!("debug/says/{words}"));
        }
        let is_in_a_run = debugger.halt().is_some() && debugger.call_stack().nth(self.call).is_some();
        // Between a node's instructions, they are what is being looked at.
        let is_in_a_node = is_in_a_run && debugger.moment().instruction > 0;
        if is_in_a_node {
            self.bytecode(ui, debugger);
        }
        if is_in_a_run {
            self.stack(ui, debugger, requests);
        }
        self.watches(ui, debugger, requests);
        self.entity(ui, debugger, requests);
        breakpoints.show(ui, Some(debugger), requests);
        waiting(ui, debugger, requests);
        if is_in_a_run && !is_in_a_node {
            self.bytecode(ui, debugger);
        }
    }

    fn stack(&mut self, ui: &Ui, debugger: &mut Debugger, requests: &mut Vec<Request>) {
        if !section(ui, "debug/stack", Icon::Layers, "Call stack") {
            return;
        }
        if let Some(call) = debugger.call_stack().nth(self.call) {
            let words = format!("In {}", whereabouts(&call.step, call.owner_name.as_ref()));
            hint(ui, &words);
            landmark(ui, format_args!("debug/whose/{words}"));
        }
        let mut calls = debugger.call_stack().enumerate();
        for (nth, call) in calls.by_ref().take(MOST_ROWS) {
            let (_id, key) = (ui.push_id_usize(nth), &*call.step.key);
            let label = title(key.rmatch_indices('/').nth(1).map_or(key, |(at, _)| &key[at + 1..]));
            let (icon, place) = (
                if nth == 0 { Icon::ArrowRight } else { Icon::CornerLeftUp },
                whereabouts(&call.step, call.owner_name.as_ref()),
            );
            if list_row(
                ui,
                &format!("debug/call/{}", call.step.key),
                (icon, theme::WARNING),
                &label,
                "",
                nth == self.call,
            ) {
                self.call = nth;
                requests.push(Request::Reveal(place_of(&call.step)));
            }
            tooltip(ui, &format!("{}\n{place}", title(key)), "");
        }
        Some(calls.count())
            .filter(|&more| more > 0)
            .into_iter()
            .for_each(|more| hint(ui, &format!("and {more} more")));
        for (pin, value) in debugger.inputs().into_iter().filter(|_| self.call == 0) {
            property(ui, &pin, "What the next step gets on this pin.");
            let color = if value.is_ok() { theme::WARNING } else { theme::ERROR };
            let (Ok(value) | Err(value)) = value;
            plain_value(ui, color, &value, ui.content_region_avail()[0]);
            landmark(ui, format_args!("debug/input/{pin}={value}"));
        }
        let _id = ui.push_id("locals");
        debugger.locals(self.call).iter().for_each(|group| show_group(ui, group, requests));
    }

    fn watches(&mut self, ui: &Ui, debugger: &mut Debugger, requests: &mut Vec<Request>) {
        if !section(ui, "debug/watches", Icon::Eye, "Watches") {
            return;
        }
        let mut deleted = None;
        for (nth, (expression, reader)) in self.watches.iter().enumerate() {
            let (_id, mark) = (ui.push_id_usize(nth), format!("debug/watch/{expression}"));
            let (color, value) = match debugger.evaluate(expression, self.vantage(reader, debugger)) {
                Ok(value) => (theme::TEXT, value),
                Err(error) => (theme::DIM, error.to_string().replace('`', "")),
            };
            property(ui, expression, "");
            plain_value(ui, color, &value, (ui.content_region_avail()[0] - 2.0 * ui.frame_height()).max(1.0));
            landmark(ui, format_args!("{mark}={value}"));
            ui.same_line_with_spacing(0.0, 0.0);
            deleted = deleted
                .or(icon_button(ui, &format!("{mark}/delete"), Icon::X, "Stop watching it", "")
                    .then_some(nth));
            ui.same_line_with_spacing(0.0, 0.0);
            if icon_button(ui, &format!("{mark}/changed"), Icon::History, WHAT_CHANGED, "") {
                requests.push(Request::Debug(Order::FindChange(expression.clone(), reader.clone())));
            }
        }
        deleted.into_iter().for_each(|nth| _ = self.watches.remove(nth));
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        if let Some(typed) = text_field(ui, "debug/new watch", "", "Type a formula to watch")
            .filter(|it| !it.trim().is_empty())
        {
            self.watch(typed.trim().to_owned(), Reader::At(Vantage::Here));
        }
    }

    fn entity(&mut self, ui: &Ui, debugger: &mut Debugger, requests: &mut Vec<Request>) {
        const GAME: &str = "The game and its level";
        if !section(ui, "debug/values", Icon::Variable, "Values") {
            return;
        }
        let name = if self.inspected == Entity::NONE {
            Some(GAME.to_owned())
        } else {
            debugger.name_of(self.inspected)
        };
        let names = || {
            let world = debugger.session().simulation().world();
            let names: std::collections::BTreeSet<String> =
                world.query::<&Name>().map(|it| it.text.to_string()).collect();
            [GAME.to_owned()].into_iter().chain(names).collect()
        };
        ui.set_next_item_width(ui.content_region_avail()[0]);
        if let Some(chosen) =
            picker(ui, "debug/entity", name.as_deref().unwrap_or("An entity that is not there now"), names)
        {
            self.inspected = debugger.entity_named(&chosen).unwrap_or(Entity::NONE);
        }
        for (nth, group) in debugger.inspect(self.inspected).iter().enumerate() {
            let _id = ui.push_id_usize(nth);
            show_group(ui, group, requests);
        }
    }

    fn bytecode(&self, ui: &Ui, debugger: &Debugger) {
        if !section(ui, "debug/bytecode", Icon::Cpu, "Bytecode") {
            return;
        }
        let (listing, at) =
            (debugger.listing(self.call), debugger.call_stack().nth(self.call).map(|call| call.at));
        let next = listing.iter().position(|(_, it)| Some(it.at) == at).unwrap_or(0);
        let (_close, mut last) = (ui.push_style_var(imgui::StyleVar::ItemSpacing([px(6.0), 0.0])), None);
        for (step, listed) in listing.iter().take(next + LISTED).skip(next.saturating_sub(LISTED)) {
            let (_id, is_next) = (ui.push_id_int(listed.at as i32), Some(listed.at) == at);
            if last.replace(listed.step) != Some(listed.step) {
                let _font = theme::font(ui, Font::Small);
                ui.text_colored(theme::ACCENT, step.key.rsplit('/').next().unwrap_or_default());
            }
            let (icon, text) = (
                if is_next { Icon::ArrowRight } else { Icon::Dot },
                format!("{} {}", listed.offset, listed.text),
            );
            let line = Line {
                font: Font::Mono,
                chosen: is_next,
                ..Line::new(icon, if is_next { theme::WARNING } else { theme::BORDER }, &text)
            };
            line.show(
                ui,
                format_args!("debug/instruction/{}{}", listed.offset, if is_next { "/next" } else { "" }),
            );
        }
        for (name, contents) in debugger.registers(self.call).into_iter().take(4 * MOST_ROWS) {
            property(ui, &name, "A register. A plain one has no type, so that is a guess.");
            plain_value(ui, theme::TEXT, &contents, ui.content_region_avail()[0]);
        }
    }
}

fn waiting(ui: &Ui, debugger: &Debugger, requests: &mut Vec<Request>) {
    let count = debugger.session().simulation().census().waiting;
    if !section(ui, "debug/waiting", Icon::Hourglass, &format!("Waiting ({count})")) {
        return;
    }
    let _close = ui.push_style_var(imgui::StyleVar::ItemSpacing([px(6.0), 0.0]));
    for (nth, wait) in debugger.waiting().take(MOST_ROWS).enumerate() {
        let (_id, node) = (ui.push_id_usize(nth), wait.step.key.rsplit('/').next().unwrap_or_default());
        let aside = wait.owner.clone().unwrap_or_else(|| whereabouts(&wait.step, None));
        let until = wait.awaited().replace('`', "").replace("the next", "next");
        let line = Line { aside: &aside, place: &until, ..Line::new(Icon::Hourglass, theme::DIM, node) };
        requests.extend(
            line.show(ui, format_args!("debug/wait/{}", wait.step.key))
                .then(|| Request::Reveal(place_of(&wait.step))),
        );
    }
    (count > MOST_ROWS).then(|| hint(ui, &format!("and {} more", count - MOST_ROWS)));
}
