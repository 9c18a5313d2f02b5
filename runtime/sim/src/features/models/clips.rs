//! A rig's clips: its own, borrowed and cut; and which of them their names say are for walking, jumping and so on.

use std::sync::{Arc, OnceLock};

use wirework_assets::model::{self, Imported, Pose};
use wirework_assets::skeleton::{Humanoid, Stride, retarget, words};
use wirework_ecs::{Text, Vec3};
use wirework_graph::suggest;

use super::{ClipSettings, ModelSettings, Rig};

/// What a clip can be for. The four ways of walking, and of running, are forward, back, left and right.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Idle,
    Jump,
    Fall,
    Crouch,
    CrouchWalk,
    GetUp,
    GetUpFront,
    Walk,
    Run = Purpose::Walk as isize + 4,
}

/// The field of an Animator for each purpose.
pub(super) const FIELDS: [&str; WORDINGS.len()] = [
    "idle",
    "jump",
    "fall",
    "crouch",
    "crouch_walk",
    "get_up",
    "get_up_front",
    "walk",
    "walk_back",
    "walk_left",
    "walk_right",
    "run",
    "run_back",
    "run_left",
    "run_right",
];
/// For each purpose, from the best to the worst: the beginnings of words that a clip's name must all have.
const WORDINGS: [&[&str]; 15] = [
    &["idle", "breath", "survey", "stand"],
    &["jump idle", "jump loop", "jump"],
    &["falling", "fall", "air"],
    &["crouch idle", "crouch"],
    &["crouch walk", "sneak"],
    &["get up back", "lie stand up", "get up", "stand up"],
    &["get up front", "get up belly"],
    &["walk"],
    &["walk back"],
    &["walk left", "strafe left"],
    &["walk right", "strafe right"],
    &["run", "jog", "sprint"],
    &["run back", "jog back"],
    &["run left", "jog left"],
    &["run right", "jog right"],
];
/// A name with one of these is for nothing whose wording lacks it.
const TELLING: [&str; 14] = [
    "walk", "run", "jump", "crouch", "back", "left", "right", "front", "sit", "lie", "up", "turn", "attack",
    "death",
];

/// An animation of a [`Rig`].
#[derive(Clone)]
pub struct Clip {
    /// It is unique in its rig, in any letter case.
    pub name: Text,
    /// In seconds.
    pub duration: f32,
    /// Each moment's name, and its seconds from the start.
    pub marks: Vec<(Text, f32)>,
    source: Arc<model::Clip>,
    /// Where in that it starts.
    from: f32,
    stride: OnceLock<Stride>,
}

pub(crate) struct Clips {
    pub all: Vec<Clip>,
    pub faults: Vec<String>,
    /// By purpose.
    found: [Option<usize>; WORDINGS.len()],
}

impl Clip {
    fn of(name: &str, source: Arc<model::Clip>) -> Clip {
        let marks = source.marks.iter().map(|(name, time)| (name.as_str().into(), *time)).collect();
        Clip {
            name: name.into(),
            duration: source.duration,
            marks,
            source,
            from: 0.0,
            stride: OnceLock::new(),
        }
    }

    fn cut(&self, settings: &ClipSettings) -> Result<Clip, String> {
        let (from, to) =
            (settings.from.unwrap_or(0.0), settings.to.unwrap_or(self.duration).min(self.duration));
        if !(from >= 0.0 && (from < to || from == 0.0 && to == 0.0)) {
            return Err(format!(
                "`{}` would last no time, as `{}` is {:.2} s long",
                settings.name, self.name, self.duration
            ));
        }
        let kept = self
            .marks
            .iter()
            .map(|(name, time)| (name.clone(), time - from))
            .chain(settings.marks.iter().cloned());
        let marks = kept.filter(|mark| (0.0..=to - from).contains(&mark.1)).collect();
        let (name, source, stride) = (settings.name.clone(), self.source.clone(), OnceLock::new());
        Ok(Clip { name, duration: to - from, marks, source, from: self.from + from, stride })
    }

    /// Where it begins on its file's own timeline, in seconds.
    pub fn start(&self) -> f32 {
        self.source.start + self.from
    }

    pub(crate) fn stride(&self, rig: &Rig) -> &Stride {
        self.stride_on((rig.model(), rig.body.as_ref()))
    }

    fn stride_on(&self, (model, body): (&model::Model, Option<&Humanoid>)) -> &Stride {
        self.stride
            .get_or_init(|| Stride::of(model, body, &self.source, self.from..self.from + self.duration))
    }

