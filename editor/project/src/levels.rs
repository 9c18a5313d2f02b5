//! The game's list of levels.

use wirework_ecs::{Entity, Transform, Vec3};
use wirework_sim::{Attachment, Camera, Label, Menus, Shape, Shown, Theme};

use crate::scene::Writer;
use crate::settings::after;
use crate::staged::Staged;
use crate::toml_text::{TomlText, quoted};
use crate::{Edit, FileKind, Place, Project, Refusal, Scene, short_name};

const FLOOR: &str = r##"[entities.floor]
Transform = { position = [0, -0.5, 0] }
Shape = { box = [600, 1, 600], color = "#a39f96", pattern = "grid", roughness = 0.9 }
Body = { motion = "static" }
"##;
const CAMERA: &str = "[entities.camera]
Transform = { position = [0, 5, 12], rotation = [-20, 0, 0] }
Camera = {}
";

impl Project {
    /// The levels' files, in the game's order.
    pub fn levels(&self) -> Vec<&str> {
        self.loaded().draft.levels.iter().map(|level| level.file.as_str()).collect()
    }

    /// The file of the level that the game starts in.
    pub fn start_level(&self) -> Option<&str> {
        let start = self.loaded().draft.start.as_ref()?;
        self.levels().into_iter().find(|file| *short_name(file) == **start)
    }

    fn level_place(&self, file: &str) -> Result<usize, Refusal> {
        self.levels()
            .iter()
            .position(|level| *level == file)
            .ok_or_else(|| Refusal(format!("{file} is not a level.")))
    }

    /// Adds a level after the others. It has a floor, and can be played as the first level is: it gets that one's
    /// camera, what the camera follows, its labels and its own graphs.
    pub fn add_level(&self, name: &str) -> Result<Edit, Refusal> {
        let file = self.new_file_name(FileKind::Level, name)?;
        let mut files = Staged::of(self);
        files.write(&file, Some(FLOOR.to_owned()));
        files.reload();
        let first = self.start_level().map(|start| Scene::new(self, start));
        let furnished = first.and_then(|first| furnished(&files, &file, &first).ok());
        files.write(&file, Some(furnished.unwrap_or_else(|| format!("{FLOOR}\n{CAMERA}"))));
        self.order_levels(&mut files, &[self.levels(), vec![&file]].concat())?;
        Ok(files.into_edit(format!("Add level {}", short_name(&file)), Place::File(file)))
    }

    /// Copies a level, to just after itself.
    pub fn duplicate_level(&self, file: &str) -> Result<Edit, Refusal> {
        let (at, copied, mut files) = (self.level_place(file)?, self.duplicate_file(file)?, Staged::of(self));
        files.take(copied.clone());
        let mut order = self.levels();
        order.insert(at + 1, copied.place.file());
        self.order_levels(&mut files, &order)?;
        Ok(files.into_edit(copied.label, copied.place.clone()))
    }

    /// Deletes a level. If the game started there, it starts in the first of the rest.
    pub fn delete_level(&self, file: &str) -> Result<Edit, Refusal> {
        let (mut order, mut files) = (self.levels(), Staged::of(self));
        order.remove(self.level_place(file)?);
        let first = order.first().ok_or_else(|| Refusal("A game needs at least one level.".to_owned()))?;
        self.text_to_change(file)?;
        files.write(file, None);
        if self.start_level() == Some(file) {
            self.write_start(&mut files, first)?;
        }
        self.order_levels(&mut files, &order)?;
        Ok(files.into_edit(format!("Delete level {}", short_name(file)), Place::File(file.to_owned())))
    }

    /// Moves a level to a place in the order, counted from 0.
    pub fn move_level(&self, file: &str, to: usize) -> Result<Edit, Refusal> {
        let (mut order, mut files) = (self.levels(), Staged::of(self));
        let moved = order.remove(self.level_place(file)?);
        order.insert(to.min(order.len()), moved);
        self.order_levels(&mut files, &order)?;
        Ok(files.into_edit(
            format!("Move level {}", short_name(file)),
            Place::File(self.settings_name().to_owned()),
        ))
    }

