//! What a panel asks of the editor. A panel is given what it shows, and changes nothing but its own state.

use glam::Vec3;
use wirework_project::{Edit, FileKind, Place, Refusal, Settlement, Symbol};

use crate::debug::Order;
use crate::prompt::Question;

/// Carried out after the frame's panels have been drawn, in order.
pub(crate) enum Request {
    /// Makes an edit, as one undo step.
    Edit(Edit),
    /// Tells the user something, for a few seconds.
    Notice(String),
    /// The same, of something that has gone well.
    Done(String),
    /// Asks for an asset or a folder of them, and imports that.
    ChooseAssets,
    /// Stands a model on a point of the open level or prefab, or else on the ground in view.
    PlaceModel(String, Option<Vec3>),
    /// Gives the selected entities a material, a picture or a sound; or the level a font.
    Cover(String),
    /// Gives the selected entities one of a model's materials, by its place there.
    TakeMaterial(String, usize),
    /// Has the Inspector show the sound of a file, or with `None` the selection again.
    EditSound(Option<String>),
    /// Has previews and plays be in the language of a code.
    ShowIn(String),
    /// Opens the table of the language of a code.
    Translate(String),
    /// Opens the place's file, selects what it names, and brings that into view.
    Reveal(Place),
    /// Selects these entities of the open level or prefab, and moves no camera.
    Select(Vec<String>),
    /// Asks for a new name, and renames every use.
    Rename(Symbol),
    /// Asks for the name of something new, and makes it.
    Ask(Question),
    /// Lists every use.
    FindUses(Symbol),
    /// Asks for the name of a new graph, table, scenario or language, which starts with this folder, and makes and opens it.
    NewFile(FileKind, String),
    /// Opens a file as plain text, whatever else can edit it.
    OpenText(String),
    /// Undoes or redoes until this many steps are in effect.
    GoToStep(usize),
    Debug(Order),
    /// Asks for a picture, and makes it the game's icon.
    ChooseIcon,
    /// Ends the conflict of a file that has changed both here and on disk.
    Settle(String, Settlement),
}

impl Request {
    /// Makes a file, and opens it.
    pub(crate) fn new_file(made: Result<Edit, Refusal>) -> impl Iterator<Item = Request> {
        let place = made.as_ref().ok().map(|edit| Request::Reveal(edit.place.clone()));
        [made.into()].into_iter().chain(place)
    }
}

impl From<Result<Edit, Refusal>> for Request {
    fn from(made: Result<Edit, Refusal>) -> Request {
        made.map_or_else(|refusal| Request::Notice(refusal.0), Request::Edit)
    }
}
