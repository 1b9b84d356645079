//! JSON-RPC 2.0 envelopes.

mod size;

pub use size::weigh;

use crate::{Request, limits};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value, json};
use std::fmt;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
/// Another client holds the game, or too many requests are waiting.
pub const BUSY: i32 = -32001;
/// The answer needs a frame, and none runs.
pub const NO_FRAMES: i32 = -32002;
/// This game cannot do that, such as a screenshot with no graphics device.
pub const UNAVAILABLE: i32 = -32003;
/// The Editor did not enter Play, because the saves could not be swapped or recovered.
pub const SAVES_REFUSED: i32 = -32010;

/// A client that cannot set headers offers the subprotocol `statebridge.token.TOKEN`.
pub const TOKEN_SUBPROTOCOL_PREFIX: &str = "statebridge.token.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

impl Error {
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub type Answer = Result<Value, Error>;

/// A message from a client. Without an `id` it is a notification, and gets no reply.
#[derive(Debug)]
pub struct Incoming {
    pub id: Option<Value>,
    pub request: Result<Request, Error>,
    /// What it counts for while it waits.
    pub weight: usize,
}

impl Incoming {
    pub fn read(text: &str) -> Self {
        let refuse =
            |id, code, message: String| Self { id: Some(id), request: Err(Error::new(code, message)), weight: 0 };
        let not_json = |error| refuse(Value::Null, PARSE_ERROR, format!("not JSON: {error}"));
        let weight = match weigh(text) {
            Ok(weight) => weight,
            Err(excess) => {
                let refusal = |_: IgnoredAny| refuse(id_alone(text), INVALID_PARAMS, excess);
                return serde_json::from_str(text).map_or_else(not_json, refusal);
            }
        };
        let mut message = match serde_json::from_str(text) {
            Ok(Value::Object(message)) => message,
            Ok(_) => return refuse(Value::Null, INVALID_REQUEST, "send one request object in each message".into()),
            Err(error) => return not_json(error),
        };
        let id = message.remove("id");
        if !id.as_ref().is_none_or(is_id) {
            let message = format!("`id` must be a number, or a string of at most {} bytes", limits::ID_BYTES);
            return refuse(Value::Null, INVALID_REQUEST, message);
        }
        let params = message.remove("params").filter(|params| !params.is_null()).unwrap_or_else(|| json!({}));
        let method = message.get("method").and_then(Value::as_str);
        let Some(method) = method.filter(|_| message.get("jsonrpc").is_some_and(|version| version == "2.0")) else {
            let needs = r#"a request needs "jsonrpc": "2.0" and a "method""#;
            return refuse(id.unwrap_or_default(), INVALID_REQUEST, needs.into());
        };
        Self { id, request: read_params(method, params), weight }
    }
}

fn is_id(id: &Value) -> bool {
    id.is_null() || id.is_number() || id.as_str().is_some_and(|text| text.len() <= limits::ID_BYTES)
}

/// The `id` of a message that is too large to be read whole, or null.
fn id_alone(text: &str) -> Value {
    fn read<T: DeserializeOwned + Into<Value>>(text: &str) -> Option<Value> {
        #[derive(Deserialize)]
        struct Envelope<T> {
            id: T,
        }
        serde_json::from_str(text).ok().map(|envelope: Envelope<T>| envelope.id.into())
    }
    read::<Number>(text).or_else(|| read::<String>(text)).filter(is_id).unwrap_or_default()
}

fn read_params(method: &str, params: Value) -> Result<Request, Error> {
    let params = if params == json!([]) { json!({}) } else { params };
    match Request::read(method, params) {
        Some(request) => request.map_err(|error| Error::new(INVALID_PARAMS, format!("{method}: {error}"))),
        None => {
            let known = Request::METHODS.join(", ");
            Err(Error::new(METHOD_NOT_FOUND, format!("there is no method `{method}`; use one of {known}")))
        }
    }
}

/// The message that asks for `request`.
pub fn call(id: u64, request: &Request) -> Value {
    let mut message = json!(request);
    message["jsonrpc"] = json!("2.0");
    message["id"] = json!(id);
    message
}

/// The message that answers the request `id`.
pub fn reply(id: Value, answer: Answer) -> Value {
    let mut message = json!({"jsonrpc": "2.0", "id": id});
    match answer {
        Ok(result) => message["result"] = result,
        Err(error) => message["error"] = json!(error),
    }
    message
}
