//! A joint during a step: its rows, worked out again from where its bodies are in each substep.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use super::link::{Link, Six, add_scaled, halves, six};
use super::row::{Drive, Row, UNLIMITED};
use crate::Pose;
use crate::joint::{JointKind, JointSettings, JointState, MAX_ROWS, Motor, Regime};

/// The give of what is rigid, as a share of how readily its two bodies move; and the share of its error that a substep
/// takes out.
const RIGID: (f64, f64) = (3e-5, 0.5);
/// The same for a joint that closes a ring. It is solved in turns with the rest, and would ring if it were as hard.
const CLOSING: (f64, f64) = (0.2, 0.15);
/// The speed at which a motor makes for its target, for each metre or radian that it is off, in 1/s.
const APPROACH: f64 = 20.0;
/// In radians, for a ball joint whose twist is limited or driven. Twist has no meaning once the axes are opposed.
const WIDEST_SWING: f64 = 150_f64.to_radians();
/// A motor this near its target, in metres or radians, lets its bodies sleep.
const ARRIVED: f32 = 1e-3;

#[derive(Clone)]
pub(super) struct Tie {
    pub slot: u32,
    pub settings: JointSettings,
    /// Its own body, and the other.
    pub links: [usize; 2],
    /// Which of the two is nearer the root of its tree.
    pub parent: usize,
    pub closes_ring: bool,
    /// From each one's centre of mass.
    pub frames: [Pose; 2],
    /// The first is that of its position.
    pub rows: [Row; MAX_ROWS],
    pub count: usize,
    pub position: f32,
    /// How far its limits have moved in this step.
    pub reeled: f64,
    /// From each body's centre to its frame.
    arms: [DVec3; 2],
    /// The sizes of the linear and the angular impulses of the substeps so far, added up.
    pub borne: [f64; 2],
    pub is_broken: bool,
    /// What `system` keeps: a Cholesky factor with its diagonal inverted, and that factor's inverse times the parent's answer.
    pub factor: [Six; MAX_ROWS],
    pub gain: [Six; MAX_ROWS],
}

/// Where a joint's frames are.
struct Geometry {
    arms: [DVec3; 2],
    /// The axes of each frame.
    own: DMat3,
    other: DMat3,
    /// From the other frame to its own.
    offset: DVec3,
    /// The speed that turning adds to that, over a substep.
    curve: DVec3,
    /// Its own frame's rotation in the other's, the short way round.
    turn: DQuat,
}

impl Geometry {
    fn new(frames: &[Pose; 2], links: [&Link; 2], h: f64) -> Self {
        /// In radians a substep, squared. Beyond it, a chord is no guide to an arc.
        const FASTEST: f64 = 0.25;
        let rotations = links.map(|link| link.rotation.as_dquat().normalize());
        let arms = [0, 1].map(|side| rotations[side] * frames[side].position.as_dvec3());
        let [own, other] = [0, 1].map(|side| rotations[side] * frames[side].rotation.as_dquat().normalize());
        let [inwards, outwards] = [0, 1].map(|side| {
            let spin = halves(&links[side].before).1;
            if spin.length_squared() * h * h < FASTEST {
                spin.cross(spin.cross(arms[side]))
            } else {
                DVec3::ZERO
            }
        });
        let turn = other.conjugate() * own;
        Self {
            arms,
            own: DMat3::from_quat(own),
            other: DMat3::from_quat(other),
            offset: links[0].position + arms[0] - links[1].position - arms[1],
            curve: (inwards - outwards) * (h / 2.0),
            turn: if turn.w < 0.0 { -turn } else { turn },
        }
    }

    /// The offset along a direction. If that is `carried` by the other body, it turns with it.
    fn along(&self, way: DVec3, is_carried: bool) -> Row {
        let arm = if is_carried { self.arms[1] + self.offset } else { self.arms[1] };
        let jacobian = [six(way, self.arms[0].cross(way)), six(-way, way.cross(arm))];
        Row { jacobian, position: self.offset.dot(way), curve: self.curve.dot(way), ..Row::default() }
    }
}

fn about(axis: DVec3, angle: f64) -> Row {
    Row { jacobian: [six(DVec3::ZERO, axis), six(DVec3::ZERO, -axis)], position: angle, ..Row::default() }
}

impl Tie {
    pub(super) fn new(
        slot: u32,
        settings: JointSettings,
        state: &JointState,
        links: [usize; 2],
        frames: [Pose; 2],
    ) -> Self {
        let rows = std::array::from_fn(|i| Row {
            impulse: state.impulses[i].into(),
            regime: state.regimes[i],
            ..Row::default()
        });
        let (arms, borne, factor, gain) = Default::default();
        Self {
            slot,
            settings,
            links,
            parent: 0,
            closes_ring: false,
            frames,
            rows,
            count: 0,
            position: state.position,
            reeled: 0.0,
            arms,
            borne,
            is_broken: false,
            factor,
            gain,
        }
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows[..self.count]
    }

