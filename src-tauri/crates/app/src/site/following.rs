//! Following the journal from a cursor. A client that stops asking costs nothing, and holds nobody up.

use std::time::Duration;

use aval_protocol::Changes;

use super::{Caller, Site};
use crate::access::sees_only_own;
use crate::problem::Outcome;
use crate::views::strings;

/// Short, because a client takes a longer silence to mean that it is cut off.
const LONGEST_POLL: Duration = Duration::from_secs(10);
/// A client that is further behind than this reads everything again, which is no more work.
const MOST_ENTRIES_LISTED: u64 = 1000;

impl Site {
    pub fn head(&self) -> Changes {
        Changes { seq: self.driver.head().seq, executions: None, remark: None }
    }

    pub async fn changes(&self, caller: &Caller, after: u64) -> Outcome<Changes> {
        let mut head = self.parts.store.head();
        let moved = async { _ = head.wait_for(|head| head.seq != after).await };
        _ = tokio::time::timeout(LONGEST_POLL, self.closing.run_until_cancelled(moved)).await;
        let seq = head.borrow().seq;
        let executions = match seq.checked_sub(after) {
            Some(0) => Some(Vec::new()),
            _ if sees_only_own(&*self.bundle().await?, &caller.account) => None,
            Some(..=MOST_ENTRIES_LISTED) => {
                let read = async {
                    let moved = self.parts.store.reader().read(move |db| db.executions_between(after, seq));
                    Ok(moved.await?.map(strings))
                };
                Option::clone(&*self.common.moved.get(&self.driver, (after, seq), read).await?)
            }
            _ => None,
        };
        Ok(Changes { seq, executions, remark: None })
    }
}
