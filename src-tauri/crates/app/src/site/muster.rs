//! Who is inside and who is at work, across the site, and what the next shift must know.

use aval_documents::{Handover, OpenPermit};
use aval_engine::Phrase;
use aval_protocol::PermitStatus::{Accepted, HandedBack, Released, Suspended};
use aval_protocol::{Area, Isolation, Muster, MusterJob, Permit};
use aval_register::in_place;
use aval_register::job::{Job, is_entered, is_under_fire_watch};
use aval_runtime::StoreError;
use chrono::TimeDelta;
use serde_json::json;

use super::job::locks_of;
use super::judgement::SHOWN_FOR;
use super::reads::{BEGUN, BRIEF_PATIENCE, Reads};
use crate::problem::{Outcome, Problem};

/// A permit that was closed this lately is on the handover while an isolation of its own is still in place.
const LATELY: TimeDelta = TimeDelta::hours(24);

fn has_begun(permit: &Permit) -> bool {
    matches!(permit.status, Some(Released | Accepted | Suspended | HandedBack) | None)
}

impl Reads<'_> {
    /// Those inside come from the register alone, so they are listed whatever other system is down.
    pub async fn muster(&self) -> Outcome<Muster> {
        let own = self.site.own_reads(self.language).await?;
        let (permits, areas) = tokio::join!(
            own.list_briefly::<Permit>("workPermit.search", json!({ "status": BEGUN })),
            own.list_briefly::<Area>("area.search", json!({})),
        );
        let speech = own.speech();
        let unread =
            permits.as_ref().err().map(|why| speech.say(&Phrase::new("muster.unread").with("why", why)));
        let halt = own.tenant.halt().map(|reason| speech.word(&format!("no.{reason}")));
        let permits = Vec::from_iter(permits.unwrap_or_default().into_iter().filter(has_begun));
        let read = self.site.parts.store.quick().read(move |db| {
            let with_job = |it: Permit| Ok((Job::of(db, it.id.as_deref().unwrap_or_default())?, it));
            let mut all: Vec<_> = permits.into_iter().map(with_job).collect::<Result<_, StoreError>>()?;
            for job in Job::occupied(db)? {
                if all.iter().all(|(listed, _)| listed.id != job.id) {
                    let stored = aval_register::stored(db, aval_register::Kind::Permits, &job.id)?;
                    let permit = stored.as_ref().map_or_else(|| job.as_permit(), aval_register::typed);
                    all.push((job, permit));
                }
            }
            Ok(all)
        });
        let (description, mut all) = (&own.bundle.description, read.await?);
        all.retain(|(job, permit)| {
            matches!(permit.status, Some(Accepted) | None)
                || !job.inside.is_empty()
                || job.needs_a_count(description, permit)
                || is_under_fire_watch(description, permit)
        });
        let listed = json!({ "permits": Vec::from_iter(all.iter().map(|(_, permit)| permit)) });
        let names = tokio::time::timeout(BRIEF_PATIENCE, own.people_in(&listed)).await.unwrap_or_default();
        let area_of = |permit: &Permit| {
            let area = areas.iter().flatten().find(|it| it.id == permit.area_id);
            area.and_then(|it| it.name.clone()).or(permit.area_id.clone())
        };
        let listed = |(job, permit): (Job, Permit)| MusterJob {
            area: area_of(&permit),
            is_entered: is_entered(description, &permit) || !job.inside.is_empty(),
            is_counted: !job.needs_a_count(description, &permit),
            crew: own.at_work(&permit, &job, &names),
            permit_id: job.id,
            inside: job.inside,
            title: permit.title,
            status: permit.status,
            assets: permit.asset_ids.unwrap_or_default(),
        };
        let mut jobs = Vec::from_iter(all.into_iter().map(listed));
        jobs.sort_by_cached_key(|it| (it.area.as_deref().map(aval_import::fold), it.permit_id.clone()));
        Ok(Muster { at: own.now, jobs, problems: unread.into_iter().chain(halt).collect() })
    }

    pub(super) async fn handover(&self) -> Outcome<Handover> {
        let own = self.site.own_reads(self.language).await?;
        let listed = own.list::<Permit>("workPermit.search", json!({ "status": BEGUN })).await;
        let mut listed = Vec::from_iter(listed.map_err(Problem::refused)?.into_iter().filter(has_begun));
        listed.sort_by_key(|it| (it.ends_at, it.id.clone()));
        let (judge, speech) = (own.judge(Some(BRIEF_PATIENCE), SHOWN_FOR).await?, own.speech());
        let (mut permits, mut isolations) = (Vec::new(), Vec::new());
        for permit in listed {
            let id = permit.id.clone().unwrap_or_default();
            let mut remarks = match permit.status {
                Some(Suspended) => Vec::from_iter(own.last_stop(&id, true).await?),
                Some(HandedBack) => Vec::new(),
                _ => judge.in_force(&id).await?.problems,
            };
            let watch = own.fire_watch(&permit, &speech).filter(|it| it.inspected_at.is_none());
            remarks.extend(watch.map(|it| speech.say(&Phrase::new("job.fireWatch").with("at", it.until))));
            remarks.extend((permit.complete == Some(false)).then(|| speech.word("handover.incomplete")));
            match own.list::<Isolation>("isolation.search", json!({ "id": id })).await {
                Ok(found) => isolations.extend(found),
                Err(why) => remarks.push(speech.say(&why)),
            }
            permits.push(OpenPermit { permit, remarks });
        }
        // An isolation is removed only after its permit is closed.
        let jobs = self.site.parts.store.quick().read(Job::active).await?;
        let mut finished = own.finished_since(own.now - LATELY).await?;
        finished.extend(jobs.iter().map(|it| it.id.clone()));
        for id in finished.iter().filter(|id| permits.iter().all(|it| it.permit.id.as_ref() != Some(id))) {
            let found = own.list::<Isolation>("isolation.search", json!({ "id": id })).await;
            isolations.extend(found.map_err(Problem::refused)?.into_iter().filter(|it| in_place(it.state)));
        }
        let all = Vec::from_iter(permits.iter().map(|it| &it.permit));
        let mut names = own.people_in(&json!({ "permits": all, "isolations": isolations })).await;
        names.extend(own.all_areas().await.into_iter().flatten().filter_map(|it| it.id.zip(it.name)));
        Ok(Handover {
            muster: self.muster().await?,
            permits,
            isolations,
            locks: jobs.into_iter().flat_map(locks_of).collect(),
            alerts: own.alerts().await?,
            names,
        })
    }
}
