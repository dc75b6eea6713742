//! Puts notifications on the desktop, whatever window is in front.

use aval_protocol::AlertView;
use notify_rust::{Notification, Timeout};

/// As in `tauri.conf.json`.
#[cfg(any(windows, target_os = "macos"))]
const IDENTIFIER: &str = "app.aval.console";

/// Shows one of the watch's alerts, whoever is signed in.
pub fn alert(alert: &AlertView) {
    let permit = [alert.permit_id.as_str(), alert.permit_title.as_deref().unwrap_or_default()].join(" ");
    show(format!("{}: {}", alert.title, permit.trim()), &alert.message);
}

pub fn show(summary: String, body: &str) {
    let body = inert(body);
    // A desktop with no notifications can take long to say so, and the inbox has the alert anyway.
    tauri::async_runtime::spawn_blocking(move || {
        let mut notice = Notification::new();
        // Without the installed application's id, Windows and macOS show the notification as another program's.
        #[cfg(windows)]
        notice.app_id(IDENTIFIER);
        #[cfg(target_os = "macos")]
        let _ = notify_rust::set_application(IDENTIFIER);
        _ = notice.appname("Aval").summary(&summary).body(&body).timeout(Timeout::Never).show();
    });
}

/// Some desktops read markup in a notification's body.
fn inert(text: &str) -> String {
    text.replace('&', "＆").replace('<', "‹").replace('>', "›")
}
