//! The one API and the screens over HTTP: a [`Server`], and the [`Station`] through which a console uses its own
//! store, shares it, or joins a server. Both only carry calls; the API authorises each.

mod callers;
mod calls;
mod command;
mod metrics;
mod openapi;
mod remote;
mod routes;
mod screens;
mod server;
mod sharing;
mod station;
mod tls;

pub use command::{Listen, asked_to_stop};
pub use server::{Options, Server, Transport};
pub use station::Station;
pub use tls::Certificate;
