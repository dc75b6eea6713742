//! Registering remote systems, and seeing how they are.

use aval_engine::bundle::{Capability, Kind};
use aval_engine::tenant::Input;
use aval_engine::{Auth, Bundle, CapabilityId, Connection, Duty, Language, Mapping, Oauth, Phrase};
use aval_import::fold;
use aval_protocol::{AuthView, CapabilityView, ConnectionView, Connections, NewAuth, NewConnection, Second};
use aval_runtime::{Vault, checked_address, checked_model_address, checked_token_address, keys};
use secrecy::ExposeSecret;

use super::{Caller, Site};
use crate::problem::{Outcome, Problem, blocking};
use crate::views::OWN_SOURCES;
use crate::words::{speech, without_site};

const LONGEST_NAME_CHARS: usize = 80;
const LONGEST_MAPPING_BYTES: usize = 64 << 10;

impl Site {
    pub async fn connect(
        &self,
        caller: &Caller,
        new: NewConnection,
        second: Option<Second>,
    ) -> Outcome<Connections> {
        let checked = if new.model.is_some() { checked_model_address } else { checked_address };
        let url = checked(&new.url, new.allow_http).map_err(Problem::invalid)?;
        let named = new.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        if named.is_some_and(|name| name.chars().count() > LONGEST_NAME_CHARS || passes_for_own(name)) {
            return Err(Problem::invalid(Phrase::new("connection.badName").with("most", LONGEST_NAME_CHARS)));
        }
        let mut connection = Connection {
            name: named.unwrap_or(url.authority()).to_owned(),
            url: url.as_str().trim_end_matches('/').to_owned(),
            capabilities: capabilities(&new, &*self.bundle().await?)?.into_iter().collect(),
            duty: new.duty,
            official: new.official,
            allow_http: new.allow_http,
            auth: None,
            mapping: new.mapping.clone().filter(|text| !text.trim().is_empty()),
            model: new.model.clone(),
        };
        let (replaces, second) = (named.is_some(), self.proved(second).await?);
        connection.auth = self.keep_secret(&connection, new.auth).await?;
        let fresh = connection.auth.clone();
        self.change_connections(
            caller,
            Input::Connect { connection, replaces, by: caller.account.user.clone(), second },
            fresh,
        )
        .await
    }

    pub async fn disconnect(
        &self,
        caller: &Caller,
        name: String,
        second: Option<Second>,
    ) -> Outcome<Connections> {
        let (by, second) = (caller.account.user.clone(), self.proved(second).await?);
        self.change_connections(caller, Input::Disconnect { name, by, second }, None).await
    }

    /// Changes the connections, and then removes each secret that no connection uses.
    async fn change_connections(
        &self,
        caller: &Caller,
        input: Input,
        fresh: Option<Auth>,
    ) -> Outcome<Connections> {
        let in_use = || {
            self.driver.tenant().connections.iter().filter_map(|each| each.auth.clone()).collect::<Vec<_>>()
        };
        let before = in_use();
        let outcome = self.administer_with_approver(input).await;
        let after = in_use();
        for unused in before.into_iter().chain(fresh).filter(|auth| !after.contains(auth)) {
            let vault = self.vault()?;
            if let Err(problem) = blocking(move || vault.remove(&unused.secret_name)).await {
                tracing::warn!(?problem, "an unused secret stays in the keyring");
            }
        }
        outcome?;
        self.connections(caller).await
    }

    fn vault(&self) -> Outcome<Vault> {
        self.vault.clone().ok_or_else(|| Problem::internal("a simulation cannot be given a live connection"))
    }

    /// Puts the secret in the keyring, and returns what the journal may know of it.
    async fn keep_secret(&self, connection: &Connection, auth: NewAuth) -> Outcome<Option<Auth>> {
        let (tenant, vault) = (self.driver.tenant(), self.vault()?);
        let (secret, oauth) = match auth {
            NewAuth::None => return Ok(None),
            NewAuth::Keep => {
                // A secret given for one address is never sent to another.
                let old = tenant
                    .connections
                    .iter()
                    .find(|old| old.name == connection.name && old.url == connection.url);
                let auth = old.ok_or(Problem::invalid(Phrase::new("connection.secretAgain")))?.auth.clone();
                let token_url =
                    auth.as_ref().and_then(|auth| auth.oauth.as_ref()).map(|oauth| &oauth.token_url);
                token_url
                    .map(|url| checked_token_address(url, connection.allow_http))
                    .transpose()
                    .map_err(Problem::invalid)?;
                return Ok(auth);
            }
            NewAuth::Bearer { token } => (token, None),
            NewAuth::Oauth { token_url, client_id, client_secret, scope, audience, client_auth } => {
                let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
                let token_url = checked_token_address(&token_url, connection.allow_http)
                    .map_err(Problem::invalid)?
                    .to_string();
                (
                    client_secret,
                    Some(Oauth {
                        token_url,
                        client_id,
                        scope: given(scope),
                        audience: given(audience),
                        client_auth,
                    }),
                )
            }
        };
        let secret = secret.0.expose_secret().trim();
        if secret.is_empty() || !secret.chars().all(|c| matches!(c, ' '..='~')) {
            return Err(Problem::invalid(Phrase::new("connection.badSecret")));
        }
        let secret_name = format!("{}/connection/{}", tenant.profile.id, hex::encode(keys::random::<8>()?));
        let (name, secret) = (secret_name.clone(), secret.into());
        blocking(move || vault.set(&name, &secret)).await?;
        Ok(Some(Auth { secret_name, oauth }))
    }

