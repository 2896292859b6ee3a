use aileron_tests::{Cluster, Operator, Ran, World, eventually, repository, run};
use serde_json::{Value, json};

use super::{Stage, TOKEN, labelled_secret, object, token_secret};
use crate::NO_WRITES;

pub const WEBHOOK: &str = "--webhook-bind-address=127.0.0.1:0";
const CONFIGURATION: &str = "validatingwebhookconfiguration aileron-operator";

fn workload(name: &str, more: &str) -> String {
    object("workload", name, &format!("spec: {{type: standard, containers: [{{name: main, image: 'app:1', {more}}}]}}"))
}

/// It has an error that the sandbox does not mind.
fn faulty(name: &str) -> String {
    workload(name, "cpu: 2000m, memory: 1Gi, gpu: {nvidia: {model: t4}}")
}

impl Stage {
    pub fn with_webhook(values: &str) -> Option<Stage> {
        let stage = Stage { cluster: Cluster::with_webhook_on_loopback(values)?, world: World::default() };
        stage.apply(&token_secret("o", TOKEN));
        Some(stage)
    }

    /// Sends the API server to this replica, as its Service would, and waits until it answers.
    pub fn route_to(&self, operator: &Operator) {
        self.cluster.route_webhook_to(operator.url("webhook").rsplit(':').next().unwrap());
        eventually("the webhook answers", || self.is_judging());
    }

    fn is_judging(&self) -> bool {
        self.cluster.run("kubectl create --dry-run=server -f -", &faulty("probe")).stderr.contains("denied the request")
    }

    pub fn try_apply(&self, objects: &str) -> Ran {
        self.cluster.run("kubectl apply -f -", objects)
    }

    fn certificate(&self) -> Value {
        self.cluster.get("secret aileron-operator-webhook -n controlplane")["data"]["tls.crt"].clone()
    }
}

#[test]
fn kubectl_is_refused_in_the_clis_words_and_is_let_through_when_the_operator_is_down() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let operator = stage.start(WEBHOOK);
    stage.route_to(&operator);
    let words = |text: &str| {
        let finding = &stage.world.aileron("lint - -o json", text).json()[0];
        ["path", "message", "help", "rule"].map(|key| finding[key].as_str().unwrap().to_owned())
    };
    let line = |[path, message, help, rule]: [String; 4]| format!("{path}: {message}; {help} [{rule}]");

    let bad_secret = labelled_secret("tls", "type: aws, stringData: {accessKey: canary-not-a-key, secretKey: canary}");
    for bad in [workload("bad", "cpu: 50m, memory: 4Gi"), bad_secret.clone()] {
        let ran = stage.try_apply(&bad).exits(1).says(&line(words(&bad)));
        assert!(!ran.stderr.contains("canary") && !operator.log().contains("canary"));
    }
    let odd = workload("odd", "colour: blue");
    stage.try_apply(&odd).exits(0).says(&format!("Warning: {}", line(words(&odd))));
    stage.apply(&faulty("excused, annotations: {aileron.cpln.io/lint-ignore: gpu-requirements}"));
    stage.expect("workload excused", "Synced");

    // Other Secrets, and the orgs' tokens, are not even sent.
    let judged = || {
        let metrics = stage.world.fetch(&format!("{}/metrics", operator.url("metrics"))).1;
        metrics
            .lines()
            .filter_map(|it| it.strip_prefix("aileron_admissions_total")?.rsplit(' ').next()?.parse::<u32>().ok())
            .sum::<u32>()
    };
    let before = judged();
    stage.kubectl("create secret generic other --from-literal=a=b");
    stage.apply(&token_secret("another", "token"));
    assert!(before >= 5 && judged() == before);

    drop(operator);
    stage.kubectl("create secret generic while-down --from-literal=a=b");
    stage.world.take_writes();
    stage.apply(&(faulty("late") + &bad_secret));
    let operator = stage.start("");
    let stalled = stage.expect("workload late", "LintError");
    assert_eq!(super::true_conditions(&stalled), ["Stalled"]);
    assert_eq!(stalled["status"]["conditions"][0]["message"], line(words(&faulty("late"))));
    stage.expect("secret.cpln.io tls", "LintError");
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    drop(operator);
    let _operator = stage.start("--rule=gpu-requirements=off");
    stage.expect("workload late", "Synced");
}

