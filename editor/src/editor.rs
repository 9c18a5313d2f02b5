//! The editor without its window: input goes in through imgui, and a frame for the renderer comes out.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use imgui::{BackendFlags, ConfigFlags, Context, Io, Ui};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Frame, Rect, Renderer, TextureId};
use wirework_sim::{Engine, Problem};

use crate::bars::{self, Destination};
use crate::chooser::{Chooser, Templates};
use crate::paint::{Converter, Layer};
use crate::preferences::Preferences;
use crate::workspace::Workspace;
use crate::{dragged, internals, keyboard, landmark, theme};

/// imgui has one context a process, so editors take turns.
static TURN: Mutex<()> = Mutex::new(());

/// What an editor is made from.
#[derive(Clone)]
pub struct Setup {
    /// The components and nodes that games may use.
    pub engine: Arc<Engine>,
    /// What new games start from.
    pub templates: Templates,
    /// Where the layout and the recent games are kept. With `None` nothing is remembered.
    pub config_folder: Option<PathBuf>,
    /// Where unsaved work is kept, to be recovered.
    pub state_folder: PathBuf,
    /// Where the game of a name keeps its saved games. With `None` they last for one play.
    pub saves_folder: fn(&str) -> Option<PathBuf>,
}

impl Setup {
    /// With the folders that the system gives its user for such things.
    pub fn for_user(engine: Arc<Engine>, templates: Templates) -> Setup {
        let state = dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir);
        let config_folder = dirs::config_dir().map(|folder| folder.join("wirework"));
        Setup {
            engine,
            templates,
            config_folder,
            state_folder: state.join("wirework"),
            saves_folder: wirework_player::data_folder,
        }
    }

    /// A zip is unpacked first.
    pub(crate) fn open(&self, game: &Path) -> Result<Project, Problem> {
        let unpacked = wirework_ship::is_zip(game).then(|| wirework_ship::import(game)).transpose().map_err(
            |error| {
                let help = "give a zip that `wirework export` or the editor made";
                match error {
                    wirework_ship::Error::File(path, cause) => Problem::in_file(path, cause, help),
                    other => Problem::in_file(game.to_owned(), other.to_string(), help),
                }
            },
        )?;
        Project::open(self.engine.clone(), unpacked.as_deref().unwrap_or(game), &self.state_folder)
    }
}

pub(crate) struct Editor {
    /// The chooser is shown while there is none.
    pub workspace: Option<Box<Workspace>>,
    /// Whether each frame's landmarks are kept.
    pub records_landmarks: bool,
    pub landmarks: Vec<(String, Rect)>,
    chooser: Chooser,
    /// Whether the chooser is shown in place of an open game.
    is_choosing: bool,
    setup: Setup,
    preferences: Preferences,
    /// The preferences as the disk has them.
    remembered: Preferences,
    has_quit: bool,
    display_scale: f32,
    /// The scale that the fonts were made for.
    font_scale: Option<f32>,
    /// The fonts' texture, and the scale that it was made for.
    font: Option<(TextureId, f32)>,
    canvas: Canvas,
    converter: Converter,
    context: Context,
    _turn: MutexGuard<'static, ()>,
}

impl Editor {
    pub(crate) fn new(setup: Setup, project: Option<Project>) -> Editor {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let preferences = setup.config_folder.as_deref().map(Preferences::read).unwrap_or_default();
        let mut context = Context::create();
        context.set_ini_filename(None);
        // imgui takes a length of zero to mean that it must look for the end itself.
        if !preferences.layout.is_empty() {
            context.load_ini_settings(&preferences.layout);
        }
        configure(context.io_mut());
        internals::forbid_window_cycling(&mut context);
        keyboard::reset();
        let mut editor = Editor {
            workspace: None,
            records_landmarks: false,
            landmarks: Vec::new(),
            chooser: Chooser::new(setup.templates.clone(), &preferences.recent),
            is_choosing: false,
            setup,
            remembered: preferences.clone(),
            preferences,
            has_quit: false,
            display_scale: 1.0,
            font_scale: None,
            font: None,
            canvas: Canvas::new(),
            converter: Converter::default(),
            context,
            _turn: turn,
        };
        project.into_iter().for_each(|project| editor.edit(project));
        editor
    }

