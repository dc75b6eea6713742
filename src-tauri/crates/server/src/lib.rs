//! The one API and the screens over HTTP: a [`Server`], and the [`Backend`] through which a console uses its own
//! store, shares it, or joins a server. Both only carry calls; the API authorises each.

mod backend;
mod callers;
mod calls;
mod command;
mod metrics;
mod openapi;
mod origin;
mod private_file;
mod remote;
mod routes;
mod screens;
mod server;
mod sharing;
mod state;
mod tls;

pub use backend::Backend;
pub use command::{Listen, asked_to_stop};
pub use remote::{Address, Remote};
pub use server::Server;
pub use state::{Options, Transport};
pub use tls::Certificate;
