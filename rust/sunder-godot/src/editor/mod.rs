//! What Sunder adds to the editor.

pub mod stress_view;
