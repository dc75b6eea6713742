//! PostgreSQL is given nothing of anyone in the clear.

use aval_test_support::demo::{bundle, demo};
use aval_test_support::{files, fixture};
use serde_json::json;

use crate::support::desk::{Desk, with_bruno};
use crate::support::{Cluster, blocking};

/// Every value of every table, with its bytes as they are.
fn dump(cluster: &Cluster, tenant: &str) -> String {
    let tables =
        cluster.sql(tenant, &format!("SELECT tablename FROM pg_tables WHERE schemaname = 'aval_{tenant}'"));
    cluster
        .sql(
            tenant,
            &String::from_iter(
                tables.iter().map(|table| format!("SET bytea_output = escape; TABLE {table};")),
            ),
        )
        .concat()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_file_of_the_database_holds_a_name_or_a_result_and_a_person_can_be_erased() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[]), demo()).await;
    let api = cluster.api();
    let (ana, edu) =
        (Desk::sign_in(&api.url, "north", "ana").await, Desk::sign_in(&api.url, "north", "edu").await);
    for change in [
        json!({ "type": "employee.save", "new": true, "employee": { "id": "900", "name": "Zuleica Planted", "status": "ACTIVE" } }),
        json!({ "type": "exam.save", "exam": { "employeeId": "900", "date": "2026-01-05", "result": "UNFIT", "fitFor": [] } }),
    ] {
        assert!(ana.call(json!({ "type": "change", "change": change })).await["id"].is_string());
    }
    let own = Vec::from_iter(files(cluster.path("")).filter(|file| {
        file.to_string_lossy().contains("/base/") || file.to_string_lossy().contains("/pg_wal/")
    }));
    let holds = |words: &str| {
        let grep = std::process::Command::new("grep")
            .args(["--quiet", "--no-messages", "--fixed-strings", words])
            .args(&own)
            .status();
        grep.unwrap().success()
    };
    assert_eq!(["employees", "Planted", "UNFIT", "Ribeiro"].map(holds), [true, false, false, false]);

    assert_eq!(
        edu.call(json!({ "type": "erasePerson", "id": "900", "second": with_bruno() })).await["id"],
        "900"
    );
    let person = ana.call(json!({ "type": "person", "id": "900" })).await;
    assert_eq!(
        json!([person["employee"], person["exams"]]),
        json!([{ "id": "900", "status": "TERMINATED" }, []])
    );
    assert!(cluster.exits(0, &["verify", "north", "--deep"]).contains("of 900 erased"));
}

#[tokio::test(flavor = "multi_thread")]
async fn format_1_is_encrypted_whole_or_left_as_it_was() {
    let cluster = Cluster::start();
    let read = |name: &str| std::fs::read_to_string(fixture(&format!("formats/1/{name}"))).unwrap();
    std::fs::write(cluster.path("key"), read("cluster.key")).unwrap();
    cluster.sql("demo", &read("postgres.sql"));
    let (before, verified) = (dump(&cluster, "demo"), cluster.exits(0, &["verify", "demo"]));
    assert!(before.contains("Sebasti"));

    cluster.sql("demo", "CREATE ROLE guest LOGIN PASSWORD 'guest'");
    let guest = format!("postgres://guest:guest@{}", cluster.url.split_once('@').unwrap().1);
    assert!(cluster.exits(2, &["upgrade", "--database", &guest]).contains("as the user who moved it in"));
    // A reader holds it up at its very last step, and there it is cut off.
    let upgrade = blocking(|| {
        let mut reader = postgres::Client::connect(&cluster.url, postgres::NoTls).unwrap();
        reader.batch_execute("BEGIN; SELECT FROM aval_demo.entries").unwrap();
        std::thread::scope(|scope| {
            let upgrade = scope.spawn(|| cluster.exits(2, &["upgrade"]));
            let cut =
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'DROP SCHEMA%'";
            while !upgrade.is_finished() && cluster.sql("demo", cut).is_empty() {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
            upgrade.join().unwrap()
        })
    });
    assert!(upgrade.contains("terminating connection"), "{upgrade}");
    assert!(dump(&cluster, "demo") == before);

    for _ in ["once", "again"] {
        cluster.exits(0, &["upgrade"]);
        assert_eq!(cluster.exits(0, &["verify", "demo"]), verified);
        assert!(!dump(&cluster, "demo").contains("Sebasti"));
    }
}
