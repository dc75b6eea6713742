//! Every route and every kind of call, by everyone. They are listed from the server's own OpenAPI document, which
//! also makes each sample and checks each answer, so one that is added changes the table.

use serde_json::{Map, Value, json};

use crate::support::Installation;
use crate::support::installation::PASSPHRASE;
use crate::support::server::Server;

const ROLES: [&str; 7] = ["officer", "approver", "auditor", "developer", "admin", "requester", "field"];
/// The demo's records that the samples ask for. None may reach nobody, or another tenant.
const PRIVATE: [&str; 4] = ["Troca de telhas", "TQ-12", "Bruno Tavares", "A-ROOF"];

struct Samples<'a> {
    document: &'a Value,
    /// By the name of a field.
    known: Value,
}

impl Samples<'_> {
    fn resolved<'a>(&'a self, schema: &'a Value) -> &'a Value {
        match schema["$ref"].as_str() {
            // The document cannot list the changes that only a bundle knows, so `requests` adds the shipped ones.
            Some("#/components/schemas/AnyChange") => &self.document["components"]["schemas"]["RecordChange"],
            path => path.map_or(schema, |path| self.document.pointer(&path[1..]).unwrap()),
        }
    }

    /// With only what is required.
    fn least(&self, name: &str, schema: &Value) -> Value {
        let schema = self.resolved(schema);
        if let Some(first) = schema["oneOf"].get(0) {
            return self.least(name, first);
        }
        match schema["type"].as_str().unwrap() {
            "object" => {
                let names = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
                names
                    .map(|name| (name.to_owned(), self.least(name, &schema["properties"][name])))
                    .collect::<Map<_, _>>()
                    .into()
            }
            "array" if name == "certifications" => json!([self.least("", &schema["items"])]),
            "array" => json!([]),
            "boolean" => json!(false),
            "integer" => json!(1),
            _ => [&schema["const"], &schema["enum"][0], &self.known[name], &json!("none")]
                .into_iter()
                .find(|it| !it.is_null())
                .unwrap()
                .clone(),
        }
    }

    /// One of each type, and of each type of what it holds.
    fn requests(&self) -> Vec<(String, Value)> {
        let mut all = Vec::new();
        for variant in self.document["components"]["schemas"]["Request"]["oneOf"].as_array().unwrap() {
            let request = self.least("", variant);
            let kind = request["type"].as_str().unwrap().to_owned();
            let fields = variant["properties"].as_object().unwrap().iter();
            let inner =
                fields.filter_map(|(name, field)| Some((name, self.resolved(field)["oneOf"].as_array()?)));
            match inner.clone().find(|(_, variants)| variants[0]["type"] == "object") {
                Some((field, variants)) => all.extend(variants.iter().map(|variant| {
                    let mut request = request.clone();
                    request[field] = self.least("", variant);
                    (format!("{kind} {}", request[field]["type"].as_str().unwrap()), request)
                })),
                None => all.push((kind, request)),
            }
        }
        for kind in [
            "exam.save",
            "exam.withdraw",
            "training.save",
            "training.withdraw",
            "asset.save",
            "asset.confirm",
            "asset.withdraw",
            "detector.save",
            "detector.withdraw",
            "checklist.save",
            "checklist.withdraw",
        ] {
            all.push((format!("change {kind}"), json!({ "type": "change", "change": { "type": kind } })));
        }
        all.sort_by_key(|(name, _)| (name == "signOut", name.clone()));
        all
    }
}

fn row(name: &str, cells: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    cells.into_iter().fold(format!("{name:33}"), |row, cell| format!("{row}{cell:12}")).trim_end().to_owned()
}

fn cell(answer: &Value) -> &str {
    match answer["value"]["code"].as_str().filter(|_| answer["type"] == "error") {
        None => "ok",
        Some("SIGNED_OUT") => "signed-out",
        Some("NOT_PERMITTED") => "forbidden",
        Some("AUTHENTICATION_FAILED") => "wrong",
        Some("NOT_FOUND") => "not-found",
        // Let in, and told that the sample makes no sense or that the records do not allow it.
        Some(
            "INVALID_INPUT"
            | "AMBIGUOUS"
            | "REFUSED"
            | "NOT_WAITING"
            | "SECOND_NEEDED"
            | "SEGREGATION_OF_DUTIES",
        ) => "let-in",
        Some(other) => panic!("{other}: {answer}"),
    }
}

