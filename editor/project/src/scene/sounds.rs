//! Giving entities and levels their sounds.

use wirework_ecs::{Entity, Text};
use wirework_sim::{Bus, Soundscape, Speaker};

use super::{Placeless, Scene};
use crate::{Edit, Refusal, name_in_fields, short_name};

impl Scene {
    /// Has some entities play the sound of a file, through a Speaker. A Soundscape takes it as its background.
    pub fn give_sound(&self, entities: &[Entity], file: &str) -> Result<Edit, Refusal> {
        let verb = format!("Give {} to", short_name(file));
        if let &[entity] = entities
            && let Some(soundscape) = self.world.get::<Soundscape>(entity)
        {
            return self.set_component(&verb, entities, |_| self.with_background(soundscape.clone(), file));
        }
        self.set_component(&verb, entities, |entity| Speaker {
            sound: name_in_fields(file).into(),
            ..self.world.get::<Speaker>(entity).cloned().unwrap_or_default()
        })
    }

    /// Makes a sound the level's ambience if it is of that sort, and else its music.
    pub fn set_background(&self, file: &str) -> Result<Edit, Refusal> {
        self.change_ruling(|soundscape| self.with_background(soundscape, file), Placeless::Soundscape)
    }

    /// Whether the sound of a file goes by the volume of ambience.
    pub fn is_ambience(&self, file: &str) -> bool {
        self.draft()
            .names
            .media()
            .sound(name_in_fields(file))
            .is_some_and(|it| it.chosen_bus() == Bus::Ambience)
    }

    fn with_background(&self, soundscape: Soundscape, file: &str) -> Soundscape {
        let sound = Text::from(name_in_fields(file));
        match self.is_ambience(file) {
            true => Soundscape { ambience: sound, ..soundscape },
            false => Soundscape { music: sound, ..soundscape },
        }
    }
}
