//! Making, changing and resetting accounts. Whoever can set an approver's passphrase could sign as them,
//! so once a site has had two approvers, an administrator cannot do that alone. Nor can they then reach health data
//! through an account of their own making.

use super::{Account, AccountChange, Event, Refusal, Second, Tenant, is_handle};
use crate::ids::{bare_id, id_number};
use crate::{Action, Bundle, Hash, Instant, Phrase, UserId};

fn invalid(code: &str, value: &str) -> Refusal {
    Refusal::Invalid(Phrase::new(code).with("value", value))
}

impl Tenant {
    pub(super) fn existing(&self, user: &UserId) -> Result<Account, Refusal> {
        self.accounts.get(user).cloned().ok_or(Refusal::NotFound)
    }

    /// The accounts that could sign a permit that is not their own.
    pub fn signers<'a>(&'a self, bundle: &'a Bundle) -> impl Iterator<Item = &'a Account> {
        self.accounts
            .values()
            .filter(|account| account.employee_id.is_some() && bundle.allows(account, Action::Approve))
    }

    pub(super) fn change_account(
        &self,
        bundle: &Bundle,
        change: AccountChange,
        by: UserId,
        second: Option<Second>,
        now: Instant,
    ) -> Result<Vec<Event>, Refusal> {
        let approves = |account: &Account| bundle.allows(account, Action::Approve);
        let (target, admin) = (UserId::from(change.target()), by.clone());
        let mut lets_self_read = false;
        let (grave, event) = match change {
            AccountChange::Add(account) => {
                self.admit(bundle, &account)?;
                (approves(&account), Event::AccountCreated { account, by: Some(by) })
            }
            AccountChange::Edit { user, roles, enabled } => {
                let old = self.existing(&user)?;
                let account = Account {
                    roles: roles.unwrap_or(old.roles.clone()),
                    enabled: enabled.unwrap_or(old.enabled),
                    ..old.clone()
                };
                known_roles(bundle, &account)?;
                let others = self.accounts.values().filter(|other| other.user != user);
                if !others.chain([&account]).any(|anyone| bundle.allows(anyone, Action::Administer)) {
                    return Err(invalid("account.lastAdmin", ""));
                }
                lets_self_read = self.could_be(&user, &by) && reads(bundle, &account) && !reads(bundle, &old);
                (approves(&account) && !approves(&old), Event::AccountChanged { account, by: Some(by) })
            }
            AccountChange::Link { user, employee_id } => {
                let account =
                    Account { employee_id: Some(employee_id.trim().to_owned()), ..self.existing(&user)? };
                self.check_employee(&account)?;
                (true, Event::AccountChanged { account, by: Some(by) })
            }
            AccountChange::Reset { user, .. } if user == by => return Err(invalid("account.ownReset", "")),
            AccountChange::Reset { user, key, recipe } => {
                let account = Account { key, recipe, ..self.existing(&user)? };
                // Resetting a former approver needs a second too: whoever later seconds making them an
                // approver again cannot tell that someone else knows the passphrase.
                (self.has_approved(bundle, &user), Event::AccountReset { account, by: Some(by) })
            }
            AccountChange::NewRecoveryCode(code) => (true, Event::RecoveryCodeSet { code, by: Some(by) }),
        };
        // The administrator may well hold the recovery code, so that is no second person.
        if lets_self_read {
            return Ok(vec![event, self.seconded_by_approver(bundle, second, &admin, now)?]);
        }
        if !self.guards_approvers(bundle) || !(grave || self.hands_out_a_reader(bundle, &event)) {
            return Ok(vec![event]);
        }
        match second {
            Some(Second::Approver(user)) if user == target => Err(Refusal::SecondNeeded),
            Some(Second::Approver(_)) => {
                Ok(vec![event, self.seconded_by_approver(bundle, second, &admin, now)?])
            }
            _ if !grave => Ok(vec![event, Event::LeftUnconfirmed { user: target }]),
            None => Err(Refusal::SecondNeeded),
            Some(Second::RecoveryCode(hash)) => {
                self.knows_code(hash)?;
                let probation = (!matches!(event, Event::RecoveryCodeSet { .. }))
                    .then_some(Event::PutOnProbation { user: target });
                Ok([event, Event::Seconded { by: None }].into_iter().chain(probation).collect())
            }
        }
    }

