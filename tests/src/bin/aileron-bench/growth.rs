//! What ten times the input costs.

use aileron_tests::{World, binary};

use crate::cost::costs;
use crate::verdict;

const SIZES: [usize; 2] = [1_000, 10_000];
const MOST_GROWTH: f64 = 12.0;
/// Three resources that refer to one another, as a Go template.
const SET: &str = "---
kind: identity
name: app-{{ . }}
---
kind: policy
name: app-{{ . }}
targetKind: secret
target: all
bindings: [{permissions: [reveal], principalLinks: [//gvc/g/identity/app-{{ . }}]}]
---
kind: workload
name: app-{{ . }}
spec:
  identityLink: //identity/app-{{ . }}
  containers:
    - name: main
      image: app:1
      ports: [{number: 80}]
";

/// The same number for an app that shares its identity with all the others.
const SHARING: &str = "---
{kind: secret, name: app-{{ . }}, type: dictionary, data: {key: value}}
---
kind: policy
name: app-{{ . }}
targetKind: secret
targetLinks: [//secret/app-{{ . }}]
bindings: [{permissions: [reveal], principalLinks: [//gvc/g/identity/shared]}]
---
kind: workload
name: app-{{ . }}
spec:
  type: standard
  identityLink: //identity/shared
  containers: [{name: main, image: 'app:1', env: [{name: KEY, value: 'cpln://secret/app-{{ . }}.key'}]}]
";

pub fn measure() -> bool {
    println!("growth, from {} resources to {}", SIZES[0] * 3, SIZES[1] * 3);
    let world = World::default();
    for size in SIZES {
        world.write(
            &format!("{size}.yaml"),
            (0..size).map(|n| SET.replace("{{ . }}", &n.to_string())).collect::<String>(),
        );
        world.write(&format!("{size}/Chart.yaml"), "{apiVersion: v2, name: c, version: 1.0.0}");
        world.write(&format!("{size}/templates/t.yaml"), format!("{{{{ range until {size} }}}}\n{SET}{{{{ end }}}}"));
        write_project(&world, size);
        let apps: String = (0..size).map(|n| SHARING.replace("{{ . }}", &n.to_string())).collect();
        world.write(&format!("shared-{size}.yaml"), format!("{{kind: identity, name: shared}}\n{apps}"));
    }
    // `plan` is last, since it makes this process grow, and a child's peak memory starts at its parent's.
    let all = [
        "template ./SIZE",
        "render SIZE.yaml --to crd",
        "render --env e",
        "lint SIZE.yaml",
        "lint shared-SIZE.yaml",
        "render shared-SIZE.yaml --to terraform",
        "plan SIZE.yaml",
        "plan shared-SIZE.yaml",
    ];
    let growths = all.map(|words| {
        let [mut small, mut large] = SIZES.map(|size| {
            let mut command = world.command(binary("aileron"));
            command.args(words.replace("SIZE", &size.to_string()).split(' '));
            if words.contains("--env") {
                command.current_dir(world.folder().join(format!("project-{size}")));
            }
            command
        });
        let [small, large] = costs(&world, [&mut small, &mut large]);
        assert_eq!([small.code, large.code], [0, 0], "{words}");
        let (time, memory) = (large.time.div_duration_f64(small.time), large.mebibytes / small.mebibytes);
        println!(
            "  {words:40} {:.2?} to {:.2?}, {time:.1}x; {:.0} to {:.0} MiB, {memory:.1}x",
            small.time, large.time, small.mebibytes, large.mebibytes
        );
        time.max(memory)
    });
    verdict(growths.iter().all(|growth| *growth <= MOST_GROWTH), format!("at most {MOST_GROWTH}x the time and memory"))
}

/// Each workload has a variable and an overlay, and half of the resources are new in the overlays.
fn write_project(world: &World, size: usize) {
    let each = |text: &str| (0..size).map(|n| text.replace("{{ . }}", &n.to_string())).collect::<String>();
    let (others, workload) = SET.split_at(SET.rfind("---").unwrap());
    let overlay = "---\n{kind: workload, name: app-{{ . }}, spec: {containers: [{name: main, cpu: 100m}]}}\n";
    let project = "{name: p, sources: [base.yaml], varFiles: [vars.yaml], environments: {e: {org: o, gvc: g, overlays: [more.yaml]}}}";
    let base = each(&workload.replace("app:1", "${{ vars.image-{{ . }} }}"))
        + &each("---\n{kind: identity, name: base-{{ . }}}\n");
    for (name, text) in [
        ("aileron", project.to_owned()),
        ("vars", each("image-{{ . }}: app:1\n")),
        ("base", base),
        ("more", each(overlay) + &each(others)),
    ] {
        world.write(&format!("project-{size}/{name}.yaml"), text);
    }
}
