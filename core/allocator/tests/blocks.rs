//! The allocator over the system's, natively.
#![allow(unsafe_code, clippy::unwrap_used)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

use aileron_allocator::SizeClasses;

/// It is filled with its mark, so that any other block that overlaps it shows.
struct Block {
    start: *mut u8,
    layout: Layout,
    mark: u8,
}

impl Block {
    fn fill(self) -> Block {
        assert!(!self.start.is_null() && self.start.addr().is_multiple_of(self.layout.align()), "{:?}", self.layout);
        unsafe { self.start.write_bytes(self.mark, self.layout.size()) };
        self
    }

    fn is_whole(&self, length: usize) -> bool {
        unsafe { std::slice::from_raw_parts(self.start, length) }.iter().all(|byte| *byte == self.mark)
    }
}

#[test]
fn blocks_are_aligned_and_apart_and_keep_their_bytes_when_resized() {
    let (allocator, mut random, mut live) = (SizeClasses::over(System), fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..50_000 {
        // On both sides of the largest small size, and of the blocks' own alignment.
        let size = random.usize(1..300);
        if live.is_empty() || random.u8(..10) < 4 {
            let layout = Layout::from_size_align(size, 1 << random.u8(..6)).unwrap();
            live.push(Block { start: unsafe { allocator.alloc(layout) }, layout, mark: random.u8(..) }.fill());
            continue;
        }
        let block: Block = live.swap_remove(random.usize(..live.len()));
        assert!(block.is_whole(block.layout.size()));
        if random.bool() {
            unsafe { allocator.dealloc(block.start, block.layout) };
            continue;
        }
        let start = unsafe { allocator.realloc(block.start, block.layout, size) };
        let resized = Block { start, layout: Layout::from_size_align(size, block.layout.align()).unwrap(), ..block };
        assert!(resized.is_whole(size.min(block.layout.size())));
        live.push(resized.fill());
    }
    assert!(live.len() > 1000 && live.iter().all(|block| block.is_whole(block.layout.size())));
}

#[test]
fn a_block_that_is_returned_serves_the_next_request_of_its_class() {
    let allocator = SizeClasses::over(System);
    let first = unsafe { allocator.alloc(Layout::new::<[u8; 17]>()) };
    unsafe { allocator.dealloc(first, Layout::new::<[u8; 17]>()) };
    assert_ne!(unsafe { allocator.alloc(Layout::new::<[u8; 25]>()) }, first);
    assert_eq!(unsafe { allocator.alloc(Layout::new::<[u8; 24]>()) }, first);
}

#[test]
fn with_no_memory_left_a_request_gives_null() {
    struct Full;
    unsafe impl GlobalAlloc for Full {
        unsafe fn alloc(&self, _: Layout) -> *mut u8 {
            null_mut()
        }
        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }
    for layout in [Layout::new::<u8>(), Layout::new::<[u8; 1000]>()] {
        assert!(unsafe { SizeClasses::over(Full).alloc(layout) }.is_null());
    }
}
