//! Wirework's Vulkan renderer.