    /// Makes the game start in a level.
    pub fn set_start_level(&self, file: &str) -> Result<Edit, Refusal> {
        self.level_place(file)?;
        let mut files = Staged::of(self);
        if self.start_level() != Some(file) {
            self.write_start(&mut files, file)?;
        }
        Ok(files.into_edit(
            format!("Start in level {}", short_name(file)),
            Place::File(self.settings_name().to_owned()),
        ))
    }

    fn write_start(&self, files: &mut Staged, level: &str) -> Result<(), Refusal> {
        files.change(self.settings_name(), |toml, _| {
            toml.set_before(&["start"], &quoted(short_name(level)), &after("start"));
            Ok(())
        })
    }

    /// Lists the levels in `game.toml`, unless it has no list and their names give this order anyway.
    fn order_levels(&self, files: &mut Staged, order: &[&str]) -> Result<(), Refusal> {
        files.change(self.settings_name(), |toml, _| {
            if toml.has(&["levels"]) || !order.is_sorted() {
                write_list(toml, order.iter().map(|file| short_name(file)).collect());
            }
            Ok(())
        })
    }
}

/// Changes only the items that differ, as the list may have a line and a comment for each.
fn write_list(toml: &mut TomlText<'_>, names: Vec<&str>) {
    toml.listify(&["levels"]);
    let mut old = toml.texts(&["levels"]);
    for index in (0..old.len()).rev() {
        if !names.contains(&old[index].as_str()) || old[..index].contains(&old[index]) {
            toml.remove(&["levels", &index.to_string()]);
            old.remove(index);
        }
    }
    for (index, name) in names.into_iter().enumerate() {
        match old.get(index) {
            Some(was) if was == name => {}
            Some(_) => toml.set(&["levels", &index.to_string()], &quoted(name)),
            None => toml.push(&["levels"], name, "", &after("levels")),
        }
    }
}

/// The text of the new level `file`, once it has what makes `first` playable.
fn furnished(files: &Staged, file: &str, first: &Scene) -> Result<String, Refusal> {
    let world = first.world();
    let top = |entity: Entity| first.ancestors(entity).last().unwrap_or(entity);
    let cameras = world.query::<(Entity, &Camera)>().filter(|(_, camera)| camera.active);
    let (camera, follow) =
        cameras.map(|(entity, camera)| (entity, camera.follow)).min().ok_or(Refusal(String::new()))?;
    let player = Some(if world.contains(follow) { top(follow) } else { top(camera) }).filter(|&player| {
        world.get::<Shape>(player).is_some() || Shown::within(world, first.models(), player).is_some()
    });
    let is_overlay = |&entity: &Entity| {
        world.get::<Label>(entity).is_some_and(|it| !it.in_world)
            || world.get::<Theme>(entity).is_some()
            || world.get::<Menus>(entity).is_some()
    };
    let overlays = first.roots().iter().copied().filter(is_overlay);
    let kept: Vec<Entity> = overlays.chain([top(camera)]).chain(player).collect();

    let mut files = files.clone();
    let apply = |edit: Edit, files: &mut Staged| {
        files.take(edit);
        files.reload();
        Scene::of(files.clone(), file)
    };
    let level = apply(Scene::of(files.clone(), file).paste(&first.copy(&kept)?)?, &mut files);
    if let Some(player) = player.and_then(|player| level.find(first.name(player))) {
        let place = level.world_transform(player);
        let height = level.height_in(level.world(), player);
        apply(
            level.set_transforms("", &[(player, Transform { position: Vec3::Y * height, ..place })])?,
            &mut files,
        );
    }
    let graphs: Vec<Attachment> = (first.blueprint().graphs.iter())
        .map(|graph| {
            let parameters = &first.draft().graphs[graph.program].parameters;
            let is_plain = |index| {
                parameters.iter().any(|it| it.index == index && !it.ty.to_string().contains("entity"))
            };
            Attachment {
                given: graph.given.iter().filter(|(index, _)| is_plain(*index)).cloned().collect(),
                ..*graph
            }
        })
        .collect();
    let mut toml = files.toml(file)?;
    Writer::new(&mut toml, &files, &[]).graphs(&[], &[], &graphs, &[]);
    Ok(toml.to_string())
}
