//! Nodes written in Rust: declaring them, and what their code is handed.

use std::sync::Arc;

use wirework_ecs::{Bits, Entity, Reflect, Text, Value};

use crate::bytecode::Slot;
use crate::catalog::{Catalog, Declaration, Fallback, Pin, PinType};
use crate::program::CallSite;
use crate::vm::{Frame, Machine, Seat};

pub(crate) type Native<H> = fn(&mut Call<'_, H>) -> Result<(), Refusal>;

/// The nodes that graphs can use, with their code. `H` is the [`Host`](crate::Host) that the code works on.
pub struct Library<H> {
    catalog: Catalog,
    /// By declaration; `None` for those that the compiler turns into instructions.
    pub(crate) natives: Vec<Option<Native<H>>>,
}

impl<H> Library<H> {
    pub(crate) fn empty() -> Library<H> {
        Library { catalog: Catalog::default(), natives: Vec::new() }
    }

    /// The declarations.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Adds a node. [`nodes!`](crate::nodes) writes this call from a signature.
    pub fn add(&mut self, declaration: Declaration, code: fn(&mut Call<'_, H>) -> Result<(), Refusal>) {
        self.catalog.add(declaration);
        self.natives.push(Some(code));
    }

    pub(crate) fn add_instruction(&mut self, declaration: Declaration) {
        self.catalog.add(declaration);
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

/// What a node's code works with.
pub struct Call<'a, H> {
    /// The game.
    pub host: &'a mut H,
    /// The VM, to attach graphs and queue events.
    pub machine: &'a mut Machine,
    pub(crate) frame: &'a mut Frame,
    pub(crate) site: &'a CallSite,
    pub(crate) seat: Seat,
}

impl<H> Call<'_, H> {
    /// The entity whose graph is running; none for a level's or the game's.
    pub fn owner(&self) -> Entity {
        self.machine.owner(self.seat)
    }

    /// The next number of this instance's own seeded stream.
    pub fn random(&mut self) -> u64 {
        self.machine.random(self.seat)
    }

    /// What a [`Role::Latch`](crate::Role) node remembers, for this place in this instance. It starts as zero.
    pub fn memory(&mut self) -> Result<&mut Bits, Refusal> {
        let column = self.site.memory.ok_or_else(|| Refusal("only a latch has memory".to_owned()))?;
        Ok(self.machine.plain_variable(self.seat, column))
    }

    /// Reads an input, by its place in the declaration. A number that is not finite is refused.
    #[inline]
    pub fn input<T: Argument>(&self, index: usize, name: &str) -> Result<T, Refusal> {
        let value = match self.site.inputs.get(index) {
            Some(Some((Slot::Plain(register), ty))) => Value::from_bits(ty, self.frame[*register]),
            Some(Some((Slot::Held(register), _))) => Some(self.frame[*register].clone()),
            _ => None,
        };
        if value.as_ref().is_some_and(|value| !is_finite(value)) {
            return Err(Refusal(format!("the input `{name}` is not a finite number")));
        }
        T::read(value).ok_or_else(|| Refusal(format!("the input `{name}` has no usable value")))
    }

    /// Writes an output, by its place in the declaration.
    #[inline]
    pub fn output(&mut self, index: usize, value: Value) -> Result<(), Refusal> {
        if !is_finite(&value) {
            return Err(Refusal("the result is not a finite number".to_owned()));
        }
        if let Some(&slot) = self.site.outputs.get(index) {
            self.frame.put(slot, value);
        }
        Ok(())
    }
}

#[inline]
fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(x) => x.is_finite(),
        Value::Vec2(v) => v.is_finite(),
        Value::Vec3(v) => v.is_finite(),
        Value::Rotation(q) => q.is_finite(),
        Value::Color(c) => [c.r, c.g, c.b, c.a].iter().all(|x| x.is_finite()),
        _ => true,
    }
}

/// A Rust type that a node's input can have.
pub trait Argument: Sized {
    /// An input of this type.
    fn pin(name: &'static str) -> Pin;
    /// The argument for what is on the pin.
    fn read(value: Option<Value>) -> Option<Self>;
}

impl<T: Reflect> Argument for T {
    fn pin(name: &'static str) -> Pin {
        Pin::new(name, PinType::Is(T::ty()))
    }

