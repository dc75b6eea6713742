//! What an administrator decides for the whole site.

use std::sync::Arc;

use aval_engine::tenant::Input;
use aval_engine::{Phrase, typed_id};
use aval_protocol::{Changed, Changes, ErrorCode, Second};
use aval_register::{Denial, changes_to, kept_until, put_in_doubt, witness};
use aval_runtime::audit::{self, Scrutiny};

use super::{Caller, Site};
use crate::erasing::finish_erasures;
use crate::problem::{Outcome, Problem};
use crate::views::listed_by_kind;

impl Site {
    pub async fn accept_clock(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.driver.administer(Input::AcceptClock { reason, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }

    /// Accounts for a failed store. The query tables are first rebuilt, and whatever the damage may have changed is
    /// made unknown, so that neither is relied on once releases resume.
    pub async fn accept_store(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.driver.tenant().may_accept_store(&reason)?;
        let reads = self.reads(caller).await?;
        let (description, by) = (Arc::clone(&reads.rules.description), caller.account.user.clone());
        let when = (reads.now, Some(by.clone()));
        let mended = self.parts.store.write(move |tx| {
            let scrutiny = Scrutiny { deep: true, witness: Some(witness), ..Scrutiny::default() };
            let (audit, lost) = audit::rebuild_after_damage(tx, &scrutiny)?;
            Ok((
                audit.flaws,
                audit.anchors,
                put_in_doubt(tx, &description, when, lost).map_err(Denial::into_fault)?,
            ))
        });
        let (flaws, anchors, in_doubt): (_, _, aval_register::InDoubt) = mended.await?;
        self.driver.administer(Input::AcceptStore { reason, by, flaws, anchors }).await?;
        let doubt = listed_by_kind(in_doubt, &reads.speech())
            .map(|kinds| Phrase::new("store.inDoubt").with("kinds", kinds));
        let (doubt, (_, stopped)) = (
            doubt.map(|it| reads.speech().say(&it)),
            Box::pin(self.watch_after_change(caller.language)).await,
        );
        Ok(Changes {
            remark: doubt.into_iter().chain(stopped).reduce(|first, next| format!("{first} {next}")),
            ..self.head()
        })
    }

    pub async fn erase_person(
        &self,
        caller: &Caller,
        id: String,
        second: Option<Second>,
    ) -> Outcome<Changed> {
        let (reads, second, id) = (self.reads(caller).await?, self.proved(second).await?, typed_id(&id));
        if let Some(reason) = reads.tenant.halt() {
            return Err(Problem::refused(Phrase::new(format!("erase.{reason}"))));
        }
        let (description, person, now) = (Arc::clone(&reads.rules.description), id.clone(), reads.now);
        let found = self.parts.store.reader().another()?;
        let found = found.read(move |db| {
            Ok((changes_to(db, &person)?.len(), kept_until(db, &description, &person, now)?))
        });
        match found.await? {
            (_, Some((until, permit))) if now < until => {
                return Err(Problem::refused(
                    Phrase::new("erase.kept").with("permit", permit).with("until", reads.day_of(until)),
                ));
            }
            (0, None) => return Err(ErrorCode::NotFound.into()),
            _ => {}
        }
        self.administer_with_approver(Input::Erase {
            person: id.clone(),
            by: caller.account.user.clone(),
            second,
        })
        .await?;
        let erased = finish_erasures(&self.parts.store, &reads.rules, now).await;
        erased.map_err(|Problem { code, phrase }| Problem {
            code,
            phrase: Phrase::new("erase.unfinished").with("why", phrase),
        })?;
        Ok(Changed {
            remark: Some(reads.speech().say(&Phrase::new("erase.done").with("id", &id))),
            id,
            stopped: Vec::new(),
        })
    }

    /// Authorises and journals the start or end of sharing. The console does the sharing itself.
    pub async fn note_sharing(&self, caller: &Caller, listen: Option<String>) -> Outcome<Changes> {
        self.driver.administer(Input::Share { listen, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }
}
