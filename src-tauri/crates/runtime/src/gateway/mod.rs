//! The only way to a capability. It takes a `Grant`, picks the source, and screens the reply.

mod connector;
mod line;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::{Bundle, CapabilityId, Connection, Duty, Evidence, Grant, SecondOpinion, Tenant};

pub use self::connector::{Connector, Fault, Ground, Order, Reply, Route};
use self::line::Line;
use crate::{Clock, Health};

/// Makes the connector for a registered connection.
pub type Dial = Box<dyn Fn(&Connection) -> Arc<dyn Connector> + Send + Sync>;

pub struct Gateway {
    built_in: Arc<Line>,
    dial: Option<Dial>,
    /// By name, each with the connection that it was made for.
    lines: Mutex<BTreeMap<String, (Connection, Arc<Line>)>>,
    clock: Clock,
    seed: u64,
}

impl Gateway {
    /// With no `dial` it can reach nothing but `built_in`, whatever is registered. `seed` is for jitter.
    pub fn new(built_in: Arc<dyn Connector>, dial: Option<Dial>, clock: Clock, seed: u64) -> Self {
        Self {
            built_in: Arc::new(Line::new(built_in, clock, seed)),
            dial,
            lines: Mutex::default(),
            clock,
            seed,
        }
    }

    pub async fn call(&self, tenant: &Tenant, bundle: &Bundle, grant: Grant, order: Order) -> Evidence {
        let registered = |duty| tenant.connection(&grant.query().capability, duty);
        let fallback = registered(Duty::Fallback).filter(|_| order.route == Route::Fallback);
        let line = self.line(fallback.or(registered(Duty::Primary)));
        let Some(witness) = registered(Duty::CrossCheck).filter(|_| order.route != Route::Direct) else {
            return line.ask(bundle, &grant, order).await;
        };
        let (source, other) = (witness.name.clone(), self.line(Some(witness)));
        let (mut evidence, second) =
            tokio::join!(line.ask(bundle, &grant, order.clone()), other.ask(bundle, &grant, order));
        evidence.second_opinion = Some(match second.answer.failure() {
            Some(failure) => SecondOpinion::Missing { source, failure: failure.clone() },
            None if evidence.answer.agrees_with(&second.answer) => SecondOpinion::Agrees { source },
            None => SecondOpinion::Contradicts { source },
        });
        evidence
    }

    /// Asks this connection and no other, to test it.
    pub async fn probe(&self, connection: &Connection, bundle: &Bundle, grant: Grant) -> Evidence {
        self.line(Some(connection))
            .ask(bundle, &grant, Order { route: Route::Direct, ..Order::default() })
            .await
    }

    /// Of that connection, or with none of the built-in source.
    pub fn health(&self, connection: Option<&Connection>, capability: &CapabilityId) -> Health {
        self.line(connection).breakers.health(capability)
    }

    fn line(&self, connection: Option<&Connection>) -> Arc<Line> {
        let Some((connection, dial)) = connection.zip(self.dial.as_ref()) else {
            return Arc::clone(&self.built_in);
        };
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, line)) = lines.get(&connection.name).filter(|(known, _)| known == connection) {
            return Arc::clone(line);
        }
        let line = Arc::new(Line::new(dial(connection), self.clock, self.seed));
        lines.insert(connection.name.clone(), (connection.clone(), Arc::clone(&line)));
        line
    }
}
