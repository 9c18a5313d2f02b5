//! Point and spot lights: which of them reach each part of the view, and which cast shadows.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use crate::bounds::Volume;
use crate::{Camera, cube};

/// As in `lamps.wgsl`: the columns, the rows and the slices of the view, and the words of each one's mask.
const CELLS: usize = 32;
const WORDS: usize = 16;
const SLICES_AN_OCTAVE: f32 = 3.2;
/// A lamp's shadows fade over this many metres as another comes to be nearer, so that they are not seen to change hands.
const HANDOVER: f32 = 1.5;

/// A point or a spot light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it is. One with a number that is not finite is left out.
    pub position: Vec3,
    /// The unit direction in which it shines.
    pub direction: Vec3,
    /// How bright it makes a white surface that faces it a metre away, where full sun is about 1.
    pub color: Vec3,
    /// Beyond this many metres it gives no light. With none, it is as far off as the sun, nowhere weaker, and casts no shadows.
    pub range: Option<f32>,
    /// The cosines of the angles from its direction at which it starts to fade, and is gone.
    pub cone: Option<[f32; 2]>,
    /// Whether it casts shadows while it is among the nearest that do.
    pub casts_shadows: bool,
}

/// `Lamp` in `lamps.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct LampData {
    offset_and_range: Vec4,
    color_and_cone_scale: Vec4,
    direction_and_cone_bias: Vec4,
    row_and_shadow: Vec4,
}

impl Lamp {
    pub(crate) fn shines(&self) -> bool {
        let cone = self.cone.map_or(0.0, |[inner, outer]| inner + outer);
        (self.position + self.direction + self.color + cone).is_finite()
            && self.color.max_element() > 0.0
            && self.range.is_none_or(|range| range > 0.0 && range.is_finite())
    }

    /// The centre and the radius of a ball round all that it lights.
    pub(crate) fn ball(&self) -> (Vec3, f32) {
        match (self.range, self.cone) {
            (None, _) => (self.position, f32::MAX),
            (Some(range), Some([_, cosine])) if cosine > 0.5 => {
                (self.position + self.direction * range / (2.0 * cosine), range / (2.0 * cosine))
            }
            (Some(range), _) => (self.position, range),
        }
    }

    /// Each of the six views from it that its cone touches, with its projection of offsets from `eye`.
    pub(crate) fn faces(&self, eye: Vec3) -> impl Iterator<Item = (u32, Mat4)> {
        /// From a view's middle to its corners, in radians.
        const CORNER: f32 = 0.98;
        (0..6).filter_map(move |face| {
            let (forward, clip) = cube::face(face, self.position - eye);
            self.cone
                .is_none_or(|[_, outer]| forward.angle_between(self.direction) < outer.acos() + CORNER)
                .then_some((face, clip))
        })
    }

    fn pack(&self, eye: Vec3, row: usize, shadow: f32) -> LampData {
        let scale = self.cone.map_or(0.0, |[inner, outer]| (inner - outer).max(0.001).recip());
        LampData {
            offset_and_range: (self.position - eye).extend(self.range.unwrap_or(0.0)),
            color_and_cone_scale: self.color.max(Vec3::ZERO).extend(scale),
            direction_and_cone_bias: self
                .direction
                .extend(self.cone.map_or(1.0, |[_, outer]| -outer * scale)),
            row_and_shadow: Vec4::new(row as f32, shadow, 0.0, 0.0),
        }
    }
}

/// One frame's lamps. It is kept only for its allocations.
#[derive(Default)]
pub(crate) struct Clusters {
    /// The two parts of `Lamps` in `lamps.wgsl`.
    pub(crate) masks: Vec<u32>,
    pub(crate) data: Vec<LampData>,
    /// Those that cast shadows, by their rows of the map.
    pub(crate) casting: Vec<Lamp>,
}

impl Clusters {
    /// With no `aspect` it is for all that is round the camera, and each lamp is in every cluster. `counts` says whether a lamp
    /// is near enough to matter.
    pub(crate) fn fill(
        &mut self,
        lamps: &[Lamp],
        camera: &Camera,
        aspect: Option<f32>,
        casting: u32,
        counts: impl Fn(&Lamp) -> bool,
    ) {
        let (eye, clip) = (camera.position, aspect.map(|aspect| camera.clip_from_offset(aspect)));
        let mut nearest: Vec<(f32, &Lamp)> = lamps
            .iter()
            .filter(|it| it.shines() && counts(it))
            .map(|it| (it.position.distance(eye), it))
            .collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Those out of view keep their turn, or shadows would come and go as the camera turned.
        let casts = |lamp: &Lamp| lamp.casts_shadows && lamp.range.is_some();
        let first_without =
            nearest.iter().filter(|it| casts(it.1)).nth(casting as usize).map_or(f32::MAX, |it| it.0);
        let volume = clip.map(|clip| Volume::of(clip, eye, 1.0));
        nearest.retain(|(_, lamp)| volume.is_none_or(|it| it.touches_ball(lamp.ball().0, lamp.ball().1)));
        nearest.sort_by_key(|it| it.1.range.is_some());
        nearest.truncate(32 * WORDS);

        self.masks.clear();
        self.masks.resize(3 * CELLS * WORDS, 0);
        self.data.clear();
        self.casting.clear();
        let cuts = clip.map(|clip| [0, 1].map(|axis| cuts(clip.row(axis), clip.row(3))));
        for (index, &(distance, lamp)) in nearest.iter().enumerate() {
            let shadow =
                if casts(lamp) { ((first_without - distance) / HANDOVER).clamp(0.0, 1.0) } else { 0.0 };
            self.data.push(lamp.pack(eye, self.casting.len(), shadow));
            self.casting.extend((shadow > 0.0).then_some(lamp));
            let (centre, radius) = lamp.ball();
            for (axis, cell) in (0..3).flat_map(|axis| (0..CELLS).map(move |cell| (axis, cell))) {
                let touches = |cuts: &[Cuts; 2]| match axis {
                    2 => {
                        let (ahead, start) =
                            ((centre - eye).dot(camera.rotation * Vec3::NEG_Z), |cell: usize| {
                                (cell as f32 / SLICES_AN_OCTAVE).exp2() / 2.0
                            });
                        (cell == 0 || ahead + radius > start(cell))
                            && (cell == CELLS - 1 || ahead - radius < start(cell + 1))
                    }
                    _ => {
                        let past = |cut: usize| cuts[axis][cut].dot((centre - eye).extend(1.0));
                        past(cell) > -radius && past(cell + 1) < radius
                    }
                };
                self.masks[(axis * CELLS + cell) * WORDS + index / 32] |=
                    u32::from(cuts.as_ref().is_none_or(touches)) << (index % 32);
            }
        }
    }

    pub(crate) fn words(&self) -> u32 {
        self.data.len().div_ceil(32) as u32
    }
}

/// The planes between a view's columns, or its rows, and at its two edges.
type Cuts = [Vec4; CELLS + 1];

fn cuts(along: Vec4, ahead: Vec4) -> Cuts {
    std::array::from_fn(|cut| {
        let plane = along - ahead * (2.0 * cut as f32 / CELLS as f32 - 1.0);
        plane / plane.truncate().length()
    })
}
