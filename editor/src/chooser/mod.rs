//! The page on which a game is chosen: templates to start from, and games to go back to.

mod browser;
mod folders;

use std::path::{Path, PathBuf};

use glam::Vec2;
use imgui::{Condition, Key, StyleColor, StyleVar, Ui, WindowFlags};
use wirework_assets::{Color, Image, capitalized};
use wirework_render_vk::{self as render, Canvas, Rect, Renderer, TextureId};

pub(crate) use self::browser::{Browser, Purpose};
pub(crate) use self::folders::expanded;
use self::folders::{free_name, new_folder};
use crate::bars::Destination;
use crate::keyboard::Shortcut;
use crate::landmark::landmark;
use crate::paint::{self, Layer};
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{
    button, elided, heading, hint, icon_button, labelled, list_row, marked, primary_button, tooltip, wrapped,
};

/// The page's greatest width, and its height with two rows of templates, before scaling.
const PAGE: Vec2 = Vec2::new(1180.0, 640.0);

/// A game that new ones can be copies of.
#[derive(Clone)]
pub struct Template {
    /// As `wirework new` takes it.
    pub name: String,
    /// A sentence or two.
    pub description: String,
    /// A PNG file, 16 wide by 9 high.
    pub picture: &'static [u8],
}

/// The templates, and how to copy one.
#[derive(Clone)]
pub struct Templates {
    /// The first is chosen to begin with.
    pub all: Vec<Template>,
    /// Makes a game in a folder, from the template of that name, or says why it cannot.
    pub create: fn(&Path, &str) -> Result<(), String>,
}

impl Default for Templates {
    fn default() -> Templates {
        Templates { all: Vec::new(), create: |_, name| Err(format!("there is no template `{name}`")) }
    }
}

pub(crate) struct Chooser {
    templates: Templates,
    /// Each template's picture, once there is a renderer, and where it goes.
    pictures: Vec<(Option<TextureId>, Rect)>,
    uploaded: bool,
    chosen: usize,
    name: String,
    /// The folder that the new game's own is made in.
    parent: String,
    browser: Option<Browser>,
    refusal: Option<String>,
}

impl Chooser {
    pub(crate) fn new(templates: Templates, recent: &[PathBuf]) -> Chooser {
        let beside_the_last = recent.first().and_then(|game| game.parent()).filter(|parent| parent.is_dir());
        let parent = beside_the_last
            .map(Path::to_owned)
            .or_else(dirs::document_dir)
            .or_else(dirs::home_dir)
            .unwrap_or_default();
        Chooser {
            pictures: vec![(None, Rect::new(0.0, 0.0, 0.0, 0.0)); templates.all.len()],
            uploaded: false,
            templates,
            chosen: 0,
            name: free_name(&parent),
            parent: parent.to_string_lossy().into_owned(),
            browser: None,
            refusal: None,
        }
    }

    pub(crate) fn browse(&mut self) {
        self.browser = Some(Browser::new(Purpose::Game, &expanded(&self.parent)));
    }

    pub(crate) fn stop_browsing(&mut self) {
        self.browser = None;
    }

    /// Says why a game did not open.
    pub(crate) fn refuse(&mut self, reason: String) {
        self.refusal = Some(reason);
    }

