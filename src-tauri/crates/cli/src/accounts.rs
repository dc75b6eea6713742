//! `user`.

use aval_protocol::{AccountView, ApiError, NewAccount, RecoveryCode, Request, Second};

use crate::args::{User, Users};
use crate::client::{Client, approver, new_passphrase, recovery_code};
use crate::output::Status;
use crate::print;

pub async fn run(
    client: &Client,
    Users { command, with, with_recovery_code }: Users,
) -> Result<Status, ApiError> {
    let second = || match with_recovery_code {
        true => recovery_code().map(|code| Some(Second::RecoveryCode { code })),
        false => approver(with.clone()),
    };
    let edit = |user, roles, enabled| {
        second().map(|second| Request::ChangeAccount { user, roles, enabled, was: None, second })
    };
    let signed_in =
        if matches!(command, User::Recover { .. }) { None } else { Some(client.sign_in().await?) };
    let own = || signed_in.as_ref().map_or_else(|| client.credentials(), |(_, own)| Ok(own.clone()));
    let request = match command {
        User::List => Request::Accounts,
        User::Add { user, name, roles, employee } => Request::AddAccount {
            account: NewAccount {
                passphrase: new_passphrase(&user)?,
                user,
                name,
                roles,
                employee_id: employee,
            },
            second: second()?,
        },
        User::Roles { user, roles } => edit(user, Some(roles), None)?,
        User::Employee { user, id } => Request::LinkAccount { user, employee_id: id, second: second()? },
        User::Disable { user } => edit(user, None, Some(false))?,
        User::Enable { user } => edit(user, None, Some(true))?,
        User::SignOut { user } => Request::EndSignIns { user },
        User::Reset { user } => {
            Request::ResetAccount { passphrase: new_passphrase(&user)?, user, second: second()? }
        }
        User::Confirm { user } => Request::ConfirmAccount { user, approver: own()? },
        User::RecoveryCode => Request::NewRecoveryCode { second: second()? },
        User::Recover { user } => Request::Recover {
            tenant: client.tenant.clone(),
            code: recovery_code()?,
            passphrase: new_passphrase(&user)?,
            user,
        },
        User::Passphrase => {
            let own = own()?;
            Request::ChangePassphrase { new: new_passphrase(&own.user)?, current: own.passphrase }
        }
    };
    let session = signed_in.as_ref().map(|(session, _)| session);
    if matches!(request, Request::Recover { .. } | Request::NewRecoveryCode { .. }) {
        let next: RecoveryCode = client.send(session, request).await?;
        client.output.result(&next, || {
            [
                vec!["Done. The old recovery code no longer works.".to_owned()],
                print::recovery_code(&next.code),
            ]
            .concat()
        });
    } else {
        let accounts: Vec<AccountView> = client.send(session, request).await?;
        client.output.each(&accounts, || print::accounts(&accounts));
    }
    Ok(Status::Yes)
}
