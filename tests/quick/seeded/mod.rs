//! Production code on a virtual clock, under deeds chosen at random, and oracles that judge what it did.
//!
//! `AVAL_SEEDS` says how many seeds to run, and `AVAL_FIRST_SEED` where to begin.

mod releases;
mod shifts;
mod spaces;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// How often each kind of thing happened.
type Tally = BTreeMap<String, u64>;

/// Fails at the first seed that does, or if `usual` seeds or more never see one of `reached`.
fn run_seeds(usual: u64, reached: &[&str], run: fn(u64) -> Tally) {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count) = (setting("AVAL_FIRST_SEED", 0), setting("AVAL_SEEDS", usual));
    let (next, tally) = (AtomicU64::new(first), Mutex::new(Tally::new()));
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| *seed < first + count)
        {
            let Ok(seen) = std::panic::catch_unwind(|| run(seed)) else {
                next.store(first + count, Ordering::Relaxed);
                panic!("seed {seed} failed; run it again with AVAL_FIRST_SEED={seed} AVAL_SEEDS=1");
            };
            seen.into_iter()
                .for_each(|(what, times)| *tally.lock().unwrap().entry(what).or_default() += times);
        }
    };
    std::thread::scope(|scope| {
        (0..std::thread::available_parallelism().unwrap().get()).for_each(|_| _ = scope.spawn(work))
    });
    let tally = tally.into_inner().unwrap();
    println!("{count} seeds: {tally:#?}");
    let missed: Vec<_> = reached.iter().filter(|what| !tally.contains_key(**what)).collect();
    assert!(count < usual || missed.is_empty(), "the seeds never reach {missed:?}");
}

fn on_a_virtual_clock<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap()
        .block_on(work)
}
