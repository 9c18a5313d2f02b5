//! Random steps.

use super::{Function, LIBRARY, Power, Writer};

impl Writer {
    /// Steps whose names end with them, and whose flow goes on.
    pub(super) fn block(&mut self, depth: u32) -> String {
        let (names, steps) = (self.scope.names.len(), self.steps(depth));
        self.scope.names.truncate(names);
        steps
    }

    pub(super) fn steps(&mut self, depth: u32) -> String {
        let count = self.rng.u32(1..depth + 3);
        (0..count)
            .map(|_| std::iter::repeat_with(|| self.step(depth)).flatten().next().unwrap() + "\n")
            .collect()
    }

    /// `None` if the one that it chose cannot stand here.
    fn step(&mut self, depth: u32) -> Option<String> {
        let (power, is_simple) = (self.scope.power, self.scope.is_simple);
        match self.rng.u32(..24) {
            0..=6 => self.assignment(),
            7..=9 => Some(self.naming()),
            10..=12 if depth > 0 => Some(self.branch(depth - 1)),
            13 => self.exit().map(|exit| format!("if {} {{\n{exit}\n}}", self.formula("bool", 2))),
            14 | 15 => self.call_step(),
            16 if power >= Power::Change => self.queued(),
            17 if !is_simple && depth > 0 => Some(self.repetition(depth - 1)),
            18 if !is_simple => self.change(),
            19 if !is_simple && power >= Power::Change => self.deed(),
            20..=22 if power == Power::Wait => self.waiting(),
            23 if power == Power::Wait && depth > 0 => {
                let (word, joint) = self.pick(&[("race", "} or {\n"), ("all", "} and {\n")]);
                let count = self.pick(&[1, 2, 2, 2, 3]);
                let branch = |_| {
                    let first = self.waiting().filter(|_| !self.one_in(3)).unwrap_or_default();
                    format!("{first}\n{}", self.block(depth - 1))
                };
                let branches: Vec<String> = (0..count).map(branch).collect();
                Some(format!("{word} {{\n{}}}", branches.join(joint)))
            }
            _ => None,
        }
    }

    fn assignment(&mut self) -> Option<String> {
        let ty = self.ty();
        let target = self.place(ty, 2, true)?;
        let forms: &[&str] = match ty {
            "int" => &["+= <int>", "-= <int>", "+= 1", "*= <int>", "%= <divisor>"],
            "float" => &["+= <number>", "-= <float>", "*= <number>", "/= <divisor>"],
            "vec3" => &["+= <vec3>", "-= <vec3>", "*= <number>", "/= <divisor>"],
            "rotation" => &["*= <rotation>"],
            _ => &[],
        };
        if forms.is_empty() || self.one_in(2) {
            return Some(format!("{target} = {}", self.given(ty, 3)));
        }
        let form = self.pick(forms);
        Some(format!("{target} {}", self.form(form)?))
    }

    fn naming(&mut self) -> String {
        let (name, ty, word) = (self.fresh(), self.ty(), self.pick(&["let", "var", "var", "def"]));
        self.scope.is_shared = word == "def";
        // A `def` is worked out where it is read, which may be in a loop or in another `def`.
        let calls = self.calls;
        self.calls = if word == "def" && self.scope.function.is_some() { 0 } else { calls };
        let line = match word {
            "var" if self.one_in(3) => format!("var {name}: {ty} = {}", self.given(ty, 2)),
            "var" if self.dares() => format!("var {name}: {ty}"),
            _ => format!("{word} {name} = {}", self.formula(ty, 2)),
        };
        (self.scope.is_shared, self.calls) = (false, if word == "def" { calls } else { self.calls });
        self.name(name.clone(), ty, word == "var");
        // One that nothing read would be loose.
        if word == "def" { format!("{line}\nlet {} = {name}", self.fresh()) } else { line }
    }

    fn branch(&mut self, depth: u32) -> String {
        let (condition, then) = (self.formula("bool", 2), self.block(depth));
        match self.rng.u32(..5) {
            0 | 1 => format!("if {condition} {{\n{then}}}"),
            2 => format!("if {condition} {{\n{then}}} else {}", self.branch(depth.saturating_sub(1))),
            3 => format!("if {condition} {{\n{then}}} else {{\n{}}}", self.block(depth)),
            _ => {
                // A join that is not shaped like `if` and `else`. Flow ends with its label's block.
                let (label, second, shared) = (self.fresh(), self.formula("bool", 1), self.block(depth));
                let ending =
                    self.scope.function.clone().map(|function| self.giving(&function)).unwrap_or_default();
                let both = format!(
                    "if {condition} {{\n{then}if {second} {{\ngoto {label}\n}}\n}} else if {} {{\ngoto {label}\n}}",
                    self.formula("bool", 1)
                );
                format!("{both}\nlabel {label} {{\n{shared}{ending}\n}}")
            }
        }
    }

    pub(super) fn giving(&mut self, function: &Function) -> String {
        let values: Vec<String> = match function.outputs[..] {
            [ty] => vec![self.given(ty, 2)],
            _ => function
                .outputs
                .iter()
                .zip(0..)
                .map(|(ty, at)| format!("out{at}: {}", self.given(ty, 2)))
                .collect(),
        };
        format!("return {}", values.join(", "))
    }