    pub async fn connections(&self, caller: &Caller) -> Outcome<Connections> {
        let (tenant, bundle, gateway) = (self.driver.tenant(), self.bundle().await?, &self.parts.gateway);
        let speech = speech(caller.language, tenant.profile.time_zone, Some(&bundle));
        let health = |id: &CapabilityId| gateway.health(tenant.connection(id, Duty::Primary), id);
        let connections = tenant.connections.iter().map(|each| ConnectionView {
            name: each.name.clone(),
            url: each.url.clone(),
            capabilities: each.capabilities.iter().map(ToString::to_string).collect(),
            duty: each.duty,
            official: each.official,
            allow_http: each.allow_http,
            auth: match each.auth.clone().map(|auth| auth.oauth) {
                None => AuthView::None,
                Some(None) => AuthView::Bearer,
                Some(Some(Oauth { token_url, client_id, scope, audience, client_auth })) => {
                    AuthView::Oauth { token_url, client_id, scope, audience, client_auth }
                }
            },
            mapping: each.mapping.clone(),
            model: each.model.clone(),
            health: each
                .capabilities
                .iter()
                .map(|id| gateway.health(Some(each), id))
                .max()
                .unwrap_or_default(),
        });
        let capabilities =
            bundle.capabilities.iter().filter(|(_, capability)| !duties(capability).is_empty()).map(
                |(id, capability)| CapabilityView {
                    capability: id.to_string(),
                    title: speech.word(id.as_str()),
                    kind: match capability.kind {
                        Kind::Model => "model",
                        Kind::Agent => "agent",
                        _ => "records",
                    }
                    .to_owned(),
                    duties: duties(capability),
                    source: tenant.connection(id, Duty::Primary).map(|primary| primary.name.clone()),
                    health: health(id),
                },
            );
        Ok(Connections {
            connections: connections.collect(),
            capabilities: capabilities.collect(),
            credential_key: self.credential_key.clone(),
        })
    }
}

/// Whether a reader could take the name for that of one of Aval's own sources, in any language.
fn passes_for_own(name: &str) -> bool {
    let said = Language::ALL
        .into_iter()
        .flat_map(|language| OWN_SOURCES.map(|own| without_site(language).word(own)));
    said.chain(OWN_SOURCES.map(str::to_owned))
        .any(|own| fold(&own).trim_start_matches("the ") == fold(name).trim_start_matches("the "))
}

/// The duties that a connection may have for a capability. A mutation goes only to the primary, and a read
/// whose maximum age is zero has no fallback.
fn duties(capability: &Capability) -> Vec<Duty> {
    if capability.kind.is_outside() {
        return vec![Duty::Primary];
    }
    let reads = capability.kind != Kind::Mutation;
    let all = [
        (Duty::Primary, true),
        (Duty::Fallback, reads && capability.max_age_seconds > 0),
        (Duty::CrossCheck, reads),
    ];
    all.into_iter()
        .filter(|(_, fits)| *fits && capability.local.is_none() && !capability.path.is_empty())
        .map(|(duty, _)| duty)
        .collect()
}

fn capabilities(new: &NewConnection, bundle: &Bundle) -> Outcome<Vec<CapabilityId>> {
    let text = new.mapping.as_deref().unwrap_or_default();
    if text.len() > LONGEST_MAPPING_BYTES {
        return Err(Problem::invalid(
            Phrase::new("connection.longMapping").with("most", LONGEST_MAPPING_BYTES >> 10),
        ));
    }
    let sound = |mapping: Mapping| if mapping.slips.is_empty() { Ok(mapping) } else { Err(mapping.slips) };
    let mapping = Mapping::parse(text, bundle).and_then(sound).map_err(|problems| {
        let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
        Problem::invalid(Phrase::new("connection.badMapping").with("problems", lines.join("\n")))
    })?;
    let offered: Vec<_> = (bundle.capabilities.iter())
        .filter(|(_, capability)| duties(capability).contains(&new.duty))
        .map(|(id, _)| id.clone())
        .collect();
    let named = new.capabilities.iter().map(|name| name.as_str().into()).collect();
    let kind = |id: &CapabilityId| bundle.capabilities.get(id).map(|capability| capability.kind);
    // A site's system has never heard of a kind that a bundle made up, so it is given one only by name.
    let is_made_up =
        |id: &CapabilityId| bundle.description.kind_of(id.as_str()).is_some_and(|kind| kind.is_made_up());
    let usual = offered.iter().filter(|id| {
        !is_made_up(id)
            && kind(id).is_some_and(|kind| {
                if new.model.is_some() { kind == Kind::Model } else { !kind.is_outside() }
            })
    });
    let choices: [Vec<CapabilityId>; 3] =
        [named, mapping.capabilities().cloned().collect(), usual.cloned().collect()];
    let chosen = choices.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default();
    let has = |wanted| chosen.iter().any(|id| kind(id) == Some(wanted));
    let faults = [
        (
            "connection.alone",
            (has(Kind::Model) || has(Kind::Agent)) && (chosen.len() > 1 || !text.trim().is_empty()),
        ),
        (
            "connection.modelName",
            has(Kind::Model) != new.model.is_some()
                || new.model.as_ref().is_some_and(|model| model.name.trim().is_empty()),
        ),
        (
            "connection.agentSecret",
            has(Kind::Agent) && matches!(new.auth, NewAuth::Bearer { .. } | NewAuth::Oauth { .. }),
        ),
    ];
    if let Some((code, _)) = faults.into_iter().find(|(_, holds)| *holds) {
        return Err(Problem::invalid(Phrase::new(code)));
    }
    match chosen.iter().find(|id| !offered.contains(id)) {
        Some(id) => Err(Problem::invalid(
            Phrase::new("connection.badCapability").with("value", id).with("known", offered),
        )),
        None => Ok(chosen),
    }
}
