//! Checks that the description of the records has all that Aval will need of it, and that it fits the rules.

use std::collections::BTreeSet;

use crate::bundle::loader::{CAPABILITIES, RECORDS, SETTINGS, VOCABULARY};
use crate::bundle::{
    Bundle, CONFIRMED_BY, Field, GasLimits, Holds, Kind, Loader, Owner, Place, RecordKind, Sensitivity,
    Vocabulary,
};

const READS: &str = "workPermit.get workPermit.search employee.get employee.search area.search riskAnalysis.search gasTest.search isolation.search";
/// What the register, a scenario, an answer and the command line keep under these names is no kind of record.
const RESERVED: &str = "alert alerts notes import imports mappings receipts tested authorship release earlier tenant timeZone users list undo help all id type permit board attachment attachments submission submissions supplements requests record job jobs entry entries lock briefing muster";

struct Check<'a, 'f> {
    loader: &'a mut Loader<'f>,
    bundle: &'a Bundle,
}

pub(super) fn check(loader: &mut Loader<'_>, bundle: &Bundle) {
    let (mut check, mut taken) = (Check { loader, bundle }, RESERVED.split(' ').collect::<BTreeSet<_>>());
    for kind in &bundle.description.kinds {
        let sublists = kind.fields.iter().filter_map(|it| it.sublist.as_ref());
        for name in BTreeSet::from_iter([&kind.name, &kind.plural].into_iter().chain(sublists)) {
            let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.chars().all(|c| c.is_ascii_alphanumeric());
            check.require(
                is_word,
                RECORDS,
                &[&kind.label],
                format!("cannot be called `{name}`: use letters and digits, beginning in lower case"),
            );
            check.require(
                taken.insert(name),
                RECORDS,
                &[&kind.label],
                format!("cannot be called `{name}`, which is taken"),
            );
        }
        check.kind(kind);
    }
    for read in READS.split(' ') {
        let record = bundle.description.kind_of(read).map_or("", |kind| &kind.label);
        let fits = bundle.capabilities.get(read).is_some_and(|it| it.record == record);
        check.require(fits, CAPABILITIES, &[read], format!("is needed, with `record = \"{record}\"`"));
    }
    bundle.description.gases().for_each(|(field, limits)| check.gas(field, limits));
    check.vocabulary();
}

fn holding(field: &Field, wanted: &str) -> String {
    let one = match field.holds {
        Holds::Choice if wanted.starts_with("one of") => {
            let values: BTreeSet<_> = field.choices.iter().map(|choice| choice.value.as_str()).collect();
            &format!("one of {}", Vec::from_iter(values).join(" "))
        }
        Holds::Choice => "an enum",
        Holds::Person if wanted != "text" => "a person",
        Holds::Text | Holds::LongText | Holds::Person | Holds::Course => "text",
        Holds::Integer => "a whole number",
        Holds::YesNo => "yes or no",
        Holds::Day => "a day",
        Holds::Instant => "a time",
        Holds::Number | Holds::Cpf | Holds::Records | Holds::Answers | Holds::Other => "",
    };
    [if field.list { "a list of " } else { "" }, one, if field.kept { ", readOnly" } else { "" }].concat()
}

impl Check<'_, '_> {
    fn require(&mut self, holds: bool, file: &str, path: &[&str], message: impl std::fmt::Display) {
        if !holds {
            self.loader.report(file, Place::Keys(path), format!("`{}` {message}", path.join(".")));
        }
    }

    fn label(&mut self, key: &str, file: &str, path: &[&str]) {
        let main = self.bundle.description.main_language();
        let known = self.bundle.messages.get(&main).is_none_or(|own| own.words.contains_key(key));
        self.require(known, file, path, format!("has no label: add \"{key}\" to [words] in {}", main.file()));
    }

