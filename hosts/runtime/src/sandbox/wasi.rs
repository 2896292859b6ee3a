//! Everything that a plugin can import. It is not a WASI implementation with doors shut: no code that reaches a file,
//! a socket or a real clock is linked at all. Language runtimes get what they need to start, and the rest traps.

use std::collections::VecDeque;

use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, Linker, Resource, ResourceType, Val};
use wasmtime::{AsContextMut, StoreContextMut};

use super::{Guest, Stop};

/// How much of the end of what a call prints is kept, in bytes.
const LONGEST_LOG: usize = 16 << 10;
const MOST_HANDLES: u32 = 10_000;
const MOST_RANDOM_BYTES: u64 = 64 << 10;
const HOST: &str = "aileron:plugin/host";

/// All that a call has done to the world outside it.
#[derive(Default)]
pub(crate) struct World {
    log: VecDeque<u8>,
    random_draws: u64,
    handles: u32,
    pub looked_for_files: bool,
}

/// Every stream and pollable. They hold nothing, so one type does for all.
struct Handle;

/// An import that is neither WASI nor Aileron's.
#[derive(Debug, thiserror::Error)]
#[error("it imports `{0}`, which the sandbox does not give")]
struct UnknownImport(String);

type Behaviour = fn(StoreContextMut<Guest>, &[Val]) -> wasmtime::Result<Option<Val>>;

impl World {
    pub fn take_log(&mut self) -> String {
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut self.log))).into_owned()
    }

    fn print(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            if self.log.len() == LONGEST_LOG {
                self.log.pop_front();
            }
            self.log.push_back(byte);
        }
    }

    /// SplitMix64, from the seed 0.
    fn random(&mut self) -> u64 {
        self.random_draws += 1;
        let mut bits = self.random_draws.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}

/// Defines each import of `component`, in whichever version of WASI it asks for.
pub(crate) fn linker(component: &Component) -> wasmtime::Result<Linker<Guest>> {
    let (engine, mut linker) = (component.engine(), Linker::new(component.engine()));
    for (name, import) in component.component_type().imports(engine) {
        let interface = name.split('@').next().unwrap_or_default();
        let is_known = interface.starts_with("wasi:") || interface == HOST;
        let (ComponentItem::ComponentInstance(instance), true) = (import.ty, is_known) else {
            return Err(UnknownImport(name.to_owned()).into());
        };
        let mut defined = linker.instance(name)?;
        for (item, export) in instance.exports(engine) {
            match export.ty {
                ComponentItem::Resource(_) => defined.resource(item, ResourceType::host::<Handle>(), |_, _| Ok(()))?,
                ComponentItem::ComponentFunc(_) => {
                    let (behaviour, refusal) = (behaviour(interface, item), refusal(interface, item));
                    defined.func_new(item, move |mut store, _, arguments, results| {
                        let result = behaviour.ok_or_else(|| refusal.clone())?(store.as_context_mut(), arguments)?;
                        for (slot, value) in results.iter_mut().zip(result) {
                            *slot = value;
                        }
                        arguments.iter().try_for_each(|argument| give_back(&mut store, argument))
                    })?;
                }
                _ => {}
            }
        }
    }
    Ok(linker)
}

