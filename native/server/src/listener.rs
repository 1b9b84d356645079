//! A listening socket that comes back after the system has taken it away, as iOS does from a suspended app.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::{Duration, SystemTime};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

const RETRY: Duration = Duration::from_millis(250);
const WATCH: Duration = Duration::from_secs(1);
/// A wait of [`WATCH`] that took this long by the calendar was suspended.
const SUSPENDED: Duration = Duration::from_secs(3);
const SUSPENSION_TAKES_SOCKETS: bool = cfg!(target_os = "ios");

pub(crate) struct Listener {
    address: SocketAddr,
    socket: Option<TcpListener>,
}

impl Listener {
    /// Needs a runtime to have been entered.
    pub fn new(socket: std::net::TcpListener) -> io::Result<Self> {
        Ok(Self { address: socket.local_addr()?, socket: Some(TcpListener::from_std(socket)?) })
    }

    pub async fn accept(&mut self) -> TcpStream {
        loop {
            let Some(socket) = &self.socket else {
                sleep(RETRY).await;
                self.socket = TcpListener::bind(self.address).await.ok();
                continue;
            };
            let since = SystemTime::now();
            let is_lost = match timeout(WATCH, socket.accept()).await {
                Ok(Ok((stream, _))) => return stream,
                Ok(Err(error)) => {
                    // Out of descriptors, perhaps: trying again at once would spin.
                    sleep(RETRY).await;
                    SUSPENSION_TAKES_SOCKETS || error.kind() == ErrorKind::InvalidInput
                }
                // A socket that was taken need not say so.
                Err(_) => SUSPENSION_TAKES_SOCKETS && since.elapsed().is_ok_and(|waited| waited > SUSPENDED),
            };
            if is_lost {
                self.socket = None;
            }
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn listens_on_the_same_port_again_after_the_socket_is_taken() {
        let socket = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let address = socket.local_addr().unwrap();
        let same = std::net::TcpStream::from(std::os::fd::OwnedFd::from(socket.try_clone().unwrap()));
        let mut listener = Listener::new(socket).unwrap();
        same.shutdown(std::net::Shutdown::Both).unwrap();
        drop(same);
        assert!(TcpStream::connect(address).await.is_err());

        let connect = async {
            loop {
                match TcpStream::connect(address).await {
                    Ok(client) => break client,
                    Err(_) => sleep(RETRY).await,
                }
            }
        };
        let both = timeout(Duration::from_secs(60), async { tokio::join!(listener.accept(), connect) });
        let (accepted, client) = both.await.unwrap();
        assert_eq!(accepted.peer_addr().unwrap(), client.local_addr().unwrap());
    }
}
