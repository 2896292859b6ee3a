//! What shipping an app takes besides writing resources.
//!
//! | To find | Look in |
//! |---|---|
//! | What a job runs in, and how it gets the new configuration | [`runner`] |
//! | How a job is started once, and followed to its end | [`job`] |
//! | Which of a chart's workloads are jobs | [`hooks`] |
//! | Reading containers' output | [`logs`] |
//! | Whether a live workload is up | [`observation`] |
//! | Which images a promotion takes, and how they are pinned | [`promotion`] |
//! | The file of `plan --out`, and when it is stale | [`saved_plan`] |

mod discovery;
pub mod hooks;
pub mod job;
pub mod logs;
pub mod observation;
pub mod promotion;
pub mod runner;
pub mod saved_plan;
