//! Nodes written in Rust: declaring them, and what their code is handed.

mod arguments;
mod call;

pub use self::arguments::{AnyList, AnyMap, Argument, Changed, Item, Key, Keys, Optional, Shown};
pub use self::call::Call;
pub(crate) use self::call::LASTING_WORDS;
use crate::catalog::{Catalog, Declaration};
use crate::compile::Inline;

pub(crate) type Native<H> = fn(&mut Call<'_, H>) -> Result<(), Refusal>;

/// The nodes that graphs can use, with their code. `H` is the [`Host`](crate::Host) that the code works on.
pub struct Library<H> {
    pub(crate) catalog: Catalog,
    /// By declaration; `None` for those that the compiler turns into instructions.
    pub(crate) natives: Vec<Option<Native<H>>>,
    /// Whether the nodes that are being added read nothing but their inputs.
    pub(crate) is_maths: bool,
}

impl<H> Library<H> {
    pub(crate) fn empty() -> Library<H> {
        Library { catalog: Catalog::default(), natives: Vec::new(), is_maths: false }
    }

    /// The declarations.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Adds a node. [`nodes!`](crate::nodes) writes this call from a signature.
    pub fn add(&mut self, declaration: Declaration, code: fn(&mut Call<'_, H>) -> Result<(), Refusal>) {
        self.catalog.add(if self.is_maths { declaration.reads("") } else { declaration }, None);
        self.natives.push(Some(code));
    }

    pub(crate) fn add_inline(&mut self, declaration: Declaration, inline: Inline) {
        self.catalog.add(declaration, Some(inline));
        self.natives.push(None);
    }
}

/// Why a node could not do its job. It stops the run, as a fault that names the node.
#[derive(Debug)]
pub struct Refusal(pub String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal(error.to_string())
    }
}

/// Declares nodes and adds them to a library. One signature gives a node's text form, type check and
/// reference entry.
///
/// Each is `Pure`, `Latch`, `Step` or `Lasting`. Inputs before a `;` are unnamed in canonical text, and `= value`
/// gives a default. `-> Type` is one output; `=> (name: Type, ...)` is several, returned as a tuple. The
/// body can use `?` and the [`Call`] named in the first line. The attributes `#[also = "..."]`, `#[example = "..."]`,
/// `#[reads = "..."]`, `#[shows = "..."]` and `#[parameters = "..."]` call those setters of [`Declaration`].
///
/// ```
/// use wirework_ecs::{Vec3, World};
/// use wirework_graph::{Library, nodes};
///
/// let mut library = Library::<World>::gameplay();
/// nodes! { library, "Examples", call;
///     /// A point straight above another.
///     #[reads = ""]
///     Pure above(point: Vec3; by: f32 = 1.0) -> Vec3 { point + Vec3::Y * by }
///     /// How many entities there are, and whether that is a crowd.
///     Pure census() => (count: i32, crowd: bool) { (call.host.len() as i32, call.host.len() > 100) }
/// }
/// assert_eq!(library.catalog().find("above").unwrap().inputs[1].name, "by");
/// ```
#[macro_export]
macro_rules! nodes {
    ($library:ident, $category:literal, $call:ident; $(
        $(#[$key:ident = $value:literal])+
        $role:ident $name:ident(
            $($bare:ident: $bare_ty:ty $(= $bare_default:expr)?),*
            $(; $($named:ident: $named_ty:ty $(= $named_default:expr)?),+)?
        ) $(-> $result:ty)? $(=> ($($output:ident: $output_ty:ty),+))? $body:block
    )+) => {$(
        $library.add(
            $crate::declaration!(
                $category; $(#[$key = $value])+ $role $name(
                    $($bare: $bare_ty $(= $bare_default)?),* $(; $($named: $named_ty $(= $named_default)?),+)?
                ) $(-> $result)? $(=> ($($output: $output_ty),+))?
            ),
            #[allow(unused_mut, unused_variables, unused_parens)]
            |$call| {
                let mut place = 0..;
                $(let $bare: $bare_ty = $call.input(place.next().unwrap_or(0), stringify!($bare))?;)*
                $($(let $named: $named_ty = $call.input(place.next().unwrap_or(0), stringify!($named))?;)+)?
                let results: ($($result)? $($($output_ty,)+)?) = $body;
                $crate::nodes!(@write $call, results $(, $result)? $(; $($output),+)?);
                Ok(())
            },
        );
    )+};
    (@write $call:ident, $results:ident) => { let () = $results; };
    (@write $call:ident, $results:ident, $result:ty) => { $call.output(0, $results)?; };
    (@write $call:ident, $results:ident; $($output:ident),+) => {
        let (($($output,)+), mut place) = ($results, 0..);
        $($call.output(place.next().unwrap_or(0), $output)?;)+
    };
}

/// The [`Declaration`] of one signature of [`nodes!`](crate::nodes).
#[doc(hidden)]
#[macro_export]
macro_rules! declaration {
    ($category:literal; $(#[$key:ident = $value:literal])+ $role:ident $name:ident(
        $($bare:ident: $bare_ty:ty $(= $bare_default:expr)?),*
        $(; $($named:ident: $named_ty:ty $(= $named_default:expr)?),+)?
    ) $(-> $result:ty)? $(=> ($($output:ident: $output_ty:ty),+))?) => {
        $crate::Declaration {
            inputs: vec![
                $(<$bare_ty as $crate::Argument>::pin(stringify!($bare))
                    $(.or({ let value: $bare_ty = $bare_default; value }))?,)*
                $($(<$named_ty as $crate::Argument>::pin(stringify!($named))
                    $(.or({ let value: $named_ty = $named_default; value }))?,)+)?
            ],
            unnamed: <[&str]>::len(&[$(stringify!($bare)),*]),
            outputs: vec![
                $(<$result as $crate::Argument>::pin($crate::model::pin::RESULT),)?
                $($(<$output_ty as $crate::Argument>::pin(stringify!($output)),)+)?
            ],
            ..$crate::Declaration::new(stringify!($name), $category, $crate::Role::$role)$(.$key($value))+
        }
    };
}
