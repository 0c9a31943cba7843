//! Cases as contest sites name them, in folders and in archives.

#![cfg(unix)]

use crate::common::{column, zip, Scratch, ADD, SHELL, SUMS};

/// An input and its answer, with `N` for the case's number.
const LAYOUTS: [(&str, &str); 16] = [
    ("tests/0N", "tests/0N.a"),
    ("input/input0N.txt", "output/output0N.txt"),
    ("inputN.txt", "outputN.txt"),
    ("input_N.txt", "output_N.txt"),
    ("a_inputN.txt", "a_outputN.txt"),
    ("testN/input.txt", "testN/output.txt"),
    ("in/random_N.txt", "out/random_N.txt"),
    ("in/sumNa.in", "out/sumNa.out"),
    ("sum.dummy.in.Na", "sum.dummy.out.Na"),
    ("I.N", "O.N"),
    ("inN.txt", "ansN.txt"),
    ("DATA1N.txt", "OUT1N.txt"),
    ("Data1N.TXT", "out1N.txt"),
    ("N.in", "N.ok"),
    ("N.in", "N.sol"),
    ("N.in.txt", "N.out.txt"),
];

fn files(folder: &str, (input, answer): (&str, &str)) -> Vec<(String, String)> {
    let file = |name: &str, number, text: &str| {
        (format!("{folder}{}", name.replace('N', number)), text.into())
    };
    vec![
        file(input, "1", "a\n"),
        file(answer, "1", "A\n"),
        file(input, "2", "b\n"),
        file(answer, "2", "B\n"),
    ]
}

/// `bytes` with `from` replaced, which lets a test write what the zip writer would not.
fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    for at in 0..bytes.len() - from.len() {
        if bytes[at..].starts_with(from) {
            bytes[at..at + to.len()].copy_from_slice(to);
        }
    }
    bytes
}

#[test]
fn every_layout_pairs_in_a_folder_and_in_an_archive() {
    for layout in LAYOUTS {
        let scratch = Scratch::with(&[]);
        files("p/", layout).iter().for_each(|(name, text)| scratch.write(name, text));
        scratch.write("down/p.zip", zip(&files("wrapped/", layout)));
        for data in ["p", "down/p.zip"] {
            assert_eq!(scratch.verdicts(&format!("--data {data} --cmd 'tr ab AB'")), "AC AC");
            let ran =
                scratch.xtask(&format!("judge --data {data} --cmd cat")).exits(1).says("(2 WA)");
            scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");
        }
        assert_eq!(std::fs::read_dir(scratch.path("down")).unwrap().count(), 1);
    }
}

#[test]
fn all_layouts_work_side_by_side_below_a_problem_of_the_workspace() {
    let scratch = Scratch::workspace(&[]);
    for (number, layout) in LAYOUTS.into_iter().enumerate() {
        let folder = format!("judge-data/shout/{number}/");
        files(&folder, layout).iter().for_each(|(name, text)| scratch.write(name, text));
    }
    scratch.xtask("judge").exits(0).says("32 passed");
    scratch.xtask("verify shout/0").exits(0);
}

#[test]
fn what_does_not_pair_is_named_with_what_would() {
    let judge = |names: &[&str]| {
        let scratch = Scratch::with(&[]);
        names.iter().for_each(|name| scratch.write(&format!("p/{name}"), ""));
        scratch.judge("cat", "")
    };
    judge(&["q1.dat", "a1.dat"]).exits(2).says("among a1.dat, q1.dat").says("I.1 with O.1");
    judge(&["1.in", "1.ok", "1.sol"]).exits(2).says("both p/1.ok and p/1.sol");
    judge(&["in1.txt", "DATA1.txt", "out1.txt"]).exits(2).says("both p/DATA1.txt and p/in1.txt");
    judge(&["I.1", "O.1", "I.2"])
        .exits(2)
        .says("p/I.2: no answer file; add p/O.2")
        .says("1 passed");
    judge(&["I.1", "O.1", "O.2"]).exits(2).says("p/O.2: no input file");
    // These have always been judged so.
    judge(&["1.in", "1.ans", "1.sol"]).exits(0).says("p/1.ans is the answer, and not p/1.sol");
    judge(&["1.in", "1.out", "input.txt", "output.txt", "1.in.bak", "1.out.bak"])
        .exits(0)
        .says("1 passed")
        .says("1.in.bak, 1.out.bak, input.txt, output.txt");
}

