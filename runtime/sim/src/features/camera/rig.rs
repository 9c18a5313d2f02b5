//! What a camera remembers from tick to tick.

use std::f32::consts::{E, PI, TAU};

use wirework_ecs::{Entity, Quat, Transform, Vec2, Vec3};
use wirework_graph::from_angles;

use super::look::{Freedom, angles, shortest, turn};
use super::shot::{Shot, Sway};
use super::{CameraKind, Look, Viewpoint};
use crate::cue::{Cue, CueKind};
use crate::features::characters::Character;
use crate::features::easing::{Spring, share_closed};
use crate::features::outcome::Outcome;
use crate::features::players::Player;
use crate::features::vehicles::{KMH, Vehicle};
use crate::simulation::DT;
use crate::stage::Stage;

/// A subject that is this many metres from where its velocity would have taken it has been put there.
const LEAP: f32 = 3.0;

/// A glide from one camera to another.
#[derive(Clone, Copy)]
struct Blend {
    from: Viewpoint,
    /// Where the subject was, if the first view goes on with it.
    beside: Option<Vec3>,
    seconds: f32,
}

#[derive(Default)]
pub(crate) struct Rig {
    player: u8,
    /// The tick that it has last followed, with its camera, its subject and its view.
    last: Option<(u64, Shot, Viewpoint)>,
    /// After the tick before that, and after that one.
    sways: [Sway; 2],
    blend: Option<Blend>,
    /// In degrees, and how many of those it loses a second.
    shake: [f32; 2],
    recoil: [Spring; 2],
    dip: Spring,
    /// Half turns of this are steps; and how much of a full walk they are.
    gait: f32,
    pace: f32,
    lean: f32,
    /// For how many seconds its subject has been hidden.
    blocked: f32,
}

impl Rig {
    pub(crate) fn of(player: u8) -> Rig {
        Rig { player, ..Rig::default() }
    }

    /// Moves on by the tick that has just ended, in which `pace` times as much game time passed.
    pub(crate) fn follow(&mut self, stage: &Stage, pace: f32, look: &mut Look) {
        let (shot, tick) = (Shot::after_tick(stage, self.player), stage.play.tick);
        let hearers = [0, self.player];
        let is_own = |cue: &&Cue| hearers.contains(&Player::of(&stage.world, cue.source));
        let cues = || stage.camera_cues.iter().filter(is_own).map(|cue| &cue.kind);
        if !stage.play.has_started || cues().any(|cue| *cue == CueKind::Restarted) {
            (*self, *look) = (Rig::of(self.player), Look::default());
        }
        let velocity = stage
            .bodies
            .id(shot.subject)
            .and_then(|id| stage.bodies.physics.body(id))
            .map_or(Vec3::ZERO, |it| it.velocity());
        match self.last.filter(|&(before, ..)| before + 1 == tick) {
            Some((_, old, view))
                if (old.entity, old.subject, old.camera.kind)
                    != (shot.entity, shot.subject, shot.camera.kind) =>
            {
                self.switch(stage, [&old, &shot], view, look);
            }
            Some((_, old, _)) => match old.focus().zip(shot.focus()).map(|(from, to)| to - from) {
                Some(moved) if moved.distance(velocity * DT * pace) > LEAP => self.cut(stage, &shot),
                moved => {
                    self.sways[0] = self.sways[1];
                    self.trail(stage, &shot, moved.unwrap_or_default(), velocity, DT * pace);
                }
            },
            None => self.cut(stage, &shot),
        }
        cues().for_each(|cue| self.hear(cue));
        self.jostle(stage, &shot, DT * pace, look);
        self.keep_in_sight(stage, &shot, look);
        let sway = &mut self.sways[1];
        sway.blending = self.blend.map_or(0.0, |blend| (sway.blending - DT / blend.seconds).max(0.0));
        look.freedom = Freedom {
            kind: Some(shot.camera.kind),
            placed: shot.placed.rotation,
            zoom: [shot.camera.nearest.min(1.0), shot.camera.farthest.max(1.0)]
                .map(|it| libm::logf(it.max(0.01))),
            magnification: shot.magnification(sway.aiming),
            recentres: shot.camera.kind == CameraKind::Follow && velocity.length() > 2.0,
            captures_pointer: shot.camera.captures_pointer
                && pace > 0.0
                && stage.play.ending.outcome == Outcome::Playing,
        };
        self.last = Some((tick, shot, self.drawn(stage, &shot, self.sways[1], look)));
    }