fn behaviour(interface: &str, function: &str) -> Option<Behaviour> {
    let method = function.strip_prefix("[method]").unwrap_or(function);
    Some(match (interface.strip_prefix("wasi:").unwrap_or(interface), method) {
        (HOST, "log") => |mut store, arguments| {
            if let [Val::String(line)] = arguments {
                store.data_mut().world.print(line.bytes().chain([b'\n']));
            }
            Ok(None)
        },
        ("cli/environment", "get-environment" | "get-arguments") => |_, _| Ok(Some(Val::List(Vec::new()))),
        ("cli/environment", "initial-cwd")
        | (_, "get-terminal-stdin" | "get-terminal-stdout" | "get-terminal-stderr") => {
            |_, _| Ok(Some(Val::Option(None)))
        }
        ("cli/exit", _) => |_, _| Err(Stop::Exit.into()),
        ("cli/stdin" | "cli/stdout" | "cli/stderr", _)
        | ("io/streams", "input-stream.subscribe" | "output-stream.subscribe")
        | ("clocks/monotonic-clock", "subscribe-instant" | "subscribe-duration") => |store, _| handle(store),
        ("io/streams", "input-stream.read" | "input-stream.blocking-read") => {
            |_, _| Ok(Some(Val::Result(Err(Some(Box::new(Val::Variant("closed".to_owned(), None)))))))
        }
        ("io/streams", "output-stream.check-write") => |_, _| Ok(Some(Val::Result(Ok(Some(Box::new(Val::U64(4096))))))),
        ("io/streams", "output-stream.write" | "output-stream.blocking-write-and-flush") => |mut store, arguments| {
            if let [_, Val::List(bytes)] = arguments {
                let byte = |value: &Val| if let Val::U8(byte) = value { Some(*byte) } else { None };
                store.data_mut().world.print(bytes.iter().filter_map(byte));
            }
            Ok(Some(Val::Result(Ok(None))))
        },
        ("io/streams", "output-stream.flush" | "output-stream.blocking-flush") => {
            |_, _| Ok(Some(Val::Result(Ok(None))))
        }
        // Nothing ever waits, since the time limit can only stop a plugin that is running.
        ("io/poll", "pollable.ready") => |_, _| Ok(Some(Val::Bool(true))),
        ("io/poll", "pollable.block") => |_, _| Ok(None),
        ("io/poll", "poll") => |_, arguments| {
            let count = if let [Val::List(pollables)] = arguments { pollables.len() as u32 } else { 0 };
            Ok(Some(Val::List((0..count).map(Val::U32).collect())))
        },
        ("clocks/monotonic-clock", "now") => |_, _| Ok(Some(Val::U64(0))),
        ("clocks/monotonic-clock", "resolution") => |_, _| Ok(Some(Val::U64(1))),
        ("clocks/wall-clock", "now") => |_, _| Ok(Some(time(0))),
        ("clocks/wall-clock", "resolution") => |_, _| Ok(Some(time(1))),
        (_, "get-random-u64" | "get-insecure-random-u64") => {
            |mut store, _| Ok(Some(Val::U64(store.data_mut().world.random())))
        }
        (_, "get-random-bytes" | "get-insecure-random-bytes") => |mut store, arguments| match arguments {
            [Val::U64(count @ ..=MOST_RANDOM_BYTES)] => {
                Ok(Some(Val::List((0..*count).map(|_| Val::U8(store.data_mut().world.random() as u8)).collect())))
            }
            _ => Err(Stop::Forbidden(format!("more than {MOST_RANDOM_BYTES} random bytes at once")).into()),
        },
        ("random/insecure-seed", _) => |_, _| Ok(Some(Val::Tuple(vec![Val::U64(0), Val::U64(0)]))),
        ("filesystem/preopens", _) => |mut store, _| {
            store.data_mut().world.looked_for_files = true;
            Ok(Some(Val::List(Vec::new())))
        },
        _ => return None,
    })
}

fn refusal(interface: &str, function: &str) -> Stop {
    Stop::Forbidden(match interface.split('/').next() {
        Some("wasi:filesystem") => "a file".to_owned(),
        Some("wasi:sockets" | "wasi:http") => "the network".to_owned(),
        _ => format!("`{function}` of {interface}"),
    })
}

fn time(nanoseconds: u32) -> Val {
    Val::Record(vec![("seconds".to_owned(), Val::U64(0)), ("nanoseconds".to_owned(), Val::U32(nanoseconds))])
}

/// Handles are kept in the host's memory, which has no limit of its own.
fn handle(mut store: StoreContextMut<Guest>) -> wasmtime::Result<Option<Val>> {
    store.data_mut().world.handles += 1;
    if store.data().world.handles > MOST_HANDLES {
        return Err(Stop::Forbidden(format!("more than {MOST_HANDLES} streams and timers")).into());
    }
    Ok(Some(Val::Resource(Resource::<Handle>::new_own(0).try_into_resource_any(store)?)))
}

/// A call cannot return while it still holds a handle that was lent to it.
fn give_back(store: &mut StoreContextMut<Guest>, argument: &Val) -> wasmtime::Result<()> {
    match argument {
        Val::Resource(handle) => handle.resource_drop(store),
        Val::List(items) => items.iter().try_for_each(|item| give_back(store, item)),
        _ => Ok(()),
    }
}
