//! Compiles what takes time or goes through the queue: forks, waits and sends.

use wirework_ecs::Type;

use super::Compiler;
use super::Outputs;
use super::flow::Around;
use crate::bytecode::{Instruction, Operation};
use crate::callables::word;
use crate::catalog::Declaration;
use crate::diagnostic::suggest;
use crate::environment::{Event, EventId};
use crate::model::{Flow, Fork, Kind, NodeId};

impl<'a> Compiler<'a> {
    /// `ending` is what a branch does when it gets to its end.
    pub(super) fn fork(&mut self, id: NodeId, fork: Fork, count: u8) {
        let (starts, done): (Vec<_>, _) =
            ((0..count.max(1)).map(|_| self.code.label()).collect(), self.code.label());
        self.code
            .operate(Operation::Fork { others: starts[1..].iter().map(|&start| start.into()).collect() });
        for (start, branch) in starts.into_iter().zip(0..) {
            self.code.place(start);
            let end = self.code.label();
            self.inside(Around { node: id, exits: None }, Flow::Branch(branch), end);
            match fork {
                Fork::Race => self.code.operate(Operation::Leave {}),
                Fork::All => self.code.operate(Operation::Arrive {}),
                Fork::Choose => self.check_choice(id, branch),
            }
            self.code.emit(Instruction::Jump { to: done.into() });
        }
        self.code.place(done);
    }

    fn check_choice(&mut self, id: NodeId, branch: u8) {
        let first = self.graph[id].flow(Flow::Branch(branch));
        if !first.is_some_and(|first| matches!(self.graph[first].kind, Kind::Call(_))) {
            let help = "begin it with `answer`, `wait` or `wait_for`";
            self.error::<()>(
                first.unwrap_or(id),
                "each branch of a `choose` begins with a step that waits",
                help,
            );
        }
    }

    /// If a step that has just been compiled begins a branch of a `choose`, cancels the others.
    pub(super) fn choose_if_first(&mut self, step: NodeId) {
        if let Some(node) = self.around.last().map(|around| &self.graph[around.node])
            && let Kind::Fork(Fork::Choose, count) = node.kind
            && (0..count).any(|branch| node.flow(Flow::Branch(branch)) == Some(step))
        {
            self.code.operate(Operation::Leave {});
        }
    }

    /// Cancels the other branches of each fork that is inside the first `depth` loops and forks. A `choose` has none by then.
    pub(super) fn leave_forks(&mut self, depth: usize) {
        let has_others =
            |around: &&Around| matches!(self.graph[around.node].kind, Kind::Fork(Fork::Race | Fork::All, _));
        for _ in self.around[depth..].iter().filter(has_others) {
            self.code.operate(Operation::Leave {});
        }
    }

    pub(super) fn wait_until(&mut self, id: NodeId, pin: &str) -> Outputs {
        let [top, done] = [(); 2].map(|()| self.code.label());
        self.pass(top);
        let condition = self.read_as(id, pin, &Type::Bool)?.reg();
        self.code.emit(Instruction::JumpIf { condition, to: done.into() });
        self.code.operate(Operation::Wait { seconds: None });
        self.code.emit(Instruction::Jump { to: top.into() });
        self.code.place(done);
        Some(Vec::new())
    }

    pub(super) fn wait_for(&mut self, id: NodeId, pin: &str) -> Outputs {
        let (event, declared) = self.event_named(id, pin, |event| event.name != "start")?;
        self.code.operate(Operation::WaitFor { event });
        Some(self.receive(id, declared))
    }

    pub(super) fn send(&mut self, id: NodeId, declaration: &Declaration) -> Outputs {
        let [name, to, after, payload @ ..] = &declaration.inputs[..] else { return None };
        let (event, declared) = self.event_named(id, &name.name, |event| event.sendable)?;
        self.only_inputs(id, &declared.name, declaration)?;
        let [to, after] = [to, after].map(|pin| self.graph[id].input(&pin.name).map(|_| self.input(id, pin)));
        let values: Vec<_> = payload.iter().map(|pin| self.input(id, pin)).collect();
        let [to, after] = [to, after].map(|given| given.map_or(Some(None), |value| value.map(Some)));
        let (to, after, values) =
            (to?, after?.map(|after| after.reg()), values.into_iter().collect::<Option<_>>()?);
        self.code.operate(Operation::Send { event, to, after, values });
        Some(Vec::new())
    }

    fn event_named(
        &mut self,
        id: NodeId,
        pin: &str,
        is_allowed: fn(&Event) -> bool,
    ) -> Option<(EventId, &'a Event)> {
        self.source(id, pin)?;
        let Some(name) = word(self.graph, id, pin) else {
            return self.input_error(
                id,
                pin,
                "this is not an event's name",
                "write it as game.toml declares it: `send(alarm)`",
            );
        };
        let allowed: Vec<&str> = self
            .environment
            .events()
            .iter()
            .filter(|event| is_allowed(event))
            .map(|event| &*event.name)
            .collect();
        let (message, help) = match self.environment.event(name) {
            Some(found) if is_allowed(found.1) => return Some(found),
            Some((EventId::START, _)) => {
                ("`start` comes once, before anything else".to_owned(), "use another event".to_owned())
            }
            Some(_) => (
                format!("only the engine sends `{name}`"),
                "declare an event of your own in game.toml".to_owned(),
            ),
            None if allowed.is_empty() => {
                (format!("there is no event `{name}`"), format!("declare it in game.toml: `[events.{name}]`"))
            }
            None => (format!("there is no event `{name}`"), suggest(name, allowed)),
        };
        self.input_error(id, pin, message, help)
    }
}