    fn kind(&mut self, kind: &RecordKind) {
        let record = kind.label.as_str();
        [&kind.label, &kind.title].into_iter().for_each(|key| self.label(key, RECORDS, &[record]));
        self.fields(&[record], &kind.fields);
        for field in &kind.fields {
            let screened = |default| {
                self.bundle.description.screen(&kind.plural, &serde_json::json!({ &field.name: default }))
            };
            let fits = field.default.iter().all(|default| !screened(default)[&field.name].is_null());
            self.require(fits, RECORDS, &[record, &field.name], "has a `default` that it cannot hold");
        }
        let confirmer = kind.confirmed.then_some(("a person, readOnly", CONFIRMED_BY));
        for (wanted, name) in
            kind.needed().chain([("text", "id"), ("text", kind.owner_field())]).chain(confirmer)
        {
            let path: Vec<_> = [record].into_iter().chain(name.split('.')).collect();
            let outer = kind.field(path[1]);
            let field = path.get(2).map_or(outer, |inner| outer?.fields.iter().find(|it| it.name == *inner));
            let fits = field.is_some_and(|field| holding(field, wanted) == wanted);
            self.require(fits, RECORDS, &path, format!("is a field that Aval needs, and must hold {wanted}"));
        }
        // The forms for these are made by hand, and would lose anything more that was typed elsewhere.
        let closed =
            kind.fields.iter().filter(|it| ["crew", "hazards"].contains(&it.name.as_str()) && !kind.plain);
        let inner =
            closed.flat_map(|list| list.fields.iter().map(|it| (format!("{}.{}", list.name, it.name), it)));
        let own = kind.fields.iter().filter(|_| kind.plural == "isolations");
        for (name, field) in inner.chain(own.map(|it| (it.name.clone(), it))) {
            let path: Vec<_> = [record].into_iter().chain(name.split('.')).collect();
            self.require(
                kind.is_built_in(&name) || field.kept,
                RECORDS,
                &path,
                "is on no form, so only another system can give it. Mark it `\"readOnly\": true`",
            );
        }
        kind.fields.iter().for_each(|field| self.notes(kind, field));
        if !kind.plain {
            return;
        }
        let is_dated = |name: &String| {
            kind.field(name)
                .is_some_and(|it| matches!(it.holds, Holds::Day | Holds::Instant) && it.required && !it.list)
        };
        self.require(
            kind.dated.as_ref().map_or(kind.of == Some(Owner::Plant), is_dated),
            RECORDS,
            &[record, "x-record"],
            "needs `dated`: the name of a required day or time",
        );
        for name in ["name", "employer"].into_iter().filter(|_| kind.is_of_people()) {
            self.require(
                kind.field(name).is_none(),
                RECORDS,
                &[record, name],
                "needs another name: in a sheet, that column is the person's",
            );
        }
        let search = kind.capability("search");
        let fits = self.bundle.capabilities.get(search.as_str()).is_some_and(|it| {
            it.kind == Kind::Search && it.record == record && it.about.as_deref() == Some(kind.owner_field())
        });
        self.require(
            fits,
            CAPABILITIES,
            &[&search],
            format!("must be a search for `{record}`, about `{}`", kind.owner_field()),
        );
        let tells = kind.printed
            && kind
                .dated
                .iter()
                .filter_map(|name| kind.field(name))
                .any(|it| it.sensitivity > Sensitivity::Internal);
        self.require(
            !tells,
            RECORDS,
            &[record, "x-record"],
            "needs `\"printed\": false`, since anyone may read a printed permit",
        );
    }

