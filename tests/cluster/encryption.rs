//! TLS to PostgreSQL, and a server that does not answer. `hostaddr` keeps every connection on loopback, whatever name the URL gives the server.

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

#[tokio::test(flavor = "multi_thread")]
async fn the_url_of_a_managed_service_is_understood_and_a_silent_host_is_passed_over() {
    let mut cluster = Cluster::start();
    cluster.new_tenant("north", bundle(&[]), demo()).await;
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["db.test".to_owned()]).unwrap());
    encrypt(&mut cluster, &own.cert.pem(), &own.signing_key.serialize_pem());
    fs::write(cluster.path("own root.pem"), own.cert.pem()).unwrap();
    fs::write(cluster.path("other.pem"), other.cert.pem()).unwrap();
    let errors = |url: &str, command: &str| {
        let output = cluster.command(&[command, "north"]).env("AVAL_DATABASE_URL", url).output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    };
    let url = |name: &str, mode: &str, root: &str| {
        let root = cluster.path(root).display().to_string();
        format!(
            "{}?sslmode={mode}&hostaddr=127.0.0.1&sslrootcert={root}",
            cluster.url.replace("127.0.0.1", name)
        )
    };
    assert_eq!(errors(&url("db.test", "verify-full", "own%20root.pem"), "move"), None);
    let by_address = url("127.0.0.1", "verify-ca", "own%20root.pem").replace("&hostaddr=127.0.0.1", "");
    assert_eq!(errors(&by_address, "verify"), None);
    for (url, cause) in [
        (url("other.test", "verify-full", "own%20root.pem"), "not valid for name"),
        (url("db.test", "verify-full", "other.pem"), "invalid peer certificate"),
        (url("other.test", "verify-ca", "other.pem"), "invalid peer certificate"),
        (url("db.test", "verify-full", "lost.pem"), "lost.pem"),
        (url("db.test", "verify", "other.pem"), "no sslmode `verify`"),
    ] {
        let said = errors(&url, "verify").unwrap_or_default();
        assert!(said.contains(cause), "{cause}: {said}");
    }

    // The system accepts its connections, and nobody reads them.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let silent = listener.local_addr().unwrap();
    let said = errors(&format!("postgres://aval@{silent}/aval?connect_timeout=1"), "verify").unwrap();
    assert!(said.contains("timed out after 1 s"), "{said}");
    let both = by_address.replace('@', &format!("@{silent},")) + "&connect_timeout=2";
    assert_eq!(errors(&both, "verify"), None);
}
