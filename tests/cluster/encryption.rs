//! TLS to PostgreSQL. `hostaddr` keeps every connection on loopback, whatever name the URL gives the server.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use aval_test_support::demo::{bundle, demo};

use crate::support::Cluster;

/// The owner may still come in the clear, as the tests do to see that the server is up. No tenant may.
const ADMITTED: &str =
    "host all aval 127.0.0.1/32 scram-sha-256\nhostssl all all 127.0.0.1/32 scram-sha-256\n";

/// Restarts the server with that certificate.
fn encrypt(cluster: &mut Cluster, certificate: &str, key: &str) {
    let folder = cluster.path("postgres");
    let owner = fs::metadata(&folder).unwrap().uid();
    for (name, text) in [
        ("server.crt", certificate),
        ("server.key", key),
        ("postgresql.auto.conf", "ssl = on\n"),
        ("pg_hba.conf", ADMITTED),
    ] {
        let file = folder.join(name);
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        chown(&file, Some(owner), None).unwrap();
    }
    cluster.postgres.kill();
    cluster.postgres.revive();
}

/// The exit status and the errors of a node that knows the server by that name, and trusts only that certificate.
fn run(cluster: &Cluster, name: &str, trusted: &str, args: &[&str]) -> (Option<i32>, String) {
    fs::write(cluster.path("trusted.pem"), trusted).unwrap();
    let url = format!("{}?hostaddr=127.0.0.1", cluster.url.replace("127.0.0.1", name));
    let mut command = cluster.command(args);
    command.env("AVAL_DATABASE_URL", url).env("SSL_CERT_FILE", cluster.path("trusted.pem"));
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_database_on_another_machine_must_show_a_trusted_certificate_in_its_own_name() {
    let mut cluster = Cluster::start();
    cluster.new_tenant("north", bundle(&[]), demo()).await;
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["db.test".to_owned()]).unwrap());
    let certificate = own.cert.pem();
    let is_refused = |cluster: &Cluster, name: &str, trusted: &str, cause: &str| {
        let (status, errors) = run(cluster, name, trusted, &["move", "north"]);
        assert!(status == Some(2) && errors.contains(cause), "{status:?}: {errors}");
    };

    is_refused(&cluster, "db.test", &certificate, "server does not support TLS");
    encrypt(&mut cluster, &certificate, &own.signing_key.serialize_pem());
    is_refused(&cluster, "db.test", &other.cert.pem(), "invalid peer certificate");
    is_refused(&cluster, "other.test", &certificate, "not valid for name");

    for command in ["move", "verify"] {
        assert_eq!(run(&cluster, "db.test", &certificate, &[command, "north"]), (Some(0), String::new()));
    }
    assert!(cluster.exits(2, &["verify", "north"]).contains("no encryption"));
}
