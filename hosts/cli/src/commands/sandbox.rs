//! `aileron sandbox`.

use std::ffi::OsString;
use std::process::{ExitCode, ExitStatus};

use aileron_runtime::stop_signal;
use aileron_sandbox::Sandbox;
use tokio::process::Command;

use crate::error::Error;
use crate::{args, terminal};

pub async fn run(args: args::Sandbox) -> Result<ExitCode, Error> {
    let (org, token) = (args.options.org.clone(), args.options.token.clone().unwrap_or_else(|| "sandbox".to_owned()));
    let gvc = args.options.gvcs.first().cloned().unwrap_or_default();
    let sandbox = Sandbox::start(args.options).await?;
    // An empty folder of profiles, so that nothing run here can pick up a real login.
    let home = tempfile::tempdir().map_err(|cause| Error::Start { what: "a temporary folder".to_owned(), cause })?;
    let variables = [
        ("CPLN_ENDPOINT", sandbox.url()),
        ("CPLN_API_URL", sandbox.url()),
        ("CPLN_WORKLOAD_STATUS_URL", sandbox.status_socket_url()),
        ("CPLN_TOKEN", token),
        ("CPLN_ORG", org),
        ("CPLN_GVC", gvc),
        ("CPLN_PROFILE", String::new()),
        ("CPLN_HOME", home.path().display().to_string()),
        ("CPLN_SKIP_UPDATE_CHECK", "1".to_owned()),
        ("SKIP_K8S_CONVERTER_LOGGING", "true".to_owned()),
    ];
    terminal::say(format_args!(
        "The sandbox at {} simulates the Control Plane API. It runs no containers.",
        sandbox.url()
    ));
    match args.command.split_first() {
        Some((program, arguments)) => run_command(program, arguments, &variables).await,
        None => {
            let export = |(name, value): &(&str, String)| format!("export {name}='{}'\n", value.replace('\'', r"'\''"));
            terminal::print(&variables.iter().map(export).collect::<String>())?;
            stop_signal().await;
            Ok(ExitCode::SUCCESS)
        }
    }
}

async fn run_command(
    program: &OsString,
    arguments: &[OsString],
    variables: &[(&str, String)],
) -> Result<ExitCode, Error> {
    let failed = |cause| Error::Start { what: format!("`{}`", program.display()), cause };
    let mut child = Command::new(program).args(arguments).envs(variables.iter().cloned()).spawn().map_err(failed)?;
    // The sandbox outlives any signal, since the command may need the API to finish.
    let id = child.id();
    tokio::select! {
        status = child.wait() => status.map(exit_code).map_err(failed),
        Err(cause) = forward_signals(id) => Err(failed(cause)),
    }
}

/// Ctrl-C reaches the command from the terminal, but a SIGTERM comes to us alone.
#[cfg(unix)]
async fn forward_signals(child: Option<u32>) -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (_interrupts, mut terminations) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    while let (Some(()), Some(id)) = (terminations.recv().await, child.and_then(|id| i32::try_from(id).ok())) {
        // SAFETY: `kill` touches no memory, and the id is still the child's, which has not been waited for.
        #[allow(unsafe_code)]
        unsafe {
            libc::kill(id, libc::SIGTERM)
        };
    }
    Ok(())
}

#[cfg(not(unix))]
async fn forward_signals(_child: Option<u32>) -> std::io::Result<()> {
    loop {
        tokio::signal::ctrl_c().await?;
    }
}

fn exit_code(status: ExitStatus) -> ExitCode {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
