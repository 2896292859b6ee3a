//! wasm has no instruction that compares bytes, and Rust's stand-in for one takes a byte at a time.

/// # Safety
/// Both point to `length` bytes.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(one: *const std::ffi::c_void, other: *const std::ffi::c_void, length: usize) -> i32 {
    if length == 0 {
        return 0;
    }
    let bytes = |start: *const std::ffi::c_void| unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) };
    compare(bytes(one), bytes(other))
}

/// They are of one length. Nothing here may compare slices, which would call `memcmp`.
#[inline]
fn compare(one: &[u8], other: &[u8]) -> i32 {
    // The last word overlaps the one before it.
    if let (Some(own_last), Some(their_last)) = (one.last_chunk(), other.last_chunk()) {
        for (own, their) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
            let (own, their) = (u64::from_le_bytes(*own), u64::from_le_bytes(*their));
            if own != their {
                return first_difference(own, their);
            }
        }
        return first_difference(u64::from_le_bytes(*own_last), u64::from_le_bytes(*their_last));
    }
    let word = |bytes: &[u8]| match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << 32,
        _ => bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    first_difference(word(one), word(other))
}

fn first_difference(one: u64, other: u64) -> i32 {
    let shift = (one ^ other).trailing_zeros() & 56;
    i32::from((one >> shift) as u8) - i32::from((other >> shift) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_byte_that_differs_decides_at_every_length() {
        for length in 0..40 {
            let plain = vec![0x80; length];
            assert_eq!(compare(&plain, &plain), 0);
            for (first, second) in (0..length).flat_map(|first| (first..length).map(move |second| (first, second))) {
                let mut changed = plain.clone();
                (changed[second], changed[first]) = (0xFF, 0x01);
                assert!(compare(&changed, &plain) < 0 && compare(&plain, &changed) > 0, "{changed:?}");
            }
        }
    }
}
