//! The stack comes first in memory and grows down. At this size its top shares a huge page with the data and the start
//! of the heap, so that for most charts the kernel clears one such page and not two.

const STACK: usize = (2 << 20) + (128 << 10);

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("wasm32")) {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK}");
    }
}