    /// `open` is the name of the game that there is to go back to.
    pub(crate) fn show(&mut self, ui: &Ui, recent: &[PathBuf], open: Option<&str>) -> Option<Destination> {
        let screen = Vec2::from(ui.io().display_size);
        let width = px(PAGE.x).min(screen.x - px(48.0));
        let margin = ((screen - Vec2::new(width, px(PAGE.y))) * Vec2::new(0.5, 0.42))
            .max(Vec2::splat(px(16.0)))
            .round();
        let looks = [
            StyleVar::WindowPadding(margin.to_array()),
            StyleVar::WindowRounding(0.0),
            StyleVar::WindowBorderSize(0.0),
        ]
        .map(|look| ui.push_style_var(look));
        let fill = ui.push_style_color(StyleColor::WindowBg, theme::APP);
        let flags = WindowFlags::NO_TITLE_BAR
            | WindowFlags::NO_RESIZE
            | WindowFlags::NO_MOVE
            | WindowFlags::NO_DOCKING
            | WindowFlags::NO_SAVED_SETTINGS;
        let window = ui.window("chooser").flags(flags).position([0.0; 2], Condition::Always);
        let shown = window.size(screen.to_array(), Condition::Always).begin();
        drop((looks, fill));
        let _window = shown?;

        let font = theme::font(ui, Font::Title);
        ui.text("Wirework");
        font.pop();
        let back = open.filter(|name| {
            ui.same_line_with_spacing(0.0, px(24.0));
            let label = labelled(Icon::ArrowLeft, &format!("Back to {name}"));
            let pressed = button(ui, "chooser/back", &label);
            tooltip(ui, "It is still open, as you left it", "Esc");
            pressed || Shortcut::key(Key::Escape).pressed(ui)
        });
        ui.text_colored(theme::DIM, "Build a level, wire its rules, and play it.");
        ui.dummy([0.0, px(18.0)]);
        let (gap, left) = (px(40.0), (width * 0.74).round());
        let [x, y] = ui.cursor_pos();
        let made = ui.group(|| self.new_game(ui, left));
        ui.set_cursor_pos([x + left + gap, y]);
        let opened = ui.group(|| self.old_games(ui, recent));
        let found = self.show_browser(ui);
        let quit = Shortcut::ctrl(Key::Q).struck(ui).then_some(Destination::Quit);
        let picked = made.or(opened).or(found).inspect(|_| self.refusal = None);
        picked.map(Destination::Game).or(quit).or(back.map(|_| Destination::Back))
    }

    fn new_game(&mut self, ui: &Ui, width: f32) -> Option<PathBuf> {
        heading(ui, "Start a new game");
        ui.dummy([0.0, px(2.0)]);
        // Two rows leave room for the name and the button in a small window.
        let (gap, across) = (px(12.0), self.templates.all.len().div_ceil(2).max(4));
        for index in 0..self.templates.all.len() {
            if index % across > 0 {
                ui.same_line_with_spacing(0.0, gap);
            } else if index > 0 {
                ui.dummy([0.0, gap - 2.0 * ui.clone_style().item_spacing[1]]);
            }
            self.card(ui, index, ((width + gap) / across as f32 - gap).floor());
        }
        // Two lines are kept for it, so that choosing moves nothing.
        let description = self.templates.all.get(self.chosen).map_or("", |it| &it.description);
        let mut lines = wrapped(ui, description, width);
        lines.resize(2, Default::default());
        ui.dummy([0.0, px(2.0)]);
        lines.iter().for_each(|line| ui.text_colored(theme::DIM, line));

        let label = |text| {
            ui.align_text_to_frame_padding();
            ui.text_colored(theme::DIM, text);
            ui.same_line_with_pos(px(64.0));
        };
        label("Name");
        ui.set_next_item_width(width - px(64.0));
        ui.input_text("##name", &mut self.name).auto_select_all(true).build();
        let entered = ui.is_item_deactivated() && ui.is_key_pressed(Key::Enter);
        landmark(ui, "chooser/name");
        label("Put it in");
        ui.set_next_item_width(width - px(70.0) - ui.frame_height());
        ui.input_text("##parent", &mut self.parent).auto_select_all(true).build();
        landmark(ui, "chooser/folder");
        ui.same_line();
        if icon_button(ui, "chooser/browse", Icon::FolderOpen, "Choose the folder", "") {
            self.browser = Some(Browser::new(Purpose::Folder, &expanded(&self.parent)));
        }

        ui.dummy([0.0, px(6.0)]);
        let folder = new_folder(&self.parent, &self.name);
        let greyed = ui.begin_disabled(folder.is_err());
        let wanted = primary_button(ui, "chooser/create", &labelled(Icon::Plus, "Create game")) || entered;
        greyed.end();
        let room = width - ui.item_rect_size()[0] - px(12.0);
        ui.same_line_with_spacing(0.0, px(12.0));
        match &folder {
            Ok(folder) => ui.text_colored(theme::DIM, elided(ui, &format!("in {}", folder.display()), room)),
            Err(reason) => {
                ui.text_colored(theme::WARNING, elided(ui, reason, room));
                landmark(ui, "chooser/objection");
            }
        }
        if let Some(refusal) = &self.refusal {
            marked(ui, theme::ERROR, refusal, width);
            landmark(ui, "chooser/refusal");
        }
        let (folder, template) = folder.ok().zip(self.templates.all.get(self.chosen)).filter(|_| wanted)?;
        (self.templates.create)(&folder, &template.name)
            .map_err(|reason| self.refusal = Some(reason))
            .ok()?;
        self.name = free_name(&expanded(&self.parent));
        Some(folder)
    }

