//! The form that serves in an outage.

use aval_engine::{Phrase, Speech, Tenant};
use aval_protocol::Gas;

use crate::Unwritable;
use crate::forms::{blanks, description, entry_columns, ink, reading_columns, small_print};
use crate::report::Words;
use crate::sheet::{BODY, SMALL, Sheet, TITLE};

pub fn blank_permit(tenant: &Tenant, speech: &Speech<'_>) -> Result<Vec<u8>, Unwritable> {
    let (words, mut sheet) = (Words(speech), Sheet::new());
    let description = description(speech)?;
    let paper = &description.vocabulary.paper;
    sheet.text(&tenant.profile.name, SMALL);
    sheet.text(&speech.word("paper.blank"), TITLE);
    sheet.text(&speech.word("paper.blankUse"), BODY);
    sheet.space(4.0);
    let labels = [
        "paper.formNumber",
        "title",
        "description",
        "areaId",
        "startsAt",
        "endsAt",
        "assetIds",
        "requestedBy",
    ];
    labels.into_iter().for_each(|label| sheet.line_to_fill(&speech.label(label)));
    for field in description.added_to_permit() {
        let boxes = field.choices.iter().map(|choice| format!(" ☐ {}", speech.label(&choice.label)));
        sheet.line_to_fill(&[speech.label(&field.label)].into_iter().chain(boxes).collect::<String>());
    }

    sheet.heading(&speech.word("work"));
    for kinds in Vec::from_iter(description.work().map(|work| format!("☐ {}", speech.word(work)))).chunks(3)
    {
        sheet.space(4.0);
        sheet.row(&kinds.iter().map(|kind| (0.33, kind.as_str(), BODY)).collect::<Vec<_>>());
    }
    sheet.heading(&speech.word("crew"));
    sheet.form(words.columns([(0.3, "name"), (0.15, "employee"), (0.2, "role"), (0.35, "ink")]), blanks(6));
    sheet.heading(&speech.word("hazards"));
    sheet.form([(0.4, speech.word("hazard")), (0.6, speech.word("control"))], blanks(4));
    sheet.heading(&words.of("checks"));
    for check in &paper.checks {
        sheet.space(4.0);
        sheet.text(&format!("☐ {}", speech.word(check)), BODY);
    }
    sheet.heading(&speech.word("isolationPoints"));
    sheet.form(["point", "appliedBy", "verifiedBy"].map(|label| (0.333, speech.word(label))), blanks(3));
    for (work, items) in description.work().filter_map(|work| Some((work, description.checklists.get(work)?)))
    {
        sheet.heading(&speech.say(&Phrase::new("paper.itemsFor").with("work", work)));
        for item in items {
            let or_not =
                if item.may_not_apply { speech.word("paper.orNotApplicable") } else { String::new() };
            sheet.space(2.0);
            sheet.text(&format!("☐ {} {or_not}", speech.word(&item.label())), BODY);
        }
    }
    for kind in description.plain().filter(|kind| kind.printed && kind.answers().is_none()) {
        let fields = kind.on_paper();
        sheet.heading(&speech.label(&kind.title));
        sheet.form(
            Vec::from_iter(fields.iter().map(|it| (1.0 / fields.len() as f32, speech.label(&it.label)))),
            blanks(2),
        );
    }
    let gases = description.gases().map(|(field, limits)| (Gas::of(field, speech), limits.clone()));
    sheet.heading(&words.of("readings"));
    sheet.form(reading_columns(speech, &Vec::from_iter(gases)), blanks(4));
    sheet.heading(&speech.word("paper.entries"));
    sheet.form(entry_columns(speech), blanks(6));
    ink(&mut sheet, speech, (&["approver", "second"], &paper.signers, &["accepted", "handedBack"]));
    small_print(&mut sheet, speech, &paper.not_covered);
    sheet.pdf(&speech.word("paper.blank"), tenant.profile.demo_until.map(|_| "DEMO"))
}