#[test]
fn judge_and_mark_name_each_unpaired_file_that_looks_like_a_case() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL, ("add.sh", ADD)]].concat());
    let strays = ["big_input.dat", "expected/x", "input7.txt", "test3.txt"];
    for name in strays.iter().chain(&["notes.txt", "input.py", "Makefile"]) {
        scratch.write(&format!("p/{name}"), "");
    }
    for command in ["judge --data p --source add.sh", "mark --data p add.sh"] {
        scratch.xtask(command).exits(0).says(&format!("with them: {}\n", strays.join(", ")));
    }
}

#[test]
fn no_answer_is_advised_or_written_while_one_may_lie_unpaired() {
    for (input, stray) in
        [("1.in", "1.expected"), ("in/1.in", "answers/1.ans"), ("t7.in", "result_07.dat")]
    {
        let scratch = Scratch::with(&[(&format!("p/{input}"), ""), (&format!("p/{stray}"), "")]);
        for flags in ["", "--bless", "--bless=all"] {
            scratch
                .judge("echo", flags)
                .exits(2)
                .says(&format!("{stray} pairs with nothing"))
                .lacks("--bless");
        }
        assert!(!scratch.path("p").join(input).with_extension("ans").exists());
    }
    let scratch = Scratch::with(&[("p/in/1.in", ""), ("p/out/1.out", "")]);
    scratch.xtask("judge --data p/in --cmd echo --bless").exits(2).says("p/out/1.out pairs with");
    let scratch = Scratch::with(&[
        ("p/in1.txt", ""),
        ("p/ans1.txt", "a"),
        ("p/in2.txt", ""),
        ("p/sol.py", ""),
    ]);
    scratch.judge("echo a", "--bless").exits(0);
    assert_eq!(scratch.read("p/ans2.txt"), "a\n");
}

#[test]
fn an_archive_that_leaves_its_folder_or_its_bounds_is_refused() {
    let scratch = Scratch::with(&[]);
    let judge = |bytes: Vec<u8>| {
        scratch.write("p.kpp", bytes);
        scratch.xtask("judge --data p.kpp --cmd cat")
    };
    let one = |name: &str, text: &str| zip(&[(name, text)]);
    for name in ["../../1.in", "/a/bc/1.in", r"..\..\1.in", "C:/ab/1.in"] {
        judge(patched(one("xx/xx/1.in", ""), b"xx/xx/1.in", name.as_bytes()))
            .exits(2)
            .says("leaves the folder");
    }
    judge(one("1.in", "-> ../secret")).exits(2).says("link that leaves the folder");
    judge(b"no zip".into()).exits(2).says("cannot unpack p.kpp");

    let (text, length) = ("a".repeat(0x012345), 0x012345_u32.to_le_bytes());
    let two = zip(&[("1.in", &text), ("1.ans", &text)]);
    judge(patched(two.clone(), &length, &[0, 0, 0, 0xF0])).exits(2).says("more than 4 GiB");
    judge(patched(two, &length, &[9, 0, 0, 0])).exits(2).says("the entry '1.in'");
    let mut many = one("1.in", "");
    let end = many.len() - 14;
    many[end..end + 4].copy_from_slice(&[0, 0xF0, 0, 0xF0]);
    judge(many).exits(2).says("more than 50000 entries");
    assert!(!scratch.path(".cache/xtask/unpacked").exists());
}

#[test]
fn an_archive_may_link_to_its_own_files_and_is_never_written_to() {
    let entries = [
        ("b/1.in", "-> ../a/1.ans"),
        ("b/1.ans", "-> 1.in"),
        ("a/1.in", "x"),
        ("a/1.ans", "x"),
        ("c", "-> a"),
        ("__MACOSX/a/1.in", ""),
    ];
    let scratch = Scratch::with(&[]);
    scratch.write("p.zip", zip(&entries));
    assert_eq!(
        column(&scratch.json("judge --data p.zip --cmd cat", 0)["cases"], "case"),
        "a/1 b/1 c/1"
    );
    scratch.xtask("judge --data p.zip --cmd true --bless=all").exits(2).says("unpack it first");
}

