//! One number that stands for a world's state.

use xxhash_rust::xxh3::Xxh3Default;

use crate::encoding::{encode_field, encode_len};
use crate::{Entity, World};

/// Bytes gathered before they are hashed: enough to keep XXH3 in its fast loop, few enough to stay in L1.
const BUFFER_BYTES: usize = 8192;

impl World {
    /// An XXH3 hash of every entity's generation, components and children, and of the free list.
    ///
    /// It takes entities by index and components by name, so it depends on neither storage order nor the order
    /// of registration. Floats count bit for bit. Stamps and removal logs are left out.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let mut buffer = Vec::with_capacity(2 * BUFFER_BYTES);
        encode_len(self.slots.free_list().len(), &mut buffer);
        buffer.extend(self.slots.free_list().iter().flat_map(|index| index.to_le_bytes()));
        for entity in self.slots.handles() {
            self.encode_entity(entity, &mut buffer);
            if buffer.len() >= BUFFER_BYTES {
                hasher.update(&buffer);
                buffer.clear();
            }
        }
        hasher.update(&buffer);
        hasher.digest()
    }

    fn encode_entity(&self, entity: Entity, out: &mut Vec<u8>) {
        out.extend(entity.generation().to_le_bytes());
        let Some((archetype, row)) = self.row(entity) else { return };
        encode_len(archetype.components().len(), out);
        for component in archetype.components() {
            out.extend(self.registry.fingerprint(component).to_le_bytes());
            for (place, info) in
                self.registry.places(component).iter().zip(&self.registry.info(component).fields)
            {
                encode_field(archetype, row, place, &info.ty, out);
            }
        }
        let children = self.hierarchy.children(entity);
        encode_len(children.len(), out);
        children.iter().for_each(|child| out.extend(child.index().to_le_bytes()));
    }
}