    /// Whether the administrator could, after the event, know the passphrase of an account that reads. What it has ever
    /// read counts, so disabling it for the reset is no way round.
    fn hands_out_a_reader(&self, bundle: &Bundle, event: &Event) -> bool {
        let has_read = |account: &Account| self.ever.get(&account.user).is_some_and(|it| reads(bundle, it));
        match event {
            Event::AccountCreated { account, .. } | Event::AccountChanged { account, .. } => {
                reads(bundle, &Account { enabled: true, ..account.clone() }) && !has_read(account)
            }
            Event::AccountReset { account, .. } => has_read(account),
            _ => false,
        }
    }

    /// The second approval of what an administrator does, where only a person can give it.
    pub(super) fn seconded_by_approver(
        &self,
        bundle: &Bundle,
        second: Option<Second>,
        admin: &UserId,
        now: Instant,
    ) -> Result<Event, Refusal> {
        // Whoever set the administrator's passphrase could act as both the administrator and the second.
        let user = match second {
            Some(Second::Approver(user)) if !self.could_be(&user, admin) => user,
            _ => return Err(Refusal::SecondNeeded),
        };
        self.permitted(bundle, &user, Action::Approve).map_err(|_| Refusal::SecondNeeded)?;
        self.past_probation(bundle, &user, now).and(self.past_probation(bundle, admin, now))?;
        Ok(Event::Seconded { by: Some(user) })
    }

    /// Whether changes to approvers need a second. Former approvers count, so disabling one first is no way round.
    pub(super) fn guards_approvers(&self, bundle: &Bundle) -> bool {
        self.ever.keys().filter(|user| self.has_approved(bundle, user)).count() >= 2
    }

    pub(super) fn has_approved(&self, bundle: &Bundle, user: &UserId) -> bool {
        self.ever.get(user).is_some_and(|account| bundle.allows(account, Action::Approve))
    }

    /// Whether one person could hold both accounts: they are the same, or `one` set the passphrase of `other`.
    pub fn could_be(&self, one: &UserId, other: &UserId) -> bool {
        one == other || self.sponsors.get(other).is_some_and(|all| all.contains(one))
    }

    pub fn knows_code(&self, hash: Hash) -> Result<(), Refusal> {
        (self.recovery_code == Some(hash)).then_some(()).ok_or(Refusal::AuthenticationFailed)
    }

    /// Checks that a new account is valid and clashes with no existing one.
    pub fn admit(&self, bundle: &Bundle, account: &Account) -> Result<(), Refusal> {
        let user = account.user.as_str();
        if !is_handle(user) {
            return Err(invalid("account.badName", user));
        }
        if account.name.trim().is_empty() {
            return Err(invalid("account.blank", user));
        }
        if self.accounts.contains_key(user) {
            return Err(invalid("account.taken", user));
        }
        self.check_employee(account)?;
        known_roles(bundle, account)
    }

    fn check_employee(&self, account: &Account) -> Result<(), Refusal> {
        let Some(id) = &account.employee_id else { return Ok(()) };
        if id.trim().is_empty() {
            return Err(invalid("account.blank", account.user.as_str()));
        }
        // With two accounts, one person could give both signatures.
        let mut others = self.accounts.values().filter(|other| other.user != account.user);
        if others.any(|other| other.employee_id.as_ref().is_some_and(|theirs| could_be_one(id, theirs))) {
            return Err(invalid("account.employeeTaken", id.trim()));
        }
        Ok(())
    }
}

/// Whether two ids are the same, or one is the other's number alone.
fn could_be_one(one: &str, other: &str) -> bool {
    let (one, other) = (bare_id(one), bare_id(other));
    one == other || id_number(&one).as_ref() == Some(&other) || id_number(&other).as_ref() == Some(&one)
}

/// Whether the account may see people's records, by any route.
fn reads(bundle: &Bundle, account: &Account) -> bool {
    [Action::Read, Action::Audit].into_iter().any(|action| bundle.allows(account, action))
}

fn known_roles(bundle: &Bundle, account: &Account) -> Result<(), Refusal> {
    let roles = &bundle.manifest.roles;
    match account.roles.iter().find(|role| !roles.contains(role)) {
        Some(role) => {
            Err(Refusal::Invalid(Phrase::new("account.badRole").with("value", role).with("roles", roles)))
        }
        None => Ok(()),
    }
}
