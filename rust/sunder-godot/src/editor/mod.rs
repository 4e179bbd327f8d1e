//! What Sunder adds to the editor.
//!
//! The `survey` reads the edited scene into a `draft` for the core, which previews, gizmos and
//! warnings all ask. The controls are in `addons/sunder/editor`, and reach it through `plugin`.

mod conversion;
mod draft;
mod originals;
mod outlines;
mod plugin;
mod preview;
mod stress_view;
mod survey;
mod thumbnail;
