//! Plays a Wirework game: window, devices, pictures and sound.
