//! Reading files as people save them, with no store.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::desk::says;
use crate::support::{Installation, Ran, fixture};

const HEADER: &str = "Matrícula;Nome;Treinamento;Data Treinamento;Carga Horária;Tipo;Modalidade";

fn read(kind: &str, file: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let aval = Installation::empty();
    std::fs::write(aval.path("sheet"), file).unwrap();
    let ran =
        aval.run(&[&["import", kind, aval.path("sheet").to_str().unwrap(), "--dry-run"], flags].concat());
    assert!(!aval.path("data").exists());
    ran
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("spreadsheets/{name}"))).unwrap()
}

/// A value, or each of a list.
fn each(value: &Value) -> Vec<&Value> {
    value.as_array().map_or_else(|| Vec::from_iter(Some(value).filter(|it| !it.is_null())), Vec::from_iter)
}

fn cases(folder: &str) -> Vec<Value> {
    serde_json::from_slice(&sample(&format!("{folder}/expected.json"))).unwrap()
}

fn holds(folder: &str, case: &Value) {
    let texts = |key: &str| Vec::from_iter(each(&case[key]).into_iter().map(|it| it.as_str().unwrap()));
    let named = [texts("file"), texts("files")]
        .concat()
        .into_iter()
        .map(|it| (it, sample(&format!("{folder}/{it}"))));
    for (name, file) in named.chain(texts("text").into_iter().map(|text| (text, text.into()))) {
        let ran = read(case["kind"].as_str().unwrap(), file, &texts("flags"));
        let (printed, result) = (format!("{}{}", ran.stdout, ran.stderr), ran.exited(ran.status));
        assert!(each(&case["exit"]).contains(&&json!(ran.status)), "{name}: {printed}");
        texts("messageNames").into_iter().for_each(|words| says(&printed, words));
        assert!(texts("absent").iter().all(|words| !printed.contains(words)), "{name}: {printed}");
        if let Some(expected) = case["records"].as_array() {
            let fields = |(record, expected): (&Value, &Value)| {
                Value::from_iter(expected.as_object().unwrap().keys().map(|key| (key, record[key].clone())))
            };
            let records = each(&result["records"]);
            assert_eq!(records.len(), expected.len(), "{name}: {printed}");
            assert_eq!(&Vec::from_iter(records.into_iter().zip(expected).map(fields)), expected, "{name}");
            let rows = Vec::from_iter(each(&result["problems"]).into_iter().map(|problem| &problem["row"]));
            assert_eq!(rows, each(&case["problemRows"]), "{name}: {printed}");
        }
    }
}

#[test]
fn every_sample_gives_its_expected_result() {
    for (folder, count) in [(".", 7), ("field", 25)] {
        assert_eq!(cases(folder).len(), count);
        cases(folder).iter().for_each(|case| holds(folder, case));
    }
}

#[test]
fn each_kind_of_fault_is_mended_in_other_spellings_and_formats_too() {
    let more = cases("more");
    for sample in cases("field") {
        let (kind, _) = sample["file"].as_str().unwrap().split_once('.').unwrap();
        assert!(more.iter().any(|case| case["like"] == kind), "{kind} has no second case");
    }
    more.iter().for_each(|case| holds("more", case));

    // Turns the record that names the code page into the one that says that there is a password.
    let mut locked = sample("more/no-result.xls");
    let record = locked.windows(6).position(|bytes| bytes == b"\x42\0\x02\0\xB0\x04").unwrap();
    locked[record] = 0x2F;
    says(read("exams", locked, &[]).failed(2, "INVALID_INPUT"), "password");
}

