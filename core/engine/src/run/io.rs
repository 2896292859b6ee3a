//! Lets a command be written as `async` code in a core that has no I/O. Each `await` queues an effect or a timer, and
//! the host comes back with the result and the time.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::future::poll_fn;
use std::task::{Poll, Waker};

use futures_util::{StreamExt, stream};

use super::{Completion, Effect, Notice, Step};
use crate::reconcile::{Answer, Failure, Halt, Reply, Request};

#[derive(Default)]
pub(super) struct Io {
    /// Milliseconds since 1970.
    now: Cell<u64>,
    interrupted_at: Cell<Option<u64>>,
    has_been_answered: Cell<bool>,
    last_id: Cell<u32>,
    effects: RefCell<Vec<(u32, Effect)>>,
    notices: RefCell<Vec<Notice>>,
    cancelled: RefCell<Vec<u32>>,
    under_way: RefCell<HashMap<u32, Slot>>,
    /// By when each is due.
    timers: RefCell<BTreeMap<(u64, u32), Waker>>,
}

enum Slot {
    Waiting(Waker),
    Done(Completion),
}

/// Runs when a future ends or is dropped.
struct Cleanup<F: FnMut()>(F);

impl<F: FnMut()> Drop for Cleanup<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Io {
    /// Takes in what the host has to tell, and wakes whatever was waiting for it.
    pub fn advance(&self, now: u64, completions: Vec<(u32, Completion)>, is_interrupted: bool) {
        self.now.set(now);
        let is_news = is_interrupted && !self.is_interrupted();
        if is_news {
            self.interrupted_at.set(Some(now));
        }
        for ((_, _), waker) in self.timers.borrow().iter().take_while(|((due, _), _)| is_news || *due <= now) {
            waker.wake_by_ref();
        }
        for (id, completion) in completions {
            if matches!(completion, Completion::Reply(Reply::Answered { .. })) {
                self.has_been_answered.set(true);
            }
            if let Some(slot) = self.under_way.borrow_mut().get_mut(&id)
                && let Slot::Waiting(waker) = std::mem::replace(slot, Slot::Done(completion))
            {
                waker.wake();
            }
        }
    }

    /// All that has been queued for the host.
    pub fn drain(&self) -> Step {
        let (mut effects, cancelled) = (self.effects.take(), self.cancelled.take());
        effects.retain(|(id, _)| self.under_way.borrow().contains_key(id));
        let wake_at = self.timers.borrow().keys().next().map(|(due, _)| *due).filter(|due| *due < u64::MAX);
        Step { effects, cancelled, notices: self.notices.take(), wake_at, outcome: None }
    }

    pub fn now(&self) -> u64 {
        self.now.get()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted_at.get().is_some()
    }

    pub fn has_been_answered(&self) -> bool {
        self.has_been_answered.get()
    }

    pub fn tell(&self, notice: Notice) {
        self.notices.borrow_mut().push(notice);
    }

    fn next_id(&self) -> u32 {
        self.last_id.replace(self.last_id.get().wrapping_add(1))
    }

    pub async fn perform(&self, effect: Effect) -> Completion {
        let id = self.next_id();
        self.effects.borrow_mut().push((id, effect));
        let _cleanup = Cleanup(|| {
            if let Some(Slot::Waiting(_)) = self.under_way.borrow_mut().remove(&id) {
                self.cancelled.borrow_mut().push(id);
            }
        });
        poll_fn(|context| {
            let mut under_way = self.under_way.borrow_mut();
            if let Some(Slot::Done(completion)) = under_way.remove(&id) {
                return Poll::Ready(completion);
            }
            under_way.insert(id, Slot::Waiting(context.waker().clone()));
            Poll::Pending
        })
        .await
    }

    /// Until the time that `due` gives, which is asked again whenever this is polled.
    pub async fn until(&self, due: impl Fn() -> u64) {
        let (id, registered) = (self.next_id(), Cell::new(0));
        let forget = || _ = self.timers.borrow_mut().remove(&(registered.get(), id));
        let _cleanup = Cleanup(forget);
        poll_fn(|context| {
            forget();
            registered.set(due());
            if registered.get() <= self.now() {
                return Poll::Ready(());
            }
            self.timers.borrow_mut().insert((registered.get(), id), context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    /// An interrupt ends it early.
    pub async fn pause(&self, milliseconds: u64) {
        let end = self.now().saturating_add(milliseconds);
        self.until(|| if self.is_interrupted() { 0 } else { end }).await;
    }

    /// Until this long after an interrupt.
    pub async fn after_interrupt(&self, milliseconds: u64) {
        self.until(|| self.interrupted_at.get().map_or(u64::MAX, |at| at.saturating_add(milliseconds))).await;
    }

    pub async fn send(&self, request: Request) -> Reply {
        match self.perform(Effect::Send(request)).await {
            Completion::Reply(reply) => reply,
            _ => Reply::Unanswered("the host gave no reply".to_owned()),
        }
    }

    pub async fn ask(&self, request: Request) -> Result<Answer, Failure> {
        Answer::of(&self.send(request).await)
    }

    /// Carries a function that replays through its requests, `concurrency` at a time.
    pub async fn replay<T, E>(
        &self,
        concurrency: usize,
        function: impl Fn(&[Reply]) -> Result<T, Halt<E>>,
    ) -> Result<T, E> {
        let mut replies = Vec::new();
        loop {
            match function(&replies) {
                Ok(result) => return Ok(result),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Send(requests)) => {
                    let sent = stream::iter(requests).map(|request| self.send(request)).buffered(concurrency.max(1));
                    replies.extend(sent.collect::<Vec<_>>().await);
                }
            }
        }
    }
}