    /// A note on a field that nothing would act on.
    fn notes(&mut self, kind: &RecordKind, field: &Field) {
        let (path, of_permit) =
            ([kind.label.as_str(), &field.name], kind.plain && kind.of == Some(Owner::Permit));
        let permit = self.bundle.description.kind("permits");
        let can_stamp = |stamp: &String| match stamp.strip_prefix("permit.") {
            Some(name) => of_permit && permit.is_some_and(|it| it.field(name).is_some()),
            None => kind.plain && ["now", "author"].contains(&stamp.as_str()),
        };
        let is_added = !kind.plain && !kind.is_built_in(&field.name);
        let notes = [
            (
                field.stamp.iter().all(|it| field.kept && can_stamp(it)),
                "`x-stamp`, which is `now`, `author` or `permit.FIELD`, on a `readOnly` field of a plain kind",
            ),
            (
                field.holds != Holds::Answers || of_permit,
                "`x-answers`, which is only for a plain kind of a permit",
            ),
            (
                !field.at_hand_back || (is_added && field.kept && kind.plural == "permits"),
                "`x-handBack`, which is only for a `readOnly` field that is added to a permit",
            ),
            (
                !field.supplied || (is_added && !kind.is_of_people() && field.gas.is_none()),
                "`x-supplied`, which is only for a field that is added to an area, a permit or one of its records",
            ),
            (
                field.sublist.is_none() || (field.holds == Holds::YesNo && kind.of == Some(Owner::Plant)),
                "`x-sublist`, which is only for a yes or no in a kind of the plant",
            ),
        ];
        notes.into_iter().for_each(|(fits, note)| self.require(fits, RECORDS, &path, format!("has {note}")));
        field.sublist.iter().for_each(|plural| self.label(plural, RECORDS, &path));
    }

    fn fields(&mut self, around: &[&str], fields: &[Field]) {
        for field in fields {
            let path = [around, &[&field.name]].concat();
            self.label(&field.label, RECORDS, &path);
            for choice in
                field.choices.iter().filter(|_| matches!(field.holds, Holds::Choice | Holds::Answers))
            {
                self.label(&choice.value, RECORDS, &[&choice.value]);
            }
            let shown = field.kept
                || (field.holds != Holds::Other
                    && (!field.list
                        || matches!(
                            field.holds,
                            Holds::Text | Holds::Choice | Holds::Person | Holds::Records
                        )));
            self.require(
                shown,
                RECORDS,
                &path,
                "holds what no form can ask for. Give it a plain type, or `\"readOnly\": true`",
            );
            let is_choice = |value: &String| field.choices.iter().any(|choice| choice.value == *value);
            self.require(
                field.asked.iter().chain(&field.adverse).all(is_choice),
                RECORDS,
                &path,
                "has in `x-asked` or `x-adverse` what is not in its enum",
            );
            let is_alike =
                |name: &String| fields.iter().any(|it| it.name == *name && it.holds == field.holds);
            self.require(
                field.not_before.iter().all(is_alike),
                RECORDS,
                &path,
                "has in `x-notBefore` no other field of its type",
            );
            let can_hold = |(name, values): &(String, String)| {
                let (fields, name) = match name.split_once('.') {
                    Some(("permit", name)) => (self.bundle.description.fields("permits"), name),
                    Some(("asset", name)) => (self.bundle.description.fields("assets"), name),
                    _ => (fields, name.as_str()),
                };
                let has = |it: &Field, value: &str| {
                    it.choices.iter().any(|own| own.value == value)
                        || (it.holds == Holds::YesNo && value == "true")
                };
                fields.iter().any(|it| it.name == name && values.split('|').all(|value| has(it, value)))
            };
            self.require(
                field.only_if.iter().all(can_hold),
                RECORDS,
                &path,
                "has in `x-onlyIf` no other field with that value",
            );
            self.fields(&path, &field.fields);
        }
    }

    /// A gas that its rule never looks at would pass at any reading.
    fn gas(&mut self, field: &Field, limits: &GasLimits) {
        let (gas, id) = (&field.name, &limits.rule);
        let judges = self.bundle.agents.values().filter_map(|agent| Some((agent, agent.rule(id)?)));
        let is_judged = judges.into_iter().any(|(agent, rule)| {
            let mut named = rule.require.iter().map(|it| it.that.names(&agent.library));
            agent.data.contains_key("currentTests")
                && agent.fields_of(&"gasTest.search".into()).covers(gas)
                && named.any(|it| {
                    it.texts.contains(id)
                        || it.texts.contains(gas)
                        || it.fields.keys().any(|path| path.last() == Some(gas))
                })
        });
        let advice = format!(
            "is not judged by the rule `{id}`. Its agent must read that field and report `currentTests`, and the rule must name it or use `gases('{id}')`"
        );
        self.require(is_judged || id.is_empty(), RECORDS, &["GasTest", gas], advice);
    }

