//! Writes random games whose graphs have no errors and stay within every limit, though they may fault.
//!
//! Nothing repeats without end within a tick: loops count, a function calls only older ones or itself with a smaller
//! number, `on enter` goes only to later states, and only events that come earlier send those that come later.

mod formulas;
mod steps;

use fastrand::Rng;
use wirework_ecs::{Entity, Value};

use crate::game::{COMPONENTS, Checked, Game, Stage, check_all, setting};

/// The first two are on entities, the third is on the level, and the last is a library.
const GRAPHS: [&str; 4] = ["one", "two", "rules", "maths"];
const LEVEL: usize = 2;
const LIBRARY: usize = 3;

/// A type, as it is written.
type Ty = &'static str;

/// Each type with a variable that all graphs but the library have, and its first value. The plain ones come first.
const TYPES: [(Ty, &str, &str); 16] = [
    ("int", "whole", "id * 7 % 5"),
    ("float", "real", "id / 4"),
    ("bool", "flag", "id % 3 == 0"),
    ("vec3", "spot", "vec3(id, 1, -2.5)"),
    ("vec2", "pair", "vec2(0.5, id)"),
    ("rotation", "turn", "rotation(yaw: id, pitch: 10)"),
    ("color", "tint", "\"#ff8000\""),
    ("Mood", "mood", "\"cross\""),
    ("entity", "friend", "self"),
    ("text", "word", "\"w{id}\""),
    ("list<int>", "numbers", "[id, 2, 3]"),
    ("list<vec3>", "route", "[spot, spot * 2]"),
    ("list<list<int>>", "grid", "[[1, 2], numbers]"),
    ("map<text, int>", "bag", "[\"a\": 1, \"b\": id]"),
    ("map<int, vec3>", "homes", "[0: spot, 1: -spot]"),
    ("Quest", "quest", "Quest(stage: id)"),
];
const PLAIN_TYPES: usize = 9;

/// Shapes that are easy to get wrong, and that chance alone seldom makes with an outcome that shows.
const TRAPS: [&str; 7] = [
    "on tick {\nself.Motion.target = whose\n}\n",
    "on start {\nloop {\nchoose {\nwait(0.03 * id)\nwait(0.06)\nlog(1)\n} or {\nwait(0.05)\nbreak\n}\n}\nlog(2)\n}\n",
    "on tick {\nself.Motion.heat = self.Motion.heat / 2 + id\n}\n",
    "on tick {\nself.Transform.position.y = height_of(other) + id\n}\n",
    "on tick {\ndef part = real + id\nspot = vec3(part, part, part)\n}\n",
    "on start {\nvar sum = 0\nloop {\nrace {\nwait(0.03)\nsum += 1\nbreak\n} or {\nsum += 10\nwait(0.06)\nlog(sum)\n}\n}\n\
     log(sum)\nwait(1)\n}\n",
    "on tick even_while_paused {\nif id == 1 and cooldown(0.1) {\npause()\n} else if id == 1 {\nsend(ping)\n}\n}\n",
];

/// What a handler or a function may do. Each may do all that those before it may.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Power {
    /// Give a value by plain maths.
    Maths,
    /// Give a value.
    Formula,
    Change,
    Wait,
}

#[derive(Clone)]
struct Function {
    graph: usize,
    name: String,
    /// After the number that recursion counts down.
    inputs: Vec<Ty>,
    outputs: Vec<Ty>,
    power: Power,
    is_simple: bool,
}

#[derive(Clone)]
struct Name {
    text: String,
    ty: Ty,
    is_settable: bool,
}

/// Where the steps in hand stand.
#[derive(Clone)]
struct Scope {
    power: Power,
    /// Whether to keep to what can be batched.
    is_simple: bool,
    names: Vec<Name>,
    function: Option<Function>,
    sends: &'static [&'static str],
    /// The first state that it may go to.
    first_state: usize,
    in_loop: bool,
    /// Whether a formula is read twice, so that it must leave no trace.
    is_shared: bool,
}

struct Writer {
    rng: Rng,
    /// One in so many things that could fault is left unguarded.
    caution: u32,
    graph: usize,
    states: usize,
    functions: Vec<Function>,
    scope: Scope,
    /// How many more calls of functions the item in hand may have.
    calls: u32,
    count: u32,
}

