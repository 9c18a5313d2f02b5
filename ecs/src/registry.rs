//! The components that a world can hold.

use std::alloc::Layout;
use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::component::join_doc;
use crate::encoding::fingerprint;
use crate::form::Form;
use crate::type_map::TypeMap;
use crate::{Component, ComponentInfo, FieldInfo, Text, Transform, Type};

/// The most components, and the most fields of all components together, that a registry holds.
const CAPACITY: usize = u16::MAX as usize;

/// A component's number in its registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ComponentId(u16);

impl ComponentId {
    /// [`Transform`], in every registry.
    pub const TRANSFORM: Self = Self(0);

    /// The number, counting from 0 in order of registration.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A field of a component, resolved in a registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FieldId {
    component: ComponentId,
    /// The field's number among those of all components, so that one load finds its place.
    number: u16,
}

impl FieldId {
    /// The component that has this field.
    #[inline]
    pub const fn component(self) -> ComponentId {
        self.component
    }
}

/// Why a component cannot be added to a registry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// The name is taken.
    #[error("there is already a component named `{0}`")]
    DuplicateComponent(Text),
    /// Two fields have one name.
    #[error("`{component}` has two fields named `{field}`")]
    DuplicateField {
        /// The component's name.
        component: Text,
        /// The fields' name.
        field: Text,
    },
    /// A field's default, or its Rust type, is not of the type that it declares.
    #[error("`{component}.{field}` is declared as {ty}, but its default is of another type")]
    WrongType {
        /// The component's name.
        component: Text,
        /// The field's name.
        field: Text,
        /// The declared type.
        ty: Type,
    },
    /// The registry is full.
    #[error("no room for `{0}`: the limit is {CAPACITY} components and {CAPACITY} fields in all")]
    Full(Text),
}

/// Where a field lies within its column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) component: ComponentId,
    pub(crate) form: Form,
    /// Bytes from the start of the component.
    pub(crate) offset: usize,
    /// The component's size in bytes.
    pub(crate) stride: usize,
}

impl Place {
    /// A field's place among all of a registry's, unless the id is another registry's and does not fit.
    #[inline(always)]
    pub(crate) fn among(places: &[Place], id: FieldId) -> Option<&Place> {
        places.get(usize::from(id.number)).filter(|place| place.component == id.component)
    }
}

#[derive(Clone, Debug)]
struct Entry {
    info: ComponentInfo,
    layout: Layout,
    first_field: usize,
    fingerprint: u64,
}

/// Every component that a world can hold, whether declared in Rust or in data.
///
/// A registry is filled first and then shared by worlds, which cannot change it.
#[derive(Clone, Debug)]
pub struct Registry {
    entries: Vec<Entry>,
    places: Vec<Place>,
    by_name: BTreeMap<Text, ComponentId>,
    by_type: TypeMap<ComponentId>,
}

impl Registry {
    /// A registry that holds only [`Transform`].
    pub fn new() -> Self {
        let mut registry = Self {
            entries: Vec::new(),
            places: Vec::new(),
            by_name: BTreeMap::new(),
            by_type: TypeMap::new(),
        };
        registry.register::<Transform>().expect("an empty registry has room");
        registry
    }

    /// Adds a component declared in Rust. Adding it again returns the same id.
    pub fn register<T: Component>(&mut self) -> Result<ComponentId, RegistryError> {
        if let Some(id) = self.id::<T>() {
            return Ok(id);
        }
        let mut info = ComponentInfo { name: T::NAME.into(), doc: join_doc(T::DOC), fields: Vec::new() };
        let mut offsets = Vec::new();
        for field in T::fields() {
            if !same_values(&field.info.ty, &field.stored_as) {
                return Err(wrong_type(&info, &field.info));
            }
            info.fields.push(field.info);
            offsets.push(field.offset);
        }
        let id = self.add(info, Layout::new::<T>(), &offsets)?;
        self.by_type.insert(TypeId::of::<T>(), id);
        Ok(id)
    }

    /// Adds a component declared in data. It is stored like any other, and reached by reflection.
    pub fn declare(
        &mut self,
        name: impl Into<Text>,
        doc: impl Into<Text>,
        fields: Vec<FieldInfo>,
    ) -> Result<ComponentId, RegistryError> {
        let info = ComponentInfo { name: name.into(), doc: doc.into(), fields };
        let mut layout = Layout::new::<()>();
        let mut offsets = Vec::new();
        for field in &info.fields {
            let extended = layout.extend(Form::of(&field.ty).layout());
            let (longer, offset) = extended.map_err(|_| RegistryError::Full(info.name.clone()))?;
            layout = longer;
            offsets.push(offset);
        }
        self.add(info, layout.pad_to_align(), &offsets)
    }

