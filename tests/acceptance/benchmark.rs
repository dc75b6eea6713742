//! `aval bench` measures real releases.

use serde_json::json;

use crate::support::Installation;

#[test]
fn each_run_is_a_signed_release_that_is_closed_and_verifies() {
    let aval = Installation::empty();
    let data = aval.path("data");
    for runs in [3, 1] {
        let args =
            ["bench", "--runs", &runs.to_string(), "--concurrency", "3", "--keep", data.to_str().unwrap()];
        assert_eq!(aval.run(&args).exited(0)["runs"], runs);
    }
    // Each command warms up with five more.
    let found = aval.by("dora", &["search", "--approver", "bench"]).lines();
    assert_eq!(found.iter().map(|row| &row["state"]).collect::<Vec<_>>(), [&json!("COMPLETED"); 14]);
    let closed = "SELECT count(*) FROM records WHERE kind = 'permits' AND body ->> 'status' = 'CLOSED'";
    assert_eq!(aval.database().query_row(closed, [], |row| row.get::<_, u32>(0)).unwrap(), 14);
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}