impl Scope {
    fn new(power: Power, is_simple: bool) -> Scope {
        let (names, function, sends, first_state, in_loop, is_shared) = Default::default();
        Scope { power, is_simple, names, function, sends, first_state, in_loop, is_shared }
    }
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn dares(&mut self) -> bool {
        self.one_in(self.caution)
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("v{}", self.count)
    }

    fn ty(&mut self) -> Ty {
        let count = self.pick(&[4, if self.scope.is_simple { PLAIN_TYPES } else { TYPES.len() }]);
        self.pick(&TYPES[..count]).0
    }

    fn name(&mut self, text: impl Into<String>, ty: Ty, is_settable: bool) {
        self.scope.names.push(Name { text: text.into(), ty, is_settable });
    }

    fn function(&mut self) -> String {
        let power = self.pick(&[Power::Maths, Power::Formula, Power::Change, Power::Wait]);
        let is_simple = power == Power::Maths || (power == Power::Change && self.one_in(2));
        (self.scope, self.calls) = (Scope { first_state: usize::MAX, ..Scope::new(power, is_simple) }, 2);
        let inputs = (0..self.rng.usize(..3)).map(|_| self.ty()).collect();
        let outputs = (0..self.rng.usize(usize::from(power < Power::Change)..3)).map(|_| self.ty()).collect();
        let name = format!("f{}", self.functions.len());
        let function = Function { graph: self.graph, name, inputs, outputs, power, is_simple };
        self.name("n", "int", false);
        let mut listed = "n: int".to_owned();
        for (index, &ty) in function.inputs.iter().enumerate() {
            listed += &format!(", in{index}: {ty}{}", if ty == "float" { " = 2.5" } else { "" });
            self.name(format!("in{index}"), ty, false);
        }
        let named: Vec<String> =
            function.outputs.iter().zip(0..).map(|(ty, at)| format!("out{at}: {ty}")).collect();
        let gives = match function.outputs[..] {
            [] => String::new(),
            [ty] => format!(" -> {ty}"),
            _ => format!(" -> ({})", named.join(", ")),
        };
        // Until the function is in scope it cannot call itself, and by then `n` is small.
        let guard = format!("if n < 1 or n > 2 {{\n{}\n}}\n", self.giving(&function));
        self.scope.function = Some(function.clone());
        let body = format!("{guard}{}{}", self.steps(2), self.giving(&function));
        self.functions.push(function.clone());
        format!("fn {}({listed}){gives} {{\n{body}\n}}\n", function.name)
    }

    fn handler(&mut self, state: Option<usize>) -> String {
        let own = if state.is_some() { ["on enter", "on exit"] } else { ["on start", "on tick"] };
        let head = self.pick(&[
            "on tick",
            "on tick",
            "on ping",
            "on alarm(level, reason)",
            "when",
            "every",
            own[0],
            own[1],
        ]);
        let is_simple = self.rng.u32(..5) < if head == "on tick" { 3 } else { 2 };
        let power = if is_simple || head == "on exit" { Power::Change } else { Power::Wait };
        (self.scope, self.calls) = (Scope::new(power, is_simple), 3);
        let head = match head {
            "when" => format!("when {}", self.formula("bool", 2)),
            "every" => format!("every {}", self.seconds()),
            _ => head.to_owned(),
        };
        match head.as_str() {
            "on enter" => self.scope.first_state = state.map_or(0, |state| state + 1),
            "on exit" => self.scope.first_state = usize::MAX,
            "on ping" => self.scope.sends = &["alarm"],
            "on alarm(level, reason)" => {
                self.name("level", "float", false);
                self.name("reason", "text", false);
            }
            _ => self.scope.sends = &["alarm", "ping"],
        }
        let policy = self.pick(&["", "", " ignore_while_running", " restart_if_running"]);
        let paused = self.pick(&["", "", "", " even_while_paused"]);
        let hatch =
            if head == "on tick" && !is_simple && self.one_in(4) { "if id == 2 {\nhatch()\n}\n" } else { "" };
        format!("{head}{policy}{paused} {{\n{hatch}{}}}\n", self.block(3))
    }

    /// The state of this number, and perhaps the next ones inside it.
    fn state(&mut self, next: &mut usize) -> String {
        let own = std::mem::replace(next, *next + 1);
        let mut inside: String = (0..self.rng.usize(1..4)).map(|_| self.handler(Some(own))).collect();
        while *next < self.states && self.one_in(2) {
            inside += &self.state(next);
        }
        format!("state s{own} {{\n{inside}}}\n")
    }

