//! Lists. The steps change a variable or a field where it is; the pure nodes give new lists.

use std::cmp::Ordering;
use std::sync::Arc;

use wirework_ecs::{List, Text, Value};

use crate::library::{AnyList, Call, Changed, Item, Library, Refusal};
use crate::nodes;
use crate::vm::{MAX_ITEMS, position, too_many};

/// Moving an item along a list is this many times quicker than looking at one.
const MOVES_PER_LOOK: usize = 8;

fn find<H>(
    call: &mut Call<'_, H>,
    items: &Arc<Vec<Value>>,
    wanted: &Value,
) -> Result<Option<usize>, Refusal> {
    call.machine.spend_on_all(&Value::List(items.clone()))?;
    Ok(items.iter().position(|item| item == wanted))
}

fn end(item: Option<&Value>) -> Result<Item, Refusal> {
    item.cloned().map(Item).ok_or_else(|| Refusal("the list is empty".to_owned()))
}

/// Refuses to let a list of `length` grow by `more` past the limit.
fn check_room(length: usize, more: usize) -> Result<(), Refusal> {
    if length + more > MAX_ITEMS { Err(too_many()) } else { Ok(()) }
}

fn order(a: &Value, b: &Value) -> Ordering {
    // Items of several types, which only damaged bytecode can give, still have to be in some order.
    let float = |value: &Value| if let Value::Float(x) = *value { x } else { 0.0 };
    let int = |value: &Value| if let Value::Int(x) = *value { x } else { 0 };
    fn text(value: &Value) -> &str {
        if let Value::Text(text) = value { text } else { "" }
    }
    float(a).total_cmp(&float(b)).then(int(a).cmp(&int(b))).then(text(a).cmp(text(b)))
}

fn spend_on_sorting<H>(call: &mut Call<'_, H>, length: usize) -> Result<(), Refusal> {
    call.spend(length * length.max(1).ilog2() as usize)
}

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Lists", call;
        /// How many items a list has.
        #[also = "len size length"]
        Pure count(list: AnyList) -> i32 { list.0.len() as i32 }
        /// Whether a list has an item.
        #[also = "has includes member"]
        Pure contains(list: AnyList, item: Item) -> bool { find(call, &list.0, &item.0)?.is_some() }
        /// The place of an item in a list, from 0; or -1 if it is not there.
        #[also = "search position"]
        Pure index_of(list: AnyList, item: Item) -> i32 { find(call, &list.0, &item.0)?.map_or(-1, |index| index as i32) }
        /// A list's first item.
        Pure first(list: AnyList) -> Item { end(list.0.first())? }
        /// A list's last item.
        Pure last(list: AnyList) -> Item { end(list.0.last())? }
        /// The items of a list from one place up to, but without, another.
        #[also = "sublist part"]
        Pure slice(list: AnyList, from: i32, to: i32) -> AnyList {
            let to = (to.max(0) as usize).min(list.0.len());
            let items = &list.0[(from.max(0) as usize).min(to)..to];
            call.spend(items.len())?;
            AnyList(Arc::new(items.to_vec()))
        }
        /// The items of one list, and then those of another.
        #[also = "concat merge"]
        Pure joined(first: AnyList, second: AnyList) -> AnyList {
            check_room(first.0.len(), second.0.len())?;
            call.spend(first.0.len() + second.0.len())?;
            AnyList(Arc::new([&first.0[..], &second.0[..]].concat()))
        }
        /// A list that has one item so many times.
        #[also = "fill repeat"]
        Pure repeated(item: Item, times: i32) -> AnyList {
            let times = times.max(0) as usize;
            check_room(0, times)?;
            call.spend(times)?;
            AnyList(Arc::new(vec![item.0; times]))
        }
        /// The sum of a list's numbers.
        #[also = "total"]
        Pure sum(list: List<i32>) -> i32 { call.spend(list.len())?; list.iter().fold(0, i32::wrapping_add) }
        /// The sum of a list's numbers.
        Pure sum(list: List<f32>) -> f32 { call.spend(list.len())?; list.iter().fold(0.0, |sum, x| sum + x) }

        /// Puts an item at the end of a list.
        #[also = "push append"]
        Step add_item(list: Changed<AnyList>, item: Item) {
            let items = call.changed_items()?;
            check_room(items.len(), 1)?;
            items.push(item.0);
        }
        /// Puts an item into a list, so that it is at `index`.
        #[also = "prepend"]
        Step insert_item(list: Changed<AnyList>, index: i32, item: Item) {
            let items = call.changed_items()?;
            let length = items.len();
            let at = position(length + 1, index).map_err(|_| Refusal(format!("an item cannot go at {index}, only from 0 to {length}")))?;
            check_room(length, 1)?;
            items.insert(at, item.0);
            call.spend((length - at) / MOVES_PER_LOOK)?;
        }
        /// Takes an item out of a list wherever it is there, and says whether it was.
        #[also = "erase delete"]
        Step remove_item(list: Changed<AnyList>, item: Item; only_first: bool = false) -> bool {
            let whole = call.changed()?.clone();
            call.machine.spend_on_all(&whole)?;
            drop(whole);
            let (items, mut found) = (call.changed_items()?, false);
            items.retain(|other| *other != item.0 || std::mem::replace(&mut found, true) && only_first);
            found
        }
        /// Takes the item at `index` out of a list, and gives it.
        #[also = "dequeue shift"]
        Step take_item(list: Changed<AnyList>, index: i32 = 0) -> Item {
            let items = call.changed_items()?;
            let (length, at) = (items.len(), position(items.len(), index)?);
            let item = items.remove(at);
            call.spend((length - at) / MOVES_PER_LOOK)?;
            Item(item)
        }
        /// Takes the last item out of a list, and gives it.
        #[also = "pop"]
        Step take_last(list: Changed<AnyList>) -> Item { end(call.changed_items()?.pop().as_ref())? }
        /// Takes every item out of a list.
        #[also = "empty"]
        Step clear(list: Changed<AnyList>) { *call.changed()? = Value::List(Arc::default()) }
        /// Turns a list round, so that its last item is first.
        Step reverse(list: Changed<AnyList>) {
            let items = call.changed_items()?;
            items.reverse();
            let length = items.len();
            call.spend(length)?;
        }
        /// Puts a list in the order of some numbers, one for each of its items, smallest first.
        #[also = "order_by"]
        Step sort_by(list: Changed<AnyList>, numbers: List<f32>) {
            spend_on_sorting(call, numbers.len())?;
            let items = call.changed_items()?;
            if items.len() != numbers.len() {
                return Err(Refusal(format!("the list has {} items, but `numbers` has {}", items.len(), numbers.len())));
            }
            let mut pairs: Vec<(f32, Value)> = numbers.iter().zip(items.drain(..)).collect();
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            items.extend(pairs.into_iter().map(|(_, item)| item));
        }
    }
    macro_rules! for_each_order {
        ($($item:ty),+) => {$(
            nodes! { library, "Lists", call;
                /// Puts a list of numbers or texts in order, smallest first.
                #[also = "order"]
                Step sort(list: Changed<List<$item>>) {
                    let length = call.changed_items()?.len();
                    spend_on_sorting(call, length)?;
                    let whole = call.changed()?.clone();
                    call.machine.spend_on_all(&whole)?;
                    drop(whole);
                    call.changed_items()?.sort_by(order);
                }
            }
        )+};
    }
    for_each_order!(i32, f32, Text);
}
