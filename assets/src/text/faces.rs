//! The fonts that text is shaped with: a game's own, the built-in one, and for letters that those lack, the system's.

use std::sync::{Arc, LazyLock};

use cosmic_text::skrifa::prelude::FontRef;
use cosmic_text::{Attrs, FontSystem, fontdb};

/// Listing them takes tens of milliseconds, so it is done once, and only for a text that needs them.
static SYSTEM: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut all = fontdb::Database::new();
    all.load_system_fonts();
    all
});

/// Whether a file is a TrueType or OpenType font, or a collection of them.
pub fn is_font(bytes: &[u8]) -> bool {
    FontRef::from_index(bytes, 0).is_ok()
        && !fontdb::Database::new().load_font_source(source(bytes.into())).is_empty()
}

fn source(bytes: Arc<[u8]>) -> fontdb::Source {
    fontdb::Source::Binary(Arc::new(bytes))
}

pub(super) struct Faces {
    pub system: FontSystem,
    /// Each file of a game's that has been used, with the face that it has here.
    known: Vec<(Arc<[u8]>, Option<fontdb::ID>)>,
    built_in: fontdb::ID,
    /// The family, weight, style and width of the one that text is set in.
    chosen: fontdb::FaceInfo,
    has_system: bool,
}

impl Faces {
    pub(super) fn new() -> Faces {
        let mut all = fontdb::Database::new();
        let loaded = all.load_font_source(fontdb::Source::Binary(Arc::new(ttf_inter::REGULAR)))[0];
        // A stand-in has to be of the same weight, and few families have a semibold.
        let chosen = fontdb::FaceInfo {
            weight: fontdb::Weight::BOLD,
            ..all.face(loaded).expect("it was loaded").clone()
        };
        all.remove_face(loaded);
        let built_in = all.push_face_info(chosen.clone());
        Faces {
            system: FontSystem::new_with_locale_and_db("en".into(), all),
            known: Vec::new(),
            built_in,
            chosen,
            has_system: false,
        }
    }

    /// One that is no font counts as none.
    pub(super) fn choose(&mut self, file: Option<&Arc<[u8]>>) {
        let own = file.and_then(|file| {
            self.known.iter().find(|(other, _)| Arc::ptr_eq(other, file)).map(|known| known.1).unwrap_or_else(
                || {
                    let face = self.system.db_mut().load_font_source(source(file.clone())).first().copied();
                    self.known.push((file.clone(), face));
                    face
                },
            )
        });
        if let Some(face) =
            self.system.db().face(own.unwrap_or(self.built_in)).filter(|it| it.id != self.chosen.id)
        {
            self.chosen = face.clone();
        }
    }

    pub(super) fn attributes(&self) -> Attrs<'_> {
        let face = &self.chosen;
        let family =
            face.families.first().map_or(fontdb::Family::SansSerif, |it| fontdb::Family::Name(&it.0));
        Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch)
    }

    /// Says whether they are new here.
    pub(super) fn add_system_fonts(&mut self) -> bool {
        let is_new = !std::mem::replace(&mut self.has_system, true);
        if is_new {
            SYSTEM.faces().for_each(|face| _ = self.system.db_mut().push_face_info(face.clone()));
        }
        is_new
    }
}
