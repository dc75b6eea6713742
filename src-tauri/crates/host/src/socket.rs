//! The owner's local socket. A connection carries one call and its response, each a line of JSON.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use aval_app::{Problem, without_site};
use aval_protocol::{Call, Language, Response};
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::folder::{TenantFolder, at};

const LONGEST_LINE_BYTES: u64 = 256 << 20;

/// A client that neither writes nor reads must not keep the owner from leaving.
const PATIENCE_WITH_CLIENT: Duration = Duration::from_secs(10);

/// The owner's listening socket. It is in a private temporary folder, because a socket's path must be short
/// and the data folder's may be long.
pub(crate) struct Socket {
    listener: Listener,
    signpost: PathBuf,
    _folder: TempDir,
}

pub(crate) struct Client(Stream);

fn signpost(folder: &TenantFolder) -> PathBuf {
    folder.path.join("socket-path")
}

/// Windows has pipes instead, outside the file system. By default only a pipe's maker and administrators can write to it.
fn address(folder: &Path) -> PathBuf {
    if cfg!(windows) {
        Path::new(r"\\.\pipe").join(folder.file_name().unwrap_or_default())
    } else {
        folder.join("socket")
    }
}

impl Socket {
    pub(crate) fn listen(tenant: &TenantFolder) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("aval-").tempdir()?;
        let (path, signpost) = (address(folder.path()), signpost(tenant));
        let listener = ListenerOptions::new()
            .name(path.as_path().to_fs_name::<GenericFilePath>()?)
            .create_tokio()
            .map_err(at(&path))?;
        fs::write(&signpost, path.to_string_lossy().as_bytes()).map_err(at(&signpost))?;
        Ok(Self { listener, signpost, _folder: folder })
    }

    pub(crate) async fn accept(&self) -> Client {
        loop {
            match self.listener.accept().await {
                Ok(stream) => return Client(stream),
                Err(error) => {
                    tracing::warn!(%error, "a client could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.signpost);
    }
}

impl Client {
    pub(crate) async fn answer<F: Future<Output = Response>>(self, respond: impl FnOnce(Call) -> F) {
        let response = match tokio::time::timeout(PATIENCE_WITH_CLIENT, read(&self.0)).await {
            Ok(Ok(call)) => respond(call).await,
            Ok(Err(error)) => {
                Response::Error(Problem::internal(error).told(&without_site(Language::English)))
            }
            Err(_) => return,
        };
        _ = tokio::time::timeout(PATIENCE_WITH_CLIENT, write(&self.0, &response)).await;
    }
}

/// Sends a call to the owner. `InvalidData` means that the owner is another version of Aval. Any other error
/// means that it has gone.
pub(crate) async fn send(folder: &TenantFolder, call: &Call) -> io::Result<Response> {
    let path = fs::read_to_string(signpost(folder))?;
    let stream = Stream::connect(Path::new(&path).to_fs_name::<GenericFilePath>()?).await?;
    write(&stream, call).await?;
    read(&stream).await
}

async fn write(mut stream: &Stream, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.write_all(&line).await
}

async fn read<T: DeserializeOwned>(stream: &Stream) -> io::Result<T> {
    let mut line = Vec::new();
    BufReader::new(stream.take(LONGEST_LINE_BYTES)).read_until(b'\n', &mut line).await?;
    if line.last() != Some(&b'\n') {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let foreign = |error| format!("another version of Aval has this site open; close it ({error})");
    serde_json::from_slice(&line).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, foreign(error)))
}
