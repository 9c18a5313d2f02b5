//! What every change to a game comes down to: new text for some of its files.

/// One step of the history. Whatever makes one only reads the project; applying it cannot fail, unless it moves assets.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// What it does, as the Edit menu says it after "Undo": `Move coin`.
    pub label: String,
    /// What to show when it is undone or redone.
    pub place: Place,
    /// Each file's whole new text, by its name in the game. `None` deletes the file.
    pub files: Vec<(String, Option<String>)>,
    /// Whether it joins the last step if that has the same label and place, as a run of typing does.
    pub joins: bool,
    /// The assets that go from one name to another. That happens on disk, so such a step also saves the game, and so
    /// does undoing it.
    pub moves: Vec<[String; 2]>,
}

/// Somewhere in a game that the editor can show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A whole file.
    File(String),
    /// A line of a file, counted from 1.
    Line(String, usize),
    /// Entities of a level or a prefab, by name.
    Entities(String, Vec<String>),
    /// Nodes of a graph, by key.
    Nodes(String, Vec<String>),
}

impl Place {
    /// The file that it is in.
    pub fn file(&self) -> &str {
        let (Place::File(file) | Place::Line(file, _) | Place::Entities(file, _) | Place::Nodes(file, _)) =
            self;
        file
    }
}

/// Something with a name, whose uses can be found and renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// A `var` or `param` of one graph: the graph's file, and the name.
    GraphVariable(String, String),
    /// A function: its graph's file, and its name.
    Function(String, String),
    /// A state: its graph's file, and its name.
    State(String, String),
    /// A variable or a constant of `game.toml`, without its `game.`.
    GameVariable(String),
    /// An event of `game.toml`.
    Event(String),
    /// An action of the controls graph.
    Action(String),
    /// An entity: its level or prefab, and its name.
    Entity(String, String),
    /// A group.
    Group(String),
    /// A layer of bodies.
    Layer(String),
    /// A component of `game.toml`.
    Component(String),
    /// A field of such a component: the component, and the field.
    Field(String, String),
    /// An enum or a record of `game.toml`.
    Type(String),
    /// A field of such a record: the record, and the field.
    RecordField(String, String),
    /// A choice of such an enum: the enum, and the choice.
    Choice(String, String),
    /// A column of a data table: the table's file, and the column.
    Column(String, String),
    /// A row of a data table: the table's file, and the row's name.
    Row(String, String),
    /// A graph, a level, a prefab, a data table, a scenario, a material, a sound, a language or an imported file.
    File(String),
}

/// Why an edit cannot be made, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);
