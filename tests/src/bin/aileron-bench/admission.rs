//! The webhook under the starter guardrails. It is timed from outside, which can only overstate its time.

use std::time::{Duration, Instant};

use aileron_tests::{Cluster, Operator, World, repository, test_data};
use serde_json::{Value, json};

use crate::verdict;

pub const FLAGS: &str = "--webhook-bind-address=127.0.0.1:0 --log=info";
const ROUNDS: usize = 20;
const LONGEST_P99: Duration = Duration::from_millis(5);

pub fn measure() -> bool {
    println!("admission with 10 guardrails");
    let Some(cluster) = Cluster::for_benchmark() else { return verdict(false, "Kubernetes is needed".to_owned()) };
    let world = World::default();
    let operator = Operator::start(&cluster, &world, FLAGS);
    add_guardrails(&cluster, "");
    time_reviews(&world, &operator, &reviews())
}

/// `more` goes into the `spec` of each.
pub fn add_guardrails(cluster: &Cluster, more: &str) {
    for file in std::fs::read_dir(repository("plugins/guardrails")).unwrap().map(|entry| entry.unwrap().path()) {
        if !file.ends_with("starter.test.yaml") {
            let text = std::fs::read_to_string(file).unwrap();
            cluster.kubectl("apply -f -", &text.replace("\nspec:\n", &format!("\nspec:\n  {more}\n")));
        }
    }
    cluster.kubectl("wait guardrails --all --for=condition=Ready --timeout=2m", "");
}

/// One for each workload of the corpus, if that is there.
pub fn reviews() -> Vec<String> {
    let (Some(corpus), world) = (test_data("corpus"), World::named("o", "prod", Default::default())) else {
        return Vec::new();
    };
    let render = |file: std::fs::DirEntry| {
        let text = std::fs::read_to_string(file.path()).unwrap().replace("test-gvc", "prod");
        world.aileron("render - --to crd -n default -o json", &text).exits(0).json().as_array().unwrap().clone()
    };
    let objects = std::fs::read_dir(corpus).unwrap().flat_map(|file| render(file.unwrap()));
    let review = |object: Value| {
        json!({"request": {"uid": "u", "namespace": "default", "operation": "CREATE", "object": object}}).to_string()
    };
    objects.filter(|object| object["kind"] == "workload").map(review).collect()
}

pub fn time_reviews(world: &World, operator: &Operator, reviews: &[String]) -> bool {
    if reviews.is_empty() {
        return verdict(false, "the corpus, in AILERON_TEST_DATA, is needed".to_owned());
    }
    aileron_tests::eventually("it is ready", || world.fetch(&format!("{}/readyz", operator.url("probes"))).0 == 200);
    let url = format!("{}/validate", operator.url("webhook").replace("http:", "https:"));
    // Its certificate is for the Service's name, and this is a process that we started.
    let client = reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build().unwrap();
    let ask = async |review: &String| {
        let started = Instant::now();
        let answer = client.post(&url).body(review.clone()).send().await.unwrap().text().await.unwrap();
        let took = started.elapsed();
        assert!(answer.contains("[guardrail/team-tag]"), "{answer}");
        took
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut times: Vec<_> =
        reviews.iter().cycle().take(ROUNDS * reviews.len()).map(|review| runtime.block_on(ask(review))).collect();
    times.sort();
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!(
        "  {} reviews of the corpus's {} workloads: median {median:.2?}, p99 {p99:.2?}",
        times.len(),
        reviews.len()
    );
    verdict(p99 < LONGEST_P99, format!("admission p99 under {LONGEST_P99:?}"))
}