    pub(crate) fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    /// `size` is in physical pixels, of which there are `scale` to a pixel of the design.
    pub(crate) fn resize(&mut self, size: [u32; 2], scale: f32) {
        self.context.io_mut().display_size = size.map(|side| side.max(1) as f32);
        self.display_scale = scale;
    }

    pub(crate) fn title(&self) -> String {
        self.workspace
            .as_ref()
            .map_or("Wirework".to_owned(), |workspace| format!("{} - Wirework", workspace.title()))
    }

    /// The user has asked to close the window. Unsaved work is asked about first.
    pub(crate) fn ask_to_quit(&mut self) {
        self.ask_to_go(Destination::Quit);
    }

    /// An open game comes back into view, to ask about its unsaved work.
    fn ask_to_go(&mut self, destination: Destination) {
        let Some(workspace) = &mut self.workspace else { return self.go(destination) };
        if std::mem::take(&mut self.is_choosing) {
            workspace.come_back();
        }
        self.chooser.stop_browsing();
        if destination != Destination::Back {
            workspace.leave(destination);
        }
    }

    pub(crate) fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Autosaves and looks for outside changes, if it is time to. Returns whether there is something new to show,
    /// and when to call again.
    pub(crate) fn tend(&mut self, now: Instant) -> (bool, Option<Instant>) {
        if self.context.io().want_save_ini_settings {
            self.remember();
        }
        let Some(workspace) = &mut self.workspace else { return (false, None) };
        (workspace.project.tend(now), workspace.project.next_due())
    }

    /// Shows every panel once, with the input that imgui has been given, and does what they ask. It draws nothing.
    pub(crate) fn step(&mut self, elapsed: Duration, finish: impl FnOnce(&Ui)) {
        let scale = self.display_scale * self.preferences.zoom;
        if self.font_scale.replace(scale) != Some(scale) {
            theme::apply(&mut self.context, scale);
            let io = self.context.io_mut();
            (io.mouse_drag_threshold, io.mouse_double_click_max_dist) = (theme::px(5.0), theme::px(6.0));
        }
        self.context.io_mut().update_delta_time(elapsed);
        let (ui, mut destination, mut picked) = (self.context.new_frame(), None, None);
        self.landmarks = landmark::record(self.records_landmarks, || match &mut self.workspace {
            Some(workspace) if !self.is_choosing => {
                destination = workspace.show(ui, &mut self.preferences);
                picked = self.chooser.show_browser(ui).map(Destination::Game);
            }
            open => {
                let open = open.as_ref().map(|workspace| workspace.name());
                picked = self.chooser.show(ui, &self.preferences.recent, open.as_deref());
            }
        });
        if internals::popup_is_new(ui) {
            crate::paint::again();
        }
        bars::zoom_shortcut(ui).into_iter().for_each(|step| self.preferences.step_zoom(step));
        dragged::end_frame(ui);
        keyboard::set_struck_key(None);
        internals::end_long_runs(ui);
        finish(ui);
        ui.end_frame_early();
        picked.into_iter().for_each(|picked| self.ask_to_go(picked));
        destination.into_iter().for_each(|destination| self.go(destination));
    }

    fn go(&mut self, destination: Destination) {
        self.remember();
        crate::paint::again();
        match destination {
            Destination::Quit => (self.workspace, self.has_quit) = (None, true),
            Destination::Chooser => self.is_choosing = true,
            Destination::Browser => self.chooser.browse(),
            Destination::Back => {}
            Destination::Game(folder) => {
                self.workspace = None;
                match self.setup.open(&folder) {
                    Ok(project) => self.edit(project),
                    Err(problem) => self.chooser.refuse(format!("{}: {}", folder.display(), problem.message)),
                }
            }
        }
    }

    fn edit(&mut self, project: Project) {
        if let Some(folder) = project.folder().and_then(|folder| folder.canonicalize().ok()) {
            self.preferences.opened(&folder);
        }
        self.workspace = Some(Box::new(Workspace::new(
            project,
            self.preferences.arrangement.clone(),
            self.setup.saves_folder,
        )));
        self.remember();
    }

