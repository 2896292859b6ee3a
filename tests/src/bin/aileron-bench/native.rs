//! The engine in wasm against the same code built natively, with the same profile.

use aileron_tests::{World, binary};

use crate::cost::costs;
use crate::lint::write_copies;
use crate::verdict;

const MOST_SLOWDOWN: f64 = 1.7;

pub fn measure() -> bool {
    println!("wasm against native, linting one file on one core, whole processes");
    let (world, native) =
        (World::default(), binary("aileron").parent().unwrap().with_file_name("component/examples/lint"));
    if write_copies(&world).is_none() || !native.exists() {
        return verdict(false, "the corpus and the native build, which `make bench` makes, are needed".to_owned());
    }
    // The native build has one instance.
    let mut lint = world.command("taskset");
    lint.args(["-c", "0"]).arg(binary("aileron"));
    lint.env_remove("CPLN_GVC").env_remove("CPLN_ORG").args(["lint", "all.yaml", "-o", "json"]);
    let [wasm, native] = costs(&world, [&mut lint, world.command(native).arg("all.yaml")]);
    assert_eq!(native.output, wasm.output.as_array().unwrap().len());
    let slowdown = wasm.time.div_duration_f64(native.time);
    println!("  wasm {:.0?}, native {:.0?}: {slowdown:.2}x", wasm.time, native.time);
    verdict(slowdown <= MOST_SLOWDOWN, format!("within {MOST_SLOWDOWN}x"))
}
