//! Documents are made of very many small strings and maps. Here each small size has a list of free blocks, so taking
//! and returning one is a few instructions. What is larger goes to a general allocator.
//!
//! A small block is never given back for other sizes, so their memory stays at its peak, as an instance's does anyway.
#![allow(unsafe_code)]

#[cfg(any(target_arch = "wasm32", test))]
mod compare;

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

/// Sizes are rounded up to this, which is also the blocks' alignment.
const STEP: usize = 8;
const LARGEST_SMALL: usize = 256;
/// Blocks of one size are cut from slabs of this many bytes.
const SLAB: usize = 8192;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: SizeClasses<talc::wasm::WasmDynamicTalc> =
    SizeClasses::over(talc::wasm::new_wasm_dynamic_allocator());

/// For one thread.
pub struct SizeClasses<General> {
    /// The first free block of each size, which starts with the address of the next.
    free: [Cell<*mut u8>; LARGEST_SMALL / STEP],
    general: General,
}

// SAFETY: a component has one thread. Without that, `WasmDynamicTalc` would not be `Sync` either.
#[cfg(target_arch = "wasm32")]
unsafe impl<General> Sync for SizeClasses<General> {}

/// `GlobalAlloc` is never asked for zero bytes.
fn class(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST_SMALL && layout.align() <= STEP).then(|| (layout.size() - 1) / STEP)
}

impl<General: GlobalAlloc> SizeClasses<General> {
    /// With no block free yet.
    pub const fn over(general: General) -> Self {
        SizeClasses { free: [const { Cell::new(null_mut()) }; LARGEST_SMALL / STEP], general }
    }

    /// # Safety
    /// `block` is of this class, and nothing else uses it.
    unsafe fn push(&self, class: usize, block: *mut u8) {
        unsafe { block.cast::<*mut u8>().write(self.free[class].replace(block)) }
    }

    #[cold]
    fn refill(&self, class: usize) {
        let size = (class + 1) * STEP;
        // SAFETY: the layout is valid, and each block lies within the new slab.
        unsafe {
            let slab = self.general.alloc(Layout::from_size_align_unchecked(SLAB, STEP));
            let blocks = if slab.is_null() { 0 } else { SLAB / size };
            for index in (0..blocks).rev() {
                self.push(class, slab.add(index * size));
            }
        }
    }
}

// SAFETY: a block is on one free list or with one owner, and its layout tells which allocator it came from.
unsafe impl<General: GlobalAlloc> GlobalAlloc for SizeClasses<General> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(class) = class(layout) else { return unsafe { self.general.alloc(layout) } };
        if self.free[class].get().is_null() {
            self.refill(class);
        }
        let block = self.free[class].get();
        if !block.is_null() {
            self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class(layout) {
            Some(class) => unsafe { self.push(class, block) },
            None => unsafe { self.general.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            match (class(layout), class(resized)) {
                (None, None) => self.general.realloc(block, layout, size),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(resized);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
