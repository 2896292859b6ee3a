//! Runs `async` code in a core that has no I/O. Each `await` queues an effect or a timer, and the host comes back with
//! the result and the time.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use crate::api::Reply;
use crate::report::Notice;
use crate::{Completion, Effect, JobError, Output, Step};

/// Work under way, which ends in a `T`.
pub struct Job<'a, T = Result<Output, JobError>> {
    host: Rc<Host>,
    work: Option<Pin<Box<dyn Future<Output = T> + 'a>>>,
}

/// The host, as a job's code sees it.
#[derive(Default)]
pub struct Host {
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
    Done(Box<Completion>),
}

/// Runs when a future ends or is dropped.
struct Cleanup<F: FnMut()>(F);

impl<F: FnMut()> Drop for Cleanup<F> {
    fn drop(&mut self) {
        self.0();
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<'a, T> Job<'a, T> {
    /// Nothing happens until the first step.
    pub fn new(work: impl AsyncFnOnce(&Host) -> T + 'a) -> Job<'a, T> {
        let host = Rc::new(Host::default());
        let own_host = host.clone();
        Job { host, work: Some(Box::pin(async move { work(&own_host).await })) }
    }

    /// Runs until it must wait for the host. The step has no `end`: once the work is over, its result comes beside it.
    pub fn step(&mut self, now: u64, completions: Vec<(u32, Completion)>, is_interrupted: bool) -> (Step, Option<T>) {
        self.host.advance(now, completions, is_interrupted);
        let woken = Arc::new(Woken(AtomicBool::new(true)));
        let waker = Waker::from(woken.clone());
        while let Some(work) = &mut self.work
            && woken.0.swap(false, Ordering::Relaxed)
        {
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                self.work = None;
                return (self.host.drain(), Some(result));
            }
        }
        (self.host.drain(), None)
    }
}

impl Host {
    /// Takes in what the host has to tell, and wakes whatever was waiting for it.
    fn advance(&self, now: u64, completions: Vec<(u32, Completion)>, is_interrupted: bool) {
        self.now.set(now);
        let is_news = is_interrupted && !self.is_interrupted();
        if is_news {
            self.interrupted_at.set(Some(now));
        }
        for ((_, _), waker) in self.timers.borrow().iter().take_while(|((due, _), _)| is_news || *due <= now) {
            waker.wake_by_ref();
        }
        for (id, completion) in completions {
            if matches!(completion, Completion::Reply(Reply::Answered(_))) {
                self.has_been_answered.set(true);
            }
            if let Some(slot) = self.under_way.borrow_mut().get_mut(&id)
                && let Slot::Waiting(waker) = std::mem::replace(slot, Slot::Done(Box::new(completion)))
            {
                waker.wake();
            }
        }
    }

    /// All that has been queued for the host.
    fn drain(&self) -> Step {
        let (mut effects, cancelled) = (self.effects.take(), self.cancelled.take());
        effects.retain(|(id, _)| self.under_way.borrow().contains_key(id));
        let wake_at = self.timers.borrow().keys().next().map(|(due, _)| *due).filter(|due| *due < u64::MAX);
        Step { effects, cancelled, notices: self.notices.take(), wake_at, end: None }
    }

    /// Milliseconds since 1970, at the start of this step.
    pub fn now(&self) -> u64 {
        self.now.get()
    }

    /// Whether the user has asked the job to stop.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted_at.get().is_some()
    }

    /// Whether any server has answered any request.
    pub fn has_been_answered(&self) -> bool {
        self.has_been_answered.get()
    }

    /// Has the host show something.
    pub fn tell(&self, notice: Notice) {
        self.notices.borrow_mut().push(notice);
    }

    fn next_id(&self) -> u32 {
        self.last_id.replace(self.last_id.get().wrapping_add(1))
    }

    /// Any effect, for a job that passes on another's.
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
                return Poll::Ready(*completion);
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
}
