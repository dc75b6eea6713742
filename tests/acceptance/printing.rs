//! The permit on paper, and as a signed PDF.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::packs::text_of;
use crate::support::desk::{Desk, demo_desk, gas_test, says};
use crate::support::{Installation, Ran};

fn print(aval: &Installation, args: &[&str]) -> String {
    let path = aval.path("permit.pdf");
    aval.by("ana", &[&["print", "--out", path.to_str().unwrap()], args].concat()).exited(0);
    text_of(&path)
}

fn code_on(pdf: &Path) -> String {
    Command::new("pdftoppm").args(["-r", "130", "-singlefile"]).args([pdf, pdf]).status().unwrap();
    let read = Ran::of(Command::new("zbarimg").args(["-q", "--raw"]).arg(pdf.with_extension("pdf.ppm")));
    read.stdout.trim().to_owned()
}

/// What NR-33 33.5.6 and its Annex II ask of a PET.
const REQUIRED: [(&str, &[&str]); 14] = [
    ("title", &["Confined space entry and work permit (PET), NR-33", "WP-1002"]),
    ("organisation", &["Organisation Terminal Serra Azul"]),
    ("space", &["The space", "TQ-12", "Tanque de diesel", "EC-01", "Parque de tanques"]),
    ("purpose", &["Purpose Inspeção interna do TQ-12"]),
    ("hazards and controls", &["Atmosfera tóxica ou sem oxigênio", "Ventilação forçada e monitor contínuo"]),
    ("isolations", &["Energy isolations", "TQ-12-IN verified Lúcia Magalhães João Conceição", "TQ-12-OUT"]),
    ("found at entry", &["Other hazards found at entry", "Sludge on the rungs, washed off"]),
    ("limits", &["(19.5 to 23)", "(under 10)", "(at most 8)", "(at most 39)"]),
    ("readings", &["20.9 1.5 2.5 7 João Conceição DG-01"]),
    ("checklist", &["Checklist Item Answer", "Yes"]),
    (
        "people",
        &[
            "Paulo D'Ávila EMP-103 worker",
            "Márcia Araújo EMP-102 attendant",
            "João Conceição EMP-101 supervisor",
        ],
    ),
    ("rescue", &["Corpo de Bombeiros", "Emergency phones 193"]),
    ("issue and closing", &["Issued ", "Closed "]),
    ("signatures", &["Bruno Tavares", "Approves the release", "Signature Supervisor Attendant"]),
];

