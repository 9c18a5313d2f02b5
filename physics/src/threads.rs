//! Sharing a step among threads.
//!
//! Every thread runs the same code, which is a run of stages, each cut into blocks. A thread takes whichever block is
//! next, and waits only for earlier stages to be finished, so one that starts late holds nobody up. The blocks of a stage
//! never affect each other, so it cannot matter who takes which.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More would spend longer waiting for each other than working.
const MAX_THREADS: usize = 16;
/// How often a thread looks again before it lets others have its core.
const SPINS: u32 = 2000;

/// Threads that any number of worlds can step on. They change the speed and never a result, and are started only once a
/// step is large enough to gain by them. The default is the caller's own thread alone.
#[derive(Clone, Debug, Default)]
pub struct Threads(Arc<Crew>);

#[derive(Debug, Default)]
struct Crew {
    helpers: AtomicUsize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    /// `count` threads with the caller's own, up to 16.
    pub fn new(count: NonZeroUsize) -> Self {
        let threads = Self::default();
        threads.set_count(count);
        threads
    }

    /// Changes that count, for every clone too. Once they have started, no more are added.
    pub fn set_count(&self, count: NonZeroUsize) {
        self.0.helpers.store(count.get().min(MAX_THREADS) - 1, Ordering::Relaxed);
    }

    /// Whether any step has been shared yet.
    pub fn have_started(&self) -> bool {
        self.0.pool.get().is_some_and(Option::is_some)
    }

    /// Runs `work` on as many threads as there are `shares` of it, each with one of `locals`.
    pub(crate) fn run<L: Default + Send>(
        &self,
        shares: usize,
        locals: &mut Vec<L>,
        work: impl Fn(&mut L, &mut Hand<'_>) + Sync,
    ) {
        let most = self.0.helpers.load(Ordering::Relaxed);
        let helpers = most.min(shares.saturating_sub(1));
        locals.resize_with(locals.len().max(helpers + 1), L::default);
        let (own, others) = locals.split_at_mut(1);
        let start =
            || ThreadPoolBuilder::new().num_threads(most).thread_name(|_| "physics".into()).build().ok();
        let Some(pool) = (helpers > 0).then(|| self.0.pool.get_or_init(start).as_ref()).flatten() else {
            return work(&mut own[0], &mut Hand::new(None));
        };
        let (tally, work) = (&Tally::default(), &work);
        pool.in_place_scope(|scope| {
            for local in &mut others[..helpers] {
                scope.spawn(move |_| work(local, &mut Hand::new(Some(tally))));
            }
            work(&mut own[0], &mut Hand::new(Some(tally)));
        });
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// Blocks are numbered on through all the stages.
#[derive(Default)]
struct Tally {
    taken: Counter,
    finished: Counter,
    has_panicked: AtomicBool,
}

/// One thread's place in the work.
pub(crate) struct Hand<'a> {
    tally: Option<&'a Tally>,
    /// The number of this stage's first block.
    first: usize,
    /// A block that it has taken, of a stage that it has not yet got to.
    held: Option<usize>,
    is_working: bool,
}

impl<'a> Hand<'a> {
    fn new(tally: Option<&'a Tally>) -> Self {
        Self { tally, first: 0, held: None, is_working: false }
    }

    /// This thread's next block of a stage that covers `all` in blocks of `grain`. Every thread must go through the
    /// same stages, and call this until it gives none. All that earlier stages wrote can then be read.
    #[inline]
    pub(crate) fn next(&mut self, all: &Range<usize>, grain: usize) -> Option<Range<usize>> {
        let was_working = std::mem::take(&mut self.is_working);
        let block = match self.tally {
            None => (!was_working).then(|| all.clone()),
            Some(tally) => self.take(tally, was_working, all, grain),
        };
        self.is_working = block.is_some();
        block
    }

    #[inline(never)]
    fn take(
        &mut self,
        tally: &Tally,
        was_working: bool,
        all: &Range<usize>,
        grain: usize,
    ) -> Option<Range<usize>> {
        if was_working {
            tally.finished.0.fetch_add(1, Ordering::Release);
        }
        let block = self.held.take().unwrap_or_else(|| tally.taken.0.fetch_add(1, Ordering::Relaxed));
        let end = self.first + all.len().div_ceil(grain);
        if block >= end {
            (self.first, self.held) = (end, Some(block));
            return None;
        }
        let mut spins = 0;
        while tally.finished.0.load(Ordering::Acquire) < self.first {
            assert!(!tally.has_panicked.load(Ordering::Relaxed), "another physics thread has panicked");
            spins = SPINS.min(spins + 1);
            if spins < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
        let start = all.start + (block - self.first) * grain;
        Some(start..all.end.min(start.saturating_add(grain)))
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        if let Some(tally) = self.tally.filter(|_| std::thread::panicking()) {
            tally.has_panicked.store(true, Ordering::Relaxed);
        }
    }
}

/// A slice that threads are to share.
pub(crate) struct Loan<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a loan reaches its items only through `share`, whose callers keep threads to different ones.
unsafe impl<T: Send + Sync> Sync for Loan<'_, T> {}

impl<'a, T> Loan<'a, T> {
    pub(crate) fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// One thread's way to the items.
    ///
    /// # Safety
    /// Shares are used only within blocks. An item that one block writes through its share is neither read nor written
    /// by another block of that stage.
    #[inline(always)]
    pub(crate) unsafe fn share(&self) -> Share<'a, T> {
        Share { start: self.start, len: self.len, borrow: PhantomData }
    }
}

/// See [`Loan::share`].
pub(crate) struct Share<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<T> Share<'_, T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        // SAFETY: the index is in bounds, and the maker of this share has promised that no other thread writes there.
        (index < self.len).then(|| unsafe { &*self.start.add(index) })
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        // SAFETY: likewise, and that none reads there.
        (index < self.len).then(|| unsafe { &mut *self.start.add(index) })
    }

    #[inline(always)]
    pub(crate) fn part(&mut self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: as for `get_mut`.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }
}

impl<T> std::ops::Index<usize> for Share<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("an index is within its table")
    }
}

impl<T> std::ops::IndexMut<usize> for Share<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.get_mut(index).expect("an index is within its table")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_block_is_done_once_and_after_all_of_the_stage_before() {
        let counts: Vec<AtomicUsize> = (0..100).map(|_| AtomicUsize::new(0)).collect();
        Threads::new(NonZeroUsize::new(5).unwrap()).run(5, &mut Vec::new(), |_: &mut (), hand| {
            for stage in 0..300 {
                while let Some(block) = hand.next(&(0..100), 1 + stage % 150) {
                    assert!(counts.iter().all(|count| count.load(Ordering::Relaxed) >= stage));
                    block.for_each(|index| assert_eq!(counts[index].fetch_add(1, Ordering::Relaxed), stage));
                }
            }
        });
        assert!(counts.iter().all(|count| count.load(Ordering::Relaxed) == 300));
    }

    #[test]
    #[should_panic]
    fn a_panic_leaves_no_thread_waiting() {
        Threads::new(NonZeroUsize::new(3).unwrap()).run(3, &mut Vec::new(), |_: &mut (), hand| {
            for stage in 0..9 {
                while let Some(block) = hand.next(&(0..9), 1) {
                    assert_ne!((stage, block.start), (4, 4));
                }
            }
        });
    }
}
