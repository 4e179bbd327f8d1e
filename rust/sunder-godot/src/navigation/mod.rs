//! Keeps navigation meshes up to date.
