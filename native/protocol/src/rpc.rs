//! JSON-RPC 2.0 envelopes.

use crate::{Request, limits};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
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
}

impl Incoming {
    pub fn read(text: &str) -> Self {
        let refuse = |id, code, message: String| Self { id: Some(id), request: Err(Error::new(code, message)) };
        let mut message = match serde_json::from_str(text) {
            Ok(Value::Object(message)) => message,
            Ok(_) => return refuse(Value::Null, INVALID_REQUEST, "send one request object in each message".into()),
            Err(error) => return refuse(Value::Null, PARSE_ERROR, format!("not JSON: {error}")),
        };
        let id = message.remove("id");
        if !matches!(id, None | Some(Value::Null | Value::Number(_) | Value::String(_))) {
            return refuse(Value::Null, INVALID_REQUEST, "`id` must be a number or a string".into());
        }
        let params = message.remove("params").filter(|params| !params.is_null()).unwrap_or_else(|| json!({}));
        let method = message.get("method").and_then(Value::as_str);
        let Some(method) = method.filter(|_| message.get("jsonrpc").is_some_and(|version| version == "2.0")) else {
            let needs = r#"a request needs "jsonrpc": "2.0" and a "method""#;
            return refuse(id.unwrap_or_default(), INVALID_REQUEST, needs.into());
        };
        Self { id, request: read_params(method, params) }
    }
}

fn read_params(method: &str, params: Value) -> Result<Request, Error> {
    if depth(&params) > limits::NESTING {
        return Err(Error::new(INVALID_PARAMS, format!("params are nested more than {} deep", limits::NESTING)));
    }
    if patterns(&params) > limits::PATTERNS {
        return Err(Error::new(INVALID_PARAMS, format!("a request may have at most {} patterns", limits::PATTERNS)));
    }
    let params = if params == json!([]) { json!({}) } else { params };
    match Request::read(method, params) {
        Some(request) => request.map_err(|error| Error::new(INVALID_PARAMS, format!("{method}: {error}"))),
        None => {
            let known = Request::METHODS.join(", ");
            Err(Error::new(METHOD_NOT_FOUND, format!("there is no method `{method}`; use one of {known}")))
        }
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn patterns(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(patterns).sum(),
        Value::Object(fields) => {
            usize::from(fields.contains_key("matches")) + fields.values().map(patterns).sum::<usize>()
        }
        _ => 0,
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
