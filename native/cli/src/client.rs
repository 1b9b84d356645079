//! A client of the game's port.

mod find;
mod transport;

pub(crate) use find::{Connection, discoveries, variable};

use serde::Serialize;
use serde::de::DeserializeOwned;
use statebridge_protocol::{Cause, EditorMode, EditorStatus, Event, Failure, Info, Nothing, Request, limits, rpc};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::AbortHandle;

/// For every answer but that of `do`. The game itself says sooner than this that no frames run.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "no running game was found\n\
         Start a build that has the StateBridge package with STATEBRIDGE_PORT=auto in its environment,\n\
         let `statebridge run --launch PLAYER` start one, or name one with --url and --token."
    )]
    NoGame,
    #[error("no running game has that token; without --token and STATEBRIDGE_TOKEN, a local game's own is used")]
    OtherToken,
    #[error("several games are running; choose one with --url:\n{}", .0.join("\n"))]
    Several(Vec<String>),
    #[error("`{0}` is not the address of a game: write ws://HOST:PORT")]
    BadAddress(String),
    #[error("a token has only visible ASCII characters")]
    BadToken,
    #[error("the game at {0} needs a token: give --token or set STATEBRIDGE_TOKEN")]
    NoToken(String),
    #[error(
        "no game answers at {url}: {reason}\n\
         Start the game with STATEBRIDGE_PORT set to that port, or use `statebridge run --launch PLAYER`."
    )]
    Unreachable { url: String, reason: String },
    #[error("the game at {url} refused the connection with status {status}; is the token right?")]
    Denied { url: String, status: u16 },
    #[error("the connection to the game ended: {0}")]
    Closed(String),
    #[error("the game has not answered for {} s", .0.as_secs())]
    Frozen(Duration),
    #[error("the request has {0} bytes, and the limit is {limit}", limit = limits::REQUEST_BYTES)]
    TooLarge(usize),
    #[error("the game's answer cannot be read: {0}")]
    Unreadable(String),
    #[error(transparent)]
    Refused(#[from] rpc::Error),
}

impl Error {
    /// Whether the caller asked for something wrong, as opposed to the game being out of reach.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Several(_) | Self::BadAddress(_) | Self::BadToken | Self::TooLarge(_) => true,
            Self::Refused(error) => error.code == rpc::INVALID_PARAMS,
            _ => false,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = match &error {
            Error::Frozen(_) | Error::Refused(rpc::Error { code: rpc::NO_FRAMES, .. }) => Cause::NoFrames,
            Error::Refused(_) | Error::TooLarge(_) | Error::Unreadable(_) => Cause::Bridge,
            _ => Cause::NoGame,
        };
        Self::new(cause, error.to_string())
    }
}

/// What the game pushed.
#[derive(Debug, Clone, PartialEq)]
pub struct Notification {
    pub frame: u64,
    pub seq: u64,
    pub event: Event,
}

/// As on the wire, without the `jsonrpc` member.
impl Serialize for Notification {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut message = serde_json::to_value(&self.event).map_err(serde::ser::Error::custom)?;
        message["params"]["frame"] = self.frame.into();
        message["params"]["seq"] = self.seq.into();
        message.serialize(serializer)
    }
}

/// One connection. Clones share it, calls may overlap, and it closes when the last clone is dropped.
///
/// Nothing here waits for ever: a game that stops answering pings is taken for frozen, and every call then fails.
#[derive(Clone)]
pub struct Client {
    calls: mpsc::UnboundedSender<transport::Call>,
    notifications: Arc<Mutex<mpsc::UnboundedReceiver<Notification>>>,
    lost: Arc<OnceLock<Error>>,
    transport: AbortHandle,
    pub url: String,
    pub token: String,
}

impl Client {
    pub async fn connect(url: &str, token: &str) -> Result<Self, Error> {
        Self::connect_with_timeout(url, token, Duration::from_secs(15)).await
    }

    /// `silence` is how long the game may leave pings unanswered.
    pub async fn connect_with_timeout(url: &str, token: &str, silence: Duration) -> Result<Self, Error> {
        let socket = transport::open(url, token).await?;
        let ((calls, mut to_send), (received, notifications)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let lost = Arc::new(OnceLock::new());
        let transport = tokio::spawn({
            let lost = Arc::clone(&lost);
            async move { transport::serve(socket, &mut to_send, &received, &lost, silence).await }
        });
        let (notifications, transport) = (Arc::new(Mutex::new(notifications)), transport.abort_handle());
        Ok(Self { calls, notifications, lost, transport, url: url.into(), token: token.into() })
    }

    /// Another connection to the same game, which can be closed without harm to this one.
    pub async fn connect_again(&self) -> Result<Self, Error> {
        Self::connect(&self.url, &self.token).await
    }

    /// Sends a request and waits for its result.
    pub async fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        // The game ends a step by itself, even when its frames stop.
        let timeout = if matches!(request, Request::Do(_)) { Duration::MAX } else { ANSWER_TIMEOUT };
        self.call_within(request, timeout).await
    }

    pub async fn call_within<T: DeserializeOwned>(&self, request: &Request, timeout: Duration) -> Result<T, Error> {
        let (reply, answer) = oneshot::channel();
        self.calls.send(transport::Call::new(request, reply)?).map_err(|_| self.why_lost())?;
        let answer = tokio::time::timeout(timeout, answer).await.map_err(|_| Error::Frozen(timeout))?;
        serde_json::from_value(answer.map_err(|_| self.why_lost())??)
            .map_err(|error| Error::Unreadable(error.to_string()))
    }

    /// The connection to an Editor outlasts its game.
    pub async fn is_editor_out_of_play(&self) -> bool {
        let status = self.call::<EditorStatus>(&Request::EditorStatus(Nothing {})).await;
        status.is_ok_and(|status| !matches!(status.mode, EditorMode::Playing | EditorMode::Paused))
    }

    pub async fn info(&self) -> Result<Info, Error> {
        self.call(&Request::Info(Nothing {})).await
    }

    /// Notifications queue up until they are taken, each by one taker. This fails once the connection has ended and
    /// none is left.
    pub async fn notification(&self) -> Result<Notification, Error> {
        self.notifications.lock().await.recv().await.ok_or_else(|| self.why_lost())
    }

    /// The same, with `None` after `timeout`.
    pub async fn notification_within(&self, timeout: Duration) -> Result<Option<Notification>, Error> {
        tokio::time::timeout(timeout, self.notification()).await.ok().transpose()
    }

    /// One that has come already.
    pub fn queued_notification(&self) -> Option<Notification> {
        self.notifications.try_lock().ok()?.try_recv().ok()
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    /// Ends the connection for every clone. The game cancels what it was doing for it.
    pub async fn close(&self) {
        self.transport.abort();
        self.calls.closed().await;
    }

    fn why_lost(&self) -> Error {
        self.lost.get().cloned().unwrap_or_else(|| Error::Closed("it was closed".into()))
    }
}
