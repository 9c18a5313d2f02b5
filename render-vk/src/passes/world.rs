//! Draws a scene from one point, for the camera or for a probe: the shadows, the surfaces, the sky and the splats.

use ash::vk::BufferUsageFlags as Usage;
use glam::Mat4;

use super::instances::Instances;
use super::sky::SkyPass;
use super::splats::SplatPass;
use super::surfaces::{Drawing, Role, Surfaces};
use super::surroundings::Surroundings;
use super::tools::{LIGHT, Stages, Target};
use super::{Preparing, Recording};
use crate::bounds::Volume;
use crate::cascades::{CASCADES, Cascades};
use crate::culling::{Survey, Wanted};
use crate::frame::Pixels;
use crate::gpu::{
    Binding, Blend, Buffer, DEPTH_FORMAT, Extras, Held, ImageDesc, Layouts, PerFrame, Sampling, Set, Start,
    StreamBuffer, Use, shader,
};
use crate::lamps::Clusters;
use crate::probes::ProbeData;
use crate::splat_order::SLICES;
use crate::view::ViewUniform;
use crate::{Camera, Frame, Probe, Result, Scene, Sky, cube};

/// How often light goes from wall to wall in a probe.
const BOUNCES: u32 = 3;

/// What a scene is seen from.
#[derive(Clone, Copy)]
pub(super) enum Eye<'a> {
    /// The frame's camera, with a scene of this size and these probes.
    Camera([u32; 2], &'a [ProbeData]),
    /// The middle of a probe that has this row.
    Probe(Probe, u32),
}

/// A colour target with its depth.
#[derive(Default)]
pub(super) struct Film {
    pub(super) light: Target,
    pub(super) depth: Target,
}

pub(super) struct WorldPass {
    instances: Instances,
    surfaces: Surfaces,
    sky: SkyPass,
    pub(super) splats: SplatPass,
    surroundings: Surroundings,
    clusters: Clusters,
    lamps: PerFrame<StreamBuffer>,
    /// Each holds its view's numbers.
    frames: PerFrame<Binding<Buffer>>,
    /// The sun's map and the lamps', each with what is drawn in it and whether it has ever been.
    shadows: [(Target, Vec<Drawing>, bool); 2],
    seen: Vec<Drawing>,
    pub(super) film: Film,
    probe_film: Film,
    stages: Stages,
    empty: Scene,
}

