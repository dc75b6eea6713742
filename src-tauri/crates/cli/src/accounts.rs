//! `user`.

use aval_api::protocol::{AccountView, ApiError, NewAccount, Request};

use crate::args::User;
use crate::client::{Client, new_passphrase};
use crate::output::Status;
use crate::print;

pub async fn run(client: &Client, command: User) -> Result<Status, ApiError> {
    let (session, credentials) = client.sign_in().await?;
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
        },
        User::Roles { user, roles } => Request::ChangeAccount { user, roles: Some(roles), enabled: None },
        User::Disable { user } => Request::ChangeAccount { user, roles: None, enabled: Some(false) },
        User::Enable { user } => Request::ChangeAccount { user, roles: None, enabled: Some(true) },
        User::Passphrase => Request::ChangePassphrase {
            new: new_passphrase(&credentials.user)?,
            current: credentials.passphrase,
        },
    };
    let accounts: Vec<AccountView> = client.send(Some(&session), request).await?;
    client.output.each(&accounts, || print::accounts(&accounts));
    Ok(Status::Yes)
}
