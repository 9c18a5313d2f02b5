//! What a panel asks of the editor. A panel is given what it shows, and changes nothing but its own state.

use wirework_project::{Edit, Place, Refusal, Symbol};

/// Carried out after the frame's panels have been drawn, in order.
pub(crate) enum Request {
    /// Makes an edit, as one undo step.
    Edit(Edit),
    /// Tells the user something, for a few seconds and in the console.
    Notice(String),
    /// Opens the place's file, selects what it names, and brings that into view.
    Reveal(Place),
    /// Selects these entities of the open level or prefab, and moves no camera.
    Select(Vec<String>),
    /// Asks for a new name, and renames every use.
    Rename(Symbol),
    /// Lists every use.
    FindUses(Symbol),
}

impl From<Result<Edit, Refusal>> for Request {
    fn from(made: Result<Edit, Refusal>) -> Request {
        made.map_or_else(|refusal| Request::Notice(refusal.0), Request::Edit)
    }
}
