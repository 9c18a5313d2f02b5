//! The game's layers, and which of them pass through each other.

use wirework_graph::choose;
use wirework_sim::Layers;

use super::{in_use, unused};
use crate::staged::Staged;
use crate::toml_text::TomlText;
use crate::{Edit, Place, Project, Refusal};

const TABLE: &str = "layers";

/// Takes `other` from those that `layer` lists.
fn unlist(toml: &mut TomlText<'_>, layer: &str, other: &str) {
    let path = [TABLE, layer];
    while let Some(index) =
        toml.texts(&path).iter().position(|listed| choose(listed, &[other.into()]).is_some())
    {
        toml.listify(&path);
        toml.remove(&[TABLE, layer, &index.to_string()]);
    }
}

impl Project {
    /// The game's layers.
    pub fn layers(&self) -> &Layers {
        self.loaded().draft.names.layers()
    }

    fn with_layers(
        &self,
        change: impl FnOnce(&mut TomlText<'_>) -> Result<(), Refusal>,
    ) -> Result<Staged, Refusal> {
        let mut files = Staged::of(self);
        files.change(self.settings_name(), |toml, _| change(toml))?;
        Ok(files)
    }

    fn layer_edit(&self, files: Staged, label: String) -> Edit {
        files.into_edit(label, Place::File(self.settings_name().to_owned()))
    }

    /// Declares a layer that collides with all.
    pub fn add_layer(&self, name: &str) -> Result<Edit, Refusal> {
        let name = name.trim();
        if let Some(twin) = choose(name, self.layers().names()) {
            return Err(Refusal(format!("The name `{}` is taken.", self.layers().names()[twin])));
        }
        let files = self.with_layers(|toml| {
            unused(toml, &[TABLE, name])?;
            toml.open(&[TABLE]);
            toml.set(&[TABLE, name], "[]");
            Ok(())
        })?;
        Ok(self.layer_edit(files.checked(&Staged::of(self))?, format!("Add layer {name}")))
    }

    /// Removes a layer that nothing is on.
    pub fn remove_layer(&self, name: &str) -> Result<Edit, Refusal> {
        let files = self.with_layers(|toml| {
            toml.delete(&[TABLE, name]);
            toml.keys(&[TABLE]).iter().for_each(|layer| unlist(toml, layer, name));
            toml.remove_if_empty(&[TABLE]);
            Ok(())
        })?;
        let files = files.checked(&Staged::of(self)).map_err(|_| in_use(name))?;
        Ok(self.layer_edit(files, format!("Remove layer {name}")))
    }

    /// Says whether the bodies of two layers collide.
    pub fn set_layers_collide(&self, pair: [&str; 2], collide: bool) -> Result<Edit, Refusal> {
        // `default` needs no line of its own if the other can list it.
        let [a, b] = if pair[0] == Layers::DEFAULT { [pair[1], pair[0]] } else { pair };
        let files = self.with_layers(|toml| {
            if collide {
                unlist(toml, a, b);
                unlist(toml, b, a);
            } else if self.layers().collide(a, b) {
                toml.open(&[TABLE]);
                toml.push(&[TABLE, a], b, "", &|_| false);
            }
            Ok(())
        })?;
        Ok(self.layer_edit(
            files,
            format!("Have {a} {} {b}", if collide { "collide with" } else { "pass through" }),
        ))
    }
}
