//! `convert` beside `cpln convert`, and what ten times the services cost.

use aileron_tests::{World, binary, program};

use crate::cost::costs;
use crate::verdict;

/// As many as a real app has, and then the two that are compared.
const SIZES: [usize; 3] = [12, 100, 1000];
const LEAST_RATIO: f64 = 10.0;
const MOST_GROWTH: f64 = 12.0;

/// Each calls the first, and has a password of its own.
const KUBERNETES: &str = "---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-N}
spec:
  selector: {matchLabels: {app: app-N}}
  template:
    metadata: {labels: {app: app-N}}
    spec:
      containers:
        - name: main
          image: app:1
          ports: [{containerPort: 8080}]
          env:
            - {name: PEER, value: 'http://app-0/'}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: app-N, key: password}}}
          resources: {limits: {cpu: 200m, memory: 128Mi}}
          readinessProbe: {httpGet: {path: /up, port: 8080}}
---
apiVersion: v1
kind: Service
metadata: {name: app-N}
spec:
  selector: {app: app-N}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Secret
metadata: {name: app-N}
stringData: {password: password-of-N}
";
const SERVICE: &str = "  app-N:
    image: app:${TAG:-1}
    ports: ['8080']
    environment: {PEER: 'http://app-0:8080/', PASSWORD: password-of-N}
    healthcheck: {test: curl -f localhost:8080/up}
";

pub fn measure() -> bool {
    println!("convert, whole process");
    let (world, Some(cpln)) = (World::default(), program("cpln")) else { return false };
    let repeated = |text: &str, size| (0..size).map(|n| text.replace("-N", &format!("-{n}"))).collect::<String>();
    let mut is_met = true;
    let measured = SIZES.map(|size| {
        world.write("kubernetes.yaml", repeated(KUBERNETES, size));
        world.write("compose.yaml", format!("services:\n{}", repeated(SERVICE, size)));
        let [mut kubernetes, mut compose, mut theirs] = [binary("aileron"), binary("aileron"), cpln.clone()].map(|program| world.command(program));
        // The world's variables keep `cpln` from uploading its input.
        theirs.args(["convert", "--file", "kubernetes.yaml"]);
        let [kubernetes, compose, theirs] =
            costs(&world, [kubernetes.args(["convert", "kubernetes.yaml"]), compose.args(["convert", "compose.yaml"]), &mut theirs]);
        assert_eq!([kubernetes.code, compose.code, theirs.code], [0; 3]);
        let ratio = theirs.time.div_duration_f64(kubernetes.time);
        println!(
            "  {size} services: Kubernetes {:.1?}, {:.0} MiB; cpln convert {:.2?}, {:.0} MiB, {ratio:.1}x; Compose {:.1?}, {:.0} MiB",
            kubernetes.time, kubernetes.mebibytes, theirs.time, theirs.mebibytes, compose.time, compose.mebibytes
        );
        is_met &= ratio >= LEAST_RATIO;
        [kubernetes, compose]
    });
    let growths = measured[1]
        .iter()
        .zip(&measured[2])
        .map(|(small, large)| large.time.div_duration_f64(small.time).max(large.mebibytes / small.mebibytes));
    let growth = growths.fold(0.0, f64::max);
    verdict(is_met, format!("{LEAST_RATIO}x as fast as cpln convert at each size"))
        & verdict(
            growth <= MOST_GROWTH,
            format!("ten times the services take {growth:.1}x the time and memory, of at most {MOST_GROWTH}x"),
        )
}