    pub(super) fn rows_mut(&mut self) -> &mut [Row] {
        &mut self.rows[..self.count]
    }

    /// Takes its position from where its bodies are now.
    fn measure(&mut self, at: &Geometry) {
        let relative =
            Pose { position: (at.other.transpose() * at.offset).as_vec3(), rotation: at.turn.as_quat() };
        self.position = self.settings.kind.position(relative, self.position);
    }

    pub(super) fn remeasure(&mut self, links: &[Link], h: f64) {
        self.measure(&Geometry::new(&self.frames, self.links.map(|link| &links[link]), h));
    }

    /// Makes its rows for a substep. They keep their impulses and their regimes.
    pub(super) fn place(&mut self, links: &[Link], h: f64) {
        let ends = self.links.map(|link| &links[link]);
        let at = Geometry::new(&self.frames, ends, h);
        self.measure(&at);
        let (position, axis) = (f64::from(self.position), at.other.x_axis);
        let limits = self.settings.limits.map_or(UNLIMITED, |limits| limits.map(f64::from));
        // Seen from limits that move, it is the joint that does.
        let reel = f64::from(self.settings.reel);
        let (position, drive) = (position - self.reeled, self.drive(&at, ends, h));
        self.reeled += reel * h;
        let main = |row: Row| Row {
            position,
            limits,
            drive: Drive { speed: drive.speed - reel, ..drive },
            curve: row.curve - reel,
            ..row
        };
        let [x, y, z] = DVec3::AXES.map(|way| at.along(way, false));
        let squared = |i: usize| about(at.other.col(i), 2.0 * at.turn.xyz()[i]);
        let rows: &[Row] = match self.settings.kind {
            JointKind::Fixed => &[squared(0), squared(1), squared(2), x, y, z],
            JointKind::Hinge => {
                let [tilt, lean] =
                    [1, 2].map(|i| about(at.other.col(i), axis.cross(at.own.x_axis).dot(at.other.col(i))));
                &[main(about(axis, 0.0)), tilt, lean, x, y, z]
            }
            JointKind::Slider => {
                let [ahead, up, across] = [0, 1, 2].map(|i| at.along(at.other.col(i), true));
                &[main(ahead), up, across, squared(0), squared(1), squared(2)]
            }
            JointKind::Ball { swing } => {
                let [twist, swing, sway] = self.ball_rows(&at, swing, h);
                &[main(twist), swing, sway, x, y, z]
            }
            JointKind::Distance => {
                let [length, first, second] = self.distance_rows(&at, ends, h);
                &[main(length), first, second]
            }
        };
        (self.count, self.arms) = (rows.len(), at.arms);
        let (give, correction) = if self.closes_ring { CLOSING } else { RIGID };
        for (old, new) in self.rows.iter_mut().zip(rows) {
            let readiness = |side: usize| {
                let ((linear, angular), [moving, turning]) =
                    (halves(&new.jacobian[side]), ends[side].lightness);
                linear.length_squared() * moving + angular.length_squared() * turning
            };
            *old = Row {
                give: give * (readiness(0) + readiness(1)),
                correction,
                impulse: old.impulse,
                regime: old.regime,
                ..*new
            };
            if self.is_broken {
                old.let_go();
            }
            old.normalise();
        }
    }

    fn friction(&self, h: f64) -> Drive {
        Drive { strength: f64::from(self.settings.friction) * h, ..Drive::default() }
    }

    fn drive(&self, at: &Geometry, ends: [&Link; 2], h: f64) -> Drive {
        let motor = |speed: f64, strength: f32| Drive { speed, give: 0.0, strength: f64::from(strength) * h };
        match self.settings.motor {
            Motor::Off => self.friction(h),
            Motor::Speed { speed, strength } => motor(speed.into(), strength),
            Motor::Target { position, speed, strength } => motor(
                (f64::from(position - self.position) * APPROACH).clamp((-speed).into(), speed.into()),
                strength,
            ),
            Motor::Spring { position, frequency, damping_ratio } => {
                let rate = TAU * f64::from(frequency);
                let drag = 2.0 * f64::from(damping_ratio) + h * rate;
                let give = self.readiness(at, ends) / (h * rate * drag);
                Drive {
                    speed: f64::from(position - self.position) * rate / drag,
                    give,
                    strength: f64::INFINITY,
                }
            }
        }
    }

    /// The inverse of the mass, or of the moment of inertia about the joint, that a spring has to move.
    fn readiness(&self, at: &Geometry, ends: [&Link; 2]) -> f64 {
        let axis = at.other.x_axis;
        let of = |side: usize| {
            let (moving, turning) = (ends[side].lightness[0], axis.dot(ends[side].inverse_inertia * axis));
            match self.settings.kind {
                JointKind::Hinge | JointKind::Ball { .. } if turning > 0.0 => {
                    (turning.recip() + at.arms[side].cross(axis).length_squared() / moving).recip()
                }
                JointKind::Hinge | JointKind::Ball { .. } => 0.0,
                _ => moving,
            }
        };
        of(0) + of(1)
    }

