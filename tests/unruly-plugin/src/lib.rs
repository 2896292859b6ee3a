//! Does what a resource's `description` says. It is written without the SDK, which would not let it.
#![cfg(target_arch = "wasm32")]

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use exports::aileron::plugin::hooks::{Description, Finding, Guest, Request, Severity};
use serde_json::{Value, json};

wit_bindgen::generate!({ path: "../../wit/plugin/v1", world: "plugin" });

struct Unruly;

static CALLS: AtomicU32 = AtomicU32::new(0);

impl Guest for Unruly {
    fn describe() -> Description {
        let (name, version, summary) = ("unruly".into(), "0.1.0".into(), String::new());
        Description { name, version, summary, params_schema: "true".into(), transforms: true, checks: true }
    }

    fn transform(request: Request) -> Result<Option<String>, String> {
        let mut resource: Value = serde_json::from_str(&request.manifest).unwrap();
        match resource["description"].clone().as_str().unwrap_or_default() {
            "loop" => loop {
                black_box(());
            },
            "swell" => loop {
                std::mem::forget(black_box(vec![1u8; 1 << 20]));
            },
            "recurse" => return Err(recurse(0).to_string()),
            "rubbish" => return Ok(Some("{rubbish".into())),
            "list" => return Ok(Some("[]".into())),
            "bloat" => resource["padding"] = "x".repeat(2 << 20).into(),
            "rename" => resource["name"] = "other".into(),
            "move" => resource["gvc"] = "other".into(),
            "unkeep" => resource["tags"] = json!({}),
            "file" => {
                let folders = wasip2::filesystem::preopens::get_directories();
                return Err(format!("there are {} folders to open", folders.len()));
            }
            "network" => drop(wasip2::sockets::instance_network::instance_network()),
            "exit" => wasip2::cli::exit::exit(Err(())),
            "abort" => {
                print("last words\n");
                std::process::abort();
            }
            "chatter" => (0..20_000).for_each(|line| print(&format!("line {line}\n"))),
            "observe" => resource["tags"] = observations(&request),
            "grow" => resource["tags"]["runs"] = format!("{}x", resource["tags"]["runs"].as_str().unwrap_or("")).into(),
            "tell" => {
                print(&resource["data"].to_string());
                return Err(format!("the data is {}", resource["data"]));
            }
            "copy" => resource["tags"]["copy"] = resource["data"]["payload"].clone(),
            "rotate" => resource["data"]["payload"] = "rotated".into(),
            _ => return Ok(None),
        }
        Ok(Some(resource.to_string()))
    }

    fn check(request: Request) -> Result<Vec<Finding>, String> {
        let resource: Value = serde_json::from_str(&request.manifest).unwrap();
        let severity = match resource["description"].as_str() {
            Some("object") => Severity::Error,
            Some("grumble") => Severity::Warning,
            _ => return Ok(Vec::new()),
        };
        Ok(vec![Finding { severity, message: "first line\nsecond line".into(), path: "description".into() }])
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

fn print(text: &str) {
    thread_local!(static OUT: wasip2::io::streams::OutputStream = wasip2::cli::stdout::get_stdout());
    OUT.with(|out| out.blocking_write_and_flush(text.as_bytes())).unwrap();
}

/// All that might differ from one call, or one host, to the next.
fn observations(request: &Request) -> Value {
    wasip2::clocks::monotonic_clock::subscribe_duration(u64::MAX).block();
    let context = [&request.context.org, &request.context.gvc, &request.context.namespace];
    json!({
        "calls": CALLS.fetch_add(1, Ordering::Relaxed).to_string(),
        "time": wasip2::clocks::wall_clock::now().seconds.to_string(),
        "random": wasip2::random::random::get_random_u64().to_string(),
        "variables": wasip2::cli::environment::get_environment().len().to_string(),
        "context": context.map(|it| it.as_deref().unwrap_or("none")).join(" "),
    })
}

export!(Unruly);
