//! Solves a tree of joints exactly, in time that grows only with their number.
//!
//! With `W` the bodies' inverse masses, the changes of impulse `λ` solve `(J W Jᵀ + give) λ = wanted - v`. Going from the
//! leaves to the root, each joint folds its child into its parent:
//!
//! ```text
//! L Lᵀ = Jc Wc Jcᵀ + Jp Wp Jpᵀ + give     G = L⁻¹ Jp Wp     y = L⁻¹ (wanted - v)
//! Wp ← Wp - Gᵀ G                          vp ← vp + Gᵀ y
//! ```
//!
//! Going back, with `P` the impulse that the joints so far put on the parent, `λ = L⁻ᵀ (y - G P)`. That is a block Cholesky
//! factorisation with no fill-in. It is in `f64`, as a link can be a million times lighter than its load.

use super::link::{Link, add_scaled, dot};
use super::row::Pass;
use super::tie::Tie;

/// How often a pass tries again after limits, motors or breaks have changed what it solves. The next pass goes on.
const ROUNDS: usize = 6;

/// Ties, each before the one nearer the root, and their links.
pub(super) struct System<'a> {
    pub ties: &'a mut [Tie],
    pub members: &'a [usize],
    pub links: &'a mut [Link],
}

impl System<'_> {
    /// `is_factored` says whether its factors fit its rows, and is kept true. `dt` is the whole step.
    ///
    /// Returns false if what it found is absurd, as when motors of no end of strength fight each other.
    pub(super) fn solve(&mut self, pass: Pass, dt: f64, is_factored: &mut bool) -> bool {
        self.members.iter().for_each(|&link| self.links[link].damp());
        for round in 0..ROUNDS {
            if !*is_factored {
                self.factor();
            }
            self.try_out(pass);
            *is_factored = !(self.climb(pass)
                || !pass.corrects && self.break_weakest(dt)
                || round + 1 < ROUNDS && self.steady(pass.h));
            if *is_factored {
                break;
            }
        }
        for row in self.ties.iter_mut().flat_map(Tie::rows_mut) {
            row.impulse += std::mem::take(&mut row.change);
        }
        for &link in self.members {
            let link = &mut self.links[link];
            link.settle(link.trial);
        }
        self.members.iter().all(|&link| self.links[link].is_sane())
    }

    fn factor(&mut self) {
        self.members.iter().for_each(|&link| self.links[link].reset_mobility());
        for Tie { rows, count, links, parent, factor, gain, .. } in self.ties.iter_mut() {
            let (child, rows) = (1 - *parent, &rows[..*count]);
            let (inner, outer) = (&self.links[links[*parent]].mobility, &self.links[links[child]].mobility);
            for (i, row) in rows.iter().enumerate() {
                (factor[i], gain[i]) = ([0.0; 6], [0.0; 6]);
                if row.known_impulse().is_some() {
                    continue;
                }
                let [mut own, hanging] = [(inner, *parent), (outer, child)]
                    .map(|(mobility, side)| mobility.map(|line| dot(&line, &row.jacobian[side])));
                let whole = own;
                for j in 0..=i {
                    let coupling =
                        dot(&rows[j].jacobian[*parent], &whole) + dot(&rows[j].jacobian[child], &hanging);
                    let rest = coupling - (0..j).map(|k| factor[i][k] * factor[j][k]).sum::<f64>();
                    if j < i {
                        factor[i][j] = rest * factor[j][j];
                        add_scaled(&mut own, &gain[j], -factor[i][j]);
                    } else {
                        let pivot = rest.max(0.0) + row.total_give();
                        factor[i][i] = if pivot > 0.0 { pivot.sqrt().recip() } else { 0.0 };
                    }
                }
                gain[i] = own.map(|it| it * factor[i][i]);
            }
            for (i, line) in self.links[links[*parent]].mobility.iter_mut().enumerate() {
                gain[..*count].iter().for_each(|gain| add_scaled(line, gain, -gain[i]));
            }
        }
    }

    /// Finds each row's change on its present stair, and each link's trial velocity.
    fn try_out(&mut self, pass: Pass) {
        let Self { ties, members, links } = self;
        members.iter().for_each(|&link| (links[link].pinned, links[link].push) = Default::default());
        for Tie { rows, count, links: ends, .. } in ties.iter_mut() {
            for row in &mut rows[..*count] {
                row.change = row.known_impulse().map_or(0.0, |impulse| impulse - row.impulse);
                if row.change != 0.0 {
                    (0..2).for_each(|side| {
                        add_scaled(&mut links[ends[side]].pinned, &row.jacobian[side], row.change)
                    });
                }
            }
        }
        members.iter().for_each(|&link| links[link].trial = links[link].after(&links[link].pinned));
        // Until the way back, the change of a row that is being solved holds its `y`.
        for Tie { rows, count, links: ends, parent, factor, gain, .. } in ties.iter_mut() {
            let [own, other] = ends.map(|link| links[link].trial);
            for i in 0..*count {
                if rows[i].known_impulse().is_none() {
                    let earlier: f64 = (0..i).map(|j| factor[i][j] * rows[j].change).sum();
                    rows[i].change =
                        (rows[i].wanted_speed(pass) - rows[i].speed(&own, &other) - earlier) * factor[i][i];
                    add_scaled(&mut links[ends[*parent]].trial, &gain[i], rows[i].change);
                }
            }
        }
        for Tie { rows, count, links: ends, parent, factor, gain, .. } in ties.iter_mut().rev() {
            let so_far = links[ends[*parent]].push;
            for i in (0..*count).rev() {
                if rows[i].known_impulse().is_none() {
                    let later: f64 = (i + 1..*count).map(|j| factor[j][i] * rows[j].change).sum();
                    rows[i].change = (rows[i].change - dot(&gain[i], &so_far) - later) * factor[i][i];
                    (0..2).for_each(|side| {
                        add_scaled(&mut links[ends[side]].push, &rows[i].jacobian[side], rows[i].change)
                    });
                }
            }
        }
        for &link in members.iter() {
            let link = &mut links[link];
            let mut impulse = link.pinned;
            add_scaled(&mut impulse, &link.push, 1.0);
            link.trial = link.after(&impulse);
        }
    }

    fn climb(&mut self, pass: Pass) -> bool {
        let mut has_changed = false;
        for tie in self.ties.iter_mut() {
            let [own, other] = tie.links.map(|link| &self.links[link].trial);
            for row in tie.rows_mut().iter_mut().filter(|row| !row.is_locked()) {
                has_changed |= row.climb(row.speed(own, other), pass);
            }
        }
        has_changed
    }

    /// Damps the links that the trial's load would set rocking, as when a chain snaps taut. Returns whether there are any.
    fn steady(&mut self, h: f64) -> bool {
        /// See [`Link::fit_damper`]. At four, rocking would grow.
        const MOST: f64 = 3.0;
        self.ties.iter().for_each(|tie| tie.stiffen(self.links, h));
        let mut has_changed = false;
        for &link in self.members {
            if self.links[link].fit_damper(MOST) {
                self.links[link].damp();
                has_changed = true;
            }
        }
        has_changed
    }

    /// Breaks the tie that is most overloaded, if any is. That may spare the rest.
    fn break_weakest(&mut self, dt: f64) -> bool {
        let overload = |tie: &Tie| {
            let most = [tie.settings.breaking_force, tie.settings.breaking_torque];
            let load = if tie.is_broken || most == [None; 2] { return 0.0 } else { tie.load() };
            let share = |i: usize| {
                most[i].map_or(0.0, |most| (tie.borne[i] + load[i]) / (f64::from(most) * dt).max(1e-9))
            };
            share(0).max(share(1))
        };
        let weakest = self.ties.iter_mut().map(|tie| (overload(tie), tie)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, tie)) = weakest.filter(|(overload, _)| *overload > 1.0) else { return false };
        let load = tie.load();
        (tie.borne, tie.is_broken) = ([0, 1].map(|i| tie.borne[i] + load[i]), true);
        tie.rows_mut().iter_mut().for_each(|row| row.let_go());
        true
    }
}
