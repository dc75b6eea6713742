//! How much each caller may ask. A sign-in that has been seen to work has an allowance of its own, so a flood from
//! an address slows none of the people who are signed in behind it.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

const REQUESTS: Rate = Rate { burst: 600, every: Duration::from_millis(10) };
const WRONG_PASSPHRASES: Rate = Rate { burst: 20, every: Duration::from_secs(15) };
const MOST_CALLS_AT_ONCE: usize = 256;
/// Guesses that are sent together must not all be tried before the first has failed.
const MOST_PASSPHRASES_AT_ONCE: usize = 4;
/// Past this many callers, those who are idle and have their full allowance are forgotten.
const MOST_REMEMBERED: usize = 20_000;

#[derive(Clone, Copy)]
struct Rate {
    burst: u32,
    every: Duration,
}

/// A rate limit. Each use puts off `whole_at`, the time at which the allowance is full again.
pub(crate) struct Allowance {
    rate: Rate,
    whole_at: Mutex<Instant>,
}

pub(crate) struct Caller {
    pub requests: Allowance,
    pub calls: Arc<Semaphore>,
    pub wrong_passphrases: Allowance,
    pub passphrases: Semaphore,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Address(IpAddr),
    /// The hash of the sign-in's token.
    SignIn([u8; 32]),
}

#[derive(Default)]
pub(crate) struct Callers(Mutex<HashMap<Key, Arc<Caller>>>);

/// The address that limits are counted by. For IPv6 that is the /64, since one machine can have every address in it.
pub(crate) fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Allowance {
    fn new(rate: Rate) -> Self {
        Self { rate, whole_at: Mutex::new(Instant::now()) }
    }

    fn owed(&self) -> Duration {
        locked(&self.whole_at).saturating_duration_since(Instant::now())
    }

    /// If the allowance is used up: the seconds until there is room again.
    pub(crate) fn wait(&self) -> Option<u64> {
        self.owed().checked_sub(self.rate.every * (self.rate.burst - 1)).map(|wait| wait.as_secs() + 1)
    }

    pub(crate) fn spend(&self) {
        let mut whole_at = locked(&self.whole_at);
        *whole_at = Instant::now().max(*whole_at) + self.rate.every;
    }
}

impl Key {
    fn of(token: &str) -> Self {
        Self::SignIn(Sha256::digest(token).into())
    }
}

impl Callers {
    fn get(&self, key: Key) -> Arc<Caller> {
        let mut all = locked(&self.0);
        if all.len() >= MOST_REMEMBERED && all.len() == all.capacity() {
            all.retain(|_, it| {
                Arc::strong_count(it) > 1 || !(it.requests.owed() + it.wrong_passphrases.owed()).is_zero()
            });
        }
        let fresh = || Caller {
            requests: Allowance::new(REQUESTS),
            calls: Arc::new(Semaphore::new(MOST_CALLS_AT_ONCE)),
            wrong_passphrases: Allowance::new(WRONG_PASSPHRASES),
            passphrases: Semaphore::new(MOST_PASSPHRASES_AT_ONCE),
        };
        Arc::clone(all.entry(key).or_insert_with(|| Arc::new(fresh())))
    }

    pub(crate) fn at(&self, address: IpAddr) -> Arc<Caller> {
        self.get(Key::Address(network_of(address)))
    }

    pub(crate) fn signed_in(&self, token: &str) -> Option<Arc<Caller>> {
        locked(&self.0).get(&Key::of(token)).cloned()
    }

    pub(crate) fn remember(&self, token: &str) {
        self.get(Key::of(token));
    }

    pub(crate) fn forget(&self, token: &str) {
        locked(&self.0).remove(&Key::of(token));
    }
}
