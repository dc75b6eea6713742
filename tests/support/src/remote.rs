//! A server of the site API on loopback, which can be told to misbehave.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    /// With its query, as it was sent.
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
    pub bytes: Bytes,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

pub enum Conduct {
    Serve,
    Delay(Duration),
    Reply(Response),
    Hang,
    /// Does what was asked, and never says so.
    ServeAndHang,
    /// First carries out a request that came earlier.
    ServeAfter(Seen),
}

pub fn reply(response: impl IntoResponse) -> Conduct {
    Conduct::Reply(response.into_response())
}

pub struct Site {
    pub records: Value,
    pub page_size: usize,
    /// It then ignores `If-Match` and the permit's status, as it always does `Idempotency-Key`.
    pub careless: bool,
    pub releases: usize,
    pub seen: Vec<Seen>,
    /// Requests whose client is still waiting.
    pub waiting: Arc<()>,
    conduct: Box<dyn FnMut(&Seen) -> Conduct + Send>,
}

pub struct Remote {
    pub url: String,
    site: Arc<Mutex<Site>>,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Remote {
    /// With the demo's records, two to a page, and a field that nobody declared.
    pub fn start() -> Self {
        let mut records = json!(aval_register::demo_site(chrono::Utc::now()).unwrap().0);
        for kind in ["employees", "exams", "permits"] {
            records[kind]
                .as_object_mut()
                .unwrap()
                .values_mut()
                .for_each(|record| record["notes"] = json!("PRIVATE-NOTES"));
        }
        let conduct = Box::new(|_: &Seen| Conduct::Serve);
        let site = Site {
            records,
            page_size: 2,
            careless: false,
            releases: 0,
            seen: Vec::new(),
            waiting: Arc::default(),
            conduct,
        };
        let (site, socket) =
            (Arc::new(Mutex::new(site)), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        let url = format!("http://{}", socket.local_addr().unwrap());
        let routes = Router::new().fallback(handle).with_state(Arc::clone(&site));
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        socket.set_nonblocking(true).unwrap();
        runtime
            .spawn(async { axum::serve(tokio::net::TcpListener::from_std(socket).unwrap(), routes).await });
        Self { url, site, runtime: Some(runtime) }
    }

    pub fn site(&self) -> std::sync::MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }

    /// From now on, for requests whose target has this in it. The others are served.
    pub fn on(&self, part: &'static str, mut conduct: impl FnMut(&Seen) -> Conduct + Send + 'static) {
        self.site().conduct =
            Box::new(move |seen| if seen.target.contains(part) { conduct(seen) } else { Conduct::Serve });
    }

    pub fn behave(&self) {
        self.on("", |_| Conduct::Serve);
    }

    pub fn seen(&self, part: &str) -> Vec<Seen> {
        self.site().seen.iter().filter(|seen| seen.target.contains(part)).cloned().collect()
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn handle(State(site): State<Arc<Mutex<Site>>>, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let bytes = axum::body::to_bytes(body, 1 << 20).await.unwrap_or_default();
    let seen = Seen {
        method: parts.method.to_string(),
        target: parts.uri.to_string(),
        headers: parts.headers,
        body: String::from_utf8_lossy(&bytes).into_owned(),
        bytes,
    };
    let (conduct, _waiting) = {
        let mut site = site.lock().unwrap();
        site.seen.push(seen.clone());
        let conduct = (site.conduct)(&seen);
        if matches!(conduct, Conduct::ServeAndHang) {
            site.serve(&seen);
        }
        (conduct, Arc::clone(&site.waiting))
    };
    match conduct {
        Conduct::Reply(response) => return response,
        Conduct::Hang | Conduct::ServeAndHang => std::future::pending().await,
        Conduct::Delay(time) => tokio::time::sleep(time).await,
        Conduct::ServeAfter(earlier) => _ = site.lock().unwrap().serve(&earlier),
        Conduct::Serve => {}
    }
    site.lock().unwrap().serve(&seen)
}

impl Site {
    pub fn serve(&mut self, seen: &Seen) -> Response {
        let url = url::Url::parse(&format!("http://site{}", seen.target)).unwrap();
        let parameter =
            |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
        let decoded = |step| percent_encoding::percent_decode_str(step).decode_utf8_lossy().into_owned();
        let steps: Vec<_> = url.path_segments().unwrap().map(decoded).collect();
        let all = |kind: &str| {
            let with_id = |(id, record): (&String, &Value)| {
                let mut record = record.clone();
                record["id"] = json!(id);
                record
            };
            self.records[kind].as_object().into_iter().flatten().map(with_id).collect::<Vec<_>>()
        };
        let mut items = match &steps.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [kind] => all(kind),
            [kind, id] => {
                let found = all(kind).into_iter().find(|record| record["id"] == *id);
                return found
                    .map_or(StatusCode::NOT_FOUND.into_response(), |record| Json(record).into_response());
            }
            ["permits", id, "release"] => return self.release(id, seen),
            ["permits", id, "suspend"] => {
                let permit = &mut self.records["permits"][id];
                (permit["id"], permit["status"]) = (json!(id), json!("SUSPENDED"));
                return Json(permit.clone()).into_response();
            }
            [owners, id, list] => {
                let owner = if *owners == "permits" { "permitId" } else { "employeeId" };
                all(&list.replace("-a", "A").replace("-t", "T"))
                    .into_iter()
                    .filter(|record| record[owner] == *id)
                    .collect()
            }
            _ => return StatusCode::NOT_FOUND.into_response(),
        };
        items.retain(|item| {
            parameter("status").is_none_or(|wanted| wanted.split(',').any(|status| item["status"] == status))
        });
        let from =
            parameter("cursor").map_or(0, |cursor| cursor.strip_prefix("a+b &c=").unwrap().parse().unwrap());
        let next = (from + self.page_size < items.len()).then(|| format!("a+b &c={}", from + self.page_size));
        Json(json!({ "items": items.iter().skip(from).take(self.page_size).collect::<Vec<_>>(), "next": next })).into_response()
    }

    fn release(&mut self, id: &str, seen: &Seen) -> Response {
        let permit = &mut self.records["permits"][id];
        let version = permit["version"].as_f64().unwrap() as i64;
        if !self.careless && seen.header("if-match") != format!("\"{version}\"") {
            return StatusCode::PRECONDITION_FAILED.into_response();
        }
        (permit["id"], permit["status"], permit["version"]) =
            (json!(id), json!("RELEASED"), json!(version + 1));
        self.releases += 1;
        Json(permit.clone()).into_response()
    }
}
