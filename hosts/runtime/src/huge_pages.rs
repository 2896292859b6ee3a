//! Linear memory in pages of 2 MiB, where Linux has them. wasmtime has no setting for it.
//!
//! An instance can reach up to the next 2 MiB past its size without a trap, though never past its own reservation. So
//! this is for our own chart renderer, and not for plugins.
#![allow(unsafe_code)]

use std::io;
use std::ptr::null_mut;

use wasmtime::{LinearMemory, MemoryCreator, MemoryType};

const HUGE_PAGE: usize = 2 << 20;

pub(crate) struct HugePages;

/// One mapping: a guard, the reservation that starts at `base`, and another guard.
struct Memory {
    mapping: usize,
    mapped: usize,
    base: usize,
    reserved: usize,
    size: usize,
    accessible: usize,
}

// SAFETY: each memory is a new, zeroed mapping with the whole reservation and the guards that wasmtime asks for.
unsafe impl MemoryCreator for HugePages {
    fn new_memory(
        &self,
        _: MemoryType,
        minimum: usize,
        _: Option<usize>,
        reserved: Option<usize>,
        guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        let reserved = reserved.ok_or("a memory has no reservation")?;
        let mapped = guard + HUGE_PAGE + reserved + guard;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: the kernel chooses the address, so nothing else is there.
        let mapping = unsafe { libc::mmap(null_mut(), mapped, libc::PROT_NONE, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            return Err(format!("cannot reserve memory: {}", io::Error::last_os_error()));
        }
        // SAFETY: it is advice on that mapping. Where it is refused, small pages are used.
        unsafe { libc::madvise(mapping, mapped, libc::MADV_HUGEPAGE) };
        let mapping = mapping.expose_provenance();
        let base = (mapping + guard).next_multiple_of(HUGE_PAGE);
        let mut memory = Memory { mapping, mapped, base, reserved, size: 0, accessible: 0 };
        memory.grow_to(minimum).map_err(|error| error.to_string())?;
        Ok(Box::new(memory))
    }
}

// SAFETY: the base never moves, and the bytes up to `size` can be read and written.
unsafe impl LinearMemory for Memory {
    fn byte_size(&self) -> usize {
        self.size
    }

    fn byte_capacity(&self) -> usize {
        self.reserved
    }

    fn grow_to(&mut self, size: usize) -> wasmtime::Result<()> {
        if size > self.reserved {
            return Err(io::Error::from(io::ErrorKind::OutOfMemory).into());
        }
        let accessible = size.next_multiple_of(HUGE_PAGE).min(self.reserved);
        if accessible > self.accessible {
            // SAFETY: the range is within the reservation.
            if unsafe { libc::mprotect(self.as_ptr().cast(), accessible, libc::PROT_READ | libc::PROT_WRITE) } != 0 {
                return Err(io::Error::last_os_error().into());
            }
            self.accessible = accessible;
        }
        self.size = size;
        Ok(())
    }

    fn as_ptr(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.base)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the mapping is this memory's own, and its instance is gone.
        unsafe { libc::munmap(std::ptr::with_exposed_provenance_mut(self.mapping), self.mapped) };
    }
}
