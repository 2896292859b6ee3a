//! A job, stepped by hand.
#![allow(clippy::panic)]

use std::pin::pin;

use aileron_protocol::api::{Reply, Request};
use aileron_protocol::{Completion, Effect, Host, HostError, Job, Step};
use futures_util::future::{join, select};

async fn get(host: &Host, path: &str) -> Reply {
    host.send(Request::get(path.to_owned())).await
}

fn reply(text: &str) -> Reply {
    Reply::Unanswered(text.to_owned())
}

fn ids(step: &Step) -> Vec<u32> {
    step.effects.iter().map(|(id, _)| *id).collect()
}

#[test]
fn each_completion_reaches_its_own_effect_in_any_order() {
    let mut job = Job::new(async |host| join(get(host, "/a"), get(host, "/b")).await);
    let (step, _) = job.step(0, Vec::new(), false);
    let [a, b] = ids(&step)[..] else { panic!("{step:?}") };
    assert_eq!(step.effects[0].1, Effect::Api(Request::get("/a".into())));
    let (step, end) = job.step(0, vec![(b, Completion::Reply(reply("b")))], false);
    assert_eq!((step.effects, end), (Vec::new(), None));
    assert_eq!(job.step(0, vec![(a, Completion::Reply(reply("a")))], false).1, Some((reply("a"), reply("b"))));
}

#[test]
fn the_host_is_asked_back_for_the_earliest_timer() {
    let mut job = Job::new(async |host| {
        join(host.pause(300), host.pause(100)).await;
        host.now()
    });
    for (now, wake_at, end) in
        [(1000, Some(1100), None), (1099, Some(1100), None), (1100, Some(1300), None), (1300, None, Some(1300))]
    {
        let (step, result) = job.step(now, Vec::new(), false);
        assert_eq!((step.wake_at, result), (wake_at, end), "at {now}");
    }
}

#[test]
fn an_effect_that_is_dropped_is_cancelled_and_its_late_completion_is_ignored() {
    let mut job = Job::new(async |host| {
        select(pin!(get(host, "/slow")), pin!(host.pause(10))).await;
        get(host, "/next").await
    });
    let slow = ids(&job.step(0, Vec::new(), false).0)[0];
    let (step, _) = job.step(10, Vec::new(), false);
    assert_eq!(step.cancelled, [slow]);
    assert_eq!(job.step(11, vec![(slow, Completion::Reply(reply("late")))], false).1, None);
    assert_eq!(job.step(12, vec![(ids(&step)[0], Completion::Reply(reply("next")))], false).1, Some(reply("next")));
}

#[test]
fn an_effect_that_is_dropped_within_its_step_never_starts() {
    let mut job = Job::new(async |host| {
        select(pin!(get(host, "/a")), pin!(host.pause(0))).await;
    });
    let (step, end) = job.step(0, Vec::new(), false);
    assert_eq!((step.effects, end), (Vec::new(), Some(())));
}

#[test]
fn an_interrupt_ends_a_pause_and_starts_the_grace_period_once() {
    let mut job = Job::new(async |host| {
        let paused_until = async {
            host.pause(60_000).await;
            host.now()
        };
        join(paused_until, host.after_interrupt(50)).await.0
    });
    assert_eq!(job.step(0, Vec::new(), false).0.wake_at, Some(60_000));
    assert_eq!(job.step(7, Vec::new(), true).0.wake_at, Some(57));
    assert_eq!(job.step(20, Vec::new(), true).0.wake_at, Some(57));
    assert_eq!(job.step(57, Vec::new(), true).1, Some(7));
}

#[test]
fn a_completion_that_failed_or_is_of_another_kind_is_an_error() {
    for (completion, cause) in [
        (Completion::Failed("disk full".into()), "disk full"),
        (Completion::Reply(reply("")), "the host answered another question, which is a bug in Aileron"),
    ] {
        let mut job = Job::new(async |host| host.prepare_output().await);
        let id = ids(&job.step(0, Vec::new(), false).0)[0];
        assert_eq!(job.step(0, vec![(id, completion)], false).1, Some(Err(HostError(cause.into()))));
    }
}
