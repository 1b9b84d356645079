//! Who may connect. All of it is decided before the upgrade.

use statebridge_protocol::rpc::TOKEN_SUBPROTOCOL_PREFIX;
use std::net::{Ipv4Addr, Ipv6Addr};
use subtle::ConstantTimeEq;
use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::http::uri::Authority;
use tungstenite::http::{HeaderValue, StatusCode, header};

pub(crate) struct Refusal(pub StatusCode, pub &'static str);

impl From<Refusal> for ErrorResponse {
    fn from(Refusal(status, reason): Refusal) -> Self {
        let mut response = ErrorResponse::new(Some(reason.into()));
        *response.status_mut() = status;
        response.headers_mut().insert(header::CONTENT_LENGTH, reason.len().into());
        response
    }
}

pub(crate) fn admit(request: &Request, mut response: Response, token: &str) -> Result<Response, Refusal> {
    let headers = request.headers();
    let texts = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    // Any web page may open a WebSocket to this machine, and only this header gives it away.
    if headers.contains_key(header::ORIGIN) {
        return Err(Refusal(StatusCode::FORBIDDEN, "connections from web pages are refused: send no Origin header"));
    }
    if !matches!(texts(header::HOST).collect::<Vec<_>>()[..], [host] if is_literal(host)) {
        return Err(Refusal(StatusCode::FORBIDDEN, "the Host header must be localhost or an IP address"));
    }
    let is_token = |given: &str| bool::from(given.as_bytes().ct_eq(token.as_bytes()));
    let mut bearers = texts(header::AUTHORIZATION).filter_map(|value| value.split_once(' '));
    let mut protocols = texts(header::SEC_WEBSOCKET_PROTOCOL).flat_map(|list| list.split(',')).map(str::trim);
    let protocol = protocols.find(|protocol| protocol.strip_prefix(TOKEN_SUBPROTOCOL_PREFIX).is_some_and(is_token));
    if let Some(protocol) = protocol.and_then(|protocol| HeaderValue::from_str(protocol).ok()) {
        response.headers_mut().insert(header::SEC_WEBSOCKET_PROTOCOL, protocol);
    } else if !bearers.any(|(scheme, given)| scheme.eq_ignore_ascii_case("bearer") && is_token(given.trim())) {
        return Err(Refusal(
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong: send `Authorization: Bearer TOKEN`",
        ));
    }
    Ok(response)
}

/// A name that DNS resolves could be made to point here.
fn is_literal(host: &str) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let name = authority.host();
    let bracketed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
    name.eq_ignore_ascii_case("localhost")
        || name.parse::<Ipv4Addr>().is_ok()
        || bracketed.is_some_and(|it| it.parse::<Ipv6Addr>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::is_literal;

    #[test]
    fn only_localhost_and_addresses_are_hosts() {
        assert!(["localhost", "LOCALHOST:17300", "127.0.0.1:1", "[::1]:17300"].into_iter().all(is_literal));
        assert!(
            !["localhost6", "localhost.example", "127.0.0.1.example", "a@localhost", "0x7f.1", ""]
                .into_iter()
                .any(is_literal)
        );
    }
}
