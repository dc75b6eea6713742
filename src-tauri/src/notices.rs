//! Puts notifications on the desktop, whatever window is in front.

use aval_protocol::AlertView;
use notify_rust::{Notification, Timeout};
use std::collections::VecDeque;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// As in `tauri.conf.json`.
#[cfg(any(windows, target_os = "macos"))]
const IDENTIFIER: &str = "app.aval.console";

const MOST_KEPT: usize = 100;

struct Notice {
    summary: String,
    body: String,
    is_urgent: bool,
}

/// Shows one of the watch's alerts, whoever is signed in.
pub fn alert(alert: &AlertView) {
    let permit = [alert.permit_id.as_str(), alert.permit_title.as_deref().unwrap_or_default()].join(" ");
    post(Notice {
        summary: format!("{}: {}", alert.title, permit.trim()),
        body: inert(&alert.message),
        is_urgent: true,
    });
}

pub fn show(summary: String, body: &str) {
    post(Notice { summary, body: inert(body), is_urgent: false });
}

/// A desktop with no notifications can take long to say so, so they have a thread of their own.
fn post(notice: Notice) {
    static QUEUE: LazyLock<SyncSender<Notice>> = LazyLock::new(|| {
        let (queue, notices) = sync_channel(MOST_KEPT);
        std::thread::spawn(move || keep_showing(notices));
        queue
    });
    // If the queue is full, the inbox still has the alert.
    _ = QUEUE.try_send(notice);
}

/// GNOME removes a notification when the connection that sent it closes, and its handle holds that connection.
fn keep_showing(notices: Receiver<Notice>) {
    let mut kept = [VecDeque::new(), VecDeque::new()];
    for Notice { summary, body, is_urgent } in notices {
        let mut notice = Notification::new();
        // Without the installed application's id, Windows and macOS show the notification as another program's.
        #[cfg(windows)]
        notice.app_id(IDENTIFIER);
        #[cfg(target_os = "macos")]
        let _ = notify_rust::set_application(IDENTIFIER);
        #[cfg(all(unix, not(target_os = "macos")))]
        notice.urgency(if is_urgent { notify_rust::Urgency::Critical } else { notify_rust::Urgency::Normal });
        // Urgent ones are kept apart, so that no number of others can push one out.
        let own = &mut kept[usize::from(is_urgent)];
        own.extend(notice.appname("Aval").summary(&summary).body(&body).timeout(Timeout::Never).show());
        if own.len() > MOST_KEPT {
            own.pop_front();
        }
    }
}

/// Some desktops read markup in a notification's body.
fn inert(text: &str) -> String {
    text.replace('&', "＆").replace('<', "‹").replace('>', "›")
}