#[test]
fn failing_closed_blocks_neither_other_secrets_nor_deleting_nor_releasing() {
    let values = "--set webhook.failurePolicy=Fail --set rules.gpu-requirements=error --set rules.invalid-pem=off";
    let Some(stage) = Stage::with_webhook(values) else { return };
    let operator = stage.start(WEBHOOK);
    stage.route_to(&operator);
    stage.apply(&(workload("a", "") + &workload("b", "") + &labelled_secret("s", "type: tls, stringData: {cert: x}")));
    for what in ["workload a", "workload b", "secret.cpln.io s"] {
        stage.expect(what, "Synced");
    }
    drop(operator);

    stage.try_apply(&workload("c", "")).exits(1).says("failed calling webhook");
    stage.kubectl("create secret generic other --from-literal=a=b");
    let mut by_hand = stage.cluster.get("workload b");
    by_hand["metadata"]["finalizers"] = json!([]);
    stage.cluster.kubectl("replace -f -", &by_hand.to_string());
    stage.kubectl("delete workload a --wait=false");
    let mut release =
        stage.cluster.command(&format!("{} release", aileron_tests::binary("aileron-operator").display()));
    run(&mut release, "").exits(0);
    stage.expect_gone("workload a");
    stage.kubectl("delete workload/b secret/s --timeout=1m");
}

#[test]
fn replicas_share_a_certificate_that_is_renewed_without_a_gap_and_mended_when_lost() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let flags = format!("{WEBHOOK} --webhook-cert-lifetime=36s --controller-enabled=false");
    let replicas = [(); 2].map(|()| Operator::spawn(&stage.cluster, &stage.world, &flags));
    let moves = |replica: &Operator| replica.log().matches("the webhook has a new certificate").count();
    eventually("both have a certificate", || replicas.iter().all(|replica| moves(replica) > 0));
    stage.route_to(&replicas[0]);
    let (first, before) = (stage.certificate(), moves(&replicas[0]));
    // A change of the trusted certificates makes the API server connect afresh.
    eventually("it is renewed twice", || {
        assert!(stage.is_judging());
        moves(&replicas[0]) >= before + 2
    });
    assert_ne!(stage.certificate(), first);
    stage.route_to(&replicas[1]);

    stage.kubectl("delete secret aileron-operator-webhook -n controlplane");
    stage.kubectl(&format!(
        r#"patch {CONFIGURATION} --type=json -p [{{"op":"remove","path":"/webhooks/0/clientConfig/caBundle"}}]"#
    ));
    eventually("it answers again", || !stage.certificate().is_null() && stage.is_judging());
}

#[test]
fn a_certificate_from_a_folder_is_served_once_it_is_there() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let operator = stage.start(&format!("{WEBHOOK} --webhook-cert-dir={}", stage.cluster.path("").display()));
    eventually("it misses the files", || operator.log().contains("tls.crt"));
    assert_eq!(stage.world.fetch(&format!("{}/readyz", operator.url("probes"))).0, 503);
    let make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=webhook -keyout tls.key -out tls.crt \
                -addext subjectAltName=DNS:aileron-operator-webhook.controlplane.svc";
    stage.cluster.run(make, "").exits(0);
    let bundle = stage.cluster.run("openssl base64 -A -in tls.crt", "").exits(0).stdout;
    let patch = json!([{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": bundle.trim()}]);
    stage.kubectl(&format!("patch {CONFIGURATION} --type=json -p {patch}"));
    stage.route_to(&operator);
    assert!(stage.certificate().is_null());

    let template = |values: &str| {
        let mut helm = stage.cluster.command(&format!("helm template a --set crds.install=false {values}"));
        run(helm.arg(repository("charts/aileron-operator")), "").exits(0).stdout
    };
    let issued = template("--set webhook.certManager.enabled=true");
    assert!(issued.contains("--webhook-cert-dir") && issued.contains("kind: Certificate"));
    assert!(
        !issued.contains("validatingwebhookconfigurations")
            && !template("--set webhook.enabled=false").contains("webhook")
    );
}
