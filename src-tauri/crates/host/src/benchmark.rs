//! Measuring whole releases on a demo site, through the same calls that a console makes.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aval_app::{Outcome, Problem, with_key, without_site};
use aval_engine::PublicKey;
use aval_engine::tenant::Event;
use aval_protocol::{
    ApiError, Call, Changed, Credentials, ExecutionState, ExecutionView, Language, Meaning, RecordChange,
    Request, Response, Session,
};
use aval_register::{DEMO_PASSPHRASE, Kind, SiteUser, copies, copy_id, demo_site, seed};
use aval_runtime::store::Stream;
use aval_runtime::{Clock, keys};
use futures::{StreamExt, TryStreamExt};

use crate::Host;
use crate::creation::create_demo;
use crate::folder::DEMO;
use aval_register::SiteFile;
use serde_json::json;

const USER: &str = "bench";
const EMPLOYEE: &str = "BENCH";
const PERMITS_PER_ENTRY: u64 = 100;

/// Requested permits, and someone who can release them.
pub struct Benchmark {
    host: Arc<Host>,
    numbers: Range<u64>,
}

fn credentials() -> Credentials {
    Credentials { user: USER.to_owned(), passphrase: DEMO_PASSPHRASE.to_owned().into() }
}

impl Benchmark {
    /// Adds the permits to the demo in the host's folder, and makes the demo if need be. No other process may
    /// have it open.
    pub async fn prepare(host: Arc<Host>, permits: u64) -> Result<Self, ApiError> {
        let numbers = Box::pin(host.add_copies(permits))
            .await
            .map_err(|problem| problem.told(&without_site(Language::English)))?;
        Ok(Self { host, numbers })
    }

    /// Checks, signs and closes the next `runs` permits, and returns how long each took.
    pub async fn release(&mut self, runs: u64, concurrency: usize) -> Result<Vec<Duration>, ApiError> {
        let next = self.numbers.start..self.numbers.start + runs;
        self.numbers.start = next.end;
        let sign_in = Request::SignIn { tenant: Some(DEMO.to_owned()), credentials: credentials() };
        let Session { token, .. } = ask(&self.host, None, "in", sign_in).await?;
        let run = |number| tokio::spawn(one_release(Arc::clone(&self.host), token.clone(), copy_id(number)));
        let ran = futures::stream::iter(next).map(run).buffer_unordered(concurrency);
        ran.map(|ran| {
            ran.unwrap_or_else(|error| Err(Problem::internal(error).told(&without_site(Language::English))))
        })
        .try_collect()
        .await
    }

    /// The size of the store, counting the pages that are still in the write-ahead log.
    pub async fn stored_bytes(&self) -> Result<u64, ApiError> {
        let read = async {
            Outcome::Ok(
                self.host.data.existing(Some(DEMO))?.reader().await?.read(|db| db.size_bytes()).await?,
            )
        };
        read.await.map_err(|problem| problem.told(&without_site(Language::English)))
    }
}

async fn ask<T: TryFrom<Response, Error = ApiError>>(
    host: &Host,
    token: Option<&str>,
    id: &str,
    request: Request,
) -> Result<T, ApiError> {
    let call =
        Call { id: id.to_owned(), token: token.map(str::to_owned), language: Language::English, request };
    Box::pin(host.call(call)).await.try_into()
}

async fn one_release(host: Arc<Host>, token: String, id: String) -> Result<Duration, ApiError> {
    let (began, token) = (Instant::now(), Some(token.as_str()));
    let checked: Box<ExecutionView> =
        ask(&host, token, &id, Request::Check { permit: id.clone(), wait: true, keep_signatures: None })
            .await?;
    let sign = Request::Sign {
        execution: checked.execution_id,
        meaning: Meaning::Approve,
        reason: None,
        binding: checked.binding,
        signer: credentials(),
    };
    let signed: Box<ExecutionView> = ask(&host, token, &id, sign).await?;
    if signed.state != ExecutionState::Completed {
        return Err(Problem::internal(format!("{id} was not released: {}", signed.summary))
            .told(&without_site(Language::English)));
    }
    let closing = [
        RecordChange::Suspend { id: id.clone(), reason: "The work is over".to_owned(), at: None },
        RecordChange::HandBack { id: id.clone(), complete: true, fields: None },
        RecordChange::Close { id: id.clone() },
    ];
    for change in closing {
        ask::<Changed>(
            &host,
            token,
            &id,
            Request::Change { change: aval_protocol::AnyChange::Fixed(change), once: None, signers: None },
        )
        .await?;
    }
    Ok(began.elapsed())
}

impl Host {
    async fn add_copies(&self, count: u64) -> Outcome<Range<u64>> {
        let folder = self.data.make(DEMO)?;
        let _alone =
            folder.lock()?.ok_or_else(|| Problem::invalid(aval_engine::Phrase::new("site.inUse")))?;
        if !folder.may_hold_store() {
            create_demo(&folder, false).await?;
        }
        folder.migrate().await?;
        let tenant = folder.tenant().await?;
        let store = folder.writer(folder.key_of(&tenant).await?).await?;
        if !tenant.accounts.contains_key(USER) {
            // Hashing a passphrase is slow on purpose, and is all that the benchmark leaves out.
            let recipe = keys::weakest_recipe(keys::random()?);
            let key = PublicKey::of(&keys::derive(&recipe, &DEMO_PASSPHRASE.into())?);
            let roles = ["officer", "approver"].map(str::to_owned).into();
            let person =
                SiteUser { name: "Benchmark".to_owned(), roles, employee_id: Some(EMPLOYEE.to_owned()) };
            let made = Event::AccountCreated { account: with_key(USER, &person, (key, recipe)), by: None };
            store.write(move |tx| tx.append(&Stream::Tenant, None, Clock::System.now(), &[made])).await?;
        }
        let first = store.reader().read(|db| db.count_records(Kind::Permits.name())).await?;
        let (demo, _) = demo_site(Clock::System.now()).map_err(Problem::internal)?;
        let signer = json!({ "name": "Benchmark", "status": "ACTIVE", "authorisations": [], "absences": [] });
        let on_file = json!({ "tenant": DEMO, "timeZone": demo.time_zone, "users": {}, "employees": { EMPLOYEE: signer } });
        let on_file = SiteFile::read(on_file).map_err(Problem::internal)?;
        let description = crate::bundle_folder::shipped()?.description.clone();
        let own = description.clone();
        store.write(move |tx| seed(tx, &own, Clock::System.now(), &on_file)).await?;
        for from in (first..first + count).step_by(PERMITS_PER_ENTRY as usize) {
            let site = copies(&demo, &description, from..(first + count).min(from + PERMITS_PER_ENTRY));
            let own = description.clone();
            store.write(move |tx| seed(tx, &own, Clock::System.now(), &site)).await?;
        }
        Ok(first..first + count)
    }
}
