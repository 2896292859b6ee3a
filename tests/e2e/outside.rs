//! Third-party inputs below `AILERON_TEST_DATA`, which are not ours to ship.

use std::path::PathBuf;

use aileron_tests::test_data;

/// The tests that `make test-outside-data` runs.
const READERS: &str = include_str!("../outside-data.txt");

/// For a test that is skipped without this file or folder.
pub fn required(name: &str) -> Option<PathBuf> {
    assert_listed();
    test_data(name)
}

/// For a test that has inputs of its own too.
pub fn optional(name: &str) -> Option<PathBuf> {
    assert_listed();
    std::env::var_os("AILERON_TEST_DATA")?;
    test_data(name)
}

/// CI would never give the data to a test that is not listed.
fn assert_listed() {
    let thread = std::thread::current();
    let test = thread.name().unwrap();
    assert!(READERS.lines().any(|line| line == test), "add {test} to tests/outside-data.txt");
}
