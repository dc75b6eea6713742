//! Files made of what the sources have now. Each returns the name to save it under.

use std::io::Write;

use aval_documents::PdfSigner;
use aval_engine::Speech;
use aval_protocol::{SigningCertificate, TableFormat};
use chrono::NaiveDate;
use secrecy::ExposeSecret;

use super::reads::Reads;
use crate::problem::{Outcome, Problem, blocking};

impl Reads<'_> {
    pub async fn export_permit(
        &self,
        permit: String,
        (address, certificate): (Option<String>, Option<SigningCertificate>),
        mut out: impl Write + Send,
    ) -> Outcome<String> {
        let now = self.now;
        let open = move || {
            let signer =
                certificate.map(|it| PdfSigner::open(&it.data.0, it.password.0.expose_secret(), now));
            signer.transpose().map_err(Problem::invalid)
        };
        let signer = blocking(open).await?;
        let pdf =
            Box::pin(self.print(&permit, address.as_deref(), signer.as_ref().map(PdfSigner::holder))).await?;
        out.write_all(&signer.map_or(Ok(pdf.clone()), |it| it.sign(&pdf, now))?)?;
        Ok(format!("{permit}.pdf"))
    }

    pub async fn export_muster(&self, mut out: impl Write + Send) -> Outcome<String> {
        out.write_all(&aval_documents::muster(&self.tenant, &self.speech(), &self.muster().await?)?)?;
        Ok(self.named_for_now("file.muster"))
    }

    pub async fn export_handover(&self, mut out: impl Write + Send) -> Outcome<String> {
        let handover = Box::pin(self.handover()).await?;
        let speech = Speech { names: handover.names.clone(), ..self.speech() };
        out.write_all(&aval_documents::handover(&self.tenant, &speech, &handover)?)?;
        Ok(self.named_for_now("file.handover"))
    }

    fn named_for_now(&self, what: &str) -> String {
        let profile = &self.tenant.profile;
        let now = self.now.with_timezone(&profile.time_zone).format("%Y-%m-%d-%H%M");
        format!("{}-{}-{now}.pdf", profile.id, self.speech().word(what))
    }

    pub async fn export_figures(
        &self,
        (from, to): (Option<NaiveDate>, Option<NaiveDate>),
        format: TableFormat,
        mut out: impl Write + Send,
    ) -> Outcome<String> {
        let figures = self.figures(from, to).await?;
        let (site, word) = (&self.tenant.profile.id, self.speech().word("file.figures"));
        let stem = format!("{site}-{word}-{}-{}", figures.from, figures.to);
        Ok(self.figures_table(figures).write(format, &mut out, &stem)?)
    }

    pub async fn export_board(
        &self,
        day: Option<NaiveDate>,
        format: TableFormat,
        mut out: impl Write + Send,
    ) -> Outcome<String> {
        let (table, day) = self.board_table(day).await?;
        Ok(table.write(format, &mut out, &format!("{}-{day}", self.tenant.profile.id))?)
    }

    pub async fn export_people(&self, format: TableFormat, mut out: impl Write + Send) -> Outcome<String> {
        let (site, people) = (&self.tenant.profile.id, self.speech().word("file.people"));
        Ok(self.people_table().await?.write(
            format,
            &mut out,
            &format!("{site}-{people}-{}", self.day_of(self.now)),
        )?)
    }
}
