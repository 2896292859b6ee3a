//! How much work it is to reconcile a Release.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use aileron_controller::reconcile_own_kind;
use aileron_protocol::api::Method;
use aileron_protocol::chart::{Pin, RenderRequest, RenderedChart};
use aileron_protocol::operator::OwnKindTask;
use aileron_protocol::{Completion, Effect};
use serde_json::json;

use crate::support::{NOT_FOUND, answered, body_of, config, drive, reply, validation, yaml};

const GROUPS: usize = 100;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

/// Parsing has no effect to count, but it cannot be done without allocating.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator, unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Many groups and a secret, whose password is drawn unless it is given.
fn render(request: &RenderRequest, given: Option<&str>) -> RenderedChart {
    let password = match (given, request.pins.first()) {
        (Some(given), _) => given,
        (_, Some(Some(Pin::Value(pinned)))) => pinned,
        _ if request.is_decoy => "DecoyDecoyDecoy1",
        _ => "DrawnDrawnDrawn2",
    };
    let mut text = format!("{{kind: secret, name: db, type: dictionary, data: {{password: {password}}}}}\n");
    text.extend((0..GROUPS).map(|number| format!("---\n{{kind: group, name: g{number}}}\n")));
    let draws = if given.is_some() { Vec::new() } else { vec![password.to_owned()] };
    RenderedChart { text, draws, ..RenderedChart::default() }
}

/// For each effect of a Release's first reconcile: whether it was a rendering, and the allocations until the next.
fn first_reconcile(given: Option<&str>, is_secret_live: bool) -> Vec<(bool, usize)> {
    let release = yaml(
        "{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, spec: {org: o, chart: {catalog: c, version: 1.0.0}},
          metadata: {name: r, namespace: n, finalizers: [cpln.io/sync-protection]}}",
    );
    let task = OwnKindTask {
        object: release.to_string(),
        config: config(),
        namespace: validation().namespace,
        cluster_id: "c".to_owned(),
        plural: "releases".into(),
        blueprint: None,
        seed: vec![1],
        has_token: false,
        is_in_use: false,
    };
    let mut effects: Vec<(bool, usize)> = Vec::new();
    let end = drive(
        async |host| reconcile_own_kind(host, task).await,
        0,
        |effect| {
            if let Some((_, allocations)) = effects.last_mut() {
                *allocations = ALLOCATIONS.get();
            }
            effects.push((matches!(effect, Effect::Render(_)), 0));
            let completion = match effect {
                Effect::Render(request) => Completion::Rendered(render(&request, given)),
                Effect::ApiAs(_) if is_secret_live => Completion::Reply(answered(
                    200,
                    json!({"name": "db", "type": "dictionary", "data": {"password": "LiveLiveLiveLive"}}),
                )),
                Effect::ApiAs(_) => Completion::Reply(reply(404, NOT_FOUND)),
                Effect::Kubernetes(request) if request.method == Method::Get => {
                    Completion::Reply(reply(404, NOT_FOUND))
                }
                Effect::Kubernetes(request) => Completion::Reply(answered(200, body_of(&request))),
                other => panic!("it asks for {other:?}"),
            };
            ALLOCATIONS.set(0);
            completion
        },
    );
    assert!(end.is_ok(), "{end:?}");
    effects
}

#[test]
fn a_release_is_rendered_and_parsed_no_more_often_than_it_must_be() {
    // A draw takes a decoy, and a live value takes both again.
    for (given, is_secret_live, renderings) in [(Some("given"), true, 1), (None, false, 2), (None, true, 4)] {
        let effects = first_reconcile(given, is_secret_live);
        assert!(effects.len() > 3 * GROUPS, "each object is read, tried and written");
        let of_renderings: Vec<usize> =
            effects.iter().filter(|(is_rendering, _)| *is_rendering).map(|(_, allocations)| *allocations).collect();
        assert_eq!(of_renderings.len(), renderings);

        // Besides the renderings, only the steps that make the objects and the status go over every resource.
        let one_parse = of_renderings.into_iter().min().unwrap();
        let costly = effects.iter().filter(|(_, allocations)| *allocations >= one_parse / 2).count();
        assert!(costly <= renderings + 6, "{costly} steps of {} cost as much as parsing", effects.len());
    }
}
