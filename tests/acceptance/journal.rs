//! `audit verify`, on a store that has been meddled with.

use crate::support::Installation;

#[test]
fn every_change_to_the_journal_is_found() {
    let aval = Installation::demo();
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    let (sound, last) =
        (std::fs::read(aval.store()).unwrap(), aval.run(&["audit", "verify"]).exited(0)["entries"].take());
    let vote = "(SELECT seq FROM entries WHERE body LIKE '%VoteCast%')";
    let vote_seq: i64 = aval.database().query_row(&format!("SELECT {vote}"), [], |row| row.get(0)).unwrap();
    for (change, first_bad) in [
        (
            format!("UPDATE entries SET body = replace(body, '\"ana\"', '\"bruno\"') WHERE seq = {vote}"),
            Some(vote_seq),
        ),
        (
            format!(
                "UPDATE entries SET header = replace(header, '\"at\":\"2', '\"at\":\"1') WHERE seq = {vote}"
            ),
            Some(vote_seq + 1),
        ),
        (format!("DELETE FROM entries WHERE seq = {vote}"), Some(vote_seq)),
        (format!("DELETE FROM entries WHERE seq = {last}"), last.as_i64()),
        (format!("DELETE FROM entries WHERE seq = {last}; UPDATE head SET seq = seq - 1"), None),
        ("UPDATE sealed SET body = replace(body, 'VERIFIED', 'APPLIED')".to_owned(), Some(2)),
        (
            "UPDATE bundles SET files = replace(files, 'shiftHours = 12', 'shiftHours = 24')".to_owned(),
            Some(1),
        ),
        ("DELETE FROM head".to_owned(), last.as_i64()),
    ] {
        std::fs::write(aval.store(), &sound).unwrap();
        aval.database().execute_batch(&change).unwrap();
        let found = aval.run(&["audit", "verify"]).exited(1);
        assert!(first_bad.is_none_or(|seq| found["problem"]["seq"] == seq), "{change}: {found}");
    }
    aval.by("ana", &["check", "WP-1001"]).failed(3, "STORAGE_FAILED");
}
