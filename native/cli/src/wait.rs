//! The one way to wait for what gives no signal, such as a file or a process, and the one way to cancel.

use statebridge_protocol::{Cause, Failure};
use std::io::{self, BufRead};
use std::time::{Duration, Instant};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// Between two looks at something that is cheap to look at.
pub const POLL: Duration = Duration::from_millis(10);
pub const FOR_EVER: Duration = Duration::MAX;

/// Calls `look` with pauses of `every` until it finds something or fails. `None` if `timeout` passes first.
pub async fn wait_until<T, E>(
    every: Duration,
    timeout: Duration,
    mut look: impl AsyncFnMut() -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    let began = Instant::now();
    loop {
        let found = look().await?;
        if found.is_some() || began.elapsed() >= timeout {
            return Ok(found);
        }
        tokio::time::sleep(every).await;
    }
}

/// Whether `test` came to hold in time.
pub async fn wait_for(timeout: Duration, mut test: impl FnMut() -> bool) -> bool {
    wait_until(POLL, timeout, async || Ok::<_, ()>(test().then_some(()))).await == Ok(Some(()))
}

pub fn interrupted() -> Failure {
    Failure::new(Cause::Cancelled, "the run was interrupted")
}

/// Drops `work` where it stands once `cancel` is set.
pub async fn unless_cancelled<T>(cancel: &CancellationToken, work: impl Future<Output = T>) -> Result<T, Failure> {
    cancel.run_until_cancelled(work).await.ok_or_else(interrupted)
}

/// A token that Ctrl-C, a request to end and the closing of the terminal set, in place of ending the program.
pub fn cancel_on_signals() -> io::Result<CancellationToken> {
    let cancel = CancellationToken::new();
    macro_rules! cancel_on {
        ($($signal:expr),+) => {$(
            let (mut signal, token) = ($signal?, cancel.clone());
            tokio::spawn(async move { signal.recv().await.inspect(|()| token.cancel()) });
        )+};
    }
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        cancel_on!(signal(SignalKind::interrupt()), signal(SignalKind::terminate()), signal(SignalKind::hangup()));
    }
    #[cfg(windows)]
    {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        cancel_on!(ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown());
    }
    Ok(cancel)
}

/// Standard input, line by line. Reading it cannot be interrupted, so a thread does that until it ends.
pub fn input_lines() -> mpsc::UnboundedReceiver<String> {
    let (sender, lines) = mpsc::unbounded_channel();
    let send = move |line: Vec<u8>| _ = sender.send(String::from_utf8_lossy(&line).into_owned());
    std::thread::spawn(|| io::stdin().lock().split(b'\n').map_while(Result::ok).for_each(send));
    lines
}