#[test]
fn a_contests_archive_may_wrap_its_packages_and_spell_names_in_a_code_page() {
    let files = [
        "problem.yaml",
        "data/secret/xx.in",
        "data/secret/xx.ans",
        "data/secret/yy.in",
        "data/secret/yy.ans",
    ];
    let bytes = zip(&files.map(|file| (format!("contest/a/{file}"), String::new())));
    let scratch = Scratch::with(&[]);
    scratch.write("c.zip", patched(patched(bytes, b"xx.", b"\x81\x82."), b"yy.", b"\x81\x83."));
    let report = scratch.json("judge a --data c.zip --cmd cat", 0);
    // In code page 437, the bytes 81, 82 and 83 are these three letters.
    assert_eq!(column(&report["cases"], "case"), "secret/üâ secret/üé");
}

#[test]
fn a_broken_link_spoils_an_archive_only_if_it_may_be_a_case() {
    let scratch = Scratch::with(&[]);
    let judge = |link: &str, target: &str| {
        let entries = [("sample/1.in", "x"), ("sample/1.ans", "x"), (link, target)];
        scratch.write("p.zip", zip(&entries));
        scratch.xtask("judge --data p.zip --cmd cat")
    };
    for target in ["-> absent", "-> ../../../absent"] {
        // The second run finds the archive unpacked already.
        for link in ["statement/logo.png", "LICENSE", "LICENSE"] {
            judge(link, target).exits(0).says(&format!("the link '{link}' is left out"));
        }
        for link in ["sample/2.in", "secret"] {
            judge(link, target).exits(2).says(link);
        }
    }
}

/// A zip of two empty files, `STEM.in` and `STEM.ans`. `unicode` is the stem for the extra field
/// 0x7075, and the stem from which that field's checksum is made.
fn zip_of_case(stem: &[u8], unicode: Option<(&str, &[u8])>) -> Vec<u8> {
    let placeholder = "#".repeat(stem.len());
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for ending in [".in", ".ans"] {
        let name = format!("{placeholder}{ending}");
        let mut file = archive.new_file(&name);
        if let Some((own, checked)) = unicode {
            let checksum = rawzip::crc32(&[checked, ending.as_bytes()].concat()).to_le_bytes();
            let field = [&[1], &checksum[..], own.as_bytes(), ending.as_bytes()].concat();
            let id = rawzip::extra_fields::ExtraFieldId::new(0x7075);
            file = file.extra_field(id, &field, rawzip::Header::default()).unwrap();
        }
        let (mut entry, config) = file.start().unwrap();
        let (_, descriptor) = config.wrap(&mut entry).finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    patched(bytes, placeholder.as_bytes(), stem)
}

#[test]
fn a_name_in_another_code_page_is_taken_from_its_unicode_field_and_never_split() {
    // This is 能登 in Shift-JIS. Its second byte is that of a backslash.
    let stem = b"\x94\\\x93o";
    for (unicode, name) in [
        (Some(("能登", &stem[..])), "能登"),
        (Some(("能登", &b"an older name"[..])), "ö_ôo"),
        (None, "ö_ôo"),
    ] {
        let scratch = Scratch::with(&[]);
        scratch.write("p.zip", zip_of_case(stem, unicode));
        assert_eq!(column(&scratch.json("judge --data p.zip --cmd cat", 0)["cases"], "case"), name);
    }
}

#[test]
fn a_folder_in_an_archive_may_be_marked_only_by_its_dos_attribute() {
    let mut bytes = zip(&[("p", ""), ("p/1.in", "a"), ("p/1.ans", "a")]);
    // In the first entry of the central directory, set the system to DOS and the folder's bit.
    let entry = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bytes[entry + 5] = 0;
    bytes[entry + 38..entry + 42].copy_from_slice(&[0x10, 0, 0, 0]);
    let scratch = Scratch::with(&[]);
    scratch.write("p.zip", bytes);
    assert_eq!(scratch.verdicts("--data p.zip --cmd cat"), "AC");
}
