//! The plant's sheets as people really keep them: no point, due date or classification is lost without a word.

use chrono::Days;
use serde_json::{Value, json};

use crate::plant::thing;
use crate::support::desk::{Desk, demo_desk, says};
use crate::support::health::day;

const PUMP: &str = "Tag;Nome;Área;Espaço confinado";

async fn points(desk: &Desk, tag: &str) -> Value {
    thing(desk, "assets", tag).await["isolationPoints"].take()
}

#[tokio::test]
async fn points_are_gathered_from_every_column_that_holds_them() {
    let (_aval, desk) = demo_desk().await;
    let numbered = format!("{PUMP};Ponto de isolamento;Ponto de isolamento 2\nB-1;Bomba;Pátio;não;V-1;V-2\n");
    desk.import("assets", &numbered, json!({})).await;
    assert_eq!(points(&desk, "B-1").await, json!(["V-1", "V-2"]));

    for (tag, header) in [("B-2", "Raquetes"), ("B-3", "")] {
        let sheet =
            format!("{PUMP};Pontos de isolamento;{header};Perigos\n{tag};Bomba;Pátio;não;V-1;RQ-3;Ruído\n");
        says(&desk.import("assets", &sheet, json!({})).await["question"], "Column F");
        assert_eq!(thing(&desk, "assets", tag).await, Value::Null);
        desk.import("assets", &sheet, json!({ "columns": { "F": "isolationPoints" } })).await;
        assert_eq!(points(&desk, tag).await, json!(["V-1", "RQ-3"]));
    }
}

#[tokio::test]
async fn several_points_are_never_taken_for_one() {
    let (_aval, desk) = demo_desk().await;
    let sheet = |cell: &str| {
        format!(
            "{PUMP};Pontos de bloqueio;Perigos;Produto\nB-1;Bomba;Pátio;não;\"{cell}\";Incêndio/explosão;Diesel\n"
        )
    };
    for cell in [
        "topo/meio/fundo",
        "topo, meio e fundo",
        "V-1 + V-2",
        "V-1 V-2",
        "V-1 a V-4",
        "Válvulas (V-1, V-2)",
        "?",
    ] {
        says(&desk.import("assets", &sheet(cell), json!({})).await["problems"], "not plainly one point");
        assert_eq!(thing(&desk, "assets", "B-1").await, Value::Null, "{cell}");
    }
    let plain = "Disjuntor (CCM-1/G4, gaveta 2), dreno a 1,5 m; Válvula XV-1 do TQ-9\n101,102";
    desk.import("assets", &sheet(plain), json!({})).await;
    assert_eq!(
        points(&desk, "B-1").await,
        json!(["Disjuntor (CCM-1/G4, gaveta 2)", "dreno a 1,5 m", "Válvula XV-1 do TQ-9", "101", "102"])
    );

    // A pump holds a product too.
    let silent = "Tag;Nome;Área;Produto\nB-2;Bomba;Pátio;Diesel\n";
    says(&desk.import("assets", silent, json!({})).await["problems"], "Confined space");
}

#[tokio::test]
async fn a_detector_is_as_its_latest_calibration_left_it() {
    let (_aval, desk) = demo_desk().await;
    let import = async |rows: String| {
        let sheet = format!("Nº de série;Gases;Última calibração;Próx. calibração;Obs\n{rows}\n");
        let report = desk.import("detectors", &sheet, json!({})).await;
        let own = thing(&desk, "detectors", "D-1").await;
        (json!([own["gases"], own["calibratedOn"], own["dueOn"]]), report)
    };
    let (old, new, due) = (day(200), day(100), day(100) + Days::new(90));
    let latest = json!([["o2", "lel"], new, due]);
    let older = format!("D-1;O2, LEL, H2S;{old};{new};");
    assert_eq!(import(format!("{older}\nD-1;O2, LEL;{new};{due};\n{older}")).await.0, latest);
    assert_eq!(import(older).await.0, latest);
    assert_eq!(import(format!("D-1;O2, LEL;{};;", day(1))).await.0, json!([["o2", "lel"], day(1), null]));

    let (own, report) = import(format!("D-1;O2, LEL;{};;Não usar", day(1))).await;
    says(&report["problems"], "Obs");
    assert_eq!(own[1], Value::Null);
}

#[tokio::test]
async fn an_areas_zone_is_asked_about() {
    let (_aval, desk) = demo_desk().await;
    says(
        &desk.import("areas", "Área;Zona ATEX\nTancagem;Zona 1\n", json!({})).await["question"],
        "Zona ATEX",
    );
    let report = desk.import("areas", "Área;Classificação\nTancagem;Zona 1\n", json!({})).await;
    assert_eq!(report["added"], 0);
    says(&report["values"], "Zona 1");
}

#[tokio::test]
async fn the_command_line_lists_the_plant_and_confirms_what_it_listed() {
    let (aval, desk) = demo_desk().await;
    desk.import("assets", &format!("{PUMP};Bloqueios\nB-1;Bomba;Pátio;não;V-1\n"), json!({})).await;
    let listed = aval.by("bruno", &["plant", "assets", "B-1"]).lines().remove(0);
    assert_eq!(listed["isolationPoints"], json!(["V-1"]));
    let confirm = json!({ "type": "asset.confirm", "id": "B-1", "was": listed });
    aval.by("bruno", &["change", &confirm.to_string()]).exited(0);
    assert_eq!(thing(&desk, "assets", "B-1").await["confirmedBy"], "EMP-002");
}