    /// The tick that it has last followed.
    pub(crate) fn tick(&self) -> Option<u64> {
        self.last.map(|(tick, ..)| tick)
    }

    /// Starts afresh from where the camera's settings have it.
    fn cut(&mut self, stage: &Stage, shot: &Shot) {
        *self = Rig { sways: [at_rest(stage, shot); 2], ..Rig::of(self.player) };
    }

    fn switch(&mut self, stage: &Stage, [old, new]: [&Shot; 2], view: Viewpoint, look: &mut Look) {
        let yaw = angles(turn(old.base(&self.sways[1]), look.turned)).x;
        self.cut(stage, new);
        *look = Look::default();
        // The player goes on facing the same way.
        let is_turned =
            matches!(new.camera.kind, CameraKind::Orbit | CameraKind::Shoulder | CameraKind::FirstPerson);
        if is_turned && new.target.is_some() && old.camera.follow == new.camera.follow {
            look.turned.x = yaw - angles(new.placed.rotation).x;
        }
        if new.camera.blend > 0.0 {
            let goes_along = old.subject == new.subject && old.camera.kind != CameraKind::Fixed;
            self.blend = Some(Blend {
                from: view,
                beside: old.target.filter(|_| goes_along).map(|it| it.position),
                seconds: new.camera.blend,
            });
            self.sways.iter_mut().for_each(|sway| sway.blending = 1.0);
        }
    }

    /// Lags behind a subject that has `moved`, swings round behind it, and widens with its speed.
    fn trail(&mut self, stage: &Stage, shot: &Shot, moved: Vec3, velocity: Vec3, dt: f32) {
        /// In seconds.
        const WIDENING_LAG: f32 = 0.3;
        let (camera, sway) = (&shot.camera, &mut self.sways[1]);
        let (lags, ahead) = (
            !matches!(camera.kind, CameraKind::Follow | CameraKind::Shoulder),
            velocity.with_y(0.0) * camera.look_ahead,
        );
        let behind = sway.lag - if lags { moved } else { Vec3::Y * moved.y };
        // However fast it falls, it stays in the picture.
        sway.lag = ahead
            + ((behind - ahead) * (1.0 - share_closed(camera.smoothing, dt)))
                .clamp_length_max(0.25 * camera.distance.max(0.0) + ahead.length());
        if let Some(heading) = heading(stage, shot) {
            let gap = shortest(heading - sway.heading);
            // Someone who walks towards the camera would otherwise chase it round for ever.
            let is_walker = stage.world.get::<Character>(shot.subject).is_some();
            let will = if is_walker { libm::cosf(gap.to_radians() / 2.0) } else { 1.0 };
            sway.heading += gap * will * will * share_closed(camera.swing, dt);
        }
        let most = dt / camera.aim_seconds.max(1e-3);
        sway.aiming += (camera.wanted_aim() - sway.aiming).clamp(-most, most);
        let widens = !matches!(camera.kind, CameraKind::TopDown | CameraKind::Fixed) && !camera.orthographic;
        let wanted =
            if widens { camera.wider_at_speed * rush(stage, shot.subject).clamp(0.0, 1.0) } else { 0.0 };
        sway.widening += (wanted - sway.widening) * share_closed(WIDENING_LAG, dt);
    }

    fn hear(&mut self, cue: &CueKind) {
        match *cue {
            CueKind::Shake { strength, seconds } if strength > self.shake[0] && seconds > 0.0 => {
                self.shake = [strength.min(45.0), strength.min(45.0) / seconds];
            }
            CueKind::Recoil(by) => {
                (0..2).for_each(|axis| self.recoil[axis].speed += kick(by[axis].clamp(-90.0, 90.0), RECOIL))
            }
            _ => {}
        }
    }

