//! The owner's local socket. A connection carries one call and its response, each a line of JSON. The owner
//! speaks first, and sends an empty line every second while it works, so that one which is paused is soon noticed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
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
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use crate::folder::{TenantFolder, at};

const LONGEST_LINE_BYTES: usize = 256 << 20;

/// A client that does not read must not keep the owner from leaving.
const PATIENCE_WITH_CLIENT: Duration = Duration::from_secs(10);

const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_secs(1);
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(6);
/// No call is sent before this has been heard, so that a paused owner does not find one waiting when it wakes.
const GREETING: &str = "ready";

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
        let (stream, mut heard) = (Arc::new(self.0), Instant::now());
        let asked = async {
            write(&stream, &GREETING).await.and(read(&mut BufReader::new(&*stream), &mut heard).await)
        };
        let response = match asked.await {
            Ok(call) => {
                // On a task of its own, since the work may keep this one busy.
                let mut beating = AbortOnDropHandle::new(tokio::spawn(show_life(Arc::clone(&stream))));
                let response = respond(call).await;
                beating.abort();
                _ = (&mut beating).await;
                response
            }
            Err(error) => Response::Error(Problem::internal(error).told(&without_site(Language::English))),
        };
        _ = tokio::time::timeout(PATIENCE_WITH_CLIENT, write(&stream, &response)).await;
    }

    /// Tells it that the owner is leaving and is still at work, so that it asks again.
    pub(crate) async fn turn_away(self) {
        _ = (&self.0).write_all(b"\n").await;
    }
}

async fn show_life(stream: Arc<Stream>) -> io::Result<()> {
    loop {
        tokio::time::sleep(BETWEEN_SIGNS_OF_LIFE).await;
        (&*stream).write_all(b"\n").await?;
    }
}

/// Sends a call to the owner, noting when that was last heard and whether the call left. `InvalidData` means that the
/// owner is another version of Aval. Any other error means that it has gone, is leaving or is silent.
pub(crate) async fn send(
    folder: &TenantFolder,
    call: &Call,
    heard: &mut Instant,
    is_sent: &mut bool,
) -> io::Result<Response> {
    let path = fs::read_to_string(signpost(folder))?;
    let connect = Stream::connect(Path::new(&path).to_fs_name::<GenericFilePath>()?);
    let stream = tokio::time::timeout(LONGEST_SILENCE, connect).await??;
    let mut lines = BufReader::new(&stream);
    read::<String>(&mut lines, heard).await?;
    *is_sent = true;
    tokio::time::timeout(PATIENCE_WITH_CLIENT, write(&stream, call)).await??;
    read(&mut lines, heard).await
}

async fn write(mut stream: &Stream, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.write_all(&line).await
}

/// The next line that is not empty.
async fn read<T: DeserializeOwned>(lines: &mut BufReader<&Stream>, heard: &mut Instant) -> io::Result<T> {
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        let came = tokio::time::timeout(LONGEST_SILENCE, lines.fill_buf()).await??;
        if came.is_empty() || line.len() > LONGEST_LINE_BYTES {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let length = came.iter().position(|byte| *byte == b'\n').map_or(came.len(), |at| at + 1);
        line.extend_from_slice(if line.is_empty() {
            came[..length].trim_ascii_start()
        } else {
            &came[..length]
        });
        lines.consume(length);
        *heard = Instant::now();
    }
    let foreign = |error| format!("another version of Aval has this site open; close it ({error})");
    serde_json::from_slice(&line).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, foreign(error)))
}
