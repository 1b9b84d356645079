//! Whether the port opens, where, and with which token.

use crate::Error;
use serde::Deserialize;
use statebridge_protocol::DEFAULT_PORT;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

const PORTS_TRIED: u16 = 100;

/// What the project asks for. The environment overrides it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub open: bool,
    pub port: Option<u16>,
    pub token: Option<String>,
    pub bind: Option<String>,
    /// The JSON text of a scenario to play at once.
    pub scenario: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub bind: IpAddr,
    /// `None` takes the default or the next free one. 0 lets the system choose.
    pub port: Option<u16>,
    pub token: String,
    pub scenario: Option<String>,
}

impl Request {
    /// `None` if nobody asked for the port.
    pub fn resolve(self, environment: impl Fn(&str) -> Option<String>) -> Result<Option<Settings>, Error> {
        let variable = |name| environment(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let [port, token, bind] = ["STATEBRIDGE_PORT", "STATEBRIDGE_TOKEN", "STATEBRIDGE_BIND"].map(variable);
        let scenario = self.scenario.filter(|scenario| !scenario.is_empty());
        if !self.open && scenario.is_none() && port.is_none() && token.is_none() && bind.is_none() {
            return Ok(None);
        }
        let port = match port.as_deref() {
            None => self.port,
            Some("auto") => None,
            Some(text) => Some(text.parse().map_err(|_| invalid("STATEBRIDGE_PORT", text, "a port number or `auto`"))?),
        };
        let bind = match bind.or(self.bind).as_deref() {
            None | Some("localhost") => Ipv4Addr::LOCALHOST.into(),
            Some(text) => text.parse().map_err(|_| invalid("STATEBRIDGE_BIND", text, "an IP address"))?,
        };
        let token = token.or(self.token).filter(|token| !token.is_empty()).map_or_else(random_token, Ok)?;
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Settings("the token may have only ASCII letters, digits and punctuation".into()));
        }
        Ok(Some(Settings { bind, port, token, scenario }))
    }
}

fn invalid(variable: &str, value: &str, wanted: &str) -> Error {
    Error::Settings(format!("{variable} is {value:?}, which is not {wanted}"))
}

fn random_token() -> Result<String, Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| Error::Settings(format!("cannot make a token: {error}")))?;
    Ok(data_encoding::HEXLOWER.encode(&bytes))
}

impl Settings {
    pub(crate) fn listen(&self) -> Result<TcpListener, Error> {
        let first = self.port.unwrap_or(DEFAULT_PORT);
        let bind = |port| {
            let address = SocketAddr::new(self.bind, port);
            TcpListener::bind(address).map_err(|source| Error::Bind { address, source })
        };
        let mut others = (1..PORTS_TRIED).filter(|_| self.port.is_none()).map(|offset| first + offset);
        let listener = bind(first).or_else(|error| others.find_map(|port| bind(port).ok()).ok_or(error))?;
        listener.set_nonblocking(true)?;
        Ok(listener)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(variables: &[(&str, &str)]) -> Result<Option<Settings>, Error> {
        Request::default()
            .resolve(|name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string()))
    }

    #[test]
    fn the_port_is_off_unless_asked_for() {
        assert!(resolve(&[]).unwrap().is_none());
        assert!(resolve(&[("STATEBRIDGE_PORT", "")]).unwrap().is_none());
        let settings = resolve(&[("STATEBRIDGE_PORT", "auto")]).unwrap().unwrap();
        assert!(settings.bind.is_loopback() && settings.port.is_none() && settings.token.len() == 64);
        assert!(resolve(&[("STATEBRIDGE_PORT", "70000")]).is_err());
    }

    #[test]
    fn a_port_that_was_given_is_used_or_is_an_error() {
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = taken.local_addr().unwrap().port().to_string();
        let settings = resolve(&[("STATEBRIDGE_PORT", &port)]).unwrap().unwrap();
        assert!(matches!(settings.listen(), Err(Error::Bind { .. })));
    }
}
