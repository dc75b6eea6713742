//! The one table of requests. Each row says whether a network may make it, whether it opens the site for writing,
//! who may make it, and what handles it. A request that is left out does not compile.

use aval_engine::Action::{
    Administer, Audit, Compare, Propose, Read, SeeActivity, SeeAgents, Simulate, Verify,
};
use aval_protocol::{ErrorCode, Export, Filter, Link, LinkKind, Request};
use aval_runtime::Act;

use crate::bundle_folder::shipped;
use crate::route::Network::{No, WhileSettingUp, Yes};
use crate::route::Who::{CaseByCase, Everyone};
use crate::route::{
    Home, Route, answer, in_folder, may, may_on, may_on_execution, no_token, read_only, read_or_own,
    read_write,
};
use crate::{Served, VerifyOptions};

pub(crate) fn route(request: Request) -> Route {
    let (network, handler) = match request {
        // Sites, and where they are kept.
        Request::Sites => (
            Yes,
            in_folder(|it| {
                answer(async move { it.data.sites(it.network.unwrap_or(&Served::everything())).await })
            }),
        ),
        Request::StartDemo { reset, history } => (
            WhileSettingUp,
            no_token(Home::Demo, move |it| answer(it.owner.start_demo(reset, history == Some(true)))),
        ),
        Request::CreateSite { tenant, name, time_zone, admin, people, areas, bundle, backup_folder } => {
            let people = [admin].into_iter().chain(people).collect();
            (
                WhileSettingUp,
                no_token(Home::New(tenant), |it| {
                    answer(it.owner.create_site(name, time_zone, people, areas, (bundle, backup_folder)))
                }),
            )
        }
        Request::Attend { tenant } => {
            (No, no_token(Home::Named(Some(tenant)), |it| answer(it.owner.attend(it.call.language))))
        }
        Request::Resume { tenant } => {
            (No, no_token(Home::Named(tenant), |it| answer(it.owner.resume(it.call.id.clone()))))
        }

        // A console's backend answers `Link`, `Join` and `Leave` itself, and does the sharing once the site
        // has allowed it.
        Request::Link => (
            Yes,
            in_folder(|it| {
                answer(async move {
                    let may_set_up = it.network.ok_or(ErrorCode::NotPermitted)?.set_up;
                    Ok(Link { kind: LinkKind::Browser, server: None, may_set_up, sharing: None })
                })
            }),
        ),
        Request::Join { .. } | Request::Leave => {
            (No, in_folder(|_| Box::pin(async { Err(ErrorCode::NotPermitted.into()) })))
        }
        Request::Share { listen } => {
            (No, read_write(CaseByCase, |it| answer(it.site.note_sharing(it.caller, Some(listen)))))
        }
        Request::Unshare => (No, read_write(CaseByCase, |it| answer(it.site.note_sharing(it.caller, None)))),

        // Signing in and out.
        Request::SignIn { tenant, credentials } => {
            (Yes, no_token(Home::Named(tenant), |it| answer(it.owner.sign_in(credentials))))
        }
        Request::Recover { tenant, code, user, passphrase } => {
            (Yes, no_token(Home::Named(tenant), |it| answer(it.owner.recover(code, user, passphrase))))
        }
        Request::Session => (Yes, read_write(Everyone, |it| answer(it.session()))),
        Request::SignOut => (Yes, read_write(Everyone, |it| answer(it.sign_out()))),
        Request::EndSignIns { user } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.end_sign_ins(it.caller, user.into()))))
        }

        // Accounts.
        Request::Accounts => {
            (Yes, read_write(may_on(&[Administer], "accounts"), |it| answer(it.site.accounts())))
        }
        Request::AddAccount { account, second } => (
            Yes,
            read_write(may_on(&[Administer], &account.user), |it| {
                answer(it.site.add_account(it.caller, account, second))
            }),
        ),
        Request::ChangeAccount { user, roles, enabled, was, second } => (
            Yes,
            read_write(may_on(&[Administer], &user), move |it| {
                answer(it.site.change_account(it.caller, user.into(), (roles, enabled), was, second))
            }),
        ),
        Request::LinkAccount { user, employee_id, second } => (
            Yes,
            read_write(may_on(&[Administer], &user), move |it| {
                answer(it.site.link_account(it.caller, user.into(), employee_id, second))
            }),
        ),
        Request::ResetAccount { user, passphrase, second } => (
            Yes,
            read_write(may_on(&[Administer], &user), |it| {
                answer(it.site.reset_account(it.caller, user.into(), passphrase, second))
            }),
        ),
        Request::NewRecoveryCode { second } => (
            Yes,
            read_write(may_on(&[Administer], "recovery code"), |it| {
                answer(it.site.replace_recovery_code(it.caller, second))
            }),
        ),
        Request::ConfirmAccount { user, approver } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.confirm_account(user.into(), approver))))
        }
        Request::ChangePassphrase { current, new } => {
            (Yes, read_write(Everyone, |it| answer(it.site.change_passphrase(it.caller, current, new))))
        }

        // What waits for a person. Someone who may not read is shown only the site's alarms.
        Request::Inbox { limit } => (Yes, read_write(Everyone, move |it| answer(it.inbox(limit)))),
        Request::Doorbell => (Yes, read_write(Everyone, |it| answer(it.site.doorbell(it.caller)))),
        Request::Changes { after_seq } => {
            (Yes, read_write(Everyone, move |it| answer(it.site.changes(it.caller, after_seq))))
        }

        // Executions.
        Request::Check { permit, wait, keep_signatures } => (
            Yes,
            read_write(CaseByCase, move |it| {
                answer(it.site.check(it.caller, permit, wait, keep_signatures == Some(true)))
            }),
        ),
        Request::Ask { text, wait, afresh } => (
            Yes,
            read_write(CaseByCase, move |it| {
                answer(it.site.ask(
                    it.caller,
                    text,
                    (wait, afresh == Some(true)),
                    it.queries.jobs.begin(it.caller),
                ))
            }),
        ),
        Request::Show { execution } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.show(it.caller, execution.into()))))
        }
        Request::Sign { execution, meaning, reason, binding, signer } => (
            Yes,
            read_write(CaseByCase, move |it| {
                answer(it.site.sign(it.caller, execution.into(), signer, meaning, reason, binding))
            }),
        ),
        Request::Cancel { execution } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.act(it.caller, execution.into(), Act::Cancel))))
        }
        Request::ReadBack { execution } => (
            Yes,
            read_write(CaseByCase, |it| answer(it.site.act(it.caller, execution.into(), Act::ReadBack))),
        ),
        Request::Revoke { execution, task } => {
            let act = Act::Revoke { task: task.into() };
            (Yes, read_write(CaseByCase, |it| answer(it.site.act(it.caller, execution.into(), act))))
        }
        Request::TakeOver { execution, task, verdict, reason } => {
            let act = Act::TakeOver { task: task.into(), verdict, reason };
            (Yes, read_write(CaseByCase, |it| answer(it.site.act(it.caller, execution.into(), act))))
        }

        // The site's records.
        Request::Change { change, once, signers } => (
            Yes,
            read_write(CaseByCase, |it| {
                answer(it.site.change(it.caller, change, once, signers.unwrap_or_default()))
            }),
        ),
        Request::Job { permit } => (Yes, read_write(read_or_own(&permit), |it| answer(it.reads.job(permit)))),
        Request::Muster => (Yes, read_write(may_on(&[Read], "muster"), |it| answer(it.reads.muster()))),
        Request::Figures { from, to } => {
            (Yes, read_write(may_on(&[Read], "figures"), move |it| answer(it.reads.figures(from, to))))
        }
        Request::Import { sheet, apply, every_record } => (
            Yes,
            read_write(CaseByCase, move |it| {
                answer(it.site.import(
                    it.caller,
                    sheet,
                    apply,
                    (every_record, it.queries.jobs.begin(it.caller)),
                ))
            }),
        ),
        Request::Imports => (Yes, read_write(may_on(&[Read], "imports"), |it| answer(it.reads.imports()))),
        Request::Permit { permit } => {
            (Yes, read_write(read_or_own(&permit), |it| answer(it.reads.permit_file(permit))))
        }
        Request::TryPermit { permit } => {
            (Yes, read_write(read_or_own("permits"), |it| answer(it.reads.try_permit(permit))))
        }
        Request::Board { day, precheck } => {
            (Yes, read_write(may_on(&[Read], "permits"), move |it| answer(it.reads.board(day, precheck))))
        }
        Request::Areas => (Yes, read_write(read_or_own("areas"), |it| answer(it.reads.areas()))),
        Request::Assets { search } => {
            (Yes, read_write(may_on(&[Read], "assets"), |it| answer(it.reads.assets(search))))
        }
        Request::Things { kind, search, tags, from } => (
            Yes,
            read_write(read_or_own("plant"), move |it| {
                answer(it.reads.things(kind, search.unwrap_or_default(), tags, from.unwrap_or(0)))
            }),
        ),
        Request::UnlistedAssets => {
            (Yes, read_write(may_on(&[Read], "assets"), |it| answer(it.reads.unlisted_assets())))
        }
        Request::Attachments { of, owner } => {
            (Yes, read_write(read_or_own(&owner), move |it| answer(it.reads.attachments(of, owner))))
        }
        Request::Attach { to, name, data } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.attach(it.caller, to, name, data))))
        }
        Request::Submissions => (Yes, read_write(read_or_own("people"), |it| answer(it.reads.submissions()))),
        Request::Description => {
            (Yes, read_write(Everyone, |it| answer(async move { Ok(it.reads.description()) })))
        }
        Request::FindPeople { search } => {
            (Yes, read_write(read_or_own("people"), |it| answer(it.reads.find_people(search))))
        }
        Request::People { search, expiring, from } => (
            Yes,
            read_write(read_or_own("people"), move |it| answer(it.reads.people(search, expiring, from))),
        ),
        Request::Person { id } => {
            (Yes, read_write(may_on(&[Read], &id), |it| answer(it.reads.person_file(id))))
        }
        Request::ErasePerson { id, second } => (
            Yes,
            read_write(may_on(&[Administer], &id), |it| answer(it.site.erase_person(it.caller, id, second))),
        ),

        // Agents and connections.
        Request::Agents => {
            (Yes, read_write(may_on(&[SeeAgents], "agents"), |it| answer(it.site.registry(it.caller))))
        }
        Request::DisableAgent { agent, reason } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.disable_agent(it.caller, agent.into(), reason))))
        }
        Request::Connections => (
            Yes,
            read_write(may_on(&[Administer], "connections"), |it| answer(it.site.connections(it.caller))),
        ),
        Request::Connect { connection, second } => (
            Yes,
            read_write(may_on(&[Administer], "connections"), |it| {
                answer(it.site.connect(it.caller, connection, second))
            }),
        ),
        Request::Disconnect { name, second } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.disconnect(it.caller, name, second))))
        }
        Request::TestConnection { name, permit, employee } => (
            Yes,
            read_write(may_on(&[Administer], &name), |it| {
                answer(it.site.test_connection(it.caller, name, permit, employee))
            }),
        ),

        // Search, timelines, replay and verification.
        Request::Search { filter, before, limit } => (
            Yes,
            read_only(may(&[Read]), move |it| answer(it.queries.search(it.viewer, filter, before, limit))),
        ),
        Request::Choices => (Yes, read_only(may(&[Read]), |it| answer(it.queries.choices(it.viewer)))),
        Request::Parts { person, permit, from, to, before } => {
            let filter = Filter { person: Some(person), permit, from, to, ..Filter::default() };
            (Yes, read_only(may(&[Read]), move |it| answer(it.queries.parts(it.viewer, filter, before))))
        }
        Request::Timeline { permit } => {
            (Yes, read_only(may(&[Read]), |it| answer(it.queries.timeline(it.viewer, permit))))
        }
        Request::Activity { kind, user, from, to, before } => (
            Yes,
            read_only(may(&[SeeActivity]), move |it| {
                answer(it.queries.activity(it.viewer, kind, user, (from, to), before))
            }),
        ),
        Request::Replay { execution, step } => (
            Yes,
            read_only(may_on_execution(&[Audit], &execution), move |it| {
                answer(it.queries.replay(it.viewer, execution.into(), step))
            }),
        ),
        Request::Verify { deep, head, signer, stop } => {
            let options = VerifyOptions { deep, head, signer, stop: stop == Some(true) };
            (Yes, read_only(may(&[Verify]), |it| answer(it.verifier.verify(it.viewer.caller, options))))
        }
        Request::AcceptStore { reason } => {
            (Yes, read_write(may_on(&[Administer], "store"), |it| answer(it.accept_store(reason))))
        }
        Request::AcceptClock { reason } => {
            (Yes, read_write(CaseByCase, |it| answer(it.site.accept_clock(it.caller, reason))))
        }

        // Trying a bundle out.
        Request::Bundle => {
            (Yes, read_only(may(&[Compare]), |it| answer(async move { Ok(it.viewer.bundle_files()) })))
        }
        Request::Settings => {
            (Yes, read_only(may(&[SeeAgents]), |it| answer(async move { it.viewer.settings() })))
        }
        Request::CheckBundle { bundle } => {
            (Yes, read_only(may(&[Compare]), |it| answer(it.queries.check_bundle(bundle))))
        }
        Request::Compare { bundle, filter, before, every_finding } => {
            // Filtering by a person would reveal who worked or signed, so it takes `Read` as well.
            let about_people = filter.person.is_some() || filter.approver.is_some();
            (
                Yes,
                read_only(may(if about_people { &[Compare, Read] } else { &[Compare] }), move |it| {
                    answer(it.queries.compare(it.viewer, bundle, filter, before, every_finding))
                }),
            )
        }
        Request::CompareOne { bundle, execution } => (
            Yes,
            read_only(may_on_execution(&[Compare, Read], &execution), |it| {
                answer(it.queries.compare_one(it.viewer, bundle, execution.into()))
            }),
        ),
        Request::Simulate { files, bundle } => {
            (Yes, read_only(may(&[Simulate]), |it| answer(it.queries.simulate(it.viewer, files, bundle))))
        }
        // A copy of real records takes `Read` as well, which the handler checks.
        Request::Sandbox { from } => {
            (Yes, read_write(may_on(&[Simulate], "sandbox"), |it| answer(it.site.sandbox(it.caller, from))))
        }
        Request::Rehearse { permit, bundle } => (
            Yes,
            read_write(may_on(&[Simulate, Read], &permit), |it| {
                answer(it.site.rehearse(it.caller, permit, bundle))
            }),
        ),

        // Putting a bundle in force. Who may make each move is decided case by case as well.
        Request::Releases => {
            (Yes, read_write(may_on(&[SeeAgents], "bundles"), |it| answer(it.reads.rollouts(shipped))))
        }
        Request::Release { bundle } => (
            Yes,
            read_write(may_on(&[SeeAgents], "bundles"), |it| {
                answer(it.site.rollout(it.caller, bundle, it.queries))
            }),
        ),
        Request::Propose { proposal, reason } => (
            Yes,
            read_write(may_on(&[SeeAgents, Propose], "bundles"), |it| {
                answer(it.site.propose(it.caller, proposal, reason, shipped, it.queries))
            }),
        ),
        Request::MoveBundle { bundle, step } => (
            Yes,
            read_write(may_on(&[SeeAgents], "bundles"), |it| {
                answer(it.site.move_bundle(it.caller, bundle, step, it.queries))
            }),
        ),

        // Backups.
        Request::Backups => (Yes, read_write(may(&[Administer]), |it| answer(it.backups()))),
        Request::BackUpNow => (Yes, read_write(may(&[Administer]), |it| answer(it.back_up_now()))),
        // Nobody on a network may choose where this machine writes.
        Request::ScheduleBackups { every_hours, keep, folder } => (
            if folder.is_some() { No } else { Yes },
            read_write(may(&[Administer]), move |it| answer(it.schedule_backups(every_hours, keep, folder))),
        ),
        Request::Upload { upload, data } => (
            WhileSettingUp,
            in_folder(|it| answer(async move { it.data.upload(upload.as_deref(), &data.0) })),
        ),
        Request::ExamineBackup { from } => {
            (WhileSettingUp, in_folder(|it| answer(it.data.examine_backup(from))))
        }
        Request::Restore { from, admin } => (
            WhileSettingUp,
            no_token(Home::OfBackup(from.clone()), |it| {
                answer(it.owner.restore(from, admin, it.call.language))
            }),
        ),

        // Files to take away.
        Request::Export { what: Export::Backup } => {
            (Yes, read_write(may(&[Administer]), |it| answer(it.export_backup())))
        }
        Request::Export { what: Export::Permit { permit, address, certificate } } => (
            Yes,
            read_write(may_on(&[Read], "export"), |it| {
                it.download(move |file| it.reads.export_permit(permit, (address, certificate), file))
            }),
        ),
        Request::Export { what: Export::Muster } => (
            Yes,
            read_write(may_on(&[Read], "export"), |it| it.download(move |file| it.reads.export_muster(file))),
        ),
        Request::Export { what: Export::Handover } => (
            Yes,
            read_write(may_on(&[Read], "export"), |it| {
                it.download(move |file| it.reads.export_handover(file))
            }),
        ),
        Request::Export { what: Export::Figures { from, to, format } } => (
            Yes,
            read_write(may_on(&[Read], "export"), move |it| {
                it.download(move |file| it.reads.export_figures((from, to), format, file))
            }),
        ),
        Request::Export { what: Export::Board { day, format } } => (
            Yes,
            read_write(may_on(&[Read], "export"), move |it| {
                it.download(move |file| it.reads.export_board(day, format, file))
            }),
        ),
        Request::Export { what: Export::People { format } } => (
            Yes,
            read_write(may_on(&[Read], "export"), move |it| {
                it.download(move |file| it.reads.export_people(format, file))
            }),
        ),
        Request::Export { what: Export::Person { id } } => (
            Yes,
            read_only(may_on(&[Read], &id), |it| {
                it.download(|queries, viewer, file| queries.export_person(viewer, id, file))
            }),
        ),
        Request::Export { what: Export::Attachment { id, person } } => (
            Yes,
            read_write(read_or_own("export"), |it| {
                it.download(move |file| it.reads.export_attachment(id, person, file))
            }),
        ),
        Request::Export { what: Export::UnlistedAssets { format } } => (
            Yes,
            read_write(may_on(&[Read], "export"), move |it| {
                it.download(move |file| it.reads.export_unlisted_assets(format, file))
            }),
        ),
        Request::Export { what: Export::BlankPermit } => (
            Yes,
            read_only(may(&[Read]), |it| {
                it.download(|queries, viewer, file| queries.export_blank_permit(viewer, file))
            }),
        ),
        Request::Export { what: Export::Executions { filter, format } } => (
            Yes,
            read_only(may(&[Read]), move |it| {
                it.download(move |queries, viewer, file| {
                    queries.export_executions(viewer, filter, format, file)
                })
            }),
        ),
        Request::Export { what: Export::Timeline { permit, format } } => (
            Yes,
            read_only(may(&[Read]), move |it| {
                it.download(move |queries, viewer, file| {
                    queries.export_timeline(viewer, permit, format, file)
                })
            }),
        ),
        Request::Export { what: Export::Pack { filter, health } } => (
            Yes,
            read_only(may(&[Audit]), move |it| {
                it.download(move |queries, viewer, file| queries.export_pack(viewer, filter, health, file))
            }),
        ),
        Request::Export { what: Export::Report { execution, health } } => (
            Yes,
            read_only(may_on_execution(&[Audit], &execution), move |it| {
                it.download(move |queries, viewer, file| {
                    queries.export_report(viewer, execution.into(), health, file)
                })
            }),
        ),
        // Each person reaches only their own files, and their own calls.
        Request::Fetch { more } => (
            Yes,
            read_only(Everyone, |it| {
                answer(async move { it.downloads.fetch(&it.viewer.caller.account.user, &more) })
            }),
        ),
        Request::Progress { call, stop } => (
            Yes,
            read_only(Everyone, move |it| {
                answer(
                    async move { Ok(it.queries.jobs.progress(&it.viewer.caller.account.user, &call, stop)) },
                )
            }),
        ),
    };
    Route(network, handler)
}
