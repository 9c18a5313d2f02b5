//! A game's own screens, and its dialogue, as pages.

use wirework_ecs::{Entity, Text, Type, Value, Vec2};
use wirework_graph::show;
use wirework_screens::{Item, Kind, Page, Side, Tile};

use super::sheet::{Deed, Makings, Place, Sheet, own_color};
use super::words::Own;
use crate::choice::{Choice, Named, Use};
use crate::features::dialogue::Dialogue;
use crate::features::hiding::Hidden;
use crate::features::players::Audience;
use crate::features::screens::{Screen, Widget, WidgetKind};

/// How deeply rows nest, and how many tiles a list or a grid shows. Each is far beyond what fits a window.
const DEEPEST: usize = 16;
const MOST_TILES: usize = 1000;

fn figure(number: f32) -> String {
    show(&Value::Float((number * 100.0).round() / 100.0), &Type::Float, &|_| String::new())
}

impl Makings<'_> {
    pub(super) fn screen(&self, entity: Entity) -> Option<Sheet> {
        let screen = self.world.get::<Screen>(entity)?;
        let page = Page {
            title: self.words.say(&screen.title),
            place: screen.anchor.fraction(),
            width: Some(screen.width.max(120.0)).filter(|_| screen.width > 0.0),
            has_plate: screen.plate,
            dims: if screen.modal { screen.dims } else { 0.0 },
            has_cross: screen.closable,
            takes_focus: screen.modal,
            ..Page::default()
        };
        let mut sheet = Sheet {
            player: Audience::of(self.world, entity),
            is_modal: screen.modal,
            ..Sheet::new(Place::Screen(entity), page)
        };
        if screen.closable {
            sheet.back = Deed::Choose(Choice::Use(Named::of(self.world, entity), Use::Close));
        }
        sheet.page.items = self.widgets(entity, true, DEEPEST, &mut sheet);
        Some(sheet)
    }

    fn widgets(&self, parent: Entity, is_enabled: bool, depth: usize, sheet: &mut Sheet) -> Vec<Item> {
        let mut items = Vec::new();
        for &entity in self
            .world
            .children(parent)
            .iter()
            .filter(|&&it| depth > 0 && self.world.get::<Hidden>(it).is_none())
        {
            match self.world.get::<Widget>(entity) {
                _ if self.world.get::<Screen>(entity).is_some() => {}
                Some(widget) if widget.visible => {
                    items.push(self.widget(entity, widget, is_enabled && widget.enabled, depth, sheet))
                }
                Some(_) => {}
                None => items.extend(self.widgets(entity, is_enabled, depth - 1, sheet)),
            }
        }
        items
    }

    fn widget(
        &self,
        entity: Entity,
        widget: &Widget,
        is_enabled: bool,
        depth: usize,
        sheet: &mut Sheet,
    ) -> Item {
        let share = |least: f32| {
            Some((widget.value - least) / (widget.most - least)).filter(|it| it.is_finite()).unwrap_or(0.0)
        };
        let plain = sheet.item(Kind::Text, self.words.say(&widget.text), Deed::Widget(entity));
        let plain = Item {
            tooltip: self.words.say(&widget.tooltip),
            is_enabled,
            size: widget.size.max(4.0),
            color: own_color(widget.color),
            ..plain
        };
        let kind = match widget.kind {
            WidgetKind::Text => {
                return Item { side: [Side::Start, Side::Middle, Side::End][widget.align as usize], ..plain };
            }
            WidgetKind::Button => return Item { kind: Kind::Button, side: Side::Middle, ..plain },
            WidgetKind::Image => {
                Kind::Image { picture: widget.picture.to_string(), height: widget.height.max(0.0) }
            }
            WidgetKind::Toggle => Kind::Toggle(widget.on),
            WidgetKind::Slider => Kind::Slider { share: share(widget.least), shown: figure(widget.value) },
            WidgetKind::Field => Kind::Field(widget.typed.to_string()),
            WidgetKind::Bar => Kind::Bar {
                share: share(0.0),
                shown: format!("{}/{}", figure(widget.value), figure(widget.most)),
            },
            WidgetKind::Hearts => Kind::Hearts { value: widget.value, most: widget.most.ceil() as u32 },
            WidgetKind::Space => Kind::Space(widget.height.max(0.0)),
            WidgetKind::Row => {
                let items = self.widgets(entity, is_enabled, depth - 1, sheet);
                Kind::Grid { columns: items.len(), items }
            }
            WidgetKind::List | WidgetKind::Grid
                if widget.items.is_empty() && (widget.slots <= 0 || widget.kind == WidgetKind::List) =>
            {
                return Item { is_enabled: false, side: Side::Middle, ..plain };
            }
            WidgetKind::List => Kind::Grid { columns: 1, items: self.tiles(entity, widget, &plain, sheet) },
            WidgetKind::Grid => {
                let (mut items, columns) =
                    (self.tiles(entity, widget, &plain, sheet), widget.columns.clamp(1, 32) as usize);
                let cells =
                    items.len().max(widget.slots.max(0) as usize).min(MOST_TILES).next_multiple_of(columns);
                items.resize(cells, Item::new(plain.id, Kind::Slot, ""));
                Kind::Grid { columns, items }
            }
        };
        Item { kind, ..plain }
    }

    fn tiles(&self, entity: Entity, widget: &Widget, whole: &Item, sheet: &mut Sheet) -> Vec<Item> {
        // Each with its first place in the list, and its count.
        let mut stacks: Vec<(Text, u32, usize)> = Vec::new();
        for (item, place) in widget.items.iter().zip(0..).take(10 * MOST_TILES) {
            match stacks.iter().position(|it| widget.stacks && it.0 == item) {
                Some(stack) => stacks[stack].2 += 1,
                None => stacks.extend((stacks.len() < MOST_TILES).then_some((item, place, 1))),
            }
        }
        let tile = |(item, place, count): (Text, u32, usize)| {
            let ware = widget.ware(&item, &self.names.environment);
            let (picture, note) = (ware.picture.to_string(), ware.price.map(figure).unwrap_or_default());
            let kind = Kind::Tile(Tile { picture, note, count, is_line: widget.kind == WidgetKind::List });
            Item {
                tooltip: if ware.tooltip.is_empty() {
                    whole.tooltip.clone()
                } else {
                    self.words.say(&ware.tooltip)
                },
                is_enabled: whole.is_enabled && widget.affords(&ware),
                size: whole.size,
                color: whole.color,
                ..sheet.item(kind, self.words.say(&ware.label), Deed::Pick(entity, place))
            }
        };
        stacks.into_iter().map(tile).collect()
    }

    /// What is being said to one player, or with 0 to all.
    pub(super) fn dialogue(&self, dialogue: &Dialogue, player: u8) -> Option<Sheet> {
        let line = dialogue.lines.iter().find(|it| it.player == player);
        let answers: Vec<_> =
            dialogue.answers.iter().filter(|it| it.player == player && line.is_none()).collect();
        let shown = line.or(dialogue.questions.iter().find(|it| it.player == player));
        line.or(answers.first().copied())?;
        let page = Page {
            title: shown.map(|it| self.words.say(&it.who)).unwrap_or_default(),
            title_size: 20.0,
            place: Vec2::new(0.5, 1.0),
            width: Some(760.0),
            ..Page::default()
        };
        let words = shown.into_iter().chain(answers.iter().copied()).map(|it| it.text.to_string()).collect();
        let mut sheet = Sheet { player, ..Sheet::new(Place::Dialogue(player, words), page) };
        if let Some(shown) = shown {
            sheet.add(Kind::Text, self.words.say(&shown.text), Deed::Nothing).size = 23.0;
        }
        for (answer, number) in answers.iter().zip(1..) {
            let text = self.words.say(&answer.text);
            let (mark, words) = text.split_at(text.len() - text.trim_start_matches('\u{200f}').len());
            sheet
                .add(
                    Kind::Button,
                    format!("{mark}{number}.  {words}"),
                    Deed::Choose(Choice::Answer(answer.text.clone())),
                )
                .side = Side::Start;
        }
        if line.is_some() {
            let mut cells: Vec<Item> =
                (0..3).map(|_| sheet.item(Kind::Space(0.0), String::new(), Deed::Nothing)).collect();
            cells.push(Item {
                size: 17.0,
                ..sheet.item(Kind::Button, self.words.own(Own::Continue), Deed::Choose(Choice::Continue))
            });
            sheet.add_grid(cells.len(), cells);
        }
        Some(sheet)
    }

    /// The keyboard on the screen, by which a gamepad or a finger types in a field. Its rows are a text, so a language can have its own.
    pub(super) fn keyboard(&self, label: String, typed: String, has_capitals: bool) -> Sheet {
        const SIGNS: [char; 10] = ['+', '?', ',', '(', ')', '[', ']', '{', '}', ':'];
        let page = Page { width: Some(680.0), dims: 0.6, ..Page::default() };
        let mut sheet = Sheet { back: Deed::Typed { enters: false }, ..Sheet::new(Place::Keyboard, page) };
        sheet.add(Kind::Field(typed), label, Deed::Typed { enters: true });
        let shifted = |letter: char| match letter.to_digit(10).filter(|_| has_capitals) {
            Some(digit) => SIGNS[digit as usize],
            None if has_capitals && letter == '-' => '_',
            None => letter.to_uppercase().next().filter(|_| has_capitals).unwrap_or(letter),
        };
        for row in self.words.own(Own::Keys).trim_start_matches('\u{200f}').split_whitespace() {
            let mut keys: Vec<Item> = row
                .chars()
                .map(shifted)
                .map(|it| sheet.item(Kind::Button, it.to_string(), Deed::Type(Some(it))))
                .collect();
            // Keys keep their places on a page that is mirrored.
            if self.words.book.is_right_to_left() {
                keys.reverse();
            }
            sheet.add_grid(keys.len(), keys);
        }
        let last = [
            (Own::Capitals, Deed::Shift),
            (Own::Space, Deed::Type(Some(' '))),
            (Own::Erase, Deed::Type(None)),
            (Own::Done, Deed::Typed { enters: true }),
        ];
        let last = last.map(|(words, deed)| sheet.item(Kind::Button, self.words.own(words), deed));
        sheet.add_grid(last.len(), last.into());
        sheet
    }
}
