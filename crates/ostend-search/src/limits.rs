//! When a search must stop, and why it did.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What may stop a search.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The work allowed, in about the effort of testing one candidate on a small task; else the engine's default.
    pub budget: Option<u64>,
    /// When to stop and keep the best so far.
    pub deadline: Option<Instant>,
    /// Set from any thread to stop and keep the best so far.
    pub cancel: Arc<AtomicBool>,
}

impl Limits {
    /// Whether the clock or a cancellation asks for a stop.
    pub fn interruption(&self) -> Option<StopReason> {
        if self.cancel.load(Ordering::Relaxed) {
            Some(StopReason::Cancelled)
        } else {
            self.deadline.is_some_and(|deadline| Instant::now() >= deadline).then_some(StopReason::TimeLimit)
        }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// More work was unlikely to change the answer.
    Settled,
    /// The work budget ran out, so the rule is only the best found.
    Budget,
    /// The deadline passed.
    TimeLimit,
    /// The caller cancelled it.
    Cancelled,
}

/// Counts work against limits.
///
/// Threads add to it in any order, so read [`Self::left`] only between parallel stages.
#[derive(Debug)]
pub struct Meter<'a> {
    limits: &'a Limits,
    budget: u64,
    spent: AtomicU64,
}

impl<'a> Meter<'a> {
    /// A meter at zero.
    pub fn new(limits: &'a Limits, default_budget: u64) -> Self {
        Self { limits, budget: limits.budget.unwrap_or(default_budget), spent: AtomicU64::new(0) }
    }

    /// Records work.
    pub fn spend(&self, work: u64) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }

    /// The work recorded so far.
    pub fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// The work that the budget still allows.
    pub fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent())
    }

    /// Whether the search has gone on for so long that more threads save more than it takes to wake them.
    pub(crate) fn is_long(&self) -> bool {
        self.spent() > 40_000_000
    }

    /// Maps some items, in parallel once the search is long.
    pub(crate) fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        each: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        if !self.is_long() {
            return items.into_iter().map(each).collect();
        }
        // Some items take far longer than others, and no thread can help with a piece that another has begun.
        let items = Vec::from_iter(items);
        let piece = items.len().div_ceil(128);
        items.into_par_iter().with_max_len(piece).map(&each).collect()
    }

    /// Whether the clock or a cancellation asks for a stop; safe to ask inside a parallel stage.
    pub fn interrupted(&self) -> bool {
        self.limits.interruption().is_some()
    }

    /// The limit that has been reached, if any.
    pub fn stop(&self) -> Option<StopReason> {
        self.limits.interruption().or((self.left() == 0).then_some(StopReason::Budget))
    }
}
