//! The file through which local tools find the port and its token.

use statebridge_protocol::{DISCOVERY_VERSION, Discovery, discovery_folder};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

/// Removed when dropped.
pub(crate) struct File(PathBuf);

impl File {
    pub fn write(mut address: SocketAddr, token: &str, product: String) -> io::Result<Self> {
        let folder =
            discovery_folder().ok_or_else(|| io::Error::other("there is no home folder; set STATEBRIDGE_HOME"))?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let (pid, port, url) = (std::process::id(), address.port(), format!("ws://{address}/"));
        std::fs::create_dir_all(&folder)?;
        // A temporary file is readable by its owner alone, and appears whole when it is renamed.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        serde_json::to_writer(
            &mut file,
            &Discovery { version: DISCOVERY_VERSION, pid, port, url, token: token.into(), product },
        )?;
        let path = folder.join(format!("{pid}.json"));
        file.persist(&path)?;
        Ok(Self(path))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // Readers skip the files of games that are gone.
        _ = std::fs::remove_file(&self.0);
    }
}
