//! `aval bench`, which runs the benchmark.

use std::sync::Arc;
use std::time::Instant;

use aval_host::{Benchmark, Host};
use aval_protocol::ApiError;
use serde_json::json;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::args::BenchmarkArgs;
use crate::output::{Output, Status, fault};

const WARM_UP: u64 = 5;

fn rounded(value: f64, places: i32) -> f64 {
    (value * 10_f64.powi(places)).round() / 10_f64.powi(places)
}

/// This process's milliseconds on the processors so far, and its resident bytes now.
fn usage() -> (u64, u64) {
    let (mut system, own) = (System::new(), Pid::from_u32(std::process::id()));
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_cpu().with_memory(),
    );
    system.process(own).map_or((0, 0), |it| (it.accumulated_cpu_time(), it.memory()))
}

pub async fn run(BenchmarkArgs { runs, concurrency, keep }: BenchmarkArgs) -> Result<Status, ApiError> {
    let scratch = tempfile::tempdir().map_err(fault)?;
    let host = Arc::new(Host::new(Some(keep.unwrap_or_else(|| scratch.path().to_owned())), None));
    let measured = async {
        let mut benchmark = Benchmark::prepare(Arc::clone(&host), WARM_UP + runs).await?;
        benchmark.release(WARM_UP, 1).await?;
        let (bytes, (cpu_ms, mut peak), began) = (benchmark.stored_bytes().await?, usage(), Instant::now());
        let mut times = {
            let mut releasing = std::pin::pin!(benchmark.release(runs, concurrency.into()));
            loop {
                match tokio::time::timeout(std::time::Duration::from_millis(100), &mut releasing).await {
                    Ok(times) => break times?,
                    Err(_) => peak = peak.max(usage().1),
                }
            }
        };
        let (seconds, (cpu_after, resident)) = (began.elapsed().as_secs_f64(), usage());
        times.sort();
        let ms = |percent: usize| {
            rounded(times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0, 2)
        };
        Ok(json!({
            "peer": "aval",
            "version": env!("CARGO_PKG_VERSION"),
            "runs": runs,
            "concurrency": concurrency,
            "runs_per_s": rounded(runs as f64 / seconds, 1),
            "p50_ms": ms(50),
            "p99_ms": ms(99),
            "cpu_ms_per_run": rounded((cpu_after - cpu_ms) as f64 / runs as f64, 2),
            "peak_rss_mb": rounded(peak.max(resident) as f64 / f64::from(1 << 20), 1),
            "db_bytes_per_run": (benchmark.stored_bytes().await? - bytes) / runs,
        }))
    }
    .await;
    host.close().await;
    Output { json: true }.result(&measured?, Vec::new);
    Ok(Status::Yes)
}