    fn exit(&mut self) -> Option<String> {
        match self.rng.u32(..6) {
            0 if self.scope.power >= Power::Change => Some("stop".to_owned()),
            1 | 2 if self.scope.in_loop => Some(self.pick(&["break", "continue"]).to_owned()),
            _ if let Some(function) = self.scope.function.clone() => Some(self.giving(&function)),
            _ if self.scope.first_state < self.states => {
                Some(format!("go s{}", self.rng.usize(self.scope.first_state..self.states)))
            }
            _ => None,
        }
    }

    fn call_step(&mut self) -> Option<String> {
        let (function, call) = self.call(1, |_| true)?;
        let name = self.fresh();
        match function.outputs[..] {
            [] => return Some(call),
            [ty] => self.name(name.clone(), ty, false),
            _ => function
                .outputs
                .iter()
                .zip(0..)
                .for_each(|(ty, at)| self.name(format!("{name}.out{at}"), ty, false)),
        }
        Some(format!("let {name} = {call}"))
    }

    fn queued(&mut self) -> Option<String> {
        if self.graph == LIBRARY {
            return None;
        } else if self.one_in(4) {
            return Some(format!(
                "if id % 7 == 3 and {} {{\ndestroy({})\n}}",
                self.formula("bool", 1),
                self.who(false)
            ));
        }
        let event = *self.rng.choice(self.scope.sends)?;
        let mut inputs = if self.one_in(3) { format!(", after: {}", self.seconds()) } else { String::new() };
        if event == "alarm" {
            let reason = if self.scope.is_simple {
                self.pick(&["\"x\"", "game.title"]).to_owned()
            } else {
                self.formula("text", 1)
            };
            inputs += &format!(", level: {}, reason: {reason}", self.given("float", 2));
        }
        Some(match self.rng.u32(..4) {
            0 if !self.scope.in_loop => format!("if id == 0 {{\nsend({event}{inputs})\n}}"),
            1 if !self.scope.is_simple => {
                format!("send({event}, to: [other, {}]{inputs})", self.formula("entity", 1))
            }
            _ => format!("send({event}, to: {}{inputs})", self.who(false)),
        })
    }

    fn repetition(&mut self, depth: u32) -> String {
        let (outer, name) = (self.scope.clone(), self.fresh());
        let head = match self.rng.u32(..5) {
            0 | 1 => {
                format!("for {name} in {} % 2..{} % 4 {{", self.formula("int", 1), self.formula("int", 1))
            }
            2 => {
                // Lists grow, and a loop that added to its own would double it each tick.
                let (list, count) = (self.formula("list<int>", 1), self.fresh());
                format!(
                    "var {count} = 0\nfor {name} in {list} {{\n{count} += 1\nif {count} > 3 {{\nbreak\n}}"
                )
            }
            3 => format!("var {name} = 0\nwhile {name} < 3 and {} {{\n{name} += 1", self.formula("bool", 1)),
            _ => format!("var {name} = 3\nloop {{\n{name} -= 1\nif {name} <= 0 {{\nbreak\n}}"),
        };
        self.name(name, "int", false);
        self.scope.in_loop = true;
        let body = self.steps(depth);
        self.scope = outer;
        format!("{head}\n{body}}}")
    }

    fn change(&mut self) -> Option<String> {
        let (form, gives) = self.pick(&[
            ("add_item(<@list<int>>, <int>)", None),
            ("add_item(<@list<vec3>>, <vec3>)", None),
            ("add_item(<@list<list<int>>>, <list<int>>)", None),
            ("take_last(<@list<int>>)", Some("int")),
            ("remove_key(<@map<text, int>>, <key>)", Some("bool")),
        ]);
        let (call, name) = (self.form(form)?, self.fresh());
        let Some(ty) = gives else { return Some(call) };
        self.name(name.clone(), ty, false);
        Some(format!("let {name} = {call}"))
    }

    fn deed(&mut self) -> Option<String> {
        let (name, ty) = (self.fresh(), self.ty());
        match self.rng.u32(..12) {
            0 if self.graph != LIBRARY => {
                let deed = self.pick(&["pause()", "resume()", "set_game_speed(0.5)", "set_game_speed(2.5)"]);
                Some(format!("if id == 1 {{\n{deed}\n}}"))
            }
            1 if self.dares() => {
                self.name(name.clone(), "entity", false);
                Some(format!("let {name} = make()"))
            }
            2 => {
                let call = self.form("split(<int>)")?;
                self.name(format!("{name}.ones"), "int", false);
                Some(format!("let {name} = {call}"))
            }
            _ => Some(format!("log({})", self.formula(ty, 2))),
        }
    }

    fn waiting(&mut self) -> Option<String> {
        Some(match self.rng.u32(..8) {
            0 => format!("wait_until({} or game.score % 2 == 0)", self.formula("bool", 2)),
            1 => format!("wait_for({})", self.pick(&["ping", "tick", "tick"])),
            2 => {
                let name = self.fresh();
                format!("let {name} = wait_for(alarm)\nlog(\"{{{name}.level}} {{{name}.reason}}\")")
            }
            3 => {
                // Of the items, only a list's: a map would gain its key before the tween could fault.
                let what = self
                    .place("float", 1, true)
                    .filter(|place| !place.contains("].") || place.starts_with("route"))?;
                format!(
                    "tween({what}, to: {}, seconds: {}, easing: \"linear\")",
                    self.given("float", 1),
                    self.seconds()
                )
            }
            _ => format!("wait({})", self.seconds()),
        })
    }
}
