//! Wirework's archetype ECS, with reflection and snapshots.