    fn remember(&mut self) {
        self.context.io_mut().want_save_ini_settings = false;
        if let Some(workspace) = &self.workspace {
            self.preferences.arrangement = workspace.arrangement().clone();
        }
        // Before its first frame, imgui has not yet taken in the layout that it was given.
        if self.font_scale.is_some() {
            self.preferences.layout.clear();
            self.context.save_ini_settings(&mut self.preferences.layout);
        }
        let Some(folder) =
            self.setup.config_folder.as_deref().filter(|_| self.preferences != self.remembered)
        else {
            return;
        };
        self.remembered = self.preferences.clone();
        if let Err(error) = self.preferences.write(folder) {
            eprintln!("note: the editor's layout cannot be kept in {}: {error}", folder.display());
            self.setup.config_folder = None;
        }
    }

    /// Describes the picture of the last step, and hands that to `output`. The renderer must be the same one
    /// until it is forgotten.
    pub(crate) fn draw<T>(
        &mut self,
        renderer: &mut Renderer,
        output: impl FnOnce(&mut Renderer, &Frame<'_>) -> render::Result<T>,
    ) -> render::Result<T> {
        renderer.set_quality(self.preferences.quality)?;
        let font = self.font(renderer)?;
        let Editor { workspace, chooser, canvas, is_choosing, .. } = self;
        let mut workspace = workspace.as_mut().filter(|_| !*is_choosing);
        match &mut workspace {
            Some(workspace) => workspace.prepare(renderer)?,
            None => chooser.prepare(renderer)?,
        }
        canvas.clear();
        self.converter.convert(self.context.render(), font, canvas, |layer, canvas| {
            match (layer, &mut workspace) {
                (Layer::Template(index), _) => chooser.paint(index, canvas),
                (Layer::Shaped(number), _) => crate::widgets::paint_shaped(number, canvas),
                (_, Some(workspace)) => workspace.paint(layer, canvas),
                (_, None) => {}
            }
        })?;
        let no_scene = Frame { viewport: Some(Rect::new(0.0, 0.0, 0.0, 0.0)), ..Frame::default() };
        let scene = workspace.as_ref().and_then(|workspace| workspace.scene()).unwrap_or(no_scene);
        let drawn = output(renderer, &Frame { overlay: Some(canvas), ..scene });
        if !renderer.is_settled() {
            crate::paint::again();
        }
        drawn
    }

    /// The next picture will be drawn by another renderer.
    pub(crate) fn forget_renderer(&mut self, cause: &render::Error) {
        self.font = None;
        self.chooser.forget_renderer();
        self.workspace.iter_mut().for_each(|it| it.forget_renderer(cause));
        crate::paint::again();
    }

    fn font(&mut self, renderer: &mut Renderer) -> render::Result<TextureId> {
        let scale = self.font_scale.expect("a step comes before the first picture");
        match self.font {
            Some((texture, made_for)) if made_for == scale => return Ok(texture),
            Some((texture, _)) => renderer.remove_texture(texture)?,
            None => {}
        }
        let atlas = self.context.fonts().build_alpha8_texture();
        let texture = renderer.add_mask([atlas.width, atlas.height], atlas.data)?;
        self.font = Some((texture, scale));
        Ok(texture)
    }
}

/// This runs on a panic too, and when the graphics driver fails, so neither loses work.
impl Drop for Editor {
    fn drop(&mut self) {
        if let Some(workspace) = &mut self.workspace {
            workspace.project.autosave();
        }
        if !std::thread::panicking() {
            self.remember();
        }
    }
}

fn configure(io: &mut Io) {
    io.config_flags |= ConfigFlags::DOCKING_ENABLE;
    // Lets a draw list have more vertices than its 16-bit indices can count.
    io.backend_flags |= BackendFlags::RENDERER_HAS_VTX_OFFSET;
    // Events are given one to a step, in order, so imgui need not hold any back.
    io.config_input_trickle_event_queue = false;
    // A blinking cursor would need frames while nothing happens.
    io.config_input_text_cursor_blink = false;
    io.config_drag_click_to_input_text = true;
    io.config_windows_move_from_title_bar_only = true;
    io.hover_delay_normal = 0.4;
    io.ini_saving_rate = 1.0;
}
