//! The plant's register: its assets, detectors and areas, and who must sign for them.

use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{Desk, demo_desk, gas_test, says};
use crate::support::health::day;

pub async fn thing(desk: &Desk, kind: &str, tag: &str) -> Value {
    desk.ask(json!({ "type": "things", "kind": kind, "tags": [tag] })).await["rows"][0].clone()
}

async fn area(desk: &Desk, name: &str) -> Option<Value> {
    let all = desk.ask(json!({ "type": "areas" })).await;
    all.as_array().unwrap().iter().find(|it| it["name"] == name).cloned()
}

#[tokio::test]
async fn an_asset_has_one_record_and_any_change_takes_its_confirmation_away() {
    let (_aval, desk) = demo_desk().await;
    let twin = json!({ "id": "tq 12", "name": "Tank", "areaId": "A-TANKS", "confinedSpace": false });
    desk.cannot("asset.save", json!({ "asset": twin, "new": true }), "TQ-12").await;

    let was = thing(&desk, "assets", "tq12").await;
    let mut fewer = was.clone();
    fewer["isolationPoints"] = json!(["TQ-12-IN"]);
    desk.change("asset.save", json!({ "asset": fewer, "was": was })).await;
    assert_eq!(desk.check("WP-1002").await["state"], "WAITING_REVIEW");

    let (bruno, now) = (desk.beside("bruno").await, thing(&desk, "assets", "TQ-12").await);
    bruno.cannot("asset.confirm", json!({ "id": "TQ-12", "was": was }), "CHANGED").await;
    desk.beside("rita")
        .await
        .cannot("asset.confirm", json!({ "id": "TQ-12", "was": now }), "NOT_PERMITTED")
        .await;
    bruno.change("asset.confirm", json!({ "id": "TQ-12", "was": now })).await;
    assert_eq!(desk.check("WP-1002").await["state"], "WAITING_APPROVAL");
}

#[tokio::test]
async fn work_stops_when_its_tank_gains_an_inlet_or_its_detector_is_withdrawn() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    desk.release("WP-1003").await;
    let mut tank = thing(&desk, "assets", "TQ-12").await;
    tank["isolationPoints"] = json!(["TQ-12-IN", "TQ-12-OUT", "TQ-12-STEAM"]);
    assert_eq!(desk.stops("asset.save", json!({ "asset": tank })).await, json!(["WP-1002"]));
    assert_eq!(
        desk.stops("detector.withdraw", json!({ "id": "DG-01", "reason": "Dropped" })).await,
        json!(["WP-1003"])
    );
}

#[tokio::test]
async fn the_plant_is_imported_from_sheets_as_people_keep_them() {
    let (_aval, desk) = demo_desk().await;
    let place = area(&desk, "Ilha de carregamento").await.unwrap();
    let spaces = "Tag;Nome;Área;Pontos de bloqueio;Pontos de amostragem;Volume\nV-7;Vaso;Ilha de carregamento;\"V7-E, V7-S\";topo;12,5\nV-8;Vaso;Atlântida;V8-E;topo;3\n";
    let report = desk.import("confinedSpaces", spaces, json!({})).await;
    says(&report["problems"], "Atlântida");
    let vessel = thing(&desk, "confinedSpaces", "V-7").await;
    assert_eq!(
        json!([vessel["areaId"], vessel["isolationPoints"], vessel["volume"], vessel["confirmedBy"]]),
        json!([place["id"], ["V7-E", "V7-S"], 12.5, null])
    );
    assert_eq!(thing(&desk, "assets", "V-8").await, Value::Null);

    desk.import(
        "assets",
        "Tag,Name,Area,Confined space\nV-7,Vessel,A-LOAD,no\nP-9,Pump,A-LOAD,no\n",
        json!({}),
    )
    .await;
    assert_eq!(
        thing(&desk, "assets", "V-7").await["confinedSpace"],
        true,
        "a sheet took back a confined space"
    );
    assert_eq!(thing(&desk, "assets", "P-9").await["confinedSpace"], false);

    let detectors = format!(
        "Número de série;Modelo;Gases;Calibração\nSN-5;Multigás;O2, LEL, H2S, CO;{}\n",
        day(3).format("%d/%m/%Y")
    );
    desk.import("detectors", &detectors, json!({})).await;
    desk.change("gasTest.record", gas_test("WP-1003", "work face", json!({ "detectorId": "sn 5" }))).await;
    desk.release("WP-1003").await;
}

