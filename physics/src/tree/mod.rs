//! A tree of boxes, eight to a node. Edits only ever loosen it, and it is rebuilt when enough have added up.
//! The same boxes always build the same tree, so a search of one that is never edited has a fixed order.

mod bounds;
mod search;

use glam::Vec3;

pub(crate) use self::bounds::Bounds;
pub(crate) use self::search::Beam;
use crate::error::{Error, ensure};

const FAN: usize = 8;
/// Bounds the stack of a search.
const MAX_DEPTH: usize = 16;
/// Marks a child that is an item's slot and not a node.
const LEAF: u32 = 1 << 31;
const VACANT: u32 = u32::MAX;
/// An insertion loosens the tree about as much as this many updates.
const INSERTION_WEAR: usize = 8;

#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct Node {
    /// The children's least x, y and z, then their greatest.
    planes: [[f32; FAN]; 6],
    children: [u32; FAN],
    parent: Option<Seat>,
}

/// A child's place in a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Seat {
    node: u32,
    index: u8,
}

impl Node {
    fn new(parent: Option<Seat>) -> Self {
        let (low, high) = ([f32::INFINITY; FAN], [f32::NEG_INFINITY; FAN]);
        Self { planes: [low, low, low, high, high, high], children: [VACANT; FAN], parent }
    }

    #[inline]
    fn bounds(&self, index: u8) -> Bounds {
        let at = |plane: usize| self.planes[plane][index as usize];
        Bounds { min: Vec3::new(at(0), at(1), at(2)), max: Vec3::new(at(3), at(4), at(5)) }
    }

