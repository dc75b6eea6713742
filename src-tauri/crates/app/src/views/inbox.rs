//! An execution's items in the inbox.

use aval_engine::bundle::Local;
use aval_engine::execution::{Phase, World};
use aval_engine::{Action, Bundle, Execution, ExecutionState, Instant, Meaning, Tenant, UserId, Verdict};
use aval_protocol::{FindingView, InboxItem, Section, Tone};

use super::{NO_HOLDERS, Scene, text};

/// An execution's inbox items, as shown to someone whom it is not waiting for.
#[derive(Default)]
pub(crate) struct InboxLines {
    /// An alert, if something failed in a check or an agent of it published an event.
    alert: Option<InboxItem>,
    own: Option<InboxItem>,
    is_question: bool,
}

impl InboxLines {
    pub(crate) fn only(alert: InboxItem) -> Self {
        Self { alert: Some(alert), ..Self::default() }
    }

    /// The items for one person. A question's own item is shown only to someone whom it is waiting for (`needed`).
    pub(crate) fn for_one(&self, needed: bool) -> impl Iterator<Item = InboxItem> {
        let own = self.own.iter().filter(move |_| needed || !self.is_question).cloned();
        let own =
            own.map(move |item| if needed { InboxItem { section: Section::NeedsYou, ..item } } else { item });
        self.alert.iter().cloned().chain(own)
    }
}

/// Whether the execution waits for something that this person may do.
pub(crate) fn needs(it: &Execution, tenant: &Tenant, bundle: &Bundle, now: Instant, user: &UserId) -> bool {
    let world = World { now, tenant, bundle, holders: &NO_HOLDERS };
    match it.phase {
        Phase::Approval => it.may_sign(world, user, Meaning::Approve).is_ok(),
        Phase::Review if it.may_sign(world, user, Meaning::Resolve).is_ok() => true,
        _ => {
            it.state() == ExecutionState::WaitingReview
                && it.may_intervene(world, user, Action::TakeOver).is_ok()
        }
    }
}

impl Scene<'_> {
    pub(crate) fn inbox_lines(&self) -> InboxLines {
        let Some(item) = self.inbox_item() else { return InboxLines::default() };
        // What a question finds is for whoever asked it.
        if self.is_question() {
            return InboxLines { alert: None, own: Some(item), is_question: true };
        }
        let incident = self.incidents().into_iter().next().filter(|_| item.section != Section::Alerts);
        let events = self.notices(&[Local::Publish]).into_iter().map(|event| event.message);
        let alert = Some(incident.into_iter().chain(events).collect::<Vec<_>>().join(" "))
            .filter(|message| !message.is_empty());
        let alert = alert.map(|message| InboxItem {
            section: Section::Alerts,
            message,
            tone: Tone::Unknown,
            runs_out_at: None,
            ..item.clone()
        });
        InboxLines { alert, own: Some(item), is_question: false }
    }

    /// None if the execution no longer says anything about its permit.
    fn inbox_item(&self) -> Option<InboxItem> {
        let (it, state) = (self.it, self.it.state());
        let section = match state {
            ExecutionState::Unverified => Section::Alerts,
            ExecutionState::Running | ExecutionState::WaitingReview | ExecutionState::WaitingApproval => {
                Section::Waiting
            }
            ExecutionState::Failed if it.ending()?.reason.as_deref() == Some("NOT_FOUND") => return None,
            ExecutionState::Blocked | ExecutionState::Failed => Section::Blocked,
            ExecutionState::Completed | ExecutionState::Rejected => Section::Recent,
            ExecutionState::Cancelled | ExecutionState::Expired => return None,
        };
        let findings = self.listed_findings();
        let standing = self.standing(&findings);
        let worst = findings
            .first()
            .filter(|first| state == ExecutionState::Blocked && first.verdict != Verdict::Pass);
        let message = match (worst, &it.phase) {
            (Some(FindingView { subject_name: Some(name), message, .. }), _) => format!("{name}: {message}"),
            (Some(finding), _) => finding.message.clone(),
            (None, _) => standing.summary,
        };
        let round = it.round.as_ref().filter(|_| it.ending().is_none());
        let gas = self.atmosphere(&findings).and_then(|atmosphere| atmosphere.fresh_until);
        // A check of a permit that was past needing one says nothing of how it stands.
        let permit =
            self.subject().filter(|permit| state == ExecutionState::Blocked && permit["extendTo"].is_null());
        let was_needless = permit.is_some_and(|it| it["status"] == "RELEASED" || it["status"] == "ACCEPTED");
        Some(InboxItem {
            section: if was_needless { Section::Recent } else { section },
            permit_id: it.origin.subject.clone(),
            title: self
                .is_question()
                .then(|| self.request().understood)
                .or_else(|| text(&it.subject_of(self.shown_check()?)?["title"])),
            execution_id: Some(it.origin.id.to_string()).filter(|_| !was_needless),
            state: Some(state).filter(|_| !was_needless),
            message,
            tone: standing.tone,
            at: Some(it.updated_at),
            news: None,
            runs_out_at: round.map(|round| gas.map_or(round.until, |gas| gas.min(round.until))),
        })
    }
}