#[tokio::test]
async fn an_area_never_loses_its_classification_or_authority_by_omission() {
    let (_aval, desk) = demo_desk().await;
    desk.change("area.save", json!({ "area": { "id": "A-LOAD", "name": "Loading", "adjacent": [] } })).await;
    let kept = area(&desk, "Loading").await.unwrap();
    assert_eq!(json!([kept["classified"], kept["authorities"]]), json!([true, ["EMP-003"]]));

    let sheet = "Área,Classificada,Autoridade\nJetty,sim,Nobody Known\nFlare,sim,EMP-002\n";
    says(&desk.import("areas", sheet, json!({})).await["problems"], "Nobody Known");
    assert_eq!(area(&desk, "Jetty").await, None);
    assert_eq!(area(&desk, "Flare").await.unwrap()["authorities"], json!(["EMP-002"]));
}

#[tokio::test]
async fn both_permits_of_a_managed_clash_show_its_controls_and_the_areas_authority_signs() {
    let (_aval, desk) = demo_desk().await;
    let trench = desk.check("WP-1010").await;
    says(desk.sign(&trench, "APPROVE", "bruno").await, "the area's authority");
    assert_eq!(desk.sign(&trench, "APPROVE", "carla").await["state"], "COMPLETED");

    let mut pump = desk.permit("WP-1006").await;
    json_patch::merge(&mut pump, &json!({ "work": ["GENERAL"], "assetIds": [], "areaId": "A-YARD" }));
    desk.change("area.save", json!({ "area": { "id": "A-YARD", "name": "Yard", "adjacent": ["A-LOAD"] } }))
        .await;
    desk.change("workPermit.save", json!({ "permit": pump })).await;
    desk.approve_analysis("WP-1006").await;
    assert_eq!(desk.check("WP-1006").await["state"], "WAITING_REVIEW");
    desk.release("WP-1006").await;
    for (permit, other) in [("WP-1006", "WP-1010"), ("WP-1010", "WP-1006")] {
        let file = desk.file(permit).await;
        says(&file["notices"], other);
        says(&file["notices"], "Looked into");
        assert_eq!(file["now"]["clear"], true, "{}", file["now"]);
    }
}

#[tokio::test]
async fn an_upgraded_sites_free_text_assets_are_offered_as_its_first_register() {
    let (_aval, desk) = demo_desk().await;
    let mut permit = desk.permit("WP-1004").await;
    permit["assetIds"] = json!(["QD-9"]);
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    let offered = desk.ask(json!({ "type": "unlistedAssets" })).await["rows"].take();
    assert_eq!(
        json!([offered[0]["id"], offered[0]["isolationPoints"], offered[1]]),
        json!(["QD-9", ["QD-3-MAIN"], null])
    );

    let sheet = desk.export(json!({ "type": "unlistedAssets", "format": "csv" })).await;
    let sheet = String::from_utf8(sheet).unwrap();
    let report = desk.import("assets", &sheet, json!({})).await;
    says(&report["problems"], "Name");
    let mut asset = offered[0].clone();
    json_patch::merge(&mut asset, &json!({ "name": "Panel 9", "confinedSpace": false }));
    desk.change("asset.save", json!({ "asset": asset, "new": true })).await;
    assert_eq!(desk.ask(json!({ "type": "unlistedAssets" })).await["total"], 0);
}

#[tokio::test]
async fn a_permit_kept_elsewhere_is_released_on_what_the_register_adds_to_it() {
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    let test = desk.file("WP-1003").await["gasTests"][0]["id"].take();
    let add = |detector| json!({ "kind": "gasTests", "id": test, "permitId": "WP-1003", "fields": { "detectorId": detector } });
    desk.change("record.supplement", add("DG-02")).await;
    assert_eq!(
        desk.file("WP-1003").await["gasTests"][0]["detectorId"],
        "DG-01",
        "the other system's word stands"
    );

    remote.site().records["gasTests"][test.as_str().unwrap()].as_object_mut().unwrap().remove("detectorId");
    says(&desk.check("WP-1003").await["findings"], "calibration");
    desk.change("record.supplement", add("DG-01")).await;
    desk.release("WP-1003").await;
    let reading = json!({ "kind": "gasTests", "id": test, "permitId": "WP-1003", "fields": { "lel": 0 } });
    desk.cannot("record.supplement", reading, "INVALID_INPUT").await;
}