#[test]
fn however_it_was_saved_it_reads_like_the_clean_file() {
    let clean = read("trainings", sample("clean.csv"), &[]).exited(0)["records"].take();
    for name in ["saved-as.xls", "saved-as.ods"] {
        assert_eq!(read("trainings", sample(name), &[]).exited(0)["records"], clean, "{name}");
    }
    let row = "00104;João;NR-35;03/09/2025;8;Inicial;Presencial";
    let plain = format!("{HEADER}\n{row}\n");
    let utf16 = [0xFEFF]
        .into_iter()
        .chain(plain.replace(';', "\t").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let mut ways: Vec<Vec<u8>> = vec![utf16, plain.chars().map(|c| c as u8).collect()];
    let texts = [
        format!("\u{feff}{plain}"),
        format!("sep=;\nTreinamentos 2026;;\n\n{HEADER};;\n;;;\n{row}\n\n{HEADER}\n{row}"),
        plain.replace('\n', "\r"),
        plain.replace(';', " , "),
        plain.replace(';', "|").to_uppercase(),
        plain.replace("NR-35", "nr35 trabalho em altura").replace(";8;", ";8,0 h;"),
        plain.replace("00104", "=\"00104\""),
    ];
    let dates = [
        "3/9/25",
        "03.09.2025",
        "3-set-2025",
        "3 de setembro de 2025",
        "Sep 3, 2025",
        "2025-09-03T00:00:00",
        "45903",
    ];
    ways.extend(
        texts.into_iter().chain(dates.map(|date| plain.replace("03/09/2025", date))).map(String::into_bytes),
    );
    for way in ways {
        let read = read("trainings", &way, &[]);
        assert_eq!(read.exited(0)["records"], json!([clean[0]]), "{}", String::from_utf8_lossy(&way));
    }
}

#[test]
fn what_is_ambiguous_is_named_and_never_guessed() {
    let sheet = |rows: &str| format!("{HEADER}\n{rows}");
    for (file, words) in [
        (sheet("1;A;NR-35;09/25/2025;8;;\n2;B;NR-35;03/09/2025;8;;"), "month first"),
        (sheet("1;\"A;NR-35;03/09/2025;8;;\n2;B;NR-35;03/09/2025;8;;\n"), "never closed"),
        ("Setor;Curso;Data\nA;NR-35;03/09/2025".to_owned(), "Employee number"),
        (
            "Matrícula;Curso;Conclusão;Realizado em\n1;NR-35;03/09/2025;03/09/2024".to_owned(),
            "the same thing",
        ),
        ("\n;;\n".to_owned(), "no rows"),
        (sheet("1;A;NR-35;1/12/2025 12:00:00 AM;8;;"), "month first"),
        ("Matrícula;NR-35;Resultado\n1;03/09/2025;Reprovado".to_owned(), "which course"),
        ("Matrícula;Curso;Data;Aprovação final\n1;NR-35;03/09/2025;Não".to_owned(), "whether work is safe"),
        (sheet(&format!("1{}x", ";".repeat(2000))), "far outside"),
        ("PK\u{3}\u{4}torn".to_owned(), "damaged"),
    ] {
        says(read("trainings", file, &[]).failed(2, "INVALID_INPUT"), words);
    }
    let rows = "1;A;NR-35 Resgate;03/09/2025;8;;\n1,04E+11;B;NR-35;03/09/2025;8;;\n3;C;NR-35;03/09/2025;8;;\n3;C;NR-35;03/09/2025;4;;";
    let result = read("trainings", sheet(rows), &[]).exited(1);
    assert_eq!(result["records"][0]["course"], "NR-35-RESGATE");
    assert_eq!(
        result["problems"].as_array().unwrap().iter().map(|problem| &problem["row"]).collect::<Vec<_>>(),
        [3, 4, 5]
    );

    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["2025", "2026"] {
        let page = book.add_worksheet().set_name(name).unwrap();
        page.write_row(0, 0, ["Matrícula", "Curso", "Data"])
            .unwrap()
            .write_row(1, 0, ["1", "NR-35", &format!("03/01/{name}")])
            .unwrap();
    }
    let book = book.save_to_buffer().unwrap();
    says(read("trainings", &book, &[]).failed(2, "INVALID_INPUT"), "--sheet");
    assert_eq!(
        read("trainings", &book, &["--sheet", "2026"]).exited(0)["records"][0]["completedOn"],
        "2026-01-03"
    );
}

#[test]
fn a_file_past_a_limit_is_refused() {
    says(read("exams", vec![b'a'; 50_000_001], &[]).failed(2, "INVALID_INPUT"), "over 50 MB");
    says(read("exams", "1\n".repeat(500_002), &[]).failed(2, "INVALID_INPUT"), "over 500000 rows");
    for cell in ["a,", ";", "\"\n\";"] {
        says(
            read("exams", cell.repeat(49_000_000 / cell.len()), &[]).failed(2, "INVALID_INPUT"),
            "1000 columns",
        );
    }

    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("xl/worksheets/sheet1.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&[b' '; 4096]).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let size = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + 24;
    // It says that it is too large, and then that it is smaller than it is.
    for stated in [1_000_000_001_u32, 100] {
        bytes[size..size + 4].copy_from_slice(&stated.to_le_bytes());
        let message = read("exams", &bytes, &[]).failed(2, "INVALID_INPUT");
        assert!(message.contains("over 1 GB") || (stated == 100 && message.contains("damaged")), "{message}");
    }
}

#[test]
fn nothing_that_would_stop_a_person_is_read_as_clearing_them() {
    let exam =
        |more: &str, cell: &str| format!("Matrícula;Dt. Exame;Resultado;{more}\n1;03/09/2025;Apto;{cell}");
    let course = |outcomes: &[&str]| {
        outcomes.iter().fold("Matrícula;Curso;Data;Situação".to_owned(), |sheet, it| {
            format!("{sheet}\n1;NR-35;03/09/2025;{it}")
        })
    };
    for (kind, file) in [
        ("exams", exam("Restrições", "Não pode trabalhar em altura")),
        ("exams", exam("Apto Altura", "Sim*")),
        ("exams", exam("Exame", "Audiometria")),
        ("trainings", course(&["Vencido"])),
        ("trainings", course(&["-"])),
        ("trainings", course(&["Concluído", "Reprovado"])),
        ("trainings", course(&["Reprovado", "Concluído"])),
        ("employees", "Matrícula;Nome;Dt. Demissão\n1;Lia;15/03/98".to_owned()),
    ] {
        assert_eq!(read(kind, &file, &[]).exited(1)["records"], json!([]), "{file}");
    }
    assert_eq!(
        read("exams", exam("Próximo Exame", "03/03/2026"), &[]).exited(0)["records"][0]["validUntil"],
        "2026-03-03"
    );
    let negated = format!(";;;Inapto para\n{}", exam("Altura", "X"));
    says(read("exams", &negated, &[]).failed(2, "INVALID_INPUT"), "Column D");
    assert_eq!(read("exams", &negated, &["--column", "D="]).exited(0)["records"][0]["fitFor"], json!([]));

    let away = "Matrícula;Nome;Início do Afastamento;Retorno;Motivo do Afastamento\n1;Lia;01/03/2025;01/12/2025;Doença\n2;Rui;01/03/2025;;";
    let records = read("employees", away, &[]).exited(0)["records"].take();
    assert_eq!(records[0]["absences"], json!([{ "from": "2025-03-01", "to": "2025-12-01", "sick": true }]));
    assert_eq!(records[1]["status"], "ON_LEAVE");

    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let far = r#"<table:table-row table:number-rows-repeated="90000"><table:table-cell table:number-columns-repeated="900" office:value-type="string"/></table:table-row>"#;
    archive.write_all(far.as_bytes()).unwrap();
    says(
        read("exams", archive.finish().unwrap().into_inner(), &[]).failed(2, "INVALID_INPUT"),
        "far outside",
    );
}
