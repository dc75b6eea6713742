//! The changes that approvers sign outside a release: replacing one of a crew, and removing the lock of someone absent.

use std::collections::BTreeSet;
use std::sync::Arc;

use aval_engine::tenant::Refusal;
use aval_engine::{Account, Action, Answer, Execution, Phrase, Query};
use aval_protocol::{Changed, Credentials, RiskAnalysis};
use aval_register::job::is_same_person;
use aval_register::{Enclosed, RELEASE_PLAN, last_release, replaced, typed};
use aval_runtime::{Ground, Order};
use serde_json::{Value, json};

use super::verdicts::once_each;
use super::{Caller, Reads};
use crate::problem::{Outcome, Problem};
use crate::views::records;

impl Reads<'_> {
    /// Different people who may approve, each proved by their passphrase.
    pub(super) async fn signers(
        &self,
        caller: &Caller,
        all: Vec<Credentials>,
        target: &str,
    ) -> Outcome<Vec<Account>> {
        let mut signers = Vec::<Account>::new();
        for credentials in all {
            let (account, _) = self.site.authenticate(credentials).await?;
            let signer = Caller { account, ..caller.clone() };
            self.site.require(&signer, Action::Approve, target).await?;
            let (account, user) = (&signer.account, &signer.account.user);
            self.tenant.past_probation(&self.bundle, user, self.now)?;
            let is_another = |other: &Account| {
                !self.tenant.could_be(user, &other.user)
                    && !self.tenant.could_be(&other.user, user)
                    && account.employee_tag() != other.employee_tag()
            };
            let why = if self.site.is_on_file(account).await? != Some(true) {
                Problem::unlinked()
            } else if !signers.iter().all(is_another) {
                Problem::not_apart("no.sameApprover")
            } else {
                signers.push(signer.account);
                continue;
            };
            return Err(self.site.refuse_as_not_apart(&signer, Action::Approve, target, why).await);
        }
        Ok(signers)
    }

    /// The register says what is wrong with a replacement that makes no sense, or knows it for a repeat.
    pub(super) async fn replace(
        &self,
        caller: &Caller,
        (id, leaves, joins): (&str, &str, &str),
        signers: &[Account],
        (query, order): (Query, Order),
    ) -> Outcome<Changed> {
        self.require_no_halt()?;
        let permit = self.permit_as_it_is(id).await?;
        let (mut enclosed, mut grounds) = (Enclosed::default(), Vec::new());
        if let Ok(new) = replaced(&self.bundle.description, &typed(&permit), leaves, joins) {
            let own = self.site.own_reads(self.language).await?;
            let (old, new) = (own.as_if(id, permit.clone()).await?, own.as_if(id, json!(new)).await?);
            own.require_no_worse(&old, &new, joins.trim())?;
            own.require_no_voucher(id, joins).await?;
            for signer in signers {
                let signer = Caller { account: signer.clone(), ..caller.clone() };
                if let Some(why) =
                    own.why_not_apart(&signer.account, (id, joins.trim()), [&old, &new]).await?
                {
                    return Err(self.site.refuse_as_not_apart(&signer, Action::Approve, id, why).await);
                }
            }
            enclosed.signers = signers.iter().map(|it| it.name.clone()).collect();
            grounds = Ground::all_of(&new, new.reach_under(RELEASE_PLAN, &own.bundle, own.world()));
        }
        let file = Some(Arc::new(Enclosed { permit, ..enclosed }) as _);
        self.made(self.send(caller, query, true, Order { file, grounds, ..order }).await)
    }

    async fn as_if(&self, id: &str, permit: Value) -> Outcome<Execution> {
        let mut previews = self.previews();
        previews.thorough = true;
        Box::pin(self.preview(&previews, RELEASE_PLAN, id, &[("workPermit.get", Answer::Data(permit))])).await
    }

    /// Everything about the newcomer must pass, and nothing else may fail that did not. What already does, such as a
    /// gas test that is too old for a release, is for the watch or the next release.
    fn require_no_worse(&self, old: &Execution, new: &Execution, joins: &str) -> Outcome<()> {
        let (before, scene) = (self.scene(old).raw_findings(), self.scene(new));
        let (all, speech) = (scene.told_to_anyone(), scene.speech());
        let is_old = |rule: &str, subject: &str, said: &Phrase| {
            before.iter().any(|it| it.rule == rule && it.subject == subject && it.says.contains(said))
        };
        let wrong = all.iter().filter(|told| !told.finding.passes()).filter(|told| {
            let it = &told.finding;
            is_same_person(&it.subject, joins)
                || it
                    .says
                    .iter()
                    .any(|said| said.code.starts_with("doubt.") || !is_old(&it.rule, &it.subject, said))
        });
        let said =
            once_each(wrong.flat_map(|told| told.to_a_reader(&new.origin.subject)).map(|it| speech.say(&it)));
        let is_judged = all.iter().any(|told| is_same_person(&told.finding.subject, joins));
        if said.is_empty() && is_judged {
            return Ok(());
        }
        let why = if said.is_empty() { speech.word("people.unjudged") } else { said.join(" ") };
        Err(Problem::refused(Phrase::new("no.replacement").with("why", why)))
    }

    /// Whoever signed the permit, or approved its analysis, cannot then join its crew.
    async fn require_no_voucher(&self, id: &str, joins: &str) -> Outcome<()> {
        let permit = id.to_owned();
        let release = self.site.parts.store.reader().read(move |db| last_release(db, &permit, true)).await?;
        let signers = release.iter().flat_map(|it| &it.signers);
        let mut vouchers: BTreeSet<_> =
            signers.filter_map(|user| self.tenant.accounts.get(user)?.employee_id.clone()).collect();
        let analyses = self.list::<RiskAnalysis>("riskAnalysis.search", json!({ "id": id })).await;
        vouchers.extend(analyses.map_err(Problem::refused)?.into_iter().filter_map(|it| it.approved_by));
        if vouchers.iter().any(|it| is_same_person(it, joins)) {
            return Err(Problem::not_apart("no.signerJoins"));
        }
        Ok(())
    }

    async fn why_not_apart(
        &self,
        signer: &Account,
        (id, joins): (&str, &str),
        checks: [&Execution; 2],
    ) -> Outcome<Option<Problem>> {
        if !checks.iter().all(|it| self.bundle.stands_apart(signer, &self.scene(it).facts())) {
            return Ok(Some(Refusal::SegregationOfDuties.into()));
        }
        let days = self.bundle.settings["typedWithinDays"].as_i64().unwrap_or(0);
        let typed =
            self.read(self.query("authorship.search", json!({ "id": id, "people": [joins], "days": days })));
        let is_theirs = |row: &Value| {
            let at = crate::views::instant(&row["at"]);
            row["person"] == joins
                && row["by"] == signer.user.as_str()
                && at.is_none_or(|at| self.now - at <= chrono::TimeDelta::days(days))
        };
        let has_typed = records(&typed.await.map_err(Problem::refused)?).iter().any(is_theirs);
        Ok(has_typed.then(|| Problem::not_apart("no.typedNewcomer")))
    }
}