async fn callers(server: &Server) -> Vec<(&'static str, Value)> {
    let (edu, mal) = (server.token("demo", "edu").await, server.token("north", "mal").await);
    let second = json!({ "type": "approver", "credentials": { "user": "ana", "passphrase": PASSPHRASE } });
    let mut all = vec![("nobody", Value::Null)];
    for role in ROLES {
        // The two that see only their own are on file, and WP-1001 and WP-1002 are not theirs.
        let number = match role {
            "requester" => "MONTEC/3",
            "field" => "EMP-106",
            other => other,
        };
        let account = json!({ "user": role, "name": role, "roles": [role], "employeeId": number, "passphrase": PASSPHRASE });
        server
            .call(role, Some(&edu), json!({ "type": "addAccount", "account": account, "second": second }))
            .await;
        all.push((role, server.session("demo", role).await));
    }
    let account = json!({ "user": "max", "name": "Max", "roles": ROLES, "employeeId": "M-2", "passphrase": PASSPHRASE });
    server.call("all", Some(&mal), json!({ "type": "addAccount", "account": account })).await;
    all.push(("max", server.session("north", "max").await));
    assert_eq!(all.last().unwrap().1["account"]["roles"].as_array().unwrap().len(), ROLES.len());
    all
}

#[tokio::test]
async fn every_route_answers_each_caller_as_the_table_says() {
    let aval = Installation::demo();
    let blocked = aval.by("ana", &["check", "WP-1007"]).exited(1);
    aval.add_site("north");
    let server = aval.serve_tls(&["--tenant", "demo,north"]);
    let (callers, document) = (
        callers(&server).await,
        server.get("/openapi.json").send().await.unwrap().json::<Value>().await.unwrap(),
    );
    let answers = jsonschema::validator_for(
        &json!({ "$ref": "#/components/schemas/Response", "components": document["components"] }),
    )
    .unwrap();

    let mut table = vec![row("", ["nobody"].iter().chain(&ROLES).chain(&["other tenant"]))];
    for (path, item) in document["paths"].as_object().unwrap().iter().chain([(&"/".to_owned(), &json!({}))]) {
        let mut cells = Vec::new();
        for (_, session) in &callers {
            let token = session["token"].as_str();
            cells.push(if item["post"].is_null() {
                token
                    .into_iter()
                    .fold(server.get(path), |get, token| get.bearer_auth(token))
                    .send()
                    .await
                    .unwrap()
                    .status()
                    .as_str()
                    .to_owned()
            } else {
                let reply =
                    server.post(path, "who", token, json!({ "type": "session" })).send().await.unwrap();
                cell(&reply.json().await.unwrap()).to_owned()
            });
        }
        table.push(row(path, cells));
    }

    let demo_head =
        || aval.database().query_row("SELECT max(seq) FROM entries", [], |row| row.get::<_, u64>(0)).unwrap();
    let mut rows: Vec<(String, Vec<String>)> = Vec::new();
    for (user, session) in &callers {
        let known = json!({
            "execution": blocked["executionId"], "permit": "WP-1001", "id": "WP-1002", "tenant": "demo", "data": "",
            "user": user, "passphrase": PASSPHRASE, "current": PASSPHRASE, "bundle": blocked["bundle"], "text": "release WP-1007",
            "task": blocked["tasks"][0]["taskId"],
        });
        let is_stranger = ["nobody", "max"].contains(user);
        for (index, (name, mut request)) in
            (Samples { document: &document, known }).requests().into_iter().enumerate()
        {
            match name.as_str() {
                // Anyone may do these to themselves.
                "endSignIns" | "resetAccount" | "changeAccount" | "linkAccount" => {
                    request["user"] = json!("dora")
                }
                "signIn" => request["tenant"] = json!("demo"),
                "person" => request["id"] = json!("EMP-002"),
                "check" => request["permit"] = json!("WP-1007"),
                "things" => request["kind"] = json!("assets"),
                _ => {}
            }
            let (token, before) =
                (session[if name == "doorbell" { "doorbell" } else { "token" }].as_str(), demo_head());
            let answer: Value = server
                .post("/api", &index.to_string(), token, request)
                .send()
                .await
                .unwrap()
                .json()
                .await
                .unwrap();
            assert_eq!(answers.validate(&answer).map_err(|error| error.to_string()), Ok(()), "{name}");
            if is_stranger && !["sites", "signIn", "recover"].contains(&name.as_str()) {
                // The shipped bundle's cases are on the same invented site.
                let is_bundle = ["bundle", "release", "propose", "moveBundle", "simulate"]
                    .contains(&name.split(' ').next().unwrap());
                let told = answer.to_string();
                assert!(
                    is_bundle || !PRIVATE.iter().any(|private| told.contains(private)),
                    "{user}, {name}: {told}"
                );
                assert_eq!(demo_head(), before, "{user}, {name}");
            }
            rows.extend((index == rows.len()).then(|| (name, Vec::new())));
            rows[index].1.push(cell(&answer).to_owned());
        }
    }
    table.extend(rows.iter().map(|(name, cells)| row(name, cells)));
    insta::assert_snapshot!("who_may_call_what", table.join("\n"));
}