    /// Shakes, recoil, and a walker's bob, dip and lean.
    fn jostle(&mut self, stage: &Stage, shot: &Shot, dt: f32, look: &Look) {
        /// In Hz: two for each of pitch, yaw and roll, which never come round together.
        const SHAKES: [[f32; 2]; 3] = [[11.3, 7.1], [9.7, 13.9], [5.9, 8.9]];
        /// In metres; the speed in m/s at which the dip is as set; and in rad/s.
        const STEP: f32 = 1.9;
        const JUMP_LANDING: f32 = 7.0;
        const DIP: f32 = 14.0;
        let (camera, sway) = (&shot.camera, &mut self.sways[1]);
        let time = (stage.play.tick % 36_000) as f32 * DT;
        let tremor = Vec3::from_array(
            SHAKES.map(|rates| rates.map(|rate| libm::sinf(TAU * (rate * time).fract())).iter().sum()),
        );
        sway.jolt = tremor * (self.shake[0] * camera.shake / 2.0);
        self.shake[0] = (self.shake[0] - self.shake[1] * DT).max(0.0);
        self.recoil.iter_mut().for_each(|it| it.settle(RECOIL, DT));
        sway.recoil = Vec2::from(self.recoil.map(|it| it.value));

        let walker = stage.character_view(shot.subject).zip(stage.world.get::<Character>(shot.subject));
        let Some((view, character)) = walker.filter(|_| camera.kind == CameraKind::FirstPerson && dt > 0.0)
        else {
            sway.jolt.z += self.lean;
            return;
        };
        let velocity =
            if view.ground.is_some() { view.own_velocity / character.speed.max(0.1) } else { Vec3::ZERO };
        let (right, easing) = (turn(shot.placed.rotation, look.turned) * Vec3::X, share_closed(0.12, dt));
        self.pace += (velocity.length().min(1.5) - self.pace) * easing;
        self.lean += (-velocity.dot(right).clamp(-1.0, 1.0) * camera.lean - self.lean) * easing;
        self.gait = (self.gait + PI * velocity.length() * character.speed * dt / STEP) % TAU;
        self.dip.speed -=
            view.landed.map_or(0.0, |speed| kick(camera.landing_dip * (speed / JUMP_LANDING).min(2.0), DIP));
        self.dip.settle(DIP, dt);
        let stride = Vec3::new(0.6 * libm::sinf(self.gait), libm::sinf(2.0 * self.gait), 0.0);
        sway.bob = stride * (camera.bob * self.pace) + Vec3::Y * self.dip.value;
        sway.jolt.z += self.lean;
    }

    fn keep_in_sight(&mut self, stage: &Stage, shot: &Shot, look: &Look) {
        /// In seconds: how long seeing through is given to do, and the lags of lifting, pulling in and letting out.
        const PATIENCE: f32 = 0.2;
        const LAGS: [f32; 3] = [0.25, 0.08, 0.35];
        let (way, sway) = (shot.way_to_see(stage, &self.sways[1], look), &mut self.sways[1]);
        self.blocked = if way.is_some() { self.blocked + DT } else { 0.0 };
        let is_avoiding = sway.lift > 1.0 || sway.pull > 0.02 || shot.camera.see_through == 0.0;
        let [lift, pull] = way.filter(|_| is_avoiding || self.blocked > PATIENCE).unwrap_or_default();
        sway.lift += (lift - sway.lift) * share_closed(LAGS[0], DT);
        sway.pull += (pull - sway.pull) * share_closed(if pull > sway.pull { LAGS[1] } else { LAGS[2] }, DT);
    }

    /// The sway at a fraction of the way through the last tick, unless it has yet to see this camera at about this time.
    fn sway(&self, stage: &Stage, shot: &Shot, fraction: f32) -> Sway {
        match self.last {
            Some((tick, old, _))
                if old.entity == shot.entity && (tick..=tick + 1).contains(&stage.play.tick) =>
            {
                self.sways[0].lerp(self.sways[1], fraction)
            }
            _ => at_rest(stage, shot),
        }
    }

