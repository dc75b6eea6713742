//! Sending calls as the person named by `--as`.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use aval_api::Host;
use aval_api::protocol::{ApiError, Call, Credentials, Language, Request, Response, Secret, Session};

use crate::args::Args;
use crate::output::{Output, fault, usage};

pub struct Client {
    pub host: Arc<Host>,
    pub tenant: Option<String>,
    pub output: Output,
    user: Option<String>,
    language: Language,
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

    pub async fn send<T: TryFrom<Response, Error = ApiError>>(
        &self,
        session: Option<&Session>,
        request: Request,
    ) -> Result<T, ApiError> {
        let mut id = [0; 16];
        getrandom::fill(&mut id).map_err(fault)?;
        let call = Call {
            id: hex::encode(id),
            token: session.map(|session| session.token.clone()),
            language: self.language,
            request,
        };
        // It draws on standard error, and only if that is a terminal.
        let spinner = indicatif::ProgressBar::new_spinner();
        spinner.enable_steady_tick(Duration::from_millis(120));
        let response = self.host.call(call).await;
        spinner.finish_and_clear();
        response.try_into()
    }

    pub async fn sign_in(&self) -> Result<(Session, Credentials), ApiError> {
        let user = self.user.clone().ok_or_else(|| usage("say who you are, with --as USER"))?;
        let passphrase = passphrase("AVAL_PASSPHRASE", &[&format!("Passphrase of {user}: ")])?;
        let credentials = Credentials { user, passphrase };
        let session = self
            .send(None, Request::SignIn { tenant: self.tenant.clone(), credentials: credentials.clone() })
            .await?;
        Ok((session, credentials))
    }
}

pub fn new_passphrase(user: &str) -> Result<Secret, ApiError> {
    passphrase("AVAL_NEW_PASSPHRASE", &[&format!("New passphrase for {user}: "), "Once more: "])
}

/// From the variable, or else typed the same at every prompt.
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
