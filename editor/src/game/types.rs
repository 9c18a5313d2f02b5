//! Choosing a type.

use imgui::Ui;
use wirework_ecs::Type;
use wirework_project::Project;

use crate::widgets::picker;

/// The kinds of asset that a game can declare things with. The others are known only once it has declared them all.
const ASSETS: [&str; 6] = ["group", "layer", "level", "name", "prefab", "sound"];

/// Each type of one word, then the lists of those, and then the maps.
pub(super) fn types(project: &Project) -> Vec<String> {
    let all = project.loaded().draft.names.environment().types();
    let plain: Vec<Type> =
        all.filter(|ty| !matches!(ty, Type::Asset(kind) if !ASSETS.contains(&kind.as_str()))).collect();
    let others = plain.iter().filter(|ty| matches!(ty, Type::Int | Type::Entity | Type::Enum(_)));
    let keys = [&Type::Text].into_iter().chain(others);
    let maps = keys.flat_map(|key| plain.iter().map(|item| Type::map(key.clone(), item.clone())));
    plain
        .iter()
        .cloned()
        .chain(plain.iter().cloned().map(Type::list))
        .chain(maps)
        .map(|ty| ty.to_string())
        .collect()
}

pub(super) fn type_named(project: &Project, name: &str) -> Option<Type> {
    project.loaded().draft.names.environment().parse_type(name).ok()
}

pub(crate) fn type_picker(ui: &Ui, name: &str, project: &Project, ty: &Type) -> Option<Type> {
    type_named(project, &picker(ui, name, &ty.to_string(), || types(project))?)
}
