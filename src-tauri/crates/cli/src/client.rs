//! Sending calls as the person named by `--as`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use aval_host::Host;
use aval_protocol::{
    ApiError, BundleFiles, Call, Credentials, Export, FilePart, Language, Progress, Request, Response,
    Second, Secret, Session,
};
use aval_server::{Address, Remote};

use crate::args::Args;
use crate::output::{Output, fault, usage};
use crate::progress::{BETWEEN_POLLS, watching};

pub struct Client {
    host: Arc<Host>,
    server: Option<Remote>,
    /// The server's, as it was given.
    pub address: Option<String>,
    pub tenant: Option<String>,
    pub output: Output,
    pub user: Option<String>,
    pub language: Language,
}

impl Client {
    pub fn new(args: &Args, output: Output) -> Result<Self, ApiError> {
        let (url, language) = (args.server.clone().filter(|url| !url.is_empty()), args.lang.into());
        let fingerprint = args.fingerprint.clone().filter(|digits| !digits.is_empty());
        // Either slip would otherwise change a store that the person did not mean.
        match (&url, &fingerprint, &args.data) {
            (None, Some(_), _) => return Err(usage("--fingerprint is that of a server: add --server URL")),
            (Some(_), _, Some(_)) => {
                return Err(usage("give --data or a server (--server, AVAL_SERVER), not both"));
            }
            _ => {}
        }
        Ok(Self {
            host: Arc::new(Host::from_environment(args.data.clone())),
            address: url.clone(),
            server: url.map(|url| Remote::new(&Address { url, fingerprint }, language)).transpose()?,
            tenant: args.tenant.clone(),
            output,
            user: args.user.clone(),
            language,
        })
    }

    /// This machine's data folder, unless the work is on a server.
    pub fn own_host(&self) -> Option<&Arc<Host>> {
        self.server.is_none().then_some(&self.host)
    }

    /// Where a verification runs. A pack is a file on this machine, and no server has a say in it.
    pub fn verifier(&self, pack: Option<&Path>) -> Option<&Arc<Host>> {
        pack.map(|_| &self.host).or(self.own_host())
    }

    /// For a command that means nothing on a server.
    pub fn only_here(&self) -> Result<&Arc<Host>, ApiError> {
        self.own_host().ok_or_else(|| {
            usage("this command works only on its own machine, with no --server or AVAL_SERVER")
        })
    }

    pub async fn close(&self) {
        self.host.close().await;
    }

    async fn carry(&self, call: Call) -> Response {
        match &self.server {
            Some(server) => server.call(&call).await.unwrap_or_else(Response::Error),
            None => self.host.call(call).await,
        }
    }

    /// The files of the bundle in force. Only a server asks who wants them.
    pub async fn bundle(&self) -> Result<BundleFiles, ApiError> {
        match self.own_host() {
            Some(host) => host.bundle(self.tenant.as_deref(), self.language).await,
            None => self.send(Some(&self.sign_in().await?.0), Request::Bundle).await,
        }
    }

    fn call(&self, session: Option<&Session>, request: Request) -> Result<Call, ApiError> {
        let mut id = [0; 16];
        getrandom::fill(&mut id).map_err(fault)?;
        Ok(Call {
            id: hex::encode(id),
            token: session.map(|session| session.token.clone()),
            language: self.language,
            request,
        })
    }