    fn drawn(&self, stage: &Stage, shot: &Shot, sway: Sway, look: &Look) -> Viewpoint {
        let mut view = steady(stage, shot, &sway, look);
        view.position += view.rotation * sway.bob;
        if sway.jolt != Vec3::ZERO {
            view.rotation *= from_angles(sway.jolt);
        }
        let Some(Blend { mut from, beside, .. }) = self.blend.filter(|_| sway.blending > 0.0) else {
            return view;
        };
        from.position += beside.zip(shot.target).map_or(Vec3::ZERO, |(then, now)| now.position - then);
        let done = 1.0 - sway.blending;
        view.blended_from(&from, done * done * (3.0 - 2.0 * done))
    }

    /// The view that is drawn, a fraction of the way through the last tick, with each entity where `place` says.
    pub(crate) fn viewpoint(
        &self,
        stage: &Stage,
        look: &Look,
        fraction: f32,
        place: &dyn Fn(Entity) -> Option<Transform>,
    ) -> Viewpoint {
        let shot = Shot::of(&stage.world, self.player, place);
        self.drawn(stage, &shot, self.sway(stage, &shot, fraction), look)
    }

    /// After the last tick: the view that is aimed with, and the yaw and pitch that the player means by it.
    pub(crate) fn aim(&self, stage: &Stage, look: &Look) -> (Viewpoint, Vec2) {
        let shot = Shot::after_tick(stage, self.player);
        let sway = self.sway(stage, &shot, 1.0);
        (steady(stage, &shot, &sway, look), angles(turn(shot.base(&sway), look.turned)))
    }

    /// A look that gives some yaw and pitch, and for a camera that the player moves, comes from a point.
    pub(crate) fn look_for(&self, stage: &Stage, mut look: Look, view: Vec2, from: Option<Vec3>) -> Look {
        let kind = Shot::after_tick(stage, self.player).camera.kind;
        look.turned = Vec2::ZERO;
        if !matches!(kind, CameraKind::TopDown | CameraKind::Fixed) {
            look.turned = view - self.aim(stage, &look).1;
        }
        if matches!(kind, CameraKind::TopDown | CameraKind::Fly) {
            let view = self.aim(stage, &look).0;
            look.moved +=
                from.filter(|_| view.parallel.is_none()).map_or(Vec3::ZERO, |from| from - view.position);
        }
        look
    }
}

/// In rad/s.
const RECOIL: f32 = 16.0;

/// The speed that takes a spring of some rate out to `peak`.
fn kick(peak: f32, rate: f32) -> f32 {
    peak * rate * E
}

fn steady(stage: &Stage, shot: &Shot, sway: &Sway, look: &Look) -> Viewpoint {
    let (view, pivot) = shot.frame(sway, look);
    Viewpoint { position: shot.above_ground(stage, [pivot, view.position]), ..view }
}

fn at_rest(stage: &Stage, shot: &Shot) -> Sway {
    Sway {
        heading: heading(stage, shot).unwrap_or_default(),
        aiming: shot.camera.wanted_aim(),
        ..Sway::default()
    }
}

/// The yaw of the way that a subject faces, unless that is nearly straight up or down.
fn heading(stage: &Stage, shot: &Shot) -> Option<f32> {
    let rotation: Quat = shot.target?.rotation;
    let forward = rotation * stage.world.get::<Vehicle>(shot.subject).map_or(Vec3::NEG_Z, Vehicle::forward);
    (forward.y.abs() < 0.95).then(|| libm::atan2f(-forward.x, -forward.z).to_degrees())
}

/// How much of a sprint, or of its top speed, a subject has.
fn rush(stage: &Stage, subject: Entity) -> f32 {
    let walking =
        stage.character_view(subject).zip(stage.world.get::<Character>(subject)).map(|(view, it)| {
            (view.own_velocity.with_y(0.0).length() - it.speed) / (it.speed * (it.sprint - 1.0)).max(1.0)
        });
    let driving = stage.vehicle_view(subject).zip(stage.world.get::<Vehicle>(subject));
    walking.or(driving.map(|(view, it)| view.speed * KMH / it.top_speed.max(1.0))).unwrap_or_default()
}
