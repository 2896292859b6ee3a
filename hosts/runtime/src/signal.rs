//! The request to stop.

/// Resolves on Ctrl-C, or on the SIGTERM with which CI and Kubernetes end a process.
pub async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = terminate.recv() => {}, Ok(()) = tokio::signal::ctrl_c() => {} };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
