//! Each kind of project, judged by what its environments hold once their placeholders are filled.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod blank;
mod cpflow;
mod filled;
mod live;
mod mutated;