    fn card(&mut self, ui: &Ui, index: usize, width: f32) {
        let (template, inset) = (&self.templates.all[index], px(8.0));
        let min = Vec2::from(ui.cursor_screen_pos());
        let picture = Vec2::new(1.0, 9.0 / 16.0) * (width - inset * 2.0);
        let picture = Rect { min: min + inset, max: (min + inset + picture).round() };
        let max = Vec2::new(min.x + width, picture.max.y + px(38.0));
        if ui.invisible_button(&template.name, (max - min).max(Vec2::ONE).to_array()) {
            self.chosen = index;
        }
        landmark(ui, format_args!("chooser/template/{}", template.name));
        let (chosen, hovered) = (self.chosen == index, ui.is_item_hovered());
        {
            let list = ui.get_window_draw_list();
            let card = |color| list.add_rect(min.to_array(), max.to_array(), color).rounding(px(10.0));
            card(if hovered { theme::RAISED } else { theme::PANEL }).filled(true).build();
            card(if chosen { theme::ACCENT } else { theme::BORDER })
                .thickness(px(if chosen { 2.0 } else { 1.0 }))
                .build();
            let (x, y) = (min.x + px(12.0), picture.max.y + px(10.0));
            let _font = theme::font(ui, Font::Strong);
            list.add_text([x, y], theme::TEXT, capitalized(&template.name.replace('-', " ")));
            if chosen {
                list.add_text([max.x - px(28.0), y], theme::ACCENT, Icon::CircleCheck.unicode().to_string());
            }
        }
        self.pictures[index].1 = picture;
        paint::mark(ui, Layer::Template(index), picture);
    }

    fn old_games(&mut self, ui: &Ui, recent: &[PathBuf]) -> Option<PathBuf> {
        heading(ui, "Go on with a game");
        ui.dummy([0.0, px(2.0)]);
        let mut opened = None;
        for (index, game) in recent.iter().enumerate() {
            let name = game.file_name().unwrap_or_default().to_string_lossy();
            let parent = game.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            if list_row(
                ui,
                &format!("chooser/recent/{index}"),
                (Icon::Gamepad2, theme::ACCENT),
                &name,
                &parent,
                false,
            ) {
                opened = Some(game.clone());
            }
            tooltip(ui, &game.to_string_lossy(), "");
        }
        if recent.is_empty() {
            hint(ui, "The games that you open will be listed here.");
        }
        ui.dummy([0.0, px(6.0)]);
        if button(ui, "chooser/open", &labelled(Icon::FolderOpen, "Open a game…"))
            || Shortcut::ctrl(Key::O).pressed(ui)
        {
            self.browse();
        }
        opened
    }

    /// Shows the folder browser, if it is open. Returns the game that was picked in it.
    pub(crate) fn show_browser(&mut self, ui: &Ui) -> Option<PathBuf> {
        let answer = self.browser.as_mut()?.show(ui)?;
        paint::again();
        let (browser, folder) = self.browser.take().zip(answer)?;
        if browser.purpose == Purpose::Game {
            return Some(folder);
        }
        self.parent = folder.to_string_lossy().into_owned();
        None
    }

    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        if std::mem::replace(&mut self.uploaded, true) {
            return Ok(());
        }
        for (template, (texture, _)) in self.templates.all.iter().zip(&mut self.pictures) {
            let pixels = image::load_from_memory(template.picture).ok().map(|picture| picture.into_rgba8());
            let image =
                pixels.and_then(|pixels| Image::new(pixels.dimensions().into(), pixels.into_raw()).ok());
            *texture = image.map(|image| renderer.add_texture(&image)).transpose()?;
        }
        Ok(())
    }

    pub(crate) fn forget_renderer(&mut self) {
        self.uploaded = false;
    }

    pub(crate) fn paint(&self, index: usize, canvas: &mut Canvas) {
        if let Some(&(Some(texture), rect)) = self.pictures.get(index) {
            canvas.image(rect, texture, Color::WHITE);
        }
    }
}
