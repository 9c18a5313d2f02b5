//! Declaring a component in Rust, and the descriptions that every component has.

#![allow(unsafe_code)]

use serde::{Deserialize, Serialize};

use crate::{Stored, Text, Type, Value};

/// A struct that entities can have. Declare one with [`component!`](crate::component!).
///
/// # Safety
///
/// `fields` must list every field of `Self` once, with its true offset and type. The world copies, drops,
/// reads and writes a component through that list alone.
pub unsafe trait Component: Clone + Default + Send + Sync + 'static {
    /// The name in files and graphs.
    const NAME: &'static str;

    #[doc(hidden)]
    const DOC: &'static [&'static str];

    #[doc(hidden)]
    fn fields() -> Vec<RustField>;
}

/// The description of a component.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ComponentInfo {
    /// The name in files and graphs.
    pub name: Text,
    /// What it is for.
    pub doc: Text,
    /// The fields, in the order declared.
    pub fields: Vec<FieldInfo>,
}

/// The description of a component's field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldInfo {
    /// The name in files and graphs.
    pub name: Text,
    /// What it is for.
    pub doc: Text,
    /// What it holds.
    pub ty: Type,
    /// What it holds unless told otherwise.
    pub default: Value,
    /// The least and greatest values that make sense. The world does not enforce them.
    pub range: Option<(f32, f32)>,
    /// An enum field beside this one. In a file, a variant's name as a key sets both fields at once.
    pub keyed_by: Option<Text>,
    /// What must all hold for it to matter. See [`FieldInfo::only_if`].
    pub conditions: Vec<Text>,
}

impl ComponentInfo {
    /// What each field holds unless told otherwise.
    pub fn defaults(&self) -> Vec<Value> {
        self.fields.iter().map(|field| field.default.clone()).collect()
    }

    /// Whether a field has any effect, when each field has the value that `value_of` gives for its place. One with
    /// none could be anything.
    pub fn matters<'a>(&self, field: &FieldInfo, value_of: impl Fn(usize) -> Option<&'a Value>) -> bool {
        let holds = |case: &str| {
            let (name, wanted) = case.split_once('=').unwrap_or((case, "true"));
            let other = self.fields.iter().position(|other| *other.name == *name);
            match other.and_then(|other| Some((&self.fields[other].ty, value_of(other)?))) {
                Some((Type::Enum(choices), &Value::Enum(choice))) => choices
                    .variants
                    .get(choice as usize)
                    .is_some_and(|chosen| wanted.split('|').any(|it| *it == **chosen)),
                Some((_, &Value::Bool(is_on))) => is_on,
                _ => true,
            }
        };
        field.conditions.iter().all(|cases| cases.split(' ').any(holds))
    }
}

impl FieldInfo {
    /// A field with no description or range.
    pub fn new(name: impl Into<Text>, ty: Type, default: Value) -> Self {
        Self {
            name: name.into(),
            doc: Text::default(),
            ty,
            default,
            range: None,
            keyed_by: None,
            conditions: Vec::new(),
        }
    }

    /// Sets the description.
    #[must_use]
    pub fn doc(self, doc: impl Into<Text>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Sets the range.
    #[must_use]
    pub fn range(self, least: f32, greatest: f32) -> Self {
        Self { range: Some((least, greatest)), ..self }
    }

    /// Names the enum field whose variants are this field's keys in files.
    #[must_use]
    pub fn keyed_by(self, field: impl Into<Text>) -> Self {
        Self { keyed_by: Some(field.into()), ..self }
    }

    /// Says that it matters only if one of some cases holds, so that an editor can leave it out otherwise. Cases have spaces
    /// between them, and each is a bool field or an enum field with choices: `"limited kind=rope|spring"`.
    #[must_use]
    pub fn only_if(mut self, cases: impl Into<Text>) -> Self {
        self.conditions.push(cases.into());
        self
    }

    /// Makes a field of text, or of a list of text, refer to assets of this kind.
    #[must_use]
    pub fn asset(self, kind: impl Into<Text>) -> Self {
        let asset = Type::Asset(kind.into());
        Self { ty: if matches!(self.ty, Type::List(_)) { Type::list(asset) } else { asset }, ..self }
    }
}

/// A field of a Rust struct, as `component!` reports it.
#[doc(hidden)]
pub struct RustField {
    pub(crate) info: FieldInfo,
    /// Kept apart from `info.ty`, which builders can change.
    pub(crate) stored_as: Type,
    pub(crate) offset: usize,
}

impl RustField {
    pub fn new<T: Stored>(
        name: &str,
        doc: &[&str],
        default: &T,
        offset: usize,
        build: fn(FieldInfo) -> FieldInfo,
    ) -> Self {
        let info = FieldInfo::new(name, T::ty(), default.to_value()).doc(join_doc(doc));
        Self { info: build(info), stored_as: T::ty(), offset }
    }
}

/// Unwraps the lines of a doc comment, keeping its paragraphs.
pub(crate) fn join_doc(lines: &[&str]) -> Text {
    let lines: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n").into()
}

/// Declares a component: its struct, its defaults and its description.
///
/// The struct is `Clone`, `Debug`, `PartialEq` and `Default`, and its fields are public. Doc comments become
/// descriptions. After `=>` come calls to the builders of [`FieldInfo`]. A component is only data: the world
/// does not run a `Drop` written for it.
///
/// ```
/// use wirework_ecs::{Registry, Text, component};
///
/// component! {
///     /// Makes a noise when hit.
///     pub struct Noisy {
///         /// What to play.
///         sound: Text = "thud".into() => asset("sound"),
///         /// How loudly.
///         volume: f32 = 0.8 => range(0.0, 1.0),
///     }
/// }
///
/// let mut registry = Registry::new();
/// let noisy = registry.register::<Noisy>()?;
/// assert_eq!(registry.info(noisy).fields[1].doc, "How loudly.");
/// assert_eq!(Noisy::default().volume, 0.8);
/// # Ok::<(), wirework_ecs::RegistryError>(())
/// ```
///
/// A field must be of a type that reflection knows:
///
/// ```compile_fail,E0277
/// wirework_ecs::component! {
///     struct Name { text: String = String::new() }
/// }
/// ```
#[macro_export]
macro_rules! component {
    (@doc doc = $line:literal) => { $line };
    (@doc $($other:tt)*) => { "" };
    ($(#[$($attribute:tt)*])* $vis:vis struct $name:ident;) => {
        $crate::component! { $(#[$($attribute)*])* $vis struct $name {} }
    };
    (
        $(#[$($attribute:tt)*])*
        $vis:vis struct $name:ident {$(
            $(#[$($field_attribute:tt)*])*
            $field:ident: $ty:ty = $default:expr $(=> $($builder:ident($($argument:expr),*)).+)?
        ),* $(,)?}
    ) => {
        $(#[$($attribute)*])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[$($field_attribute)*])* pub $field: $ty),*
        }

        impl ::std::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        #[allow(unsafe_code)]
        // SAFETY: the struct and this list are made from the same fields.
        unsafe impl $crate::Component for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static [&'static str] = &[$($crate::component!(@doc $($attribute)*)),*];

            fn fields() -> ::std::vec::Vec<$crate::__private::RustField> {
                ::std::vec![$($crate::__private::RustField::new::<$ty>(
                    stringify!($field).trim_start_matches("r#"),
                    &[$($crate::component!(@doc $($field_attribute)*)),*],
                    &<Self as ::std::default::Default>::default().$field,
                    ::std::mem::offset_of!(Self, $field),
                    |info| info $($(.$builder($($argument),*))+)?,
                )),*]
            }
        }
    };
}
