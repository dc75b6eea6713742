//! Sending calls as the person named by `--as`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use aval_host::Host;
use aval_protocol::{
    ApiError, Call, Credentials, Export, FilePart, Language, Progress, Request, Response, Secret, Session,
};

use crate::args::Args;
use crate::output::{Output, fault, usage};
use crate::progress::watching;

pub struct Client {
    pub host: Arc<Host>,
    pub tenant: Option<String>,
    pub output: Output,
    pub user: Option<String>,
    pub language: Language,
}

impl Client {
    pub fn new(args: &Args, output: Output) -> Self {
        let host = Arc::new(Host::from_environment(args.data.clone()));
        Self {
            host,
            tenant: args.tenant.clone(),
            output,
            user: args.user.clone(),
            language: args.lang.into(),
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
        self.host.call(self.call(session, request)?).await.try_into()
    }

    /// Sends a request, and shows its progress while waiting.
    pub async fn send<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: Option<&Session>,
        request: Request,
    ) -> Result<T, ApiError> {
        let call = self.call(session, request)?;
        let asking = Request::Progress { call: call.id.clone(), stop: false };
        let progress = async || {
            self.quietly(session, asking.clone())
                .await
                .map_or((0, 0), |Progress { done, total }| (done, total))
        };
        watching(self.host.call(call), progress).await.try_into()
    }

    /// Saves an export. The file appears whole or not at all, and only this user can read it.
    pub async fn save(&self, session: &Session, what: Export, path: &Path) -> Result<(), ApiError> {
        let unwritable = |error: std::io::Error| usage(format!("{}: {error}", path.display()));
        let folder = std::path::absolute(path).map_err(unwritable)?.with_file_name("");
        let (mut file, mut request) =
            (tempfile::NamedTempFile::new_in(folder).map_err(unwritable)?, Some(Request::Export { what }));
        while let Some(next) = request {
            let part: FilePart = self.send(Some(session), next).await?;
            file.write_all(&part.data.0).map_err(|error| fault(format!("{}: {error}", path.display())))?;
            request = part.more.map(|more| Request::Fetch { more });
        }
        file.as_file().sync_all().map_err(fault)?;
        file.persist(path).map(drop).map_err(|failed| unwritable(failed.error))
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

pub fn new_passphrase(user: &str) -> Result<Secret, ApiError> {
    passphrase("AVAL_NEW_PASSPHRASE", &[&format!("New passphrase for {user}: "), "Once more: "])
}

/// A passphrase from the environment variable, or else from the terminal, where it must be typed the same at
/// every prompt.
pub fn passphrase(variable: &str, prompts: &[&str]) -> Result<Secret, ApiError> {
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