    pub async fn quietly<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: Option<&Session>,
        request: Request,
    ) -> Result<T, ApiError> {
        self.carry(self.call(session, request)?).await.try_into()
    }

    /// Sends a request, and shows its progress while waiting.
    pub async fn send<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: Option<&Session>,
        request: Request,
    ) -> Result<T, ApiError> {
        self.follow(session, self.call(session, request)?).await
    }

    async fn follow<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: Option<&Session>,
        call: Call,
    ) -> Result<T, ApiError> {
        let asking = Request::Progress { call: call.id.clone(), stop: false };
        let progress = async || {
            self.quietly(session, asking.clone())
                .await
                .map_or((0, 0), |Progress { done, total }| (done, total))
        };
        watching(self.carry(call), progress).await.try_into()
    }

    /// As `send`. Ctrl-C stops the work, which another process may be doing, and waits to hear how it ended.
    pub async fn send_stoppable<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: &Session,
        request: Request,
    ) -> Result<T, ApiError> {
        let call = self.call(Some(session), request)?;
        let stop = Request::Progress { call: call.id.clone(), stop: true };
        let stopping = async {
            _ = tokio::signal::ctrl_c().await;
            // The first may arrive before the work has begun.
            loop {
                _ = self.quietly::<Progress>(Some(session), stop.clone()).await;
                tokio::time::sleep(BETWEEN_POLLS).await;
            }
        };
        tokio::select! { done = self.follow(Some(session), call) => done, never = stopping => never }
    }

    /// Saves an export.
    pub async fn save(&self, session: &Session, what: Export, path: &Path) -> Result<(), ApiError> {
        let mut file = Saving::to(path)?;
        self.download(session, what, |part| file.write(part)).await?;
        file.finish()
    }

    pub async fn download(
        &self,
        session: &Session,
        what: Export,
        mut keep: impl FnMut(&FilePart) -> Result<(), ApiError>,
    ) -> Result<(), ApiError> {
        let mut request = Some(Request::Export { what });
        while let Some(next) = request {
            let part: FilePart = self.send(Some(session), next).await?;
            keep(&part)?;
            request = part.more.map(|more| Request::Fetch { more });
        }
        Ok(())
    }

    pub fn credentials(&self) -> Result<Credentials, ApiError> {
        let user = self.user.clone().ok_or_else(|| usage("say who you are, with --as USER"))?;
        Ok(Credentials {
            passphrase: passphrase("AVAL_PASSPHRASE", &[&format!("Passphrase of {user}: ")])?,
            user,
        })
    }

    pub async fn sign_in(&self) -> Result<(Session, Credentials), ApiError> {
        let credentials = self.credentials()?;
        let session = self
            .send(None, Request::SignIn { tenant: self.tenant.clone(), credentials: credentials.clone() })
            .await?;
        Ok((session, credentials))
    }
}

/// A file that appears whole or not at all, and that only this user can read.
pub struct Saving<'a>(AtomicWriteFile, &'a Path);

impl<'a> Saving<'a> {
    pub fn to(path: &'a Path) -> Result<Self, ApiError> {
        let file = aval_host::private_file(path);
        Ok(Self(file.map_err(|error| usage(format!("{}: {error}", path.display())))?, path))
    }

    pub fn write(&mut self, part: &FilePart) -> Result<(), ApiError> {
        self.0.write_all(&part.data.0).map_err(|error| fault(format!("{}: {error}", self.1.display())))
    }

    pub fn finish(self) -> Result<(), ApiError> {
        let Self(file, path) = self;
        file.commit().map_err(|error| usage(format!("{}: {error}", path.display())))
    }
}

/// The approver of `--with`.
pub fn approver(user: Option<String>) -> Result<Option<Second>, ApiError> {
    Ok(user.map(credentials_of).transpose()?.map(|credentials| Second::Approver { credentials }))
}

pub fn credentials_of(user: String) -> Result<Credentials, ApiError> {
    let passphrase = passphrase("AVAL_SECOND_PASSPHRASE", &[&format!("Passphrase of {user}: ")])?;
    Ok(Credentials { user, passphrase })
}

pub fn certificate_password() -> Result<Secret, ApiError> {
    passphrase("AVAL_CERTIFICATE_PASSWORD", &["The certificate's password: "])
}

pub fn recovery_code() -> Result<Secret, ApiError> {
    passphrase("AVAL_RECOVERY_CODE", &["Recovery code: "])
}

pub fn new_passphrase(user: &str) -> Result<Secret, ApiError> {
    passphrase("AVAL_NEW_PASSPHRASE", &[&format!("New passphrase for {user}: "), "Once more: "])
}

/// A passphrase from the environment variable, or else from the terminal, where it must be typed the same at
/// every prompt.
fn passphrase(variable: &str, prompts: &[&str]) -> Result<Secret, ApiError> {
    if let Ok(given) = std::env::var(variable) {
        return Ok(given.into());
    }
    if !std::io::stdin().is_terminal() && !std::io::stderr().is_terminal() {
        return Err(usage(format!("there is no terminal to ask for a passphrase on; set {variable}")));
    }
    let typed: Result<Vec<_>, _> = prompts.iter().map(rpassword::prompt_password).collect();
    let mut typed = typed
        .map_err(|error| usage(format!("the passphrase could not be read ({error}); set {variable}")))?;
    typed.dedup();
    <[String; 1]>::try_from(typed)
        .map(|[passphrase]| passphrase.into())
        .map_err(|_| usage("the two passphrases differ"))
}
