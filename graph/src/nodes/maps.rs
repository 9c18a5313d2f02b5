//! Maps. `map[key]` reads and sets an item; these do the rest.

use std::sync::Arc;

use wirework_ecs::Value;

use crate::library::{AnyList, AnyMap, Call, Changed, Item, Key, Keys, Library, Refusal};
use crate::nodes;
use crate::vm::seek;

/// A map's keys, or with a `side` of 1 its items.
fn column<H>(call: &mut Call<'_, H>, map: &AnyMap, side: usize) -> Result<Arc<Vec<Value>>, Refusal> {
    call.spend(map.0.len() / 2)?;
    Ok(Arc::new(map.0.iter().skip(side).step_by(2).cloned().collect()))
}

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Maps", call;
        /// Whether a map has a key.
        #[also = "contains"]
        Pure has_key(map: AnyMap, key: Key) -> bool { seek(&map.0, &key.0).is_ok() }
        /// A map's item for a key, or `otherwise` if it has none.
        #[also = "lookup default"]
        Pure get(map: AnyMap, key: Key, otherwise: Item) -> Item { seek(&map.0, &key.0).map_or(otherwise, |at| Item(map.0[at + 1].clone())) }
        /// How many keys a map has.
        #[also = "len size count"]
        Pure key_count(map: AnyMap) -> i32 { map.0.len() as i32 / 2 }
        /// A map's keys, in order.
        Pure keys(map: AnyMap) -> Keys { Keys(column(call, &map, 0)?) }
        /// A map's items, in the order of their keys.
        #[also = "values"]
        Pure items(map: AnyMap) -> AnyList { AnyList(column(call, &map, 1)?) }
        /// Takes a key and its item out of a map, and says whether it was there.
        #[also = "erase delete"]
        Step remove_key(map: Changed<AnyMap>, key: Key) -> bool {
            let entries = call.changed_items()?;
            let moved = seek(entries, &key.0).ok().map(|at| { entries.drain(at..at + 2); entries.len() - at });
            call.spend(moved.unwrap_or(0) / 8)?;
            moved.is_some()
        }
    }
}
