//! A Wirework game without devices: files, components, systems and nodes.