    pub(crate) fn sample(&self, rig: &Rig, time: f32, pose: &mut Pose) {
        pose.sample(rig.model(), &self.source, self.from + time.min(self.duration).max(0.0));
    }
}

impl Clips {
    pub(super) fn new(
        own: (&model::Model, Option<&Humanoid>),
        settings: &ModelSettings,
        lenders: &[(Text, Arc<Imported>)],
    ) -> Clips {
        let moving = |model: &model::Model| {
            model.clips.iter().filter(|it| !it.is_empty() || it.duration > 0.0).cloned().collect::<Vec<_>>()
        };
        let all = moving(own.0).into_iter().map(|it| Clip::of(&it.name.clone(), it)).collect();
        let mut clips = Clips { all, faults: Vec::new(), found: [None; WORDINGS.len()] };
        for (file, lender) in lenders {
            let (lent, body, before) = (moving(&lender.model), Humanoid::of(&lender.model), clips.all.len());
            let last = file.rsplit('/').next().unwrap_or_default();
            let stem = last.rsplit_once('.').map_or(last, |it| it.0);
            for carried in lent.iter().filter_map(|it| retarget(it, (&lender.model, body.as_ref()), own)) {
                let name = if lent.len() == 1 { stem } else { &carried.name };
                let name = if clips.find(name).is_some() {
                    format!("{stem}_{}", carried.name)
                } else {
                    name.to_owned()
                };
                clips.all.push(Clip::of(&name, carried.into()));
            }
            if (1..lent.len()).contains(&(clips.all.len() - before)) {
                let count = clips.all.len() - before;
                clips.faults.push(format!("only {count} of the {} clips of `{file}` move any of its nodes, as the two are not both people", lent.len()));
            } else if clips.all.len() == before {
                let cause = if lent.is_empty() {
                    "it has none"
                } else {
                    "the two are not both people, and share no bone's name"
                };
                clips.faults.push(format!("no clips come from `{file}`: {cause}"));
            }
        }
        settings.clips.iter().for_each(|it| _ = clips.add(it).map_err(|fault| clips.faults.push(fault)));
        let names: Vec<Vec<String>> = clips.all.iter().map(|it| words(&it.name)).collect();
        clips.found = WORDINGS.map(|wordings| wordings.iter().find_map(|wording| best(&names, wording)));
        if let ([only], true) = (&clips.all[..], clips.found.iter().all(Option::is_none)) {
            let goes = only.stride_on(own).velocity != Vec3::ZERO;
            clips.found[if goes { Purpose::Walk } else { Purpose::Idle } as usize] = Some(0);
        }
        clips
    }

    fn add(&mut self, settings: &ClipSettings) -> Result<(), String> {
        let of = settings.of.as_ref().unwrap_or(&settings.name);
        let clip = self.find(of).ok_or_else(|| self.lacks(of))?.cut(settings)?;
        let late = settings.marks.iter().find(|mark| mark.1 > clip.duration);
        self.faults.extend(late.map(|it| {
            format!("the mark `{}` is after the end of `{}`, at {:.2} s", it.0, clip.name, clip.duration)
        }));
        match self.all.iter_mut().find(|it| it.name.eq_ignore_ascii_case(&clip.name)) {
            Some(old) => *old = clip,
            None => self.all.push(clip),
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Clip> {
        self.all.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()))
    }

    /// Why a name finds none.
    pub(crate) fn lacks(&self, name: &str) -> String {
        match self.all.is_empty() {
            true => format!("there is no clip `{name}`, as the model has none"),
            false => format!(
                "there is no clip `{name}`; {}",
                suggest(name, self.all.iter().map(|it| it.name.as_str()))
            ),
        }
    }

    /// The one that is `chosen`, or with no choice, whose name says that it is for a purpose, or for the one some `ways` after it.
    pub(crate) fn chosen(&self, chosen: &str, purpose: Purpose, way: usize) -> Option<&Clip> {
        if chosen.is_empty() {
            self.found[purpose as usize + way].map(|it| &self.all[it])
        } else {
            self.find(chosen)
        }
    }
}

/// The first of the shortest names that fit a wording.
fn best(names: &[Vec<String>], wording: &str) -> Option<usize> {
    let fits = |name: &&Vec<String>| {
        let has = |start: &str| name.iter().any(|word| word.starts_with(start));
        wording.split(' ').all(has) && !TELLING.iter().any(|word| has(word) && !wording.contains(word))
    };
    (0..names.len()).filter(|&it| fits(&&names[it])).min_by_key(|&it| names[it].len())
}
