//! What is said over the board: tooltips, and the line at its foot.

use glam::Vec2;
use imgui::Ui;
use wirework_canvas::{Area, Command, Hit, Missing, Piece, Port, Sheet};
use wirework_graph::Severity;
use wirework_graph::model::Kind;
use wirework_project::{Project, Table};
use wirework_render_vk::Rect;

use super::tab::{Tab, Wish};
use crate::landmark::landmark_at;
use crate::paint;
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{labelled, marked, primary_button, wrapped};

/// How long the pointer rests on a card before it is explained, in seconds.
const EXPLAIN_AFTER: f64 = 0.6;

thread_local! {
    /// What the pointer is resting on, and since when.
    static RESTING: std::cell::RefCell<(Hit, f64)> = const { std::cell::RefCell::new((Hit::Blank, 0.0)) };
}

impl Tab {
    pub(super) fn notes(&self, ui: &Ui, project: &Project, wishes: &mut Vec<Wish>) {
        let Some(sheet) = &self.document.sheet else { return };
        if let Some(refusal) = self.gestures.objection() {
            explain(ui, None, &[(theme::ERROR, &refusal.0)]);
        } else if self.popup.is_none() {
            self.explain_hover(ui, sheet);
        }
        if let Some(error) = &self.document.error {
            self.banner(
                ui,
                theme::ERROR,
                &format!("Line {} of the text cannot be read. The nodes wait until it can.", error.span.line),
                &[],
            );
        } else if self.document.is_built_in {
            if self
                .banner(
                    ui,
                    theme::TEXT,
                    "This behaviour is built in, and cannot be changed.",
                    &["Make my own copy"],
                )
                .is_some()
            {
                let copy = project.copy_behaviour(&self.document.file);
                let place = copy.as_ref().ok().map(|edit| Request::Reveal(edit.place.clone()));
                wishes.extend([copy.into()].into_iter().chain(place).map(Wish::Request));
            }
        } else if let Some(missing) = sheet.missing(&self.gestures.selection) {
            wishes.extend(self.offer_to_declare(ui, project, missing));
        } else if let Some(complaint) = sheet.complaint() {
            self.banner(ui, theme::WARNING, &format!("In the layout file, {complaint}."), &[]);
        } else if sheet.cards().len() < 2 && self.popup.is_none() {
            let advice = match sheet.cards().is_empty() {
                _ if sheet.vocabulary().environment.has_actions() => {
                    "Right-click the board, and add an Action."
                }
                true if sheet.level().is_some() => {
                    "Right-click the board, and choose an event for this state, or a state to put inside it."
                }
                false if sheet.cards().keys().any(|&id| matches!(sheet.graph()[id].kind, Kind::State(_))) => {
                    "Double-click a state to go into it. Drag from its white arrow to add the next."
                }
                true => "Right-click the board, and choose an event to start from.",
                false => "Drag a wire from an event's white arrow, and let go, to add its first step.",
            };
            self.banner(ui, theme::DIM, advice, &[]);
        }
    }

    fn offer_to_declare(&self, ui: &Ui, project: &Project, missing: Missing) -> Option<Wish> {
        let ask = |words: String, choices: &[&str]| self.banner(ui, theme::TEXT, &words, choices);
        Some(match missing {
            Missing::GameVariable(name, ty) => {
                ask(format!("The game has no variable called {name}."), &[&format!("Create it, as {ty}")])?;
                Wish::Request(project.declare(&Table::Variables, &name, &ty).into())
            }
            Missing::Event(name) => {
                ask(format!("The game has no event called {name}."), &["Create it"])?;
                Wish::Request(project.add_table(&Table::Event(name)).into())
            }
            Missing::State(name) => {
                ask(format!("This graph has no state called {name}."), &["Create it"])?;
                Wish::Run(Command::Declare(format!("state {name} {{}}")))
            }
            Missing::Variable(name, ty) => {
                let choice = ask(
                    format!("Nothing here is called {name}."),
                    &["Create a variable", "Create a parameter"],
                )?;
                Wish::Run(Command::Declare(wirework_canvas::declaration(choice == 1, &name, &ty)))
            }
        })
    }

