//! The calls about the site's records, each sent to what answers it.

use std::io::Write;

use super::{Caller, Site};
use crate::files::Spool;
use crate::problem::{Outcome, Problem};
use crate::protocol::{Call, Export, FilePart, Request, Response};

impl Site {
    pub(super) async fn about_records(&self, caller: &Caller, request: Request) -> Outcome<Response> {
        let look = async |target: &str| self.look_at(caller, target).await;
        Ok(match request {
            Request::Change { change } => Response::Changed(self.change(caller, change).await?),
            Request::Permit { permit } => {
                Response::PermitFile(Box::new(look(&permit).await?.permit_file(&permit).await?))
            }
            Request::TryPermit { permit } => {
                Response::Precheck(look("permits").await?.try_permit(permit).await?)
            }
            Request::Board { day, precheck } => {
                Response::Board(look("permits").await?.board(day, precheck).await?)
            }
            Request::Areas => Response::Areas(look("areas").await?.areas().await?),
            Request::FindPeople { search } => {
                Response::FoundPeople(look("people").await?.find_people(&search).await?)
            }
            Request::People { search, expiring, from } => {
                Response::People(look("people").await?.people(&search, expiring, from).await?)
            }
            Request::Person { id } => Response::PersonFile(look(&id).await?.person_file(&id).await?),
            Request::Import { sheet, apply, every_record } => {
                Response::ImportReport(Box::new(self.import(caller, sheet, apply, every_record).await?))
            }
            Request::Imports => Response::Imports(look("imports").await?.imports().await?),
            _ => return Err(Problem::internal("a site was asked what only its host knows")),
        })
    }

    /// What has to be read from the sources. The journal's own exports are the desk's.
    pub(crate) async fn export(&self, call: &Call, what: &Export, spool: &Spool) -> Outcome<FilePart> {
        let caller = self.caller(call)?;
        let (look, mut file) = (self.look_at(&caller, "export").await?, spool.blank()?);
        let site = &look.tenant.profile.id;
        let name = match what {
            Export::Permit { permit } => {
                file.write_all(&look.print(permit).await?)?;
                format!("{permit}.pdf")
            }
            Export::Board { day, format } => {
                let (table, day) = look.board_table(*day).await?;
                table.write(*format, &mut file, &format!("{site}-{day}"))?
            }
            Export::People { format } => {
                let stem = format!("{site}-{}-{}", look.speech().word("file.people"), look.day_of(look.now));
                look.people_table().await?.write(*format, &mut file, &stem)?
            }
            _ => return Err(Problem::internal("a site was asked what only its host knows")),
        };
        spool.offer(&caller.account.user, &name, file)
    }
}
