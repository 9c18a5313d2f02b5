//! Random formulas and places of a given type.

use super::{Function, GRAPHS, LEVEL, LIBRARY, Power, TYPES, Ty, Writer};

/// The ways to make each type from others. `<type>` stands for a formula, and `<number>` for an int or a float.
/// Those after a `|` keep a handler from being batched.
fn forms(ty: Ty) -> &'static str {
    match ty {
        "int" => {
            "(<int> + <int>); (<int> - <int>); (<int> + 3); (<int> - 1); (2 - <int>); (<int> * <int>); (<int> % <divisor>); \
             (-<int>); abs(<int>); min(<int>, <int>); clamp(<int>, -5, <int>); floor(<float>); const.lives \
             | count(<list<int>>); count(<list<vec3>>); get(<map<text, int>>, <key>, <int>); <Quest>.stage; \
             <list<int>>[<index>]; const.primes[<index>]"
        }
        "float" => {
            "(<float> + <number>); (<number> - <float>); (<float> * <number>); (<number> / <divisor>); \
             (<float> % <divisor>); (-<float>); abs(<float>); min(<float>, <number>); max(<number>, <float>); \
             clamp(<float>, -2, <float>); sqrt(<positive>); lerp(<float>, <float>, 0.25); sin(<number>); \
             length(<vec3>); length(<vec2>); dot(<vec3>, <vec3>); dot(<vec2>, <vec2>); distance(<vec3>, <vec3>); \
             distance(<vec2>, <vec2>); <vec3>.x; <vec3>.z; <vec2>.y; <color>.g; height_of(<entity>) | <Quest>.spot.y"
        }
        "bool" => {
            "(<number> < <number>); (<int> < <int>); (<int> < 2); (2 > <int>); (<int> <= <int>); (<number> >= <number>); \
             (<float> > <float>); (length(<vec3>) > 2.0); (<int> % 2 == 0); (<number> != <number>); (<bool> and <bool>); (<bool> or <bool>); \
             (not <bool>); (<bool> == <bool>); (<vec3> == <vec3>); (<entity> != <entity>); (<Mood> == \"calm\"); \
             (<rotation> == <rotation>); exists(<entity>); is_paused() \
             | (<text> == <text>); (<list<int>> != <list<int>>); (<Quest> == <Quest>); contains(<list<int>>, <int>); \
             has_key(<map<text, int>>, <key>)"
        }
        "vec3" => {
            "vec3(<number>, <number>, <number>); vec3(<float>, <float>, <float>); (<vec3> + <vec3>); (<vec3> - <vec3>); \
             (<vec3> * <number>); (<number> * <vec3>); (<vec3> * <vec3>); (<vec3> / <divisor>); (-<vec3>); \
             (<vec3> + <vec3> * dt); (<vec3> + <vec3> * <float>); (normalize(<vec3>) * 5); (normalize(<vec3>) * 3e38); \
             normalize(<vec3>); cross(<vec3>, <vec3>); lerp(<vec3>, <vec3>, <float>); (<rotation> * <vec3>) \
             | <list<vec3>>[<index>]; get(<map<int, vec3>>, <int>, <vec3>)"
        }
        "vec2" => {
            "vec2(<number>, <number>); (<vec2> + <vec2>); (<vec2> * <number>); (<vec2> / <divisor>); (-<vec2>); \
             lerp(<vec2>, <vec2>, <float>)"
        }
        "rotation" => "rotation(yaw: <number>, pitch: <number>); (<rotation> * <rotation>)",
        "color" => "color(<number>, 0.5, <float>)",
        "Mood" => "const.mood",
        "entity" => "self",
        "text" => "\"t{<int>}\"; \"{<float>}, {<Mood>}\"; \"{<vec3>}{<bool>}\"; <Quest>.title",
        "list<int>" => {
            "[<int>, <int>]; [<int>, 0, <int>]; keys(<map<int, vec3>>); <list<list<int>>>[<index>]; const.primes"
        }
        "list<vec3>" => "[<vec3>, <vec3>]",
        "list<list<int>>" => "[<list<int>>, <list<int>>]",
        "map<text, int>" => "[\"b\": <int>, <key>: <int>, \"a\": 4]",
        "map<int, vec3>" => "[1: <vec3>, <int>: <vec3>, 0: <vec3>]",
        _ => "Quest(); Quest(stage: <int>, title: <text>); Quest(spot: <vec3>, marks: [<int>, <int>])",
    }
}

