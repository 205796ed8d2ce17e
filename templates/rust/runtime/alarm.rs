//! Wakes a task at a deadline, on any executor. One thread serves all alarms, and ends when idle.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::thread;
use std::time::Instant;

struct Schedule {
    wakers: BTreeMap<(Instant, usize), Waker>,
    has_thread: bool,
}

static SCHEDULE: Mutex<Schedule> = Mutex::new(Schedule {
    wakers: BTreeMap::new(),
    has_thread: false,
});
static CHANGED: Condvar = Condvar::new();

/// A deadline. Dropping it calls off the wake-up.
pub(super) struct Alarm {
    deadline: Instant,
    id: usize,
}

impl Alarm {
    pub(super) fn at(deadline: Instant) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { deadline, id }
    }

    pub(super) fn is_due(&self) -> bool {
        self.deadline <= Instant::now()
    }

    /// Has `waker` woken at the deadline, in place of any earlier one.
    pub(super) fn set(&self, waker: &Waker) -> io::Result<()> {
        let mut schedule = schedule();
        if !schedule.has_thread {
            let name = "hook timeouts".to_owned();
            thread::Builder::new().name(name).spawn(ring)?;
            schedule.has_thread = true;
        }
        let key = (self.deadline, self.id);
        if schedule.wakers.insert(key, waker.clone()).is_none() {
            CHANGED.notify_one();
        }
        Ok(())
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        schedule().wakers.remove(&(self.deadline, self.id));
    }
}

fn schedule() -> MutexGuard<'static, Schedule> {
    SCHEDULE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn ring() {
    loop {
        let mut schedule = schedule();
        let Some(next) = schedule.wakers.first_entry() else {
            schedule.has_thread = false;
            return;
        };
        let wait = next.key().0.saturating_duration_since(Instant::now());
        if wait.is_zero() {
            let waker = next.remove();
            // An executor may poll the task from inside `wake`.
            drop(schedule);
            waker.wake();
        } else {
            drop(CHANGED.wait_timeout(schedule, wait));
        }
    }
}
