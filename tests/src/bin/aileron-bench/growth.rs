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
    }
    // `plan` is last, since it makes this process grow, and a child's peak memory starts at its parent's.
    let growths = ["template ./SIZE", "render SIZE.yaml --to crd", "lint SIZE.yaml", "plan SIZE.yaml"].map(|words| {
        let [mut small, mut large] = SIZES.map(|size| {
            let mut command = world.command(binary("aileron"));
            command.args(words.replace("SIZE", &size.to_string()).split(' '));
            command
        });
        let [small, large] = costs(&world, [&mut small, &mut large]);
        assert_eq!([small.code, large.code], [0, 0], "{words}");
        let (time, memory) = (large.time.div_duration_f64(small.time), large.mebibytes / small.mebibytes);
        let name = words.split(' ').next().unwrap();
        println!(
            "  {name:8} {:.2?} to {:.2?}, {time:.1}x; {:.0} to {:.0} MiB, {memory:.1}x",
            small.time, large.time, small.mebibytes, large.mebibytes
        );
        time.max(memory)
    });
    verdict(growths.iter().all(|growth| *growth <= MOST_GROWTH), format!("at most {MOST_GROWTH}x the time and memory"))
}