    #[inline]
    fn read(value: Option<Value>) -> Option<T> {
        T::from_value(&value?)
    }
}

/// An input that takes any value, as the text that it shows as.
pub struct Shown(pub Text);

impl Argument for Shown {
    fn pin(name: &'static str) -> Pin {
        Pin::new(name, PinType::Shown)
    }

    fn read(value: Option<Value>) -> Option<Shown> {
        Text::read(value).map(Shown)
    }
}

/// An input that takes a list of anything.
pub struct AnyList(pub Arc<Vec<Value>>);

impl Argument for AnyList {
    fn pin(name: &'static str) -> Pin {
        Pin::new(name, PinType::AnyList)
    }

    fn read(value: Option<Value>) -> Option<AnyList> {
        if let Value::List(items) = value? { Some(AnyList(items)) } else { None }
    }
}

/// An input that may be left empty.
pub struct Optional<T>(pub Option<T>);

impl<T: Argument> Argument for Optional<T> {
    fn pin(name: &'static str) -> Pin {
        Pin { fallback: Fallback::Optional, ..T::pin(name) }
    }

    fn read(value: Option<Value>) -> Option<Optional<T>> {
        if value.is_some() { T::read(value).map(|value| Optional(Some(value))) } else { Some(Optional(None)) }
    }
}

impl Pin {
    /// An output, or an input that must be filled.
    pub fn new(name: &'static str, ty: PinType) -> Pin {
        Pin { name, ty, fallback: Fallback::Required }
    }

    /// This input, having `value` when it is empty.
    pub fn or(self, value: impl Reflect) -> Pin {
        Pin { fallback: Fallback::Value(value.to_value()), ..self }
    }
}

/// Declares nodes and adds them to a library. One signature gives a node's text form, type check and
/// reference entry.
///
/// Each is `Pure`, `Latch` or `Step`. Inputs before a `;` are unnamed in canonical text, and `= value`
/// gives a default. `-> Type` is one output; `=> (name: Type, ...)` is several, returned as a tuple. The
/// body can use `?` and the [`Call`] named in the first line. `#[also = "..."]` lists synonyms.
///
/// ```
/// use wirework_ecs::{Vec3, World};
/// use wirework_graph::{Library, nodes};
///
/// let mut library = Library::<World>::gameplay();
/// nodes! { library, "Examples", call;
///     /// A point straight above another.
///     Pure above(point: Vec3; by: f32 = 1.0) -> Vec3 { point + Vec3::Y * by }
///     /// How many entities there are, and whether that is a crowd.
///     Pure census() => (count: i32, crowd: bool) { (call.host.len() as i32, call.host.len() > 100) }
/// }
/// assert_eq!(library.catalog().find("above").unwrap().inputs[1].name, "by");
/// ```
#[macro_export]
macro_rules! nodes {
    ($library:ident, $category:literal, $call:ident; $(
        $(#[doc = $doc:literal])+
        $(#[also = $synonyms:literal])?
        $role:ident $name:ident(
            $($bare:ident: $bare_ty:ty $(= $bare_default:expr)?),*
            $(; $($named:ident: $named_ty:ty $(= $named_default:expr)?),+)?
        ) $(-> $result:ty)? $(=> ($($output:ident: $output_ty:ty),+))? $body:block
    )+) => {$(
        $library.add(
            $crate::Declaration {
                name: stringify!($name),
                category: $category,
                description: concat!($($doc),+).trim().to_owned(),
                synonyms: concat!($($synonyms)?),
                role: $crate::Role::$role,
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
            },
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
    (@write $call:ident, $results:ident, $result:ty) => { $call.output(0, $crate::value_of(&$results))?; };
    (@write $call:ident, $results:ident; $($output:ident),+) => {
        let ($($output,)+) = $results;
        for (index, value) in [$($crate::value_of(&$output)),+].into_iter().enumerate() {
            $call.output(index, value)?;
        }
    };
}

/// What [`nodes!`](crate::nodes) expands to.
#[doc(hidden)]
#[inline]
pub fn value_of(value: &impl Reflect) -> Value {
    value.to_value()
}
