//! The only way to a capability. It takes a `Grant`, picks the source, and screens the reply.

mod connector;
mod pages;
mod source;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::bundle::Kind;
use aval_engine::{
    Answer, Bundle, CapabilityId, Cause, Connection, Duty, Evidence, Grant, Health, SecondOpinion, Source,
    Tenant,
};

pub use self::connector::{Connector, Fault, Ground, Order, Overlay, Paging, Reply, Route};
use self::source::SourceCalls;
use crate::Clock;

/// Makes the connector for a registered connection, whose capabilities are of that kind.
pub type Dial = Box<dyn Fn(&Connection, Kind) -> Arc<dyn Connector> + Send + Sync>;

pub struct Gateway {
    built_in: Arc<SourceCalls>,
    dial: Option<Arc<Dial>>,
    overlay: Option<Arc<dyn Overlay>>,
    /// The calls to each source, by connection name, with the connection that they were set up for.
    sources: Mutex<BTreeMap<String, (Connection, Arc<SourceCalls>)>>,
    clock: Clock,
    seed: u64,
}

impl Gateway {
    /// With no `dial`, the gateway can reach nothing but `built_in`, whatever is registered. `seed` is for jitter.
    pub fn new(built_in: Arc<dyn Connector>, dial: Option<Dial>, clock: Clock, seed: u64) -> Self {
        Self {
            built_in: Arc::new(SourceCalls::new(built_in, clock, seed)),
            dial: dial.map(Arc::new),
            overlay: None,
            sources: Mutex::default(),
            clock,
            seed,
        }
    }

    /// A gateway that reads from the same sources, but sends every mutation to the overlay.
    pub fn under(&self, overlay: Arc<dyn Overlay>) -> Self {
        Self {
            built_in: Arc::clone(&self.built_in),
            dial: self.dial.clone(),
            overlay: Some(overlay),
            sources: Mutex::default(),
            ..*self
        }
    }

    pub async fn call(&self, tenant: &Tenant, bundle: &Bundle, grant: Grant, order: Order) -> Evidence {
        let (query, now) = (grant.query(), self.clock.now());
        let kind = bundle.capabilities.get(&query.capability).map(|capability| capability.kind);
        if kind.is_some_and(Kind::is_outside)
            && (self.dial.is_none() || tenant.connection(&query.capability, Duty::Primary).is_none())
        {
            return Evidence::unanswered(Cause::NotConnected, now);
        }
        match &self.overlay {
            None => self.ask(tenant, bundle, &grant, order).await,
            Some(overlay) if matches!(kind, Some(Kind::Get | Kind::Search | Kind::Agent)) => {
                let evidence = self.ask(tenant, bundle, &grant, order).await;
                Evidence { answer: overlay.cover(query, evidence.answer), ..evidence }
            }
            Some(overlay) => {
                let source = Some(Source { name: "rehearsal".to_owned(), official: true });
                Evidence { source, answer: overlay.take(query), ..Evidence::unanswered(Cause::NotRead, now) }
            }
        }
    }

    async fn ask(&self, tenant: &Tenant, bundle: &Bundle, grant: &Grant, order: Order) -> Evidence {
        let (mut evidence, query) = (self.ask_sources(tenant, bundle, grant, order).await, grant.query());
        if let Answer::Data(records) = &mut evidence.answer
            && tenant.connection(&query.capability, Duty::Primary).is_some()
            && let Err(failure) = self.built_in.connector.supplement(bundle, query, records).await
        {
            evidence.answer = Answer::Failed(failure);
        }
        evidence
    }

    async fn ask_sources(&self, tenant: &Tenant, bundle: &Bundle, grant: &Grant, order: Order) -> Evidence {
        if let Some(pause) = order.pause.and_then(|pause| pause.to_std().ok()) {
            tokio::time::sleep(pause).await;
        }
        let registered = |duty| tenant.connection(&grant.query().capability, duty);
        let fallback = registered(Duty::Fallback).filter(|_| order.route == Route::Fallback);
        let connection = fallback.or(registered(Duty::Primary));
        let source = self.source(connection, bundle);
        // Only the register heeds a hint, so a second source would be answering another question.
        let mut hints =
            bundle.capabilities.get(&grant.query().capability).into_iter().flat_map(|it| &it.hints);
        let is_narrowed = connection.is_none() && hints.any(|hint| grant.query().args.get(hint).is_some());
        let Some(witness) =
            registered(Duty::CrossCheck).filter(|_| order.route != Route::Direct && !is_narrowed)
        else {
            return source.ask(bundle, grant, order).await;
        };
        let (name, other) = (witness.name.clone(), self.source(Some(witness), bundle));
        let (mut evidence, second) =
            tokio::join!(source.ask(bundle, grant, order.clone()), other.ask(bundle, grant, order));
        evidence.second_opinion = Some(match second.answer.failure() {
            Some(failure) => SecondOpinion::Missing { source: name, failure: failure.clone() },
            None if evidence.answer.agrees_with(&second.answer) => SecondOpinion::Agrees { source: name },
            None => SecondOpinion::Contradicts { source: name },
        });
        evidence
    }

    /// Asks this connection and no other, to test it.
    pub async fn probe(&self, connection: &Connection, bundle: &Bundle, grant: Grant) -> Evidence {
        self.source(Some(connection), bundle)
            .ask(bundle, &grant, Order { route: Route::Direct, ..Order::default() })
            .await
    }

    /// The health of a capability at that connection, or with none at the built-in source.
    pub fn health(&self, connection: Option<&Connection>, capability: &CapabilityId) -> Health {
        let Some(connection) = connection.filter(|_| self.dial.is_some()) else {
            return self.built_in.breakers.health(capability);
        };
        let sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        sources
            .get(&connection.name)
            .filter(|(known, _)| known == connection)
            .map(|(_, source)| source.breakers.health(capability))
            .unwrap_or_default()
    }

    fn source(&self, connection: Option<&Connection>, bundle: &Bundle) -> Arc<SourceCalls> {
        let Some((connection, dial)) = connection.zip(self.dial.as_ref()) else {
            return Arc::clone(&self.built_in);
        };
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, source)) = sources.get(&connection.name).filter(|(known, _)| known == connection) {
            return Arc::clone(source);
        }
        let kind = connection
            .capabilities
            .iter()
            .find_map(|id| bundle.capabilities.get(id))
            .map_or(Kind::Get, |it| it.kind);
        let source = Arc::new(SourceCalls::new(dial(connection, kind), self.clock, self.seed));
        sources.insert(connection.name.clone(), (connection.clone(), Arc::clone(&source)));
        source
    }
}