/// The fields and globals of each type, and the parts of other places that have it. `<@type>` stands for a place.
fn places(ty: Ty) -> &'static str {
    match ty {
        "int" => {
            "<who>.Health.points; game.score \
             | <@list<int>>[<index>]; <@map<text, int>>[<key>]; <@Quest>.stage"
        }
        "float" => "<who>.Motion.heat; <@vec3>.y; <@vec3>.z; <@vec2>.x; <@color>.b",
        "bool" => "<who>.Motion.lit",
        "vec3" => {
            "<who>.Transform.position; <who>.Motion.velocity; game.wind \
             | <@list<vec3>>[<index>]; <@map<int, vec3>>[<index>]; <@Quest>.spot"
        }
        "rotation" => "<who>.Transform.rotation",
        "Mood" => "<who>.Motion.mood",
        "entity" => "<who>.Motion.target",
        "text" => "<who>.Health.title; game.title; <@Quest>.title",
        "list<int>" => "<who>.Motion.marks; game.marks; <@list<list<int>>>[<index>]; <@Quest>.marks",
        _ => "",
    }
}

impl Writer {
    fn choices(&self, table: &'static str) -> Vec<&'static str> {
        let allowed = table.split('|').take(if self.scope.is_simple { 1 } else { 2 });
        allowed.flat_map(|part| part.split(';')).map(str::trim).filter(|form| !form.is_empty()).collect()
    }

    /// Fills the gaps of a form. `None` if it wants a place of which there is none.
    fn fill(&mut self, form: &'static str, depth: u32, to_set: bool) -> Option<String> {
        let is_gap = |&(at, _): &(usize, &str)| !form[at + 1..].starts_with([' ', '=']);
        let Some((start, _)) = form.match_indices('<').find(is_gap) else { return Some(form.to_owned()) };
        let mut open = 0;
        let closes = |c: char| {
            open += i32::from(c == '<') - i32::from(c == '>');
            open == 0
        };
        let end = start + form[start..].find(closes).unwrap();
        let dares = self.dares();
        let gap = match &form[start + 1..end] {
            "number" => self.number(depth),
            "divisor" | "positive" if dares => self.formula("int", depth),
            "divisor" => format!("({} % 4 + 1)", self.formula("int", depth)),
            "positive" => format!("abs({})", self.formula("float", depth)),
            "index" if dares => self.formula("int", depth),
            "index" => format!("{} % 2", self.formula("int", depth)),
            "key" if dares => self.formula("text", 0),
            "key" => self.pick(&["\"a\"", "\"b\""]).to_owned(),
            "who" => self.who(to_set),
            gap if let Some(ty) = gap.strip_prefix('@') => self.place(ty, depth, to_set)?,
            ty => self.formula(ty, depth),
        };
        Some(format!("{}{gap}{}", &form[..start], self.fill(&form[end + 1..], depth, to_set)?))
    }

    pub(super) fn form(&mut self, form: &'static str) -> Option<String> {
        self.fill(form, 2, true)
    }

    fn number(&mut self, depth: u32) -> String {
        let ty = self.pick(&["int", "float", "float"]);
        self.formula(ty, depth)
    }

    pub(super) fn seconds(&mut self) -> String {
        match self.dares() {
            true => self.formula("float", 1),
            false => self.pick(&["0", "0.02", "0.03", "0.05", "0.1"]).to_owned(),
        }
    }

    /// An entity that probably has every component.
    pub(super) fn who(&mut self, to_set: bool) -> String {
        match (self.graph, self.dares()) {
            _ if to_set && self.scope.is_simple => "self".to_owned(),
            (_, true) => self.formula("entity", 1),
            (LEVEL, _) => "other".to_owned(),
            (LIBRARY, _) => "self".to_owned(),
            _ => self.pick(&["self", "self", "other"]).to_owned(),
        }
    }

    /// A variable, a field or a part of one.
    pub(super) fn place(&mut self, ty: Ty, depth: u32, to_set: bool) -> Option<String> {
        let fitting = self.scope.names.iter().filter(|name| name.ty == ty && (name.is_settable || !to_set));
        let mut names: Vec<String> = fitting.map(|name| name.text.clone()).collect();
        if to_set && self.scope.power < Power::Change {
            return (!names.is_empty()).then(|| self.pick(&names));
        }
        let variable = TYPES.iter().find(|it| it.0 == ty)?.1;
        let mut forms = self.choices(places(ty));
        forms.retain(|form| !(to_set && self.scope.is_simple && form.starts_with("game")));
        if !forms.is_empty() && self.one_in(3) && (ty != "entity" || to_set || self.dares()) {
            let form = self.pick(&forms);
            return self.fill(form, depth.saturating_sub(1), to_set);
        } else if !self.scope.is_simple && self.one_in(8) {
            let graph = self.rng.usize(..=LEVEL);
            return Some(format!("{}.{variable}", self.instance_of(graph)));
        } else if self.graph != LIBRARY {
            names.push(variable.to_owned());
            names.extend(
                [("int", "id"), ("entity", "other")]
                    .iter()
                    .filter(|it| it.0 == ty && !to_set)
                    .map(|it| it.1.to_owned()),
            );
            names.extend((ty == "Quest" && self.dares()).then(|| "spare".to_owned()));
        }
        (!names.is_empty()).then(|| self.pick(&names))
    }

    fn instance_of(&mut self, graph: usize) -> String {
        match (graph >= LEVEL) != self.dares() {
            true => GRAPHS[graph].to_owned(),
            false => format!("{}.{}", self.who(false), GRAPHS[graph]),
        }
    }

    pub(super) fn formula(&mut self, ty: Ty, depth: u32) -> String {
        let less = depth.saturating_sub(1);
        let made = match if depth == 0 { self.rng.u32(..4) } else { self.rng.u32(..16) } {
            0 => None,
            1..=5 => self.place(ty, less, false),
            6 => Some(format!(
                "(if {} then {} else {})",
                self.formula("bool", less),
                self.formula(ty, less),
                self.formula(ty, less)
            )),
            7 | 8 => self.call_for(ty, less),
            9 => self.remembering(ty, less),
            _ => {
                let form = self.pick(&self.choices(forms(ty)));
                self.fill(form, less, false)
            }
        };
        made.unwrap_or_else(|| self.literal(ty))
    }

    /// What knows of states, or leaves a trace.
    fn remembering(&mut self, ty: Ty, depth: u32) -> Option<String> {
        let leaves_traces = !self.scope.is_simple && !self.scope.is_shared;
        match (ty, self.rng.u32(..4)) {
            ("int", 0) if leaves_traces => Some(format!("noisy({})", self.formula("int", depth))),
            ("bool", 0 | 1)
                if leaves_traces && self.scope.power >= Power::Change && self.graph != LIBRARY =>
            {
                Some(self.pick(&["once()", "cooldown(0.05)"]).to_owned())
            }
            ("bool", 2) if self.states > 0 => Some(format!("in_state(s{})", self.rng.usize(..self.states))),
            ("bool", 3) if self.states > 0 => {
                Some(format!("(state == \"s{}\")", self.rng.usize(..self.states)))
            }
            _ => None,
        }
    }

    fn literal(&mut self, ty: Ty) -> String {
        let dares = self.dares();
        let choices: &[&str] = match ty {
            "int" if dares => &["2147483647", "(-2147483648)", "0"],
            "int" => &["0", "1", "2", "7", "(-3)"],
            "float" if dares => &["3e38", "(-1e30)", "1e-30", "(-0.0)"],
            "float" => &["0.0", "0.5", "1.25", "(-0.3)", "3.0"],
            "bool" => &["true", "false"],
            "vec3" => &["vec3(1, 0, 0.5)", "vec3(0, 0, 0)"],
            "vec2" => &["vec2(3, -4)"],
            "rotation" => &["rotation(yaw: 30, pitch: 0)"],
            "color" => &["color(1, 0, 0.5)"],
            "Mood" => &["const.mood"],
            "entity" if dares => &["none"],
            "entity" => &["self"],
            "text" => &["\"a\"", "\"\"", "\"é\""],
            "list<int>" => &["[3, 1, 2]"],
            "list<vec3>" => &["[vec3(1, 2, 3), vec3(0, 0, 1)]"],
            "list<list<int>>" => &["[[5, 6], [7, 8, 9]]"],
            "map<text, int>" => &["[\"b\": 1, \"a\": 2]"],
            "map<int, vec3>" => &["[1: vec3(1, 1, 1), 0: vec3(2, 0, 2)]"],
            _ => &["Quest(marks: [1, 2])"],
        };
        self.pick(choices).to_owned()
    }

    fn call_for(&mut self, ty: Ty, depth: u32) -> Option<String> {
        // A function that is more than maths may be noisy.
        let most = if self.scope.is_shared { Power::Maths } else { Power::Formula };
        let (function, call) =
            self.call(depth, |function| function.power <= most && function.outputs.contains(&ty))?;
        let output = function.outputs.iter().position(|&other| other == ty)?;
        Some(if function.outputs.len() == 1 { call } else { format!("{call}.out{output}") })
    }

    pub(super) fn call(
        &mut self,
        depth: u32,
        fits: impl Fn(&Function) -> bool,
    ) -> Option<(Function, String)> {
        let (scope, graph) = (&self.scope, self.graph);
        let is_near = |function: &Function| function.is_simple && [graph, LIBRARY].contains(&function.graph);
        let older =
            self.functions.iter().filter(|it| it.power <= scope.power && (!scope.is_simple || is_near(it)));
        let own = scope.function.iter().filter(|_| !scope.is_simple && !scope.in_loop);
        let choices: Vec<Function> = older.chain(own).filter(|it| fits(it)).cloned().collect();
        self.calls = self.calls.checked_sub(1).filter(|_| !choices.is_empty())?;
        let function = self.pick(&choices);
        let mut inputs = match &self.scope.function {
            Some(own) if own.name == function.name => "n - 1".to_owned(),
            _ => format!("{} % 4", self.formula("int", depth)),
        };
        let mut is_named = false;
        for (index, &ty) in function.inputs.iter().enumerate() {
            let is_left_out = ty == "float" && self.one_in(3);
            is_named |= is_left_out || self.one_in(3);
            if !is_left_out {
                let name = if is_named { format!("in{index}: ") } else { String::new() };
                inputs += &format!(", {name}{}", self.given(ty, depth));
            }
        }
        let of = match function.graph {
            own if own == graph && (self.scope.is_simple || own == LIBRARY || !self.one_in(4)) => {
                String::new()
            }
            LIBRARY => "maths.".to_owned(),
            other => self.instance_of(other) + ".",
        };
        let call = format!("{of}{}({inputs})", function.name);
        Some((function, call))
    }

    /// What can be given where a type is wanted, and is then converted.
    pub(super) fn given(&mut self, ty: Ty, depth: u32) -> String {
        match ty {
            "float" => self.number(depth),
            "Mood" if self.one_in(2) => self.pick(&["\"calm\"", "\"glad\""]).to_owned(),
            "color" if self.one_in(2) => "\"#204060\"".to_owned(),
            _ => self.formula(ty, depth),
        }
    }
}
