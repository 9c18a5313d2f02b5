//! Compiles one step: a branch, a loop, an assignment or a call.

use wirework_ecs::{Type, Value};

use super::code::Label;
use super::flow::{Around, Exits};
use super::{Compiler, Outputs, article};
use crate::bytecode::{Instruction, Key, Operation, Typed};
use crate::model::{Flow, Kind, NodeId, Operator, pin};

/// Each pass of a loop counts once more for every so many instructions in it, so that a long one is stopped as soon as a
/// short one.
const INSTRUCTIONS_PER_PASS: usize = 64;

impl Compiler<'_> {
    pub(super) fn step(&mut self, id: NodeId, exits: Exits) -> Outputs {
        self.at(id);
        self.begin_step();
        let node = &self.graph[id];
        let outputs = match &node.kind {
            Kind::If => return self.branch(id, exits),
            kind if kind.is_exit() => return self.exit(id, kind).map(|()| Vec::new()),
            kind if kind.is_loop() => {
                self.repeat(id, kind);
                // A loop's item is for its body alone.
                Some(Vec::new())
            }
            &Kind::Fork(fork, count) => {
                self.fork(id, fork, count);
                Some(Vec::new())
            }
            Kind::Let => self.read(id, pin::VALUE, None).map(|value| self.named(&value)),
            Kind::Local(ty) => self
                .first_value(id, node.name.as_deref().unwrap_or(pin::VALUE), ty.as_deref())
                .map(|value| self.named(&value)),
            Kind::Assign(operator) => self.assign(id, *operator).map(|()| Vec::new()),
            Kind::Call(name) => self.call(id, name, true),
            _ => self.error(id, "this is a value, not a step", "wire it to an input"),
        };
        self.choose_if_first(id);
        self.go(exits.next, exits);
        outputs
    }

    fn named(&mut self, value: &Typed) -> Vec<(String, Typed)> {
        let kept = self.keep(value);
        self.check_floats(&kept);
        vec![(pin::RESULT.to_owned(), kept)]
    }

    /// Moves a value that is not read again to where it outlives its step.
    pub(super) fn keep(&mut self, value: &Typed) -> Typed {
        let kept = self.code.kept("", &value.ty);
        self.code.give(&kept, value);
        kept
    }

    fn branch(&mut self, id: NodeId, exits: Exits) -> Outputs {
        let condition = self.read_as(id, pin::CONDITION, &Type::Bool)?.reg();
        self.code.jump_unless(condition, exits.next);
        self.go(exits.body, exits);
        Some(Vec::new())
    }

    fn exit(&mut self, id: NodeId, kind: &Kind) -> Option<()> {
        let innermost =
            self.around.iter().enumerate().rev().find_map(|(depth, around)| Some((depth, around.exits?)));
        match (kind, innermost) {
            (Kind::Return, _) => return self.give_back(id),
            (Kind::Go(state), _) => return self.go_to_state(id, state),
            (Kind::Stop, _) => self.code.emit(Instruction::End {}),
            (_, Some((depth, [next_pass, done]))) => {
                self.leave_forks(depth);
                self.code.emit(Instruction::Jump {
                    to: if *kind == Kind::Break { done } else { next_pass }.into(),
                });
            }
            (_, None) => return self.error(id, "this step is not inside a loop", "`stop` ends a handler"),
        }
        Some(())
    }

    pub(super) fn assign(&mut self, id: NodeId, operator: Option<Operator>) -> Option<()> {
        let place = self.place_at(id, pin::TARGET);
        let Some((place, ty)) = place.and_then(|place| self.writable(id, &place).map(|ty| (place, ty)))
        else {
            // The value may have errors of its own.
            self.read(id, pin::VALUE, None);
            return None;
        };
        let value = match operator {
            None => self.read_as(id, pin::VALUE, &ty)?,
            Some(operator) => {
                let change = self.read(id, pin::VALUE, None)?;
                let old = self.load_to_change(id, place.clone())?;
                let new = self.operate(id, operator, old, change)?;
                self.convert(id, pin::VALUE, new, &ty)?
            }
        };
        self.store(id, place, value);
        Some(())
    }

    fn repeat(&mut self, id: NodeId, kind: &Kind) {
        let ([top, next_pass, done], before) = ([(); 3].map(|()| self.code.label()), self.learnt.len());
        let counted = match kind {
            Kind::ForRange => self.range_head(id, top, done),
            Kind::ForEach => self.list_head(id, top, done),
            _ => {
                self.pass(top);
                if *kind == Kind::While
                    && let Some(condition) = self.read_as(id, pin::CONDITION, &Type::Bool)
                {
                    self.code.jump_unless(condition.reg(), done);
                }
                None
            }
        };
        self.forget_since(before);
        self.learn(id, counted.as_ref().map(|(_, item)| vec![(pin::RESULT.to_owned(), item.clone())]));
        self.inside(Around { node: id, exits: Some([next_pass, done]) }, Flow::Body, next_pass);
        if let Some((counter, _)) = counted {
            self.code.emit(Instruction::AddIntConstant { to: counter.reg(), a: counter.reg(), b: 1 });
        }
        for _ in 0..self.code.length_since(top) / INSTRUCTIONS_PER_PASS {
            self.code.emit(Instruction::Pass {});
        }
        self.code.emit(Instruction::Jump { to: top.into() });
        self.code.place(done);
    }

    /// Each pass of a loop is a step of the loop's node.
    pub(super) fn pass(&mut self, top: Label) {
        self.code.place(top);
        self.begin_step();
        self.code.emit(Instruction::Pass {});
    }

    /// Starts a pass while a counter that begins at `from` is below `to`, and returns the counter.
    fn count_up(&mut self, from: &Typed, to: &Typed, top: Label, done: Label) -> Typed {
        let (counter, limit) = (self.keep(from), self.keep(to));
        self.pass(top);
        self.code.emit(Instruction::JumpUnlessLessInt { a: counter.reg(), b: limit.reg(), to: done.into() });
        counter
    }

    /// The loop's counter and its item.
    fn range_head(&mut self, id: NodeId, top: Label, done: Label) -> Option<(Typed, Typed)> {
        let [from, to] = [pin::FROM, pin::TO].map(|pin| self.read_as(id, pin, &Type::Int));
        let counter = self.count_up(&from?, &to?, top, done);
        Some((counter.clone(), counter))
    }

    /// The loop's counter and its item. Lists are values, so changing the list does not change the loop.
    fn list_head(&mut self, id: NodeId, top: Label, done: Label) -> Option<(Typed, Typed)> {
        let list = self.read(id, pin::LIST, None)?;
        let Type::List(item) = &list.ty else {
            let help = match list.ty {
                Type::Int => "to count, write `for number in 0..10`",
                Type::Map(_) => "go through its `keys(...)` or its `items(...)`",
                _ => "give it a list, or a range such as `0..10`",
            };
            return self.input_error(
                id,
                pin::LIST,
                format!("a loop cannot go through {}", article(&list.ty)),
                help,
            );
        };
        let (kept, count) = (self.keep(&list), self.code.temporary(&Type::Int));
        self.code.operate(Operation::Count { to: count.reg(), list: kept.held() });
        let zero = self.code.constant(&Value::Int(0), &Type::Int);
        let counter = self.count_up(&zero, &count, top, done);
        let item = self.code.kept("", item);
        self.code.operate(Operation::GetItem {
            to: item.clone(),
            of: kept.held(),
            key: Key::Index(counter.reg()),
            otherwise: None,
        });
        Some((counter, item))
    }
}
