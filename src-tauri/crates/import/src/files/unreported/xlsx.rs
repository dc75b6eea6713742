//! Of XLSX.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Phrase;

use super::{Unreported, walk_part};
use crate::files::archive::Archive;
use crate::files::grid::{Comment, Merge, Place, unfit};
use crate::files::xml::{Going, Part};

/// The row and column of a cell such as `B7`.
fn place(name: &str) -> Option<Place> {
    let (letters, row) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let add = |sum: u32, letter: char| sum.checked_mul(26)?.checked_add(letter.to_digit(36)?.checked_sub(9)?);
    Some((row.parse().ok()?, letters.chars().try_fold(0, add)?.checked_sub(1)?))
}

fn struck_styles(archive: &mut Archive<'_>, going: Going<'_>) -> Result<BTreeSet<u32>, Phrase> {
    let (mut fonts, mut styles, mut list) = (Vec::new(), Vec::new(), "");
    walk_part(archive, "xl/styles.xml", going, |part| {
        match (part, list) {
            (Part::Open("fonts", _), _) => list = "fonts",
            (Part::Open("cellXfs", _), _) => list = "styles",
            (Part::Close("fonts" | "cellXfs"), _) => list = "",
            (Part::Open("font", _), "fonts") => fonts.push(false),
            (Part::Open("strike", it), "fonts") if let Some(font) = fonts.last_mut() => {
                *font = it.get("val").is_none() || it.is_set("val")
            }
            (Part::Open("xf", it), "styles") => {
                styles.push(fonts.get(it.number("fontId").unwrap_or(0) as usize) == Some(&true))
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok((0..).zip(styles).filter_map(|(style, is_struck)| is_struck.then_some(style)).collect())
}

/// The part that a relationship leads to, from the workbook or from one of its sheets.
fn part_name(target: &str) -> String {
    format!("xl/{}", target.trim_start_matches(['.', '/']).trim_start_matches("xl/"))
}

fn comments(archive: &mut Archive<'_>, sheet: &str, going: Going<'_>) -> Result<Vec<Comment>, Phrase> {
    let (folder, file) = sheet.rsplit_once('/').unwrap_or_default();
    let (mut target, mut all) = (None, Vec::<Comment>::new());
    walk_part(archive, &format!("{folder}/_rels/{file}.rels"), going, |part| {
        if let Part::Open("Relationship", it) = part
            && it.get("Type").is_some_and(|own| own.ends_with("/comments"))
        {
            target = it.get("Target").map(|own| part_name(&own));
        }
        Ok(())
    })?;
    let Some(target) = target else { return Ok(all) };
    walk_part(archive, &target, going, |part| {
        match part {
            Part::Open("comment", it) => {
                let (row, _) = it.get("ref").and_then(|name| place(&name)).unwrap_or_default();
                all.push((row, String::new()));
            }
            Part::Text(text) if let Some((_, own)) = all.last_mut() => own.push_str(text),
            _ => {}
        }
        Ok(())
    })?;
    Ok(all)
}

pub(crate) fn xlsx(archive: &mut Archive<'_>, going: Going<'_>) -> Result<Vec<Unreported>, Phrase> {
    let (mut targets, mut ids) = (BTreeMap::<String, String>::new(), Vec::new());
    let (mut is_scripted, struck) = (false, struck_styles(archive, going)?);
    for name in ["xl/_rels/workbook.xml.rels", "xl/workbook.xml"] {
        walk_part(archive, name, going, |part| {
            match part {
                Part::Open("Relationship", it) => {
                    targets.extend(it.get("Id").zip(it.get("Target")).map(|(id, to)| (id.into(), to.into())))
                }
                Part::Open("calcPr", it) => is_scripted = it.is_set("fullCalcOnLoad"),
                Part::Open("sheet", it) => ids.push(String::from(it.get("id").unwrap_or_default())),
                _ => {}
            }
            Ok(())
        })?;
    }
    let of_sheet = |id: String| {
        let target = targets.get(&id).ok_or_else(|| unfit("notWorkbook"))?;
        let name = part_name(target);
        archive.index_for_name(&name).ok_or_else(|| unfit("notWorkbook"))?;
        let comments = comments(archive, &name, going)?;
        let (mut own, mut row) = (Unreported { is_scripted, comments, ..Unreported::default() }, 0);
        walk_part(archive, &name, going, |part| {
            match part {
                Part::Open("row", it) => {
                    row = it.number("r").map_or(row + 1, |number| number as usize);
                    own.hidden.rows.extend(it.is_set("hidden").then_some(row..=row));
                }
                Part::Open("col", it) if it.is_set("hidden") => {
                    let [min, max] = ["min", "max"].map(|end| it.number(end).unwrap_or(1).saturating_sub(1));
                    own.hidden.columns.push(min..=max);
                }
                Part::Open("c", it)
                    if !struck.is_empty() && it.number("s").is_some_and(|own| struck.contains(&own)) =>
                {
                    own.struck.extend(it.get("r").and_then(|name| place(&name)))
                }
                Part::Open("mergeCell", it) => {
                    let corners = it.get("ref").unwrap_or_default().replace('$', "");
                    let corners = corners.split_once(':').and_then(|(from, to)| place(from).zip(place(to)));
                    own.merges.extend(
                        corners.map(|(from, to)| Merge { rows: from.0..=to.0, columns: from.1..=to.1 }),
                    );
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(own)
    };
    ids.into_iter().map(of_sheet).collect()
}
