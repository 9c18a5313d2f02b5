//! Wirework's meshes, images and game files.
