//! Time limits that count only the time for which this process is running.

use std::time::Duration;

const STEP: Duration = Duration::from_millis(250);

/// `None` if `work` takes longer than `limit`. A process that is suspended for a minute loses one step of it, so on
/// waking it still reads the response that came meanwhile.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        outcome = work => Some(outcome),
        () = run_out(limit) => None,
    }
}

pub async fn run_out(limit: Duration) {
    for _ in 0..limit.as_millis().div_ceil(STEP.as_millis()) {
        tokio::time::sleep(STEP).await;
    }
}
