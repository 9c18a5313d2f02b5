//! Why an instruction could not be done, and the limits that stop a run.

use wirework_ecs::{AccessError, Entity, FieldId};

use super::Host;
use crate::library::Refusal;

/// How much work one handler may do in one tick, over all its instances. Sharing it keeps an endless loop on a thousand
/// entities as cheap as on one.
pub(super) const MAX_WORK: u32 = 8_000_000;
/// The work of a loop's pass.
pub(super) const PASS_WORK: u32 = 4;
/// How many items or bytes can be gone through for one unit.
pub(super) const ITEMS_PER_WORK: usize = 4;
/// How many calls of functions may be under way in one run.
pub(super) const MAX_DEPTH: usize = 10_000;
/// How many registers of either bank those calls may have between them.
pub(super) const MAX_STACK: u32 = 1 << 20;

/// It is small and owns nothing, so that the interpreter's loop has nothing to format.
#[derive(Clone, Copy)]
pub(super) enum Trouble {
    NotFinite,
    DivisionByZero,
    NegativeRoot,
    Field(Entity, FieldId, AccessError),
    TooManyPasses,
    TooManyCalls,
    TooManyItems,
    TooDeep,
    Mistyped,
}

impl Trouble {
    #[cold]
    pub(super) fn explain(self, host: &impl Host) -> Refusal {
        let Trouble::Field(entity, field, error) = self else { return self.into_refusal() };
        let registry = host.world().registry();
        let component = &registry.info(field.component()).name;
        let field = registry.field_info(field).map(|field| field.name.as_str()).unwrap_or_default();
        Refusal(match error {
            AccessError::Dead => format!("there is no `{component}.{field}`, as {}", absence(entity)),
            AccessError::Missing => format!("`{}` has no `{component}`", host.name_of(entity)),
            AccessError::WrongType => return mistyped(),
        })
    }

    #[cold]
    pub(super) fn into_refusal(self) -> Refusal {
        let too_much = || format!("too much work in one tick (the limit is {MAX_WORK})");
        Refusal(match self {
            Trouble::NotFinite => "the value is not a finite number".to_owned(),
            Trouble::DivisionByZero => "this divides by zero".to_owned(),
            Trouble::NegativeRoot => "a number below zero has no square root".to_owned(),
            Trouble::TooManyPasses => format!(
                "this loop was stopped after {}; give it a way to end, or a `wait` inside",
                too_much()
            ),
            Trouble::TooManyCalls => {
                format!("this call was stopped after {}; spread the work out with `wait`", too_much())
            }
            Trouble::TooManyItems => {
                format!("this was stopped after {}; is it in a loop that never ends?", too_much())
            }
            Trouble::TooDeep => format!(
                "functions have called one another too deeply (the limit is {MAX_DEPTH} calls); give the recursion a way to end"
            ),
            Trouble::Field(..) | Trouble::Mistyped => {
                "a value is not of the type that this step was compiled for".to_owned()
            }
        })
    }
}

/// Only bytecode that the compiler did not write can meet this.
#[cold]
pub(crate) fn mistyped() -> Refusal {
    Trouble::Mistyped.into_refusal()
}

/// Why an entity is not in the world.
pub(super) fn absence(entity: Entity) -> &'static str {
    if entity == Entity::NONE { "the entity is none" } else { "the entity has been destroyed" }
}
