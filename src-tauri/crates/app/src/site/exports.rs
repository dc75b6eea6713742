//! Files made of what the sources have now. Each returns the name to save it under.

use std::io::Write;

use aval_protocol::TableFormat;
use chrono::NaiveDate;

use super::reads::Reads;
use crate::problem::Outcome;

impl Reads<'_> {
    pub async fn export_permit(&self, permit: String, mut out: impl Write + Send) -> Outcome<String> {
        out.write_all(&self.print(&permit).await?)?;
        Ok(format!("{permit}.pdf"))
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
