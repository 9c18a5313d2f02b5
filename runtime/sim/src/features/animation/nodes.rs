//! The nodes that play clips, read bones and make ragdolls.

use std::sync::Arc;

use wirework_ecs::{Entity, Quat, Text, Vec3};
use wirework_graph::{Call, Library, Optional, Refusal, nodes, suggest};

use super::playing::Playing;
use super::sockets::bone_place;
use super::takes::{ClipMode, Order};
use super::{Animator, Limp, Poser, Socket};
use crate::features::hierarchy::{check_parent, upwards};
use crate::features::models::{Clip, Rig, Shown};
use crate::stage::Stage;

/// Those that name a clip.
pub(crate) const CLIP_NODES: [&str; 5] =
    ["play_clip", "play_clip_and_wait", "keep_playing", "stop_clip", "clip_state"];

impl Stage {
    /// The entity at or below one that has a Model, and its rig.
    fn rig_within(&self, entity: Entity) -> Result<(Entity, Arc<Rig>), Refusal> {
        let shown = Shown::within(&self.world, &self.game.names.models, entity);
        shown.map(|it| (it.entity, it.rig)).ok_or_else(|| self.lacks(entity, "Model"))
    }

    /// What is playing on a model. One that has no Animator gets one that picks no clips by itself.
    pub(super) fn animate(&mut self, entity: Entity) -> &mut Playing {
        if self.world.get::<Animator>(entity).is_none() {
            self.world.insert(entity, Animator { automatic: false, ..Animator::default() });
        }
        self.play.animations.playing.entry(entity).or_default()
    }

    pub(super) fn start_take(&mut self, entity: Entity, order: Order, clip: &Clip) -> i32 {
        let number = self.play.animations.started;
        self.play.animations.started = number.wrapping_add(1);
        self.animate(entity).takes.start(number, order, clip)
    }

    fn playing_within(&mut self, entity: Entity) -> Option<(&mut Playing, Arc<Rig>)> {
        let (entity, rig) = self.rig_within(entity).ok()?;
        Some((self.play.animations.playing.get_mut(&entity)?, rig))
    }
}

fn clip_of<'a>(rig: &'a Rig, name: &str) -> Result<&'a Clip, Refusal> {
    rig.clip(name).ok_or_else(|| Refusal(rig.clips.lacks(name)))
}

fn bone_of(rig: &Rig, name: &str) -> Result<usize, Refusal> {
    rig.bone(name)
        .ok_or_else(|| Refusal(format!("there is no bone `{name}`; {}", suggest(name, rig.bone_names()))))
}

/// The inputs that the nodes which play a clip share.
struct Asked(Entity, Text, ClipMode, f32, Optional<f32>, Optional<Text>);

impl Asked {
    fn start(self, stage: &mut Stage) -> Result<i32, Refusal> {
        let Asked(entity, clip, mode, speed, fade, bone) = self;
        let ((entity, rig), bone) = (stage.rig_within(entity)?, bone.0.unwrap_or_default());
        let clip = clip_of(&rig, &clip)?;
        (!bone.is_empty()).then(|| bone_of(&rig, &bone)).transpose()?;
        let usual = stage.world.get::<Animator>(entity).map_or(Animator::default().fade, |it| it.fade);
        let (bone, fade) = (bone.to_lowercase().into(), fade.0.unwrap_or(usual).max(0.0));
        Ok(stage.start_take(
            entity,
            Order { clip: clip.name.clone(), bone, mode, speed: speed.clamp(-1000.0, 1000.0), fade },
            clip,
        ))
    }

    /// The same for a lasting node, which starts it only when it first runs.
    fn start_once(self, call: &mut Call<'_, Stage>) -> Result<i32, Refusal> {
        let number = if call.is_first() { self.start(call.host)? } else { 0 };
        call.at_first(0, number)
    }
}

