//! The wasmtime settings. `build.rs` includes this file, because code only loads under those it was compiled with.

pub fn config(interruptible: bool) -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(interruptible);
    // Only backtraces use these, and they would be copied and registered at every start.
    config.generate_address_map(false).wasm_backtrace_max_frames(None).native_unwind_info(cfg!(windows));
    config
}

/// For plugins, guardrails and charts, which must give the same answer on every kind of CPU.
pub fn for_policies() -> wasmtime::Config {
    let mut config = config(true);
    config.cranelift_nan_canonicalization(true).relaxed_simd_deterministic(true);
    config
}

/// The same, for memory in huge pages, which wasmtime cannot map an image into.
pub fn for_charts() -> wasmtime::Config {
    let mut config = for_policies();
    config.memory_init_cow(false);
    config
}