    fn add(
        &mut self,
        info: ComponentInfo,
        layout: Layout,
        offsets: &[usize],
    ) -> Result<ComponentId, RegistryError> {
        self.check(&info)?;
        let component = ComponentId(self.entries.len() as u16);
        let first_field = self.places.len();
        self.places.extend(info.fields.iter().zip(offsets).map(|(field, &offset)| Place {
            component,
            form: Form::of(&field.ty),
            offset,
            stride: layout.size(),
        }));
        self.by_name.insert(info.name.clone(), component);
        self.entries.push(Entry { fingerprint: fingerprint(&info), info, layout, first_field });
        Ok(component)
    }

    fn check(&self, info: &ComponentInfo) -> Result<(), RegistryError> {
        if self.by_name.contains_key(&info.name) {
            return Err(RegistryError::DuplicateComponent(info.name.clone()));
        }
        if self.entries.len() >= CAPACITY || self.places.len() + info.fields.len() > CAPACITY {
            return Err(RegistryError::Full(info.name.clone()));
        }
        let mut names = BTreeSet::new();
        for field in &info.fields {
            if !names.insert(&field.name) {
                let (component, field) = (info.name.clone(), field.name.clone());
                return Err(RegistryError::DuplicateField { component, field });
            }
            if !field.ty.admits(&field.default) {
                return Err(wrong_type(info, field));
            }
        }
        Ok(())
    }

    /// The component with this name.
    pub fn find(&self, name: &str) -> Option<ComponentId> {
        self.by_name.get(name).copied()
    }

    /// The id of `T`, if it is registered.
    #[inline(always)]
    pub fn id<T: Component>(&self) -> Option<ComponentId> {
        self.by_type.get(TypeId::of::<T>()).copied()
    }

    /// Whether `id` is one of this registry's, which an id read from a file may not be.
    #[inline]
    pub fn contains(&self, id: ComponentId) -> bool {
        id.index() < self.entries.len()
    }

    /// A component's description.
    ///
    /// # Panics
    /// If this registry does not [contain](Self::contains) `id`.
    pub fn info(&self, id: ComponentId) -> &ComponentInfo {
        &self.entries[id.index()].info
    }

    /// Every component, in order of registration.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ComponentId, &ComponentInfo)> {
        self.entries.iter().enumerate().map(|(index, entry)| (ComponentId(index as u16), &entry.info))
    }

    /// A component's fields, in the order declared.
    pub fn fields(&self, component: ComponentId) -> impl Iterator<Item = (FieldId, &FieldInfo)> {
        self.entries.get(component.index()).into_iter().flat_map(move |entry| {
            let numbered = entry.info.fields.iter().zip(entry.first_field..);
            numbered.map(move |(info, number)| (FieldId { component, number: number as u16 }, info))
        })
    }

    /// The component's field with this name.
    pub fn field(&self, component: ComponentId, name: &str) -> Option<FieldId> {
        self.fields(component).find(|(_, info)| info.name == name).map(|(id, _)| id)
    }

    /// A field's description, or `None` if `id` is not one of this registry's.
    #[inline]
    pub fn field_info(&self, id: FieldId) -> Option<&FieldInfo> {
        let entry = self.entries.get(id.component.index())?;
        entry.info.fields.get(usize::from(id.number).checked_sub(entry.first_field)?)
    }

    /// Where a field lies. It is `Some` exactly when `field_info` is.
    #[inline(always)]
    pub(crate) fn place(&self, id: FieldId) -> Option<&Place> {
        Place::among(&self.places, id)
    }

    /// Where each field lies, by its number.
    #[inline(always)]
    pub(crate) fn all_places(&self) -> &[Place] {
        &self.places
    }

    /// Where each of a component's fields lies.
    pub(crate) fn places(&self, id: ComponentId) -> &[Place] {
        let entry = &self.entries[id.index()];
        &self.places[entry.first_field..][..entry.info.fields.len()]
    }

    /// A hash of a component's name and of its fields' names and types.
    pub(crate) fn fingerprint(&self, id: ComponentId) -> u64 {
        self.entries[id.index()].fingerprint
    }

    pub(crate) fn layout(&self, id: ComponentId) -> Layout {
        self.entries[id.index()].layout
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether two types differ at most in which of their texts refer to assets.
fn same_values(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Text | Type::Asset(_), Type::Text | Type::Asset(_)) => true,
        (Type::List(a), Type::List(b)) => same_values(a, b),
        _ => a == b,
    }
}

fn wrong_type(component: &ComponentInfo, field: &FieldInfo) -> RegistryError {
    RegistryError::WrongType {
        component: component.name.clone(),
        field: field.name.clone(),
        ty: field.ty.clone(),
    }
}
