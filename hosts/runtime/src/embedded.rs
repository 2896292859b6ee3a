//! Machine code that the binary holds. Copying it would take a third of a short command's time, so where that is
//! known to work it runs in place.

use std::sync::atomic::{AtomicBool, Ordering};

use wasmtime::component::Component;
use wasmtime::{Config, Engine};

/// The output of `precompile_component`, from this build and this wasmtime.
pub(crate) struct Compiled {
    pub bytes: &'static PageAligned<[u8]>,
    /// wasmtime knows code by its address, so only one component can run it in place.
    pub is_taken: AtomicBool,
}

#[repr(C, align(4096))]
pub(crate) struct PageAligned<Bytes: ?Sized>(pub Bytes);

/// A file that `build.rs` made.
macro_rules! compiled {
    ($file:literal) => {
        Compiled {
            bytes: &$crate::embedded::PageAligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $file))),
            is_taken: std::sync::atomic::AtomicBool::new(false),
        }
    };
}
pub(crate) use compiled;

/// An engine that can load a [`Compiled`].
pub(crate) fn engine(mut config: Config) -> wasmtime::Result<Engine> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    config.with_custom_code_memory(Some(std::sync::Arc::new(InPlace)));
    Engine::new(&config)
}

/// The same, for a `config` without `memory_init_cow`.
pub(crate) fn engine_with_huge_pages(#[allow(unused_mut)] mut config: Config) -> wasmtime::Result<Engine> {
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    config.with_host_memory(std::sync::Arc::new(crate::huge_pages::HugePages));
    engine(config)
}

impl Compiled {
    #[allow(unsafe_code)]
    pub fn load(&self, engine: &Engine) -> wasmtime::Result<Component> {
        let (bytes, is_free) = (&self.bytes.0, !self.is_taken.swap(true, Ordering::Relaxed));
        // SAFETY: the bytes are what the type says, live for ever, and are never written.
        unsafe {
            let in_place = is_free.then(|| Component::deserialize_raw(engine, bytes.into()).ok());
            in_place.flatten().map_or_else(|| Component::deserialize(engine, bytes), Ok)
        }
    }
}

/// Other CPUs have larger pages, and instruction caches to flush.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
struct InPlace;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
impl wasmtime::CustomCodeMemory for InPlace {
    fn required_alignment(&self) -> usize {
        align_of::<PageAligned<()>>()
    }

    #[allow(unsafe_code)]
    fn publish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
        // SAFETY: wasmtime passes whole pages of code that nothing writes to any more.
        match unsafe { libc::mprotect(start.cast_mut().cast(), length, libc::PROT_READ | libc::PROT_EXEC) } {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error().into()),
        }
    }

    /// Pages that are not the binary's own are unmapped next.
    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