fn goes_on(stage: &mut Stage, entity: Entity, number: i32) -> bool {
    stage
        .playing_within(entity)
        .is_some_and(|(playing, rig)| playing.takes.get(number).is_some_and(|it| it.goes_on(&rig)))
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Animation", call;
        /// Fades a clip in on an entity's Model, or on the first below it. With a `bone`, such as `spine`, it moves only that and
        /// what is below it, over whatever else plays. A `speed` under 0 plays it backwards.
        #[also = "play_animation play_montage animate cross_fade layer"]
        #[example = "play_clip(self, \"attack\", bone: \"spine\")"]
        Step play_clip(entity: Entity, clip: Text; mode: ClipMode = ClipMode::Once, speed: f32 = 1.0, fade: Optional<f32>, bone: Optional<Text>) {
            Asked(entity, clip, mode, speed, fade, bone).start(call.host)?;
        }
        /// Plays a clip as `play_clip` does, and waits until it has ended or another has taken its place.
        #[also = "await_animation play_montage"]
        #[example = "play_clip_and_wait(self, \"wave\")"]
        Lasting play_clip_and_wait(entity: Entity, clip: Text; holds: bool = false, speed: f32 = 1.0, fade: Optional<f32>, bone: Optional<Text>) {
            let number = Asked(entity, clip, if holds { ClipMode::Hold } else { ClipMode::Once }, speed, fade, bone).start_once(call)?;
            if goes_on(call.host, entity, number) {
                call.go_on()?;
            }
        }
        /// Plays a clip for as long as this waits, which is until another takes its place. In a state's `enter` it is that state's
        /// clip, since leaving the state cancels the wait.
        #[also = "state_clip state_animation loop_animation"]
        #[example = "keep_playing(self, \"aim\")"]
        Lasting keep_playing(entity: Entity, clip: Text; mode: ClipMode = ClipMode::Loop, speed: f32 = 1.0, fade: Optional<f32>, bone: Optional<Text>) {
            let number = Asked(entity, clip, mode, speed, fade, bone).start_once(call)?;
            if call.host.playing_within(entity).is_some_and(|(playing, _)| playing.takes.renew(number)) {
                call.go_on()?;
            }
        }
        /// Fades out a clip that a graph has started, or with none, all of them.
        #[also = "stop_animation stop_montage"]
        Step stop_clip(entity: Entity; clip: Optional<Text>, fade: Optional<f32>) {
            let (_, rig) = call.host.rig_within(entity)?;
            let clip = clip.0.map(|name| clip_of(&rig, &name)).transpose()?;
            if let Some((playing, _)) = call.host.playing_within(entity) {
                playing.takes.stop(clip.map(|it| it.name.as_str()), fade.0);
            }
        }
        /// Whether a clip that a graph has started has yet to end; how many `seconds` into it it is; and its `length`.
        #[also = "is_playing animation_time current_animation"]
        #[example = "clip_state(self, \"attack\").playing"]
        Pure clip_state(entity: Entity, clip: Text) => (playing: bool, seconds: f32, length: f32) {
            let (entity, rig) = call.host.rig_within(entity)?;
            let (clip, playing) = (clip_of(&rig, &clip)?, call.host.play.animations.playing.get(&entity));
            let take = playing.and_then(|it| it.takes.0.iter().rfind(|it| it.order.clip == clip.name));
            (take.is_some_and(|it| it.goes_on(&rig)), take.map_or(0.0, |it| it.time[1]), clip.duration)
        }
        /// Where in the world a bone is; and how it is turned, which at rest is as its entity is.
        #[also = "get_socket_location bone_position joint"]
        #[example = "bone_place(self, \"head\").position"]
        Pure bone_place(entity: Entity, bone: Text) => (position: Vec3, rotation: Quat) {
            let (stage, mut poser) = (&*call.host, Poser::default());
            let shown = Shown::within(&stage.world, &stage.game.names.models, entity).ok_or_else(|| stage.lacks(entity, "Model"))?;
            let (node, place) = (bone_of(&shown.rig, &bone)?, stage.placement(shown.entity)?);
            let (at, turn) = bone_place(&shown, stage.pose(&shown, 1.0, &|it| stage.world.world_transform(it), &mut poser), node);
            call.spend(shown.rig.model().nodes.len())?;
            (place.transform_point(at), place.rotation * turn)
        }
        /// Makes an entity a child of another's Model, and keeps it on one of its bones, as a Socket does.
        #[also = "attach_to_component equip hold socket"]
        #[example = "attach_to_bone(self, find_player(), \"right_hand\")"]
        Step attach_to_bone(entity: Entity, to: Entity, bone: Text; offset: Vec3 = Vec3::ZERO, rotation: Optional<Quat>) {
            call.host.check_alive(entity)?;
            let (parent, rig) = call.host.rig_within(to)?;
            bone_of(&rig, &bone)?;
            check_parent(call, parent)?;
            call.host.world.set_parent(entity, Some(parent))?;
            call.host.world.insert(entity, Socket { bone, offset, rotation: rotation.0.unwrap_or_default() });
        }
        /// Makes a person a ragdoll, or any other Character tumble, and flings it at a `velocity` in metres a second.
        #[also = "ragdoll simulate_physics die collapse"]
        #[example = "go_limp(self, velocity: vec3(0, 2, 4))"]
        Step go_limp(entity: Entity; velocity: Vec3 = Vec3::ZERO) {
            call.host.check_alive(entity)?;
            call.host.go_limp(entity, velocity)?;
        }
        /// Has what is limp get up where it lies, and waits until it stands.
        #[also = "stand_up recover end_ragdoll"]
        Lasting get_up(entity: Entity) {
            let mut number = None;
            if call.is_first() {
                call.host.check_alive(entity)?;
                call.host.world.remove::<Limp>(entity);
                number = call.host.ragdoll_of(entity).and_then(|it| call.host.raise(it));
            }
            let (number, is_limp) = (call.at_first(0, number.unwrap_or(-1))?, call.host.world.get::<Limp>(entity).is_some());
            if !is_limp && (goes_on(call.host, entity, number) || call.host.playing_within(entity).is_some_and(|it| it.0.ragdoll.is_some())) {
                call.go_on()?;
            }
        }
        /// The limp entity that a limb of a ragdoll belongs to. For anything else, it is the entity itself.
        #[also = "ragdoll_owner"]
        Pure whole_of(limb: Entity) -> Entity {
            call.spend(call.host.play.animations.playing.len())?;
            call.host.owner_of_limb(limb).unwrap_or(limb)
        }
        /// Whether an entity is limp, or is below one that is.
        #[also = "is_ragdoll"]
        #[reads = "Limp"]
        Pure is_limp(entity: Entity) -> bool { upwards(&call.host.world, entity).any(|it| call.host.world.get::<Limp>(it).is_some()) }
    }
}