    #[inline]
    fn set_bounds(&mut self, index: u8, Bounds { min, max }: Bounds) {
        for (plane, value) in self.planes.iter_mut().zip([min.x, min.y, min.z, max.x, max.y, max.z]) {
            plane[index as usize] = value;
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Item {
    centre: Vec3,
    slot: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
    /// By slot.
    seats: Vec<Seat>,
    /// Edits since the last rebuild.
    wear: usize,
    items: Vec<Item>,
}

impl Tree {
    /// One that will not be edited.
    pub(crate) fn over(all: &[Bounds]) -> Self {
        let mut tree = Self::default();
        tree.rebuild(all);
        Self { nodes: tree.nodes, ..Self::default() }
    }

    pub(crate) fn insert(&mut self, slot: u32, all: &[Bounds]) {
        self.seats.resize(all.len(), Seat::default());
        self.wear += INSERTION_WEAR;
        let vacancy = if self.wear > 4 * all.len() { None } else { self.make_room(all[slot as usize]) };
        match vacancy {
            Some(seat) => {
                self.seat(seat, LEAF | slot, all[slot as usize]);
                self.grow_ancestors(seat, all[slot as usize]);
            }
            None => self.rebuild(all),
        }
    }

    /// Follows the children that `bounds` would enlarge least, to a vacant seat that is not too deep.
    fn make_room(&mut self, bounds: Bounds) -> Option<Seat> {
        let mut node = 0;
        for _ in 1..MAX_DEPTH {
            let here = self.nodes.get(node as usize)?;
            if let Some(index) = here.children.iter().position(|&child| child == VACANT) {
                return Some(Seat { node, index: index as u8 });
            }
            let cost = |index| 2.0 * here.bounds(index).union(bounds).girth() - here.bounds(index).girth();
            let index = (0..FAN as u8).min_by(|&a, &b| cost(a).total_cmp(&cost(b)))?;
            let (seat, child, held) =
                (Seat { node, index }, here.children[index as usize], here.bounds(index));
            if child & LEAF != 0 {
                let node = self.add_node(Some(seat));
                self.seat(seat, node, held);
                self.seat(Seat { node, index: 0 }, child, held);
                return Some(Seat { node, index: 1 });
            }
            node = child;
        }
        None
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        self.wear += 1;
        self.seat(self.seats[slot as usize], VACANT, Bounds::EMPTY);
    }

    pub(crate) fn update(&mut self, slot: u32, bounds: Bounds) {
        self.wear += 1;
        let seat = self.seats[slot as usize];
        self.nodes[seat.node as usize].set_bounds(seat.index, bounds);
        self.grow_ancestors(seat, bounds);
    }

    fn grow_ancestors(&mut self, mut seat: Seat, bounds: Bounds) {
        while let Some(above) = self.nodes[seat.node as usize].parent {
            let node = &mut self.nodes[above.node as usize];
            let held = node.bounds(above.index);
            if held.contains(bounds) {
                break;
            }
            node.set_bounds(above.index, held.union(bounds));
            seat = above;
        }
    }

    fn add_node(&mut self, parent: Option<Seat>) -> u32 {
        self.nodes.push(Node::new(parent));
        self.nodes.len() as u32 - 1
    }

    fn seat(&mut self, seat: Seat, child: u32, bounds: Bounds) {
        let node = &mut self.nodes[seat.node as usize];
        node.children[seat.index as usize] = child;
        node.set_bounds(seat.index, bounds);
        if child != VACANT && child & LEAF != 0 {
            self.seats[(child & !LEAF) as usize] = seat;
        }
    }

    /// Rebuilds a worn tree. The edits pay for it, so a world at rest never does.
    pub(crate) fn maintain(&mut self, all: &[Bounds]) {
        if self.wear > 2 * all.len() {
            self.rebuild(all);
        }
    }

    pub(crate) fn rebuild(&mut self, all: &[Bounds]) {
        let mut items = std::mem::take(&mut self.items);
        items.clear();
        let live = all.iter().zip(0..).filter(|(bounds, _)| **bounds != Bounds::EMPTY);
        items.extend(live.map(|(bounds, slot)| Item { centre: bounds.min + bounds.max, slot }));
        self.seats.resize(all.len(), Seat::default());
        self.nodes.clear();
        self.wear = 0;
        self.build(None, &mut items, all);
        self.items = items;
    }

    /// Makes a node over `items`. Each child but the last gets a power of eight of them, so nodes are full.
    fn build(&mut self, parent: Option<Seat>, items: &mut [Item], all: &[Bounds]) -> (u32, Bounds) {
        let node = self.add_node(parent);
        let share = FAN.pow((items.len().max(2) - 1).ilog(FAN));
        if share > 1 {
            sort_into_shares(items, share);
        } else {
            items.sort_unstable_by_key(|item| item.slot);
        }
        let mut whole = Bounds::EMPTY;
        for (items, index) in items.chunks_mut(share).zip(0..) {
            let seat = Seat { node, index };
            let (child, bounds) = match items {
                [only] => (LEAF | only.slot, all[only.slot as usize]),
                _ => self.build(Some(seat), items, all),
            };
            self.seat(seat, child, bounds);
            whole = whole.union(bounds);
        }
        (node, whole)
    }

    pub(crate) fn validate(&self, all: &[Bounds]) -> Result<(), Error> {
        for (&bounds, slot) in all.iter().zip(0..).filter(|(bounds, _)| **bounds != Bounds::EMPTY) {
            let (mut next, mut child, mut depth) = (Some(self.seats[slot as usize]), LEAF | slot, 0);
            while let Some(seat) = next {
                let node = &self.nodes[seat.node as usize];
                let holds =
                    node.children[seat.index as usize] == child && node.bounds(seat.index).contains(bounds);
                (next, child, depth) = (node.parent, seat.node, depth + 1);
                ensure(holds && depth <= MAX_DEPTH, "the tree does not lead to a body")?;
            }
        }
        Ok(())
    }
}

/// Orders `items` so that each run of `share` is compact, by cutting across the longest side.
fn sort_into_shares(items: &mut [Item], share: usize) {
    if items.len() <= share {
        return;
    }
    let spread = Bounds::of(items.iter().map(|item| item.centre));
    let axis = (spread.max - spread.min).max_position();
    let cut = items.len().div_ceil(share) / 2 * share;
    items.select_nth_unstable_by(cut, |a, b| {
        a.centre[axis].total_cmp(&b.centre[axis]).then(a.slot.cmp(&b.slot))
    });
    let (low, high) = items.split_at_mut(cut);
    sort_into_shares(low, share);
    sort_into_shares(high, share);
}