    /// A line of words at the foot of the board. Returns which of its buttons was pressed.
    fn banner(&self, ui: &Ui, color: Rgba, words: &str, buttons: &[&str]) -> Option<usize> {
        let (pad, row) = (px(8.0), ui.frame_height());
        let buttons_width: f32 =
            buttons.iter().map(|label| ui.calc_text_size(label)[0].max(px(56.0)) + px(32.0)).sum();
        let lines = wrapped(ui, words, (self.view.size().x - buttons_width - 6.0 * pad).max(px(120.0)));
        let text = Vec2::from(ui.calc_text_size(lines.join("\n")));
        let size = Vec2::new(text.x + buttons_width + 3.0 * pad, text.y.max(row) + 2.0 * pad);
        let plate = Rect::at(Vec2::new(self.view.min.x + pad, self.view.max.y - pad - size.y), size);
        landmark_at(plate, "graph/banner");
        ui.set_cursor_screen_pos(plate.min.to_array());
        let _ground = ui.push_style_color(imgui::StyleColor::ChildBg, theme::RAISED);
        let _banner = ui.child_window("banner").size(size.to_array()).scroll_bar(false).begin()?;
        ui.set_cursor_pos([1.5 * pad, ((size.y - text.y) / 2.0).round()]);
        ui.text_colored(color, lines.join("\n"));
        let (mut left, mut pressed) = (text.x + 2.5 * pad, None);
        for (index, label) in buttons.iter().enumerate() {
            ui.set_cursor_pos([left, ((size.y - row) / 2.0).round()]);
            pressed = pressed.or(primary_button(ui, &format!("graph/fix/{index}"), label).then_some(index));
            left += ui.item_rect_size()[0] + pad;
        }
        pressed
    }

    fn explain_hover(&self, ui: &Ui, sheet: &Sheet) {
        let hover = &self.gestures.hover;
        if hover.card().is_none()
            && !matches!(hover, Hit::Batching(_) | Hit::Dot(_) | Hit::Piece(Piece::Arrow(_)))
        {
            return;
        }
        let rested = RESTING.with_borrow_mut(|(on, since)| {
            if on != hover {
                (*on, *since) = (hover.clone(), ui.time());
            }
            ui.time() - *since
        });
        if rested < EXPLAIN_AFTER {
            return paint::again_in((EXPLAIN_AFTER - rested) as f32);
        }
        let (id, card) = match *hover {
            Hit::Dot(id) if sheet.live().dots.contains_key(&id) => {
                let advice = "Click to remove it. The Debug panel gives it a condition.";
                return explain(ui, Some("Breakpoint"), &[(theme::DIM, advice)]);
            }
            Hit::Dot(_) => {
                return explain(ui, None, &[(theme::TEXT, "Click to stop the game before this runs.")]);
            }
            Hit::Batching(head) => {
                let advice = sheet.obstacle(head).map_or("", |_| "Click to go to that node.");
                return explain(
                    ui,
                    None,
                    &[(theme::TEXT, &sheet.batching(head).unwrap_or_default()), (theme::DIM, advice)],
                );
            }
            Hit::Piece(Piece::Arrow(go)) => {
                let advice = sheet.guard(go).map_or(
                    "Double-click to go to its handler.",
                    |_| "Double-click to change the condition.",
                );
                return explain(ui, sheet.cause(go), &[(theme::DIM, advice)]);
            }
            _ if let Some((&id, card)) = hover.card().and_then(|id| sheet.cards().get_key_value(&id)) => {
                (id, card)
            }
            _ => return,
        };
        let type_of = |port: &Port| {
            card.socket(port)
                .and_then(|socket| socket.ty.as_ref())
                .map_or("any value".to_owned(), ToString::to_string)
        };
        let value = |port: &Port| (theme::GOOD, sheet.value_on(port).map_or("", |(value, _)| value));
        match hover {
            Hit::Port(..) if matches!(sheet.graph()[id].kind, Kind::State(_)) => {
                explain(ui, None, &[(theme::TEXT, "Drag to another state to add a transition.")])
            }
            Hit::Port(_, port) if port.is_flow() => explain(
                ui,
                None,
                &[
                    (theme::TEXT, "The flow: what happens next."),
                    (theme::DIM, "Drag to wire it. Alt+click cuts."),
                ],
            ),
            Hit::Port(_, port) => explain(
                ui,
                None,
                &[
                    value(port),
                    (theme::TEXT, &type_of(port)),
                    (theme::DIM, "Drag to wire it. Alt+click cuts."),
                ],
            ),
            Hit::Field(_, slot) => explain(
                ui,
                None,
                &[
                    value(&Port::Input(slot.clone())),
                    (theme::TEXT, &type_of(&Port::Input(slot.clone()))),
                    (theme::DIM, "Click to type a value or a formula."),
                ],
            ),
            _ => {
                let mut lines = vec![(theme::DIM, sheet.description(id))];
                if let Some(problem) = &card.problem {
                    lines.extend([
                        (
                            if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING },
                            problem.message.as_str(),
                        ),
                        (theme::TEXT, &problem.help),
                    ]);
                }
                explain(ui, Some(&sheet.title(id)), &lines);
            }
        }
    }
}

fn explain(ui: &Ui, title: Option<&str>, lines: &[(Rgba, &str)]) {
    ui.tooltip(|| {
        if let Some(title) = title {
            let _strong = theme::font(ui, Font::Strong);
            ui.text(wrapped(ui, title, px(320.0)).join("\n"));
        }
        for &(color, line) in lines.iter().filter(|(_, line)| !line.is_empty()) {
            let line =
                if color == theme::ERROR { labelled(Icon::CircleAlert, line) } else { line.to_owned() };
            marked(ui, color, &line, px(320.0));
        }
    });
}