    /// Its twist, its swing, and the way round that its swing can go.
    fn ball_rows(&self, at: &Geometry, most: Option<f32>, h: f64) -> [Row; 3] {
        let (own, other) = (at.own.x_axis, at.other.x_axis);
        let (across, cosine) = (other.cross(own), other.dot(own));
        let swing = libm::atan2(across.length(), cosine);
        let minds_twist = self.settings.limits.is_some() || self.settings.motor != Motor::Off;
        let most =
            most.map_or(f64::INFINITY, f64::from).min(if minds_twist { WIDEST_SWING } else { f64::INFINITY });
        let free = |axis: DVec3, angle: f64, most: f64| Row {
            limits: [f64::NEG_INFINITY, most],
            drive: self.friction(h),
            ..about(axis, angle)
        };
        let halfway = (own + other).normalize_or(other);
        let twist = about(halfway / ((1.0 + cosine).max(0.1) / 2.0).sqrt(), 0.0);
        match across.try_normalize().filter(|_| swing > most / 2.0) {
            _ if most == 0.0 => {
                let [tilt, lean] = [1, 2].map(|i| about(at.other.col(i), across.dot(at.other.col(i))));
                [twist, tilt, lean]
            }
            Some(way) => [twist, free(way, swing, most), free(halfway.cross(way), 0.0, f64::INFINITY)],
            // Far from its limit, the way that it leans can change too fast to follow.
            None => {
                let way = at.other.y_axis.reject_from_normalized(halfway).normalize_or(at.other.z_axis);
                [twist, free(way, 0.0, f64::INFINITY), free(halfway.cross(way), 0.0, f64::INFINITY)]
            }
        }
    }

    /// Its length; and two dampers across it, which act only on a light bead on a rope that is too taut for substeps.
    fn distance_rows(&self, at: &Geometry, ends: [&Link; 2], h: f64) -> [Row; 3] {
        /// In metres.
        const SHORTEST: f64 = 0.01;
        let (way, length) = (at.offset.normalize_or(DVec3::NEG_Y), at.offset.length().max(SHORTEST));
        let stiffness = h * self.rows[0].impulse.abs() / length;
        let damping = stiffness - (2.0 * (ends[0].lightness[0] + ends[1].lightness[0])).recip();
        let drive = if damping > 0.0 {
            Drive { speed: 0.0, give: damping.recip(), strength: f64::INFINITY }
        } else {
            Drive::default()
        };
        let (first, second) = way.any_orthonormal_pair();
        let [first, second] =
            [first, second].map(|way| Row { limits: UNLIMITED, drive, curve: 0.0, ..at.along(way, false) });
        let sideways = [&first, &second].map(|row| row.speed(&ends[0].before, &ends[1].before));
        let squared = sideways[0] * sideways[0] + sideways[1] * sideways[1];
        let mut row = at.along(way, false);
        row.curve +=
            if squared * h * h < 0.25 * length * length { squared * h / (2.0 * length) } else { 0.0 };
        [row, first, second]
    }

    /// What its impulses, with any changes on trial, come to on one body.
    pub(super) fn impulse_on(&self, side: usize) -> Six {
        let mut sum = [0.0; 6];
        self.rows()
            .iter()
            .for_each(|row| add_scaled(&mut sum, &row.jacobian[side], row.impulse + row.change));
        sum
    }

    /// The sizes of its linear impulse, and of its angular one about its own frame.
    pub(super) fn load(&self) -> [f64; 2] {
        let (linear, angular) = halves(&self.impulse_on(0));
        [linear.length(), (angular - self.arms[0].cross(linear)).length()]
    }

    /// Gives its bodies the last substep's impulses again.
    pub(super) fn start_warm(&mut self, links: &mut [Link]) {
        (0..2).for_each(|side| links[self.links[side]].kick(&self.impulse_on(side)));
    }

    /// Tells its bodies how hard it is pulling.
    pub(super) fn stiffen(&self, links: &mut [Link], h: f64) {
        let pull = h * halves(&self.impulse_on(0)).0.length();
        for (&link, arm) in self.links.iter().zip(self.arms) {
            let (way, length) = (arm.normalize_or_zero(), arm.length());
            let across = DMat3::IDENTITY - DMat3::from_cols(way * way.x, way * way.y, way * way.z);
            links[link].stiffness += across * (pull * length);
        }
    }

    /// Whether its motor has somewhere to go.
    pub(super) fn is_driving(&self) -> bool {
        self.settings.reel != 0.0
            || !matches!(self.rows[0].regime, Regime::Low | Regime::High)
                && match self.settings.motor {
                    Motor::Speed { speed, strength } => speed != 0.0 && strength > 0.0,
                    Motor::Target { position, speed, strength } => {
                        (position - self.position).abs() > ARRIVED && speed > 0.0 && strength > 0.0
                    }
                    Motor::Off | Motor::Spring { .. } => false,
                }
    }
}
