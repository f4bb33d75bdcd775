//! Gathers calls, so that a repeated one is judged once and the rest on all cores.

use std::collections::HashMap;
use std::thread;

use super::past_call::PastCall;

const MAX_CALLS: usize = 4096;
const MAX_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Batch {
    /// Each call's place in the order of arrival, and how often it came.
    calls: HashMap<PastCall, (usize, usize)>,
    bytes: usize,
}

impl Batch {
    /// Gives the batch up once it is full.
    pub(super) fn add(&mut self, past: PastCall) -> Option<Self> {
        let next = self.calls.len();
        let entry = self.calls.entry(past).or_insert_with_key(|past| {
            self.bytes += past.subject().len();
            (next, 0)
        });
        entry.1 += 1;
        (self.calls.len() >= MAX_CALLS || self.bytes >= MAX_BYTES).then(|| std::mem::take(self))
    }

    /// Each call in the order of arrival, with how often it came and what `judge` made of it.
    pub(super) fn map<T: Send>(
        self,
        judge: impl Fn(&PastCall) -> Option<T> + Sync,
    ) -> impl Iterator<Item = (PastCall, usize, T)> {
        let mut calls: Vec<_> = self
            .calls
            .into_iter()
            .map(|(past, (order, times))| (order, past, times, None))
            .collect();
        calls.sort_unstable_by_key(|(order, ..)| *order);
        let share = calls.len() / thread::available_parallelism().map_or(1, usize::from) + 1;
        thread::scope(|scope| {
            for calls in calls.chunks_mut(share) {
                scope.spawn(|| {
                    calls
                        .iter_mut()
                        .for_each(|(_, past, _, result)| *result = judge(past))
                });
            }
        });
        calls
            .into_iter()
            .filter_map(|(_, past, times, result)| Some((past, times, result?)))
    }
}