#[tokio::test]
async fn a_pet_has_every_required_field_in_both_copies_and_a_closed_one_is_the_whole_record() {
    let (aval, desk) = demo_desk().await;
    let id = json!({ "id": "WP-1002" });
    says(print(&aval, &["WP-1002"]), "REQUESTED: it permits no work");
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({ "lel": 1.5, "h2s": 2.5, "co": 7 })))
        .await;
    let execution = desk.release("WP-1002").await["executionId"].take();
    let accept = json!({ "id": "WP-1002", "by": "EMP-101", "noticed": "Sludge on the rungs, washed off" });
    desk.change("workPermit.accept", accept).await;

    let has_it_all = |text: &str| {
        for (field, words) in REQUIRED {
            words.iter().for_each(|words| assert!(text.contains(words), "{field}: no “{words}” in: {text}"));
        }
        assert!(!text.contains("Fit to") && !text.contains("column.") && !text.contains("paper."), "{text}");
    };
    let posted = print(&aval, &["WP-1002"]);
    let (supervisors, attendants) = posted.split_once("Terminal Serra Azul · Attendant's copy").unwrap();
    says(supervisors, "Entry supervisor's copy");
    for copy in [supervisors, attendants] {
        has_it_all(copy);
        for words in ["Released for", "Retests", "Entries and exits", "Closed ____/", "Not covered", "DEMO"] {
            says(copy, words);
        }
    }
    let code = code_on(&aval.path("permit.pdf"));
    let hash = code.strip_prefix(&format!("aval:demo:{}:", execution.as_str().unwrap())).unwrap();
    aval.run(&["audit", "verify", "--head", hash]).exited(0);
    says(print(&aval, &["WP-1002", "--address", "https://aval.example/any?where"]), hash);
    assert_eq!(code_on(&aval.path("permit.pdf")), "https://aval.example/#/job/WP-1002?site=demo");
    let portuguese = print(&aval, &["WP-1002", "--lang", "pt-BR"]);
    for words in ["Permissão de Entrada e Trabalho (PET)", "Via do vigia", "Aprova a liberação", "20,9"] {
        says(&portuguese, words);
    }
    says(print(&aval, &[]), "Aval has checked none of this");

    let paulo = |direction| json!({ "permitId": "WP-1002", "employeeId": "EMP-103", "direction": direction });
    let lock = |on| json!({ "permitId": "WP-1002", "employeeId": "EMP-103", "on": on });
    desk.change("lock.record", lock(true)).await;
    desk.change("entry.record", paulo("IN")).await;
    desk.change("gasTest.record", gas_test("WP-1002", "bottom", json!({ "h2s": 40 }))).await;
    let stopped = print(&aval, &["WP-1002"]);
    for words in ["SUSPENDED: it permits no work", "Inside: Paulo D'Ávila", "40 OUTSIDE"] {
        says(&stopped, words);
    }
    assert!(!stopped.contains("Released for") && !stopped.contains("Checks at its last release"));

    desk.change("entry.record", paulo("OUT")).await;
    desk.change("workPermit.handBack", json!({ "id": "WP-1002", "complete": true })).await;
    desk.change("lock.record", lock(false)).await;
    desk.change("workPermit.close", id).await;
    let removed = json!({ "permitId": "WP-1002", "point": "TQ-12-OUT", "state": "REMOVED" });
    desk.change("isolation.save", json!({ "isolation": removed })).await;
    let handover = aval.path("handover.pdf");
    aval.by("ana", &["handover", "--out", handover.to_str().unwrap()]).exited(0);
    assert_eq!(["TQ-12-IN", "TQ-12-OUT"].map(|point| text_of(&handover).contains(point)), [true, false]);
    let kept = print(&aval, &["WP-1002"]);
    says(&kept, "TQ-12-OUT removed Lúcia Magalhães João Conceição");
    has_it_all(&kept);
    for words in ["CLOSED: it permits no work", "40 OUTSIDE", "The work is complete.", "took their lock off"]
    {
        says(&kept, words);
    }
    let stay = kept.split_once("Came out Remarks Paulo D'Ávila ").unwrap().1.split(' ').take(4);
    assert_eq!(Vec::from_iter(stay.map(|word| word.contains(':'))), [false, true, false, true]);
    assert!(!kept.contains("____/") && !kept.contains("copy"), "{kept}");
}

#[tokio::test]
async fn a_crew_of_forty_is_named_in_full_in_each_copy() {
    let (aval, desk) = demo_desk().await;
    let name = |number| format!("Maria Aparecida Nunes {number}");
    let rows = (500..537).map(|number| format!("{number},{},Active\n", name(number)));
    desk.import(
        "employees",
        &["Id,Name,Status\n".to_owned()].into_iter().chain(rows).collect::<String>(),
        json!({}),
    )
    .await;
    let mut permit = desk.permit("WP-1002").await;
    let more = (500..537).map(|number| json!({ "employeeId": number.to_string(), "role": "WORKER" }));
    permit["crew"].as_array_mut().unwrap().extend(more);
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    let text = print(&aval, &["WP-1002"]);
    (500..537).for_each(|number| assert_eq!(text.matches(&name(number)).count(), 2, "{number}"));
}

fn openssl(aval: &Installation, words: &str) -> Ran {
    Ran::of(Command::new("openssl").current_dir(aval.path("")).args(words.split(' ')))
}

