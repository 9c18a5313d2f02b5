//! Components that are spawned or inserted together.

#![allow(unsafe_code)]

use crate::archetype::Archetype;
use crate::{Component, ComponentId, Registry, Stamp};

/// The longest tuple that is a bundle.
const LONGEST: usize = 12;

/// One component, or a tuple of up to 12. If a tuple repeats a component, the last one counts.
pub trait Bundle: Elements {}

impl<B: Elements> Bundle for B {}

/// How a bundle is stored. Outside this crate it cannot be named, and so cannot be implemented.
pub trait Elements: Send + Sync + 'static {
    /// The id of each element.
    fn components(registry: &Registry) -> Vec<ComponentId>;

    /// Stores each element.
    ///
    /// # Safety
    /// `plan` was made for this bundle and leads to `archetype`, in whose `row` exactly the components of the
    /// plan's source hold values.
    unsafe fn store(self, archetype: &mut Archetype, row: usize, plan: &Plan, now: Stamp);
}

/// What inserting a bundle does to an entity of one archetype.
#[derive(Clone, Copy)]
pub struct Plan {
    /// The archetype that the entity ends in.
    pub(crate) target: u32,
    /// Each element's column there.
    columns: [u16; LONGEST],
    /// A bit for each element whose column holds a value by the time that it is stored.
    replaces: u16,
}

impl Plan {
    pub(crate) fn new(
        added: &[ComponentId],
        source: &Archetype,
        target: &Archetype,
        target_index: u32,
    ) -> Self {
        let mut plan = Self { target: target_index, columns: [0; LONGEST], replaces: 0 };
        for (index, &component) in added.iter().enumerate() {
            plan.columns[index] = target.column(component).expect("the target has all of the bundle");
            plan.replaces |= u16::from(source.has(component) || added[..index].contains(&component)) << index;
        }
        plan
    }
}

fn registered<T: Component>(registry: &Registry) -> ComponentId {
    registry.id::<T>().unwrap_or_else(|| panic!("component `{}` is not in this world's registry", T::NAME))
}

impl<T: Component> Elements for T {
    fn components(registry: &Registry) -> Vec<ComponentId> {
        <(T,)>::components(registry)
    }

    #[inline(always)]
    unsafe fn store(self, archetype: &mut Archetype, row: usize, plan: &Plan, now: Stamp) {
        // SAFETY: a component and a tuple of it alone have the same plan.
        unsafe { (self,).store(archetype, row, plan, now) }
    }
}

impl Elements for () {
    fn components(_: &Registry) -> Vec<ComponentId> {
        Vec::new()
    }

    unsafe fn store(self, _: &mut Archetype, _: usize, _: &Plan, _: Stamp) {}
}

macro_rules! bundle {
    ($($ty:ident $index:tt),+) => {
        impl<$($ty: Component),+> Elements for ($($ty,)+) {
            fn components(registry: &Registry) -> Vec<ComponentId> {
                vec![$(registered::<$ty>(registry)),+]
            }

            #[inline(always)]
            unsafe fn store(self, archetype: &mut Archetype, row: usize, plan: &Plan, now: Stamp) {
                // SAFETY: the plan has each element's column, and whether that holds a value yet.
                unsafe {$(
                    let replaces = plan.replaces & (1 << $index) != 0;
                    archetype.store(plan.columns[$index], row, self.$index, replaces, now);
                )+}
            }
        }
    };
}

for_each_tuple!(bundle);