    fn vocabulary(&mut self) {
        let (bundle, description) = (self.bundle, &self.bundle.description);
        let own = &description.vocabulary;
        let lists = serde_json::json!(own.work);
        let listed = lists.as_object().into_iter().flatten().flat_map(|(_, list)| list.as_array()).flatten();
        let concepts = description.concepts.iter().filter(|(_, it)| it.kind.as_deref() == Some("work"));
        let included = own.work.includes.iter().flat_map(|(work, others)| others.iter().chain([work]));
        let named = listed
            .filter_map(|it| it.as_str())
            .chain(included.map(String::as_str))
            .map(|it| (VOCABULARY, it));
        let named = named.chain(description.checklists.keys().map(|work| (SETTINGS, work.as_str())));
        for (file, work) in named.chain(concepts.map(|(id, _)| ("concepts.toml", id.as_str()))) {
            self.require(
                description.work().any(|known| known == work),
                file,
                &[work],
                format!("is not among the kinds of work in {RECORDS}"),
            );
        }
        let rules =
            own.columns.iter().flat_map(|it| &it.rules).chain(own.courses.iter().flat_map(|it| &it.rule));
        for rule in rules {
            self.require(
                bundle.agents.values().any(|it| it.rule(rule).is_some()),
                VOCABULARY,
                &[rule],
                "is no agent's rule",
            );
        }
        for form in own.mend.keys() {
            let known = form == "board" || description.has_form(form);
            self.require(known, VOCABULARY, &["mend", form], "is no form");
        }
        for plural in own.headers.keys().chain(own.weak_headers.keys()).filter(|it| *it != "all") {
            self.require(description.kind(plural).is_some(), VOCABULARY, &[plural], "is no kind of record");
        }
        let paper = &own.paper;
        self.require(
            !paper.not_covered.is_empty(),
            VOCABULARY,
            &["notCovered"],
            "must say what the rules do not cover",
        );
        let of_entry = paper.entry_title.iter().chain(&paper.entry_copies);
        for key in paper.not_covered.iter().chain(&paper.signers).chain(&paper.checks).chain(of_entry) {
            self.label(key, VOCABULARY, &[key]);
        }
        self.job();
    }

    /// Without these, nobody could come out of a space, or hot work could never be closed.
    fn job(&mut self) {
        let (bundle, description) = (self.bundle, &self.bundle.description);
        let Vocabulary { work, crew, emergency_fields, phone_fields, .. } = &description.vocabulary;
        let has = |capability: &str| bundle.capabilities.contains_key(capability);
        self.require(
            work.entered.is_empty()
                || (["entry.record", "entry.count", "briefing.record", "lock.record"].into_iter().all(has)
                    && !crew.attendants.is_empty()),
            VOCABULARY,
            &["entered"],
            "needs `crew.attendants`, and the capabilities entry.record, entry.count, briefing.record and lock.record",
        );
        let is_kept = |name| description.fields("permits").iter().any(|it| it.name == name && it.kept);
        self.require(
            work.fire_watched.is_empty()
                || (has("workPermit.inspect")
                    && !description.fire_watch.is_zero()
                    && ["inspectedAt", "inspectedBy"].into_iter().all(is_kept)),
            VOCABULARY,
            &["fireWatched"],
            "needs the capability workPermit.inspect, the setting fireWatchMinutes, and a permit's readOnly inspectedAt and inspectedBy",
        );
        for role in crew.supervisors.iter().chain(&crew.attendants).chain(&crew.fire_watches) {
            self.require(
                description.roles().any(|it| it == role),
                VOCABULARY,
                &[role],
                "is no role of a crew",
            );
        }
        for name in emergency_fields.iter().chain(phone_fields) {
            let is_known = description.fields("riskAnalyses").iter().any(|it| it.name == *name);
            self.require(is_known, VOCABULARY, &[name], "is no field of a risk analysis");
        }
    }
}
