//! Has the levels that a world's `Preload`s name ready. Each is opened on a thread of its own, which leaves its land and its solids
//! where the game will find them; and what it is drawn with then goes to the device, a little in each frame.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::JoinHandle;

use wirework_assets::model::Model;
use wirework_ecs::{Entity, Text};
use wirework_render_vk::{self as render, Renderer, SurfaceId};
use wirework_sim::{Game, Lands, Material, Preload, Scatter, Shown, Simulation, Start};

use super::figures::Figures;
use super::landscape::{Landscape, meshes_of};
use super::surfaces::Surfaces;

/// How many levels are kept ready. Each may take as much memory as the one that is being played.
const MOST: usize = 8;
/// About how many corners go to the device in a frame.
const CORNERS_A_FRAME: usize = 30_000;

/// What a level is drawn with.
#[derive(Default)]
struct Supplies {
    land: Vec<(u64, Arc<Model>)>,
    models: Vec<Arc<Model>>,
    materials: Vec<Material>,
    textures: super::surfaces::Made,
}

#[derive(Default)]
struct Level {
    opening: Option<JoinHandle<Supplies>>,
    waiting: Supplies,
    /// What keeps the rest on the device.
    land: Vec<u64>,
    held: (Vec<Arc<Model>>, Vec<Rc<SurfaceId>>),
}

#[derive(Default)]
pub(super) struct Preloading {
    levels: BTreeMap<Text, Level>,
}

/// A level that cannot be opened has none, and is reported when the game goes there.
fn supplies(game: Arc<Game>, level: &str) -> Supplies {
    let Ok(simulation) = Simulation::new(game, &Start { level: Some(level.to_owned()), seed: 0 }) else {
        return Supplies::default();
    };
    let (world, names) = (simulation.world(), simulation.game().names());
    let (lands, mut materials) = (Lands::of(world, names), Vec::new());
    let (plots, scatters) = (lands.plots(), || world.query::<(Entity, &Scatter)>());
    scatters().for_each(|(entity, _)| drop(lands.thicket(entity, &plots)));
    let shown = world.query::<Entity>().filter_map(|it| Some(Shown::of(world, names.models(), it)?.rig));
    let rigs = shown.chain(scatters().filter_map(|it| names.models().get(&it.1.model).cloned()));
    let models: BTreeMap<_, _> = rigs.map(|it| (Arc::as_ptr(it.model()), it.model().clone())).collect();
    for material in world.query::<&Material>() {
        materials.extend((!materials.contains(material)).then(|| material.clone()));
    }
    Supplies {
        land: meshes_of(world, lands),
        models: models.into_values().collect(),
        textures: Surfaces::make_textures(&materials),
        materials,
    }
}

impl Preloading {
    /// Whether all that is wanted is on the device.
    pub(super) fn is_done(&self) -> bool {
        let is_done = |Level { opening, waiting, .. }: &Level| {
            opening.is_none()
                && waiting.land.is_empty()
                && waiting.models.is_empty()
                && waiting.materials.is_empty()
        };
        self.levels.values().all(is_done)
    }

    /// It comes after the world has been read, so that a level which has just begun has taken what it needs.
    pub(super) fn catch_up(
        &mut self,
        renderer: &mut Renderer,
        simulation: &Simulation,
        (landscape, figures, surfaces): (&mut Landscape, &mut Figures, &mut Surfaces),
    ) -> render::Result<()> {
        let wanted = || {
            simulation
                .world()
                .query::<&Preload>()
                .map(|it| &it.level)
                .filter(|&it| !it.is_empty() && it != simulation.level())
        };
        self.levels.retain(|name, _| wanted().any(|it| it == name));
        for name in wanted() {
            if self.levels.len() < MOST && !self.levels.contains_key(name) {
                let (game, level) = (simulation.game().clone(), name.clone());
                let opening = Some(std::thread::spawn(move || supplies(game, &level)));
                self.levels.insert(name.clone(), Level { opening, ..Level::default() });
            }
        }
        let mut sent = 0;
        for Level { opening, waiting, land, held } in self.levels.values_mut() {
            if let Some(thread) = opening.take_if(|it| it.is_finished()) {
                *waiting = thread.join().unwrap_or_default();
            }
            while sent < CORNERS_A_FRAME {
                let corners = |it: &Model| {
                    it.primitives.iter().map(|it| it.corners.len()).sum::<usize>() + it.splats.len()
                };
                if let Some((key, mesh)) = waiting.land.pop() {
                    landscape.stock(renderer, key, &mesh)?;
                    land.push(key);
                    sent += corners(&mesh);
                } else if let Some(model) = waiting.models.pop() {
                    figures.store(renderer, &model)?;
                    sent += corners(held.0.push_mut(model)).max(CORNERS_A_FRAME / 8);
                } else if let Some(material) = waiting.materials.pop() {
                    surfaces.take_in(&waiting.textures);
                    held.1.push(surfaces.of(renderer, simulation.game().names().looks(), &material)?.1);
                    sent += CORNERS_A_FRAME / 8;
                } else {
                    break;
                }
            }
        }
        landscape.clear_stock(renderer, |key| self.levels.values().any(|it| it.land.contains(&key)))
    }
}