    fn graph(&mut self) -> String {
        let mut text = String::new();
        if self.graph != LIBRARY {
            text += "param id = 1\nparam other: entity\nvar spare: Quest\n";
            text.extend(TYPES.map(|(ty, name, first)| format!("var {name}: {ty} = {first}\n")));
            text += if self.graph == 0 { "var echo = other.two.whole + rules.whole\n" } else { "" };
        }
        self.states = if self.graph == LIBRARY { 0 } else { self.pick(&[0, 0, 2, 3, 5]) };
        text.extend((0..self.rng.usize(1..4)).map(|_| self.function()).collect::<Vec<_>>());
        if self.graph == LIBRARY {
            return text;
        } else if self.graph == LEVEL {
            text += "every 0.05 even_while_paused {\nresume()\n}\n";
        }
        text.extend(
            (0..self.rng.usize(1..if self.graph == 0 { 6 } else { 3 }))
                .map(|_| self.handler(None))
                .collect::<Vec<_>>(),
        );
        text += if self.one_in(2) { self.pick(&TRAPS) } else { "" };
        let mut next = 0;
        while next < self.states {
            text += &self.state(&mut next);
        }
        text
    }
}

/// A graph, its owner, and values for its parameters.
pub(crate) type Attachment = (usize, Entity, Vec<(usize, Value)>);

pub(crate) struct Case {
    pub files: Vec<(String, String)>,
    pub checked: Checked,
    pub stage: Stage,
    pub attachments: Vec<Attachment>,
}

impl Case {
    pub(crate) fn new(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let (caution, scope) = ([4, 30, 1000][rng.usize(..3)], Scope::new(Power::Maths, true));
        let mut writer =
            Writer { rng, caution, graph: 0, states: 0, functions: Vec::new(), scope, calls: 0, count: 0 };
        let mut file = |graph: usize| {
            writer.graph = graph;
            (format!("{}.wire", GRAPHS[graph]), writer.graph())
        };
        let mut files: Vec<(String, String)> = (0..GRAPHS.len()).rev().map(&mut file).collect();
        files.reverse();
        let checked = check_all(&files, setting());
        let mut stage = Stage::new(&checked.setting.environment);
        let attachments = writer.populate(&mut stage);
        Case { files, checked, stage, attachments }
    }

    pub(crate) fn game(&self) -> Game {
        let game = Game::of(&self.checked);
        self.populated(game.unwrap_or_else(|| panic!("{self}\n{:#?}", self.checked.diagnostics)))
    }

    pub(crate) fn populated(&self, mut game: Game) -> Game {
        game.stage = self.stage.clone();
        for (graph, owner, given) in &self.attachments {
            game.machine.attach(*graph, *owner, given).unwrap();
        }
        game
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (path, text) in &self.files {
            text.lines().zip(1..).try_for_each(|(line, number)| writeln!(f, "{path}:{number}: {line}"))?;
        }
        Ok(())
    }
}

impl Writer {
    /// The counts lie on either side of the fewest instances that are batched, and of a whole block.
    fn populate(&mut self, stage: &mut Stage) -> Vec<Attachment> {
        let count = self.pick(&[1, 7, 8, 9, 12, 12, 20, 20, 63, 64, 65, 75, 130]);
        let [has_twins, has_gaps, is_scattered] = [3, 6, 2].map(|odds| self.one_in(odds));
        let mut spawn = |_| {
            let lacks = has_gaps && self.one_in(30);
            let entity = stage.spawn(if lacks { &COMPONENTS[..1] } else { &COMPONENTS });
            if is_scattered && self.one_in(3) {
                stage.world.insert_values(entity, stage.world.registry().find("Tag").unwrap(), &[]).unwrap();
            }
            entity
        };
        let entities: Vec<Entity> = (0..count).map(&mut spawn).collect();
        let mut attachments = vec![(LEVEL, Entity::NONE, vec![(1, Value::Entity(entities[0]))])];
        for (&entity, id) in entities.iter().zip(0..) {
            let (twin, second) = (has_twins && self.one_in(8), !has_gaps || self.one_in(2));
            for graph in [0].into_iter().chain(twin.then_some(0)).chain(second.then_some(1)) {
                let given = vec![(0, Value::Int(id)), (1, Value::Entity(self.pick(&entities)))];
                attachments.push((graph, entity, given));
            }
        }
        attachments
    }
}
