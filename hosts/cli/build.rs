//! Links the CLI at a fixed address on Linux, as Go links Helm. Otherwise the loader would relocate some 55,000
//! pointers at every start, which took a third of the page faults of `aileron template`. The heap, the stacks, the
//! libraries and all that a plugin runs in stay at random addresses, and the operator stays position-independent.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
