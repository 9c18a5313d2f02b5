//! Compiles one step: a branch, a loop, an assignment or a call.

use wirework_ecs::{Type, Value};

use super::code::Label;
use super::flow::{Exits, Loop};
use super::{Compiler, Outputs, Typed, article};
use crate::bytecode::Instruction;
use crate::model::{Kind, NodeId, Operator, pin};

impl Compiler<'_> {
    pub(super) fn step(&mut self, id: NodeId, exits: Exits) -> Outputs {
        self.at(id);
        self.code.begin_step();
        let outputs = match &self.graph[id].kind {
            Kind::If => return self.branch(id, exits),
            kind if kind.is_exit() => return self.exit(id, kind),
            kind if kind.is_loop() => {
                self.repeat(id, kind);
                // A loop's item is for its body alone.
                Some(Vec::new())
            }
            Kind::Let => self.read(id, pin::VALUE, None).map(|value| {
                self.check_finite(&value);
                vec![(pin::RESULT.to_owned(), self.keep(&value))]
            }),
            Kind::Assign(operator) => self.assign(id, *operator).map(|()| Vec::new()),
            Kind::Call(name) => self.call(id, name, true),
            _ => self.error(id, "this is a value, not a step", "wire it to an input"),
        };
        self.go(exits.next, exits);
        outputs
    }

    fn keep(&mut self, value: &Typed) -> Typed {
        let kept = self.code.kept(&value.ty);
        self.code.copy(&kept, value);
        kept
    }

    fn branch(&mut self, id: NodeId, exits: Exits) -> Outputs {
        let condition = self.read_as(id, pin::CONDITION, &Type::Bool)?.reg();
        self.code.emit(Instruction::JumpUnless { condition, to: exits.next.into() });
        self.go(exits.body, exits);
        Some(Vec::new())
    }

    fn exit(&mut self, id: NodeId, kind: &Kind) -> Outputs {
        let instruction = match (kind, self.loops.last()) {
            (Kind::Stop, _) => Instruction::End {},
            (Kind::Break, Some(inner)) => Instruction::Jump { to: inner.done.into() },
            (_, Some(inner)) => Instruction::Jump { to: inner.next_pass.into() },
            (_, None) => return self.error(id, "this step is not inside a loop", "`stop` ends a handler"),
        };
        self.code.emit(instruction);
        Some(Vec::new())
    }

    fn assign(&mut self, id: NodeId, operator: Option<Operator>) -> Option<()> {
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
                let old = self.load(id, place.clone())?;
                let new = self.operate(id, operator, old, change)?;
                self.convert(id, pin::VALUE, new, &ty)?
            }
        };
        self.store(id, place, value);
        Some(())
    }

    fn repeat(&mut self, id: NodeId, kind: &Kind) {
        let inner = Loop { node: id, next_pass: self.code.label(), done: self.code.label() };
        let (top, before) = (self.code.label(), self.learnt.len());
        let counted = match kind {
            Kind::ForRange => self.range_head(id, top, inner.done),
            Kind::ForEach => self.list_head(id, top, inner.done),
            _ => {
                self.pass(top);
                if *kind == Kind::While
                    && let Some(condition) = self.read_as(id, pin::CONDITION, &Type::Bool)
                {
                    self.code
                        .emit(Instruction::JumpUnless { condition: condition.reg(), to: inner.done.into() });
                }
                None
            }
        };
        self.forget_since(before);
        self.learn(id, counted.as_ref().map(|(_, item)| vec![(pin::RESULT.to_owned(), item.clone())]));
        self.body(inner);
        if let Some((counter, _)) = counted {
            let one = self.constant(&Value::Int(1), &Type::Int);
            self.code.emit(Instruction::AddInt { to: counter.reg(), a: counter.reg(), b: one.reg() });
        }
        self.code.emit(Instruction::Jump { to: top.into() });
        self.code.place(inner.done);
    }

    /// Each pass of a loop is a step of the loop's node.
    fn pass(&mut self, top: Label) {
        self.code.place(top);
        self.code.begin_step();
        self.code.emit(Instruction::Pass {});
    }

    /// Starts a pass while a counter that begins at `from` is below `to`, and returns the counter.
    fn count_up(&mut self, from: &Typed, to: &Typed, top: Label, done: Label) -> Typed {
        let (counter, limit) = (self.keep(from), self.keep(to));
        self.pass(top);
        let more = self.code.register();
        self.code.emit(Instruction::LessInt { to: more, a: counter.reg(), b: limit.reg() });
        self.code.emit(Instruction::JumpUnless { condition: more, to: done.into() });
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
            let help = if list.ty == Type::Int {
                "to count, write `for number in 0..10`"
            } else {
                "give it a list, or a range such as `0..10`"
            };
            return self.input_error(
                id,
                pin::LIST,
                format!("a loop cannot go through {}", article(&list.ty)),
                help,
            );
        };
        let (kept, count) = (self.keep(&list), self.code.temporary(&Type::Int));
        self.code.emit(Instruction::Count { to: count.reg(), list: kept.held() });
        let zero = self.constant(&Value::Int(0), &Type::Int);
        let counter = self.count_up(&zero, &count, top, done);
        let item = self.item(&kept, counter.reg(), item);
        Some((counter, self.keep(&item)))
    }
}
