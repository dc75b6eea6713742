//! What a network may reach. The machine's own user can read the files anyway, and so is asked for no account
//! where someone on a network must be refused.

use aval_engine::Phrase;

use super::folder::{DataFolder, TenantFolder};
use super::{DEMO, Host};
use crate::access::Claim;
use crate::problem::{Outcome, Problem};
use crate::protocol::{ApiError, Call, ErrorCode, Language, Link, LinkKind, Request, Response};

/// Which sites a server offers.
#[derive(Clone, Default)]
pub struct Served {
    /// With none, every real one.
    pub named: Vec<String>,
    /// The demo too, whose passphrase is published.
    pub demo: bool,
    /// Whether anyone who reaches it may make or restore a site.
    pub set_up: bool,
}

impl Served {
    pub fn everything() -> Self {
        Self { demo: true, ..Self::default() }
    }

    pub(super) fn has(&self, id: &str) -> bool {
        if self.named.is_empty() {
            self.demo || id != DEMO
        } else {
            self.named.iter().any(|named| named == id)
        }
    }

    pub(super) fn among(&self, data: &DataFolder) -> Outcome<Vec<TenantFolder>> {
        Ok(data.tenants()?.into_iter().filter(|folder| self.has(&folder.id)).collect())
    }
}

impl Host {
    /// Fails if a site that is named does not exist.
    pub fn can_serve(&self, served: &Served, language: Language) -> Result<(), ApiError> {
        served
            .named
            .iter()
            .try_for_each(|id| self.data.existing(Some(id)).map(drop))
            .map_err(|problem| problem.told(language))
    }

    /// As [`Host::call`], for a call that came over a network.
    pub async fn call_from(&self, served: &Served, call: Call) -> Response {
        let language = call.language;
        self.admit(served, call).await.unwrap_or_else(|problem| Response::Error(problem.told(language)))
    }

    async fn admit(&self, served: &Served, mut call: Call) -> Outcome<Response> {
        let elsewhere =
            || Problem { code: ErrorCode::NotPermitted, phrase: Phrase::new("network.thisMachine") };
        match &mut call.request {
            Request::Link => {
                return Ok(Response::Link(Link {
                    kind: LinkKind::Browser,
                    server: None,
                    may_set_up: served.set_up,
                    sharing: None,
                }));
            }
            Request::Sites => return self.sites(served).await.map(Response::Sites),
            Request::StartDemo { .. }
            | Request::CreateSite { .. }
            | Request::Upload { .. }
            | Request::Restore { .. } => served.set_up.then_some(()).ok_or_else(elsewhere)?,
            Request::Attend { .. }
            | Request::Resume { .. }
            | Request::ScheduleBackups { folder: Some(_), .. }
            | Request::Join { .. }
            | Request::Leave
            | Request::Share { .. }
            | Request::Unshare => return Err(elsewhere()),
            Request::SignIn { tenant, .. } | Request::Recover { tenant, .. } => {
                let mut sites = served.among(&self.data)?;
                sites.retain(|site| tenant.as_ref().is_none_or(|named| *named == site.id));
                let [site] = &sites[..] else {
                    return Err(Problem::invalid(Phrase::new("network.whichSite")));
                };
                *tenant = Some(site.id.clone());
            }
            _ => served.has(Claim::of(&call)?.tenant).then_some(()).ok_or(ErrorCode::SignedOut)?,
        }
        self.answer(call).await
    }
}