/// A PKCS #12 file from the authority in `ca.pem`, whose password is `sésamo`.
fn issue(aval: &Installation, name: &str, request: &str, export: &str) -> String {
    for words in [
        format!(
            "req -x509 -nodes -days 2 -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key \
             -subj /CN=ANA:52998224725 -addext basicConstraints=CA:FALSE {request}"
        ),
        format!("pkcs12 -export -inkey own.key -in own.pem -out {name} -passout pass:sésamo {export}"),
    ] {
        let ran = openssl(aval, &words);
        assert_eq!(ran.status, 0, "{ran:?}");
    }
    aval.path(name).display().to_string()
}

/// Whether OpenSSL finds that the authority's subject signed every byte outside the signature.
fn verifies(aval: &Installation, pdf: &[u8], authority: &str) -> bool {
    let range = pdf.windows(11).rposition(|it| it == b"/ByteRange[").unwrap();
    let range =
        String::from_utf8_lossy(pdf[range + 11..].split(|byte| *byte == b']').next().unwrap()).into_owned();
    let numbers = Vec::from_iter(range.split_whitespace().map(|it| it.parse::<usize>().unwrap()));
    let [0, from, to, rest] = numbers[..] else { panic!("{range}") };
    assert_eq!(to + rest, pdf.len());
    std::fs::write(aval.path("content"), [&pdf[..from], &pdf[to..]].concat()).unwrap();
    std::fs::write(aval.path("signature"), hex::decode(&pdf[from + 1..to - 1]).unwrap()).unwrap();
    let words =
        "cms -verify -cades -binary -inform DER -in signature -content content -out seen -purpose any";
    openssl(aval, &format!("{words} -CAfile {authority}")).status == 0
}

#[tokio::test]
async fn a_signed_permit_passes_two_other_validators_and_a_changed_one_does_not() {
    const RSA: &str = "-newkey rsa:2048 -addext keyUsage=digitalSignature,nonRepudiation";
    let aval = Installation::demo();
    Desk::of(&aval, "ana").await.release("WP-1004").await;
    for name in ["ca", "stranger"] {
        let words = format!(
            "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout {name}.key -out {name}.pem -subj /CN={name}"
        );
        assert_eq!(openssl(&aval, &words).status, 0);
    }
    let path = aval.path("signed.pdf");
    let sign = |file: &str, password: &str| {
        let args =
            ["print", "WP-1004", "--certificate", file, "--out", path.to_str().unwrap(), "--as", "ana"];
        Ran::of(aval.command(&args).env("AVAL_CERTIFICATE_PASSWORD", password))
    };
    // Many issuers still use the older ciphers.
    for export in ["-certfile ca.pem", "-legacy"] {
        sign(&issue(&aval, "own.pfx", RSA, export), "sésamo").exited(0);
        let report = Ran::of(Command::new("pdfsig").arg("-nocert").arg(&path)).stdout;
        for words in ["ETSI.CAdES.detached", "Total document signed", "Signature is Valid"] {
            says(&report, words);
        }
        let mut pdf = std::fs::read(&path).unwrap();
        assert!(verifies(&aval, &pdf, "ca.pem") && !verifies(&aval, &pdf, "stranger.pem"));
        pdf[2000] ^= 1;
        assert!(!verifies(&aval, &pdf, "ca.pem"));
    }
    let text = text_of(&path);
    assert!(text.contains("Signed digitally by ANA") && !text.contains("52998224725"), "{text}");

    std::fs::remove_file(&path).unwrap();
    let own = aval.path("own.pfx").display().to_string();
    for (file, password, words) in [
        (own, "sesamo", "password is wrong"),
        (aval.path("ca.pem").display().to_string(), "sésamo", "not a PKCS #12"),
        (issue(&aval, "keyless.pfx", RSA, "-nokeys"), "sésamo", "private key"),
        (issue(&aval, "short.pfx", "-newkey rsa:1024", "-nomaciter"), "sésamo", "2048 bits"),
        (
            issue(&aval, "other.pfx", "-newkey rsa:2048 -addext keyUsage=keyEncipherment", "-nomaciter"),
            "sésamo",
            "not for signing",
        ),
    ] {
        says(sign(&file, password).failed(2, "INVALID_INPUT"), words);
    }
    assert!(!path.exists());
}
