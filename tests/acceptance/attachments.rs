//! Files attached to records.

use aval_engine::Hash;
use serde_json::{Value, json};

use crate::support::decrypting::without_a_key;
use crate::support::desk::{Desk, PDF, attach, demo_desk, says};
use crate::support::{Installation, fixture};

fn permit() -> Value {
    json!({ "kind": "permits", "owner": "WP-1001" })
}

async fn upload(desk: &Desk, request: Value) -> Value {
    let id = Hash::of(request.to_string().as_bytes()).to_string();
    let reply = desk.server.post("/api/files", &id[..32], Some(&desk.token), request).send().await.unwrap();
    reply.json::<Value>().await.unwrap()["value"].take()
}

#[tokio::test]
async fn a_file_is_hashed_into_the_journal_encrypted_and_restored_with_the_rest() {
    let (aval, desk) = demo_desk().await;
    let id = upload(&desk, attach(permit(), "../plan.html", PDF)).await["id"].take();
    let listed = desk.ask(json!({ "type": "attachments", "of": "permit", "owner": "WP-1001" })).await;
    let name = listed[0]["name"].as_str().unwrap();
    assert!(name.ends_with(".pdf") && !name.contains('/'), "{name}");
    let sealed = "SELECT count(*) FROM sealed WHERE instr(body, ?)";
    assert_eq!(aval.database().query_row(sealed, [Hash::of(PDF).to_string()], |row| row.get(0)), Ok(1));
    says(desk.timeline("WP-1001").await, name);

    let backup = aval.path("site.avalbackup").display().to_string();
    aval.by("edu", &["backup", &backup]).exited(0);
    for file in [aval.store().display().to_string(), backup.clone()] {
        assert!(!without_a_key(&file).contains("only this file"), "{file}");
    }
    let other = Installation::empty();
    other.by("edu", &["restore", &backup]).exited(0);
    other.run(&["audit", "verify", "--deep"]).exited(0);
    let wanted = json!({ "type": "attachment", "id": id });
    assert_eq!(Desk::of(&other, "dora").await.export(wanted.clone()).await, PDF);

    desk.change("attachment.withdraw", json!({ "id": id, "reason": "The wrong plan" })).await;
    assert_eq!(desk.try_to(json!({ "type": "export", "what": wanted })).await["code"], "NOT_FOUND");
}

#[tokio::test]
async fn only_a_pdf_png_or_jpeg_of_up_to_20_mb_is_taken_whatever_it_is_called() {
    let (_aval, desk) = demo_desk().await;
    for page in [&b"<html><script>1</script>"[..], b"<svg xmlns='http://www.w3.org/2000/svg'/>", b""] {
        says(upload(&desk, attach(permit(), "photo.png", page)).await, "not a PDF, a PNG or a JPEG");
    }
    let mut large = PDF.to_vec();
    large.resize(20 * 1024 * 1024 + 1, b' ');
    says(upload(&desk, attach(permit(), "large.pdf", &large)).await, "20 MB");
    let nowhere = json!({ "kind": "permits", "owner": "WP-9999" });
    assert_eq!(upload(&desk, attach(nowhere, "plan.pdf", PDF)).await["code"], "NOT_FOUND");
    assert_eq!(
        desk.ask(json!({ "type": "attachments", "of": "permit", "owner": "WP-1001" })).await,
        json!([])
    );
}

#[tokio::test]
async fn a_file_on_an_exam_is_health_data() {
    let (_aval, desk) = demo_desk().await;
    let exam = desk.ask(json!({ "type": "person", "id": "EMP-105" })).await["exams"][0]["id"].take();
    let to = json!({ "kind": "exams", "owner": "EMP-105", "record": exam });
    let id = upload(&desk, attach(to, "Hypertension.pdf", PDF)).await["id"].take();
    let (dora, wanted) =
        (desk.beside("dora").await, json!({ "type": "attachment", "id": id, "person": "EMP-105" }));
    let showings = async || dora.ask(json!({ "type": "activity" })).await["lines"].as_array().unwrap().len();

    let unnamed = json!({ "type": "export", "what": { "type": "attachment", "id": id } });
    assert_eq!(dora.try_to(unnamed).await["code"], "INVALID_INPUT");
    let before = showings().await;
    assert_eq!(dora.export(wanted.clone()).await, PDF);
    assert_eq!(showings().await, before + 1);
    for user in ["davi", "rita", "edu"] {
        let other = desk.beside(user).await;
        assert!(
            other.try_to(json!({ "type": "export", "what": wanted })).await["code"].is_string(),
            "{user}"
        );
        let listed = other.try_to(json!({ "type": "attachments", "of": "person", "owner": "EMP-105" })).await;
        assert!(!listed.to_string().contains("Hypertension"), "{user}");
    }
}

#[test]
fn a_file_in_a_backup_of_format_2_still_reads() {
    let aval = Installation::empty();
    aval.by("edu", &["restore", &fixture("formats/2/site.avalbackup")]).exited(0);
    let attached = aval.by("dora", &["attachment", "list", "exams", "EMP-101"]).lines();
    let (id, out) = (attached[0]["id"].as_str().unwrap(), aval.path("aso.pdf").display().to_string());
    aval.by("dora", &["attachment", "save", id, "--out", &out, "--person", "EMP-101"]).exited(0);
    assert_eq!(std::fs::read_to_string(out).unwrap(), "%PDF-1.7\n");
}
