//! Gathering all that goes on a printed permit, in whatever state it is.

use aval_documents::{PermitPrint, Released, Standing};
use aval_engine::bundle::Moment;
use aval_engine::{Execution, ExecutionState, Phrase, Speech};
use aval_protocol::PermitStatus::{Accepted, Cancelled, Closed, HandedBack, Released as InForce};
use aval_protocol::{AnalysisStatus, Permit, PermitFile};
use aval_register::job::Job;
use aval_register::typed;
use aval_runtime::store::Stream;
use chrono::TimeDelta;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{Past, Scene, person};

/// The fields that change once a permit is released, or whose times may be written another way. The rest must
/// equal what was signed.
const MOVING: [&str; 8] =
    ["version", "status", "started", "heldBy", "extendTo", "shiftFrom", "endsAt", "startsAt"];
/// These are printed in tables of their own, or say nothing without the record.
const UNTOLD: [&str; 9] = [
    "why.made",
    "why.corrected",
    "why.seeded",
    "why.withdrawn",
    "why.inDoubt",
    "why.imported",
    "why.entry.in",
    "why.entry.out",
    "why.alert.lessened",
];
const LONGEST_ADDRESS_BYTES: usize = 200;

impl Reads<'_> {
    /// `signed_as` is the holder of the certificate that the file is about to be signed with.
    pub(super) async fn print(
        &self,
        id: &str,
        address: Option<&str>,
        signed_as: Option<String>,
    ) -> Outcome<Vec<u8>> {
        self.require_no_halt()?;
        let link = address.map(|address| self.job_page(address, id)).transpose()?;
        let (mut file, own) =
            (Box::pin(self.whole_file(id)).await?, self.site.own_reads(self.language).await?);
        if let Some(problem) = file.source_problems.first() {
            return Err(Problem::refused(Phrase::new("no.printUnread").with("why", problem)));
        }
        file.analyses.retain(|analysis| analysis.status == Some(AnalysisStatus::Approved));
        own.recall_who_isolated(&mut file).await?;
        let (releases, job) = (self.releases_of(id).await?, Box::pin(own.job_view(id)).await?);
        let (check, _) =
            Box::pin(own.judge(None, TimeDelta::zero()).await?.afresh(id, Moment::InForce)).await?;
        let mut limits = own.scene(&check).gas_limits();
        let is_over = matches!(file.permit.status, Some(HandedBack | Closed | Cancelled));
        let mut released = None;
        if let Some(it) = releases.last() {
            let pinned = self.site.driver.bundle(it.origin.bundle).await?;
            let scene = Scene::new(it, &self.tenant, &pinned, it.updated_at, self.language);
            let stream = Stream::Execution(it.origin.id.clone());
            let hash = self.site.parts.store.reader().read(move |db| db.last(Some(&stream))).await?.hash;
            let view = scene.view(None, &Past { events: Vec::new(), rejections: Vec::new() });
            released = Some(Released { open: scene.without_health(view.clone()).findings, view, hash });
            // A finished job is shown beside the limits that it was done under.
            if is_over {
                limits = scene.gas_limits();
            }
        }
        let mut signatures = Vec::new();
        for round in releases.iter().flat_map(|it| &it.round) {
            let signed = round.resolution.iter().chain(&round.votes);
            signatures.extend(signed.map(|it| (person(&self.tenant, it.user()).name, it.clone())));
        }
        let (permit, history) =
            (id.to_owned(), self.history(id, |code| !UNTOLD.contains(&code), &mut file.names).await?);
        let standing = self.standing_on_paper(&file, releases.last()).await?;
        let speech = Speech { names: file.names.clone(), ..self.speech() };
        let print = PermitPrint {
            tenant: &self.tenant,
            standing,
            link,
            more: self.printed_fields(&file.permit, &speech),
            equipment: self.printed_equipment(&file.permit).await?,
            arrangements: self.printed_facts(&file.analyses).await,
            listings: self.printed_records(&file.permit).await?,
            limits,
            entries: self.site.parts.store.reader().read(move |db| Job::entries(db, &permit)).await?,
            noticed: self.stored_job(id).await?.noticed,
            signatures,
            issued_at: releases.iter().map(|it| it.updated_at).collect(),
            closed_at: history.iter().find(|it| it.event == "why.workPermit.close").map(|it| it.at),
            history: if is_over { history } else { Vec::new() },
            released,
            signed_as,
            at: self.now,
            file,
            job,
        };
        Ok(aval_documents::permit(&speech, &print)?)
    }

    fn job_page(&self, address: &str, permit: &str) -> Outcome<String> {
        let url = Url::parse(address.trim()).ok().filter(|it| ["http", "https"].contains(&it.scheme()));
        let url = url.filter(|_| address.len() <= LONGEST_ADDRESS_BYTES);
        let url = url.ok_or_else(|| Problem::invalid(Phrase::new("no.address").with("value", address)))?;
        let escaped = |text| utf8_percent_encode(text, &const { NON_ALPHANUMERIC.remove(b'-') }).to_string();
        let (origin, site) = (url.origin().ascii_serialization(), escaped(self.tenant.profile.id.as_str()));
        Ok(format!("{origin}/#/job/{}?site={site}", escaped(permit)))
    }

    /// Oldest first.
    async fn releases_of(&self, id: &str) -> Outcome<Vec<Execution>> {
        let mut all = Vec::new();
        for row in self.checks_of(id).await?.iter().rev().filter(|it| it.state == ExecutionState::Completed) {
            all.extend(self.site.load(&row.id).await?);
        }
        Ok(all)
    }

    /// Paper says that a permit holds only if Aval released it as it now reads.
    async fn standing_on_paper(&self, file: &PermitFile, release: Option<&Execution>) -> Outcome<Standing> {
        let Some(now) = file.now.clone().filter(|_| matches!(file.permit.status, Some(InForce | Accepted)))
        else {
            return Ok(Standing::NotInForce);
        };
        let id = file.permit.id.as_deref().unwrap_or_default();
        let (current, mut problems) = (self.record("workPermit.get", id).await?, now.problems);
        let signed = release.and_then(|it| it.subject_of(it.concluded()?.0));
        let signed = signed.map(|it| self.bundle.description.screen("permits", it));
        // The register changes the crew of a permit in force only by a signed replacement.
        if !signed.is_some_and(|signed| is_as_signed(&current, &signed, self.keeps_permits())) {
            problems.insert(0, self.speech().say(&Phrase::new("paper.notAsSigned").with("id", id)));
        }
        Ok(if now.clear && problems.is_empty() {
            Standing::Clear(now.at)
        } else {
            Standing::NotClear(problems)
        })
    }
}

fn is_as_signed(current: &Value, signed: &Value, crew_may_differ: bool) -> bool {
    let fixed = |permit: &Value| {
        let mut fields = permit.as_object().cloned().unwrap_or_default();
        fields.retain(|name, _| !(MOVING.contains(&name.as_str()) || (crew_may_differ && name == "crew")));
        fields
    };
    let (now, then): (Permit, Permit) = (typed(current), typed(signed));
    fixed(current) == fixed(signed)
        && now.starts_at == then.starts_at
        && now.ends_at == then.extend_to.or(then.ends_at)
}
