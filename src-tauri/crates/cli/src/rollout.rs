//! The `bundle` commands that take a bundle through its rollout.

use aval_protocol::{
    ApiError, BundleMove, Certification, Credentials, Proposal, ReleaseFile, ReleaseView, Releases, Request,
    Session, Setting, Stage, Tally,
};

use crate::args::Rollout;
use crate::client::Client;
use crate::output::{Status, code, table, usage};
use crate::{comparison, print};

pub async fn run(client: &Client, command: Rollout) -> Result<Status, ApiError> {
    let (session, signer) = client.sign_in().await?;
    let in_full = matches!(command, Rollout::Show { .. });
    let moving = |bundle, step| Request::MoveBundle { bundle, step };
    let request = match command {
        Rollout::List => return list(client, &session).await,
        Rollout::Settings => return settings(client, &session).await,
        Rollout::Show { bundle } => Request::Release { bundle },
        Rollout::Propose { folder, set, reason, .. } => {
            let proposal = match folder {
                Some(folder) => Proposal::Files { bundle: aval_host::read_bundle(&folder).map_err(usage)? },
                None if set.is_empty() => Proposal::Shipped,
                None => Proposal::Settings { values: set.into_iter().collect() },
            };
            Request::Propose { proposal, reason }
        }
        Rollout::Evaluate { bundle } => moving(bundle, BundleMove::Evaluate),
        Rollout::Certify { bundle, certifications } => moving(bundle, certify(&certifications, signer)),
        Rollout::Canary { bundle } => moving(bundle, BundleMove::StartCanary),
        Rollout::Activate { bundle } => moving(bundle, BundleMove::Activate { signer }),
        Rollout::Retire { bundle, reason } => moving(bundle, BundleMove::Retire { reason }),
        Rollout::Rollback { reason } => {
            let all: Releases = client.send(Some(&session), Request::Releases).await?;
            let previous = all
                .bundles
                .into_iter()
                .find(|it| it.previous)
                .ok_or_else(|| usage("no earlier bundle is left to go back to"))?;
            moving(previous.bundle.hash, BundleMove::RollBack { reason, signer })
        }
    };
    if let Request::MoveBundle { bundle, step: BundleMove::Activate { .. } | BundleMove::RollBack { .. } } =
        &request
    {
        let before: Box<ReleaseFile> =
            client.send(Some(&session), Request::Release { bundle: bundle.clone() }).await?;
        would_stop(&before).for_each(|line| client.output.remark(&line));
    }
    let file: Box<ReleaseFile> = client.send(Some(&session), request).await?;
    client.output.result(&file, || described(&file, in_full));
    Ok(Status::yes_if(file.release.stage != Stage::Testing))
}

fn certify(names: &[String], signer: Credentials) -> BundleMove {
    let named = |it: &Certification| names.iter().any(|name| code(it).to_lowercase().starts_with(name));
    BundleMove::Certify { certifications: Certification::ALL.into_iter().filter(named).collect(), signer }
}

fn short(release: &ReleaseView) -> &str {
    release.bundle.hash.get(..12).unwrap_or_default()
}

async fn list(client: &Client, session: &Session) -> Result<Status, ApiError> {
    let all: Releases = client.send(Some(session), Request::Releases).await?;
    client.output.each(&all.bundles, || {
        table(all.bundles.iter().map(|it| {
            [
                short(it).to_owned(),
                it.bundle.version.clone(),
                code(&it.stage),
                print::time(it.since, &session.site),
                it.reason.clone().unwrap_or_default(),
            ]
        }))
    });
    if let Some(newer) = all.upgrade {
        client.output.remark(&format!(
            "this version of Aval came with the bundle {}: see `aval bundle propose --shipped`",
            newer.version
        ));
    }
    Ok(Status::Yes)
}

async fn settings(client: &Client, session: &Session) -> Result<Status, ApiError> {
    let all: Vec<Setting> = client.send(Some(session), Request::Settings).await?;
    client
        .output
        .each(&all, || table(all.iter().map(|it| [it.path.clone(), it.label.clone(), it.value.to_string()])));
    Ok(Status::Yes)
}

fn counted(what: &str, tally: &Tally) -> String {
    let Tally { compared, now_ready, now_blocked, otherwise_changed, cannot_compare, .. } = tally;
    let kept = comparison::kept(&tally.kept_rules).map(|said| format!(" {said}")).unwrap_or_default();
    format!(
        "{what}: {compared}. Now READY: {now_ready}. Now blocked: {now_blocked}. Otherwise changed: {otherwise_changed}. Cannot compare: {cannot_compare}.{kept}"
    )
}

fn would_stop(file: &ReleaseFile) -> impl Iterator<Item = String> {
    let stops = file.would_stop.iter().map(|it| {
        format!("Putting it in force suspends {}. {}", it.permit_id, it.why.as_deref().unwrap_or_default())
    });
    stops.chain(file.discards.iter().cloned())
}

fn described(file: &ReleaseFile, in_full: bool) -> Vec<String> {
    let (release, hash) = (&file.release, short(&file.release));
    let mut lines =
        vec![format!("{} {}, {hash}: {}", release.bundle.name, release.bundle.version, code(&release.stage))];
    lines.extend(
        release
            .proposed_by
            .iter()
            .zip(&release.reason)
            .map(|(by, reason)| format!("Proposed by {by}: {reason}")),
    );
    for difference in &file.differences {
        lines.push(format!("  differs in {}", difference.file));
        lines.extend(difference.patch.lines().filter(|_| in_full).map(|line| format!("    {line}")));
    }
    if let Some(found) = file.evaluation.as_ref().filter(|_| release.stage < Stage::Active) {
        let held = found.cases.iter().filter(|case| case.failures.is_empty()).count();
        lines.push(format!("Cases that hold: {held} of {}.", found.cases.len()));
        lines.extend(
            found
                .cases
                .iter()
                .flat_map(|case| case.failures.iter().map(|failure| format!("  {}: {failure}", case.file))),
        );
        lines.extend(
            found.lacking.iter().map(|kind| format!("  There is no case of the kind {}.", code(kind))),
        );
        lines.extend(
            found
                .locks_out
                .then(|| "  Under it, nobody here could administer the site or roll it back.".to_owned()),
        );
        lines.push(counted("Past executions", &found.past));
        lines.extend(found.unreadable.iter().map(|what| format!("Kept, and unknown to its rules. {what}")));
    }
    lines.extend(file.left_out.iter().map(|edit| format!("Left out of the site's own edits: {edit}")));
    lines.extend(file.undoes.iter().cloned());
    lines.extend(would_stop(file));
    lines.extend(
        (!file.stopped.is_empty())
            .then(|| format!("Suspended: {}. Stop the work there.", file.stopped.join(", "))),
    );
    lines.extend(file.canary.iter().map(|tally| counted("Since the canary started", tally)));
    lines.extend(file.examples.iter().flat_map(comparison::described));
    lines.extend(release.certifications.iter().map(|(given, by)| format!("{} by {by}", code(given))));
    let needs: Vec<_> =
        release.needs.iter().map(|it| code(it).to_lowercase().replace("_approved", "")).collect();
    lines.extend(match release.stage {
        Stage::Draft => Some(format!("Next: aval bundle evaluate {hash} --as DEVELOPER")),
        Stage::Evaluating => {
            Some(format!("Next: aval bundle certify {hash} {} --as APPROVER", needs.join(",")))
        }
        Stage::Approved | Stage::Canary => Some(format!("Next: aval bundle activate {hash} --as APPROVER")),
        _ => None,
    });
    lines
}