impl WorldPass {
    pub(super) fn new(layouts: &Layouts) -> Result<WorldPass> {
        let frame = || {
            layouts.bind(
                Set::Frame,
                Buffer::mapped(layouts.device(), size_of::<ViewUniform>(), Usage::UNIFORM_BUFFER)?,
                &[],
            )
        };
        let (sky, surroundings, clusters, shadows, seen, film, probe_film, stages, empty) =
            Default::default();
        Ok(WorldPass {
            instances: Instances::new(layouts)?,
            surfaces: Surfaces::new(layouts)?,
            splats: SplatPass::new(layouts)?,
            lamps: PerFrame::new(|| StreamBuffer::new(layouts.device()))?,
            frames: PerFrame::new(frame)?,
            sky,
            surroundings,
            clusters,
            shadows,
            seen,
            film,
            probe_film,
            stages,
            empty,
        })
    }

    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        eye: Eye<'_>,
        sky_has_arrived: bool,
    ) -> Result<()> {
        let (budget, slot, own_probe) = (gpu.quality.budget(), gpu.queue.slot(), &mut [ProbeData::default()]);
        let (camera, sky, size, aspect, probes, film) = match eye {
            Eye::Camera(size, probes) => (
                frame.camera,
                frame.sky.clone(),
                size,
                Some(size[0] as f32 / size[1] as f32),
                probes,
                &mut self.film,
            ),
            Eye::Probe(probe, row) => {
                own_probe[0] = Probe { strength: 1.0, ..probe }.pack(probe.position, row);
                self.stages.need_cover(
                    gpu,
                    shader!("capture", gpu.quality),
                    c"fragment",
                    LIGHT,
                    Blend::Replace,
                )?;
                let camera = Camera {
                    position: probe.position,
                    vertical_fov: std::f32::consts::FRAC_PI_2,
                    ..Camera::default()
                };
                // What is far off hardly shows in it, and would spread the shadows thin.
                let sky = Sky {
                    exposure: 1.0,
                    draw_distance: frame.sky.draw_distance.min(60.0 + 2.0 * probe.size.length()),
                    ..frame.sky.clone()
                };
                (camera, sky, [3 * budget.row, budget.row / 2], None, &own_probe[..], &mut self.probe_film)
            }
        };
        film.light.fit(gpu, ImageDesc::target(size, budget.format, budget.samples))?;
        film.depth.fit(gpu, ImageDesc::target(size, DEPTH_FORMAT, budget.samples))?;
        self.surroundings.prepare(gpu, aspect.is_none())?;
        self.sky.prepare(gpu, &sky, sky_has_arrived)?;
        self.instances.prepare(gpu, frame.scene.unwrap_or(&self.empty))?;

        let casting = frame.effects.casting_lamps.min(budget.casting_lamps);
        self.clusters.fill(frame.lamps, &camera, aspect, casting, |lamp| match eye {
            Eye::Camera(..) => lamp.ball().0.distance(camera.position) - lamp.ball().1 < sky.draw_distance,
            Eye::Probe(probe, _) => probe.is_lit_by(lamp),
        });
        self.lamps.get_mut(slot).fill_with([
            bytemuck::cast_slice(&self.clusters.masks),
            bytemuck::cast_slice(&self.clusters.data),
        ])?;
        let sun = if self.sky.daylight().is_moonlit { sky.moon() } else { sky.sun() };
        let cascades = Cascades::fit(&camera, aspect, sky.sight_from(camera.position.y), sun, budget.cascade);
        self.cull(gpu, frame.scene, (&camera, aspect, size), sky.draw_distance, &cascades)?;

        let [(sun_map, sunlit, _), (lamp_map, lamplit, is_drawn)] = &mut self.shadows;
        sun_map.fit(gpu, ImageDesc::target([2 * budget.cascade; 2], DEPTH_FORMAT, 1))?;
        if !*is_drawn || !self.clusters.casting.is_empty() {
            let size = if self.clusters.casting.is_empty() {
                [1; 2]
            } else {
                [6 * budget.lamp, casting * budget.lamp]
            };
            *is_drawn &= !lamp_map.fit(gpu, ImageDesc::target(size, DEPTH_FORMAT, 1))?;
        }
        let extras = Extras {
            fog: sky.fog.is_some(),
            probes: !probes.is_empty(),
            mirrors: gpu.resources.pictures.are_mirrored(),
            lamps: !self.clusters.data.is_empty(),
            lamp_shadows: !self.clusters.casting.is_empty(),
        };
        self.surfaces.prepare(gpu, sunlit.iter().chain(&*lamplit).chain(&self.seen), extras)?;

        let mut view =
            ViewUniform::new(&camera, aspect.unwrap_or(1.0), (&sky, self.sky.daylight()), &cascades, probes);
        view.lamp_words = self.clusters.words();
        let (binding, [instances, poses]) = (self.frames.get_mut(slot), self.instances.held(slot));
        binding.resource.write(bytemuck::bytes_of(&view));
        let held = [
            Held::Buffer(binding.resource.handle()),
            Held::Buffer(self.lamps.get(slot).buffer().handle()),
            instances,
            poses,
            Held::Image(sun_map.image()),
            Held::Image(lamp_map.image()),
            Held::Sampler(Sampling::Shadow),
            Held::Image(self.surroundings.atlas()),
            Held::Sampler(Sampling::Clamped),
        ];
        gpu.layouts.point(binding, &held);
        Ok(())
    }

    /// Finds what each view draws. With no aspect, the camera is a probe's, and has six.
    fn cull(
        &mut self,
        gpu: &Preparing<'_>,
        scene: Option<&Scene>,
        (camera, aspect, size): (&Camera, Option<f32>, [u32; 2]),
        draw_distance: f32,
        cascades: &Cascades,
    ) -> Result<()> {
        let (budget, eye, lists) = (gpu.quality.budget(), camera.position, &mut self.surfaces.lists);
        let tolerance = budget.error * 2.0 * camera.spread(1.0).y / size[1] as f32;
        let survey = Survey::new(
            scene.unwrap_or(&self.empty),
            gpu.resources,
            (eye, camera.parallel),
            draw_distance,
            tolerance,
        )?;
        let [(_, sunlit, _), (_, lamplit, _)] = &mut self.shadows;
        [&mut *sunlit, lamplit, &mut self.seen].into_iter().for_each(Vec::clear);
        lists.clear();
        for cascade in (0..CASCADES).filter(|_| self.sky.daylight().direct.max_element() > 0.0) {
            let ((volume, finer), side) = (cascades.casters(cascade, eye), budget.cascade);
            let area =
                Pixels { origin: [cascade as u32 % 2 * side, cascade as u32 / 2 * side], size: [side; 2] };
            let batches = lists.add(&survey, &volume, Wanted::Sunlit(finer));
            sunlit.push(Drawing {
                role: Role::Caster,
                clip: cascades.clip_from_offset(cascade),
                area,
                batches,
            });
        }
        for (row, lamp) in (0..).zip(&self.clusters.casting) {
            for (face, clip) in lamp.faces(eye) {
                let batches = lists.add(
                    &survey,
                    &Volume::of(clip, eye, 1.0),
                    Wanted::Lamplit(lamp.position, lamp.range.unwrap_or(0.0)),
                );
                lamplit.push(Drawing {
                    role: Role::Caster,
                    clip,
                    area: cube::area(face, row, budget.lamp),
                    batches,
                });
            }
        }
        let views: Vec<(Mat4, Pixels)> = match aspect {
            Some(aspect) => vec![(camera.clip_from_offset(aspect), Pixels::all(size))],
            None => (0..6)
                .map(|face| (cube::face(face, glam::Vec3::ZERO).1, cube::area(face, 0, size[1])))
                .collect(),
        };
        for (clip, area) in views {
            let volume = Volume::of(clip, eye, 1.0);
            self.seen.push(Drawing {
                role: Role::Solid,
                clip,
                area,
                batches: lists.add(&survey, &volume, Wanted::Solid),
            });
            let see_through = aspect.map(|_| {
                lists.add_see_through(&survey, &volume, scene.is_none_or(|it| it.clouds.is_empty()))
            });
            self.seen.extend(see_through.map(|batches| Drawing {
                role: Role::SeeThrough,
                clip,
                area,
                batches,
            }));
        }
        Ok(())
    }

    /// All that comes before the surfaces are drawn. It leaves the frame's own set bound.
    fn record_light(&mut self, gpu: &Recording<'_>) {
        let commands = gpu.commands;
        self.instances.record(gpu);
        commands.end_part("uploads");
        commands.bind(gpu.layouts, 0, self.frames.get(gpu.slot));
        if self.sky.record_light(gpu, &mut self.surroundings) {
            commands.end_part("sky light");
        }
        for ((map, drawings, is_drawn), name) in self.shadows.iter_mut().zip(["sun shadows", "lamp shadows"])
        {
            if !std::mem::replace(is_drawn, true) || !drawings.is_empty() {
                commands.discard(map.image(), Use::Sampled, Use::DepthTarget);
                commands.pass(None, Some(map.image()), || {
                    drawings.iter().for_each(|it| self.surfaces.record(gpu, it))
                });
                commands.transition(map.image(), Use::DepthTarget, Use::Sampled);
                commands.end_part(name);
            }
        }
    }

    /// For the camera.
    pub(super) fn record(&mut self, gpu: &Recording<'_>) {
        self.record_light(gpu);
        self.film.expose(gpu, || {
            self.surfaces.record(gpu, &self.seen[0]);
            self.sky.record(gpu);
            self.record_see_through(gpu, &self.seen[1]);
        });
        gpu.commands.end_part("scene");
    }

    /// Each surface comes after the splats that are behind its middle.
    fn record_see_through(&self, gpu: &Recording<'_>, drawing: &Drawing) {
        if self.splats.is_empty() {
            return self.surfaces.record(gpu, drawing);
        }
        let mut done = 0;
        for (batch, &middle) in drawing.batches.clone().zip(&self.surfaces.lists.middles) {
            let behind = self.splats.order.slices_behind(middle).max(done);
            self.splats.record(gpu, std::mem::replace(&mut done, behind)..behind);
            self.surfaces.record(gpu, &Drawing { batches: batch..batch + 1, ..drawing.clone() });
        }
        self.splats.record(gpu, done..SLICES);
        self.splats.record_depth(gpu);
    }

    /// For a probe. Its room starts dark, or the sky would light a cellar; and is then lit by what was last caught.
    pub(super) fn record_probe(&mut self, gpu: &Recording<'_>, row: u32) {
        self.record_light(gpu);
        self.surroundings.darken(gpu, row);
        for _ in 0..BOUNCES {
            let film = &self.probe_film;
            film.expose(gpu, || self.seen.iter().for_each(|face| self.surfaces.record(gpu, face)));
            self.surroundings.fill(gpu, row, || {
                gpu.cover(self.stages.get(c"fragment"), &[film.light.get(), film.depth.get()], &0_u32)
            });
        }
    }
}

impl Film {
    fn expose(&self, gpu: &Recording<'_>, draw: impl FnOnce()) {
        let (commands, light, depth) = (gpu.commands, self.light.image(), self.depth.image());
        commands.discard(light, Use::Sampled, Use::ColorTarget);
        commands.discard(depth, Use::Sampled, Use::DepthTarget);
        commands.pass(Some((light, Start::Unknown)), Some(depth), draw);
        commands.transition(light, Use::ColorTarget, Use::Sampled);
        commands.transition(depth, Use::DepthTarget, Use::Sampled);
    }
}
