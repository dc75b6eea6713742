//! A bar on standard error, which is drawn only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub const BETWEEN_POLLS: Duration = Duration::from_millis(200);

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(ProgressBar::new_spinner())
    }

    /// Shows a spinner until there is a total, and then a bar.
    pub fn show(&self, (done, total): (u64, u64)) {
        if total > 0 && self.0.length() != Some(total) {
            self.0.set_style(
                ProgressStyle::with_template("{wide_bar} {percent}% {eta} left")
                    .unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            self.0.set_length(total);
        }
        self.0.set_position(done);
        self.0.tick();
    }

    /// Takes the bar away while something is printed.
    pub fn aside(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Shows a bar while `work` runs. `progress` gives how much is done, and the total.
pub async fn watching<T>(work: impl Future<Output = T>, progress: impl AsyncFn() -> (u64, u64)) -> T {
    let bar = Bar::new();
    let draw = async {
        loop {
            tokio::time::sleep(BETWEEN_POLLS).await;
            if !bar.0.is_hidden() {
                bar.show(progress().await);
            }
        }
    };
    tokio::select! { done = work => done, never = draw => never }
}
