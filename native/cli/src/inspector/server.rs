//! Serves the page to anyone on this machine, and the game only to the holder of the token.

use super::api::{InspectorApi, InspectorRequest};
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

const BODY_BYTES: usize = 64 << 10;

/// Should markup from the game ever get into the page, it could neither run nor fetch.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The path and the text of each file of the page.
macro_rules! files {
    ($($name:literal),+ $(,)?) => { [$((concat!("/", $name), include_str!(concat!("../../templates/", $name)))),+] };
}

const PAGE: &str = include_str!("../../templates/inspector/page.html");
const FILES: &[(&str, &str)] = &files![
    "shared/theme.css",
    "shared/dom.js",
    "shared/picking.js",
    "inspector/page.css",
    "inspector/page.js",
    "inspector/checks.js",
    "inspector/find.js",
    "inspector/moment.js",
    "inspector/picked.js",
    "inspector/recording.js",
    "inspector/requests.js",
    "inspector/steps.js",
    "inspector/tree.js",
];

type Refusal = (StatusCode, Json<Value>);

fn refusal(status: StatusCode, reason: impl ToString) -> Refusal {
    (status, Json(json!({"error": reason.to_string()})))
}

pub struct Server {
    listener: TcpListener,
    port: u16,
    token: String,
}

impl Server {
    pub async fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        Ok(Self { port: listener.local_addr()?.port(), listener, token: crate::token::new()? })
    }

    /// The token is in the fragment, which a browser sends to no one.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/#{}", self.port, self.token)
    }

    /// Once `stop` is set, returns when the requests under way have been answered.
    pub async fn serve(self, api: InspectorApi, stop: CancellationToken) -> io::Result<()> {
        let mut router = Router::new().route("/game", post(answer)).with_state(Arc::new((self.token, api)));
        router = router.route("/", get(Html(PAGE)));
        for &(path, text) in FILES {
            let kind =
                if path.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
            router = router.route(path, get(([(header::CONTENT_TYPE, kind)], text)));
        }
        axum::serve(self.listener, router.layer(DefaultBodyLimit::max(BODY_BYTES)).layer(middleware::from_fn(guard)))
            .with_graceful_shutdown(stop.cancelled_owned())
            .await
    }
}

async fn answer(
    State(state): State<Arc<(String, InspectorApi)>>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Refusal> {
    let given = headers.get(header::AUTHORIZATION).map_or(&[][..], HeaderValue::as_bytes);
    if !bool::from(given.ct_eq(format!("Bearer {}", state.0).as_bytes())) {
        let advice = "the token is missing or wrong: open the whole address that `statebridge inspect` printed";
        return Err(refusal(StatusCode::UNAUTHORIZED, advice));
    }
    let body = body.map_err(|error| refusal(error.status(), format!("the limit is {BODY_BYTES} bytes")))?;
    let request: InspectorRequest =
        serde_json::from_slice(&body).map_err(|error| refusal(StatusCode::BAD_REQUEST, error))?;
    // In a task of its own, a step is recorded even if the page goes away while it plays.
    let answer = tokio::spawn(async move { state.1.handle(request).await }).await;
    let answer = answer.map_err(|error| refusal(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    Ok(Json(answer.unwrap_or_else(|error| json!({"error": error.to_string()}))))
}

async fn guard(request: Request, next: Next) -> Result<Response, Refusal> {
    check_source(request.headers())?;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, next.run(request).await).into_response())
}

/// A name that DNS resolves could be made to point here, and any other page could post here.
fn check_source(headers: &HeaderMap) -> Result<(), Refusal> {
    let forbidden = |reason: &str| Err(refusal(StatusCode::FORBIDDEN, reason));
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(|host| host.to_str().unwrap_or_default()).collect();
    let is_local = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok()
    };
    match hosts[..] {
        [host] if is_local(host) => {
            let is_own = |origin: &HeaderValue| *origin == format!("http://{host}");
            if headers.get_all(header::ORIGIN).iter().all(is_own) {
                Ok(())
            } else {
                forbidden("other pages are refused")
            }
        }
        _ => forbidden("the Host header must be 127.0.0.1 or localhost"),
    }
}
