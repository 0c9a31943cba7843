//! Says why a hand-in is not marked and what would settle that, and why a file is passed over.

use std::path::{Path, PathBuf};

use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::Why;
use crate::engine::program::{Source, LANGUAGES_FILE, MOST_BYTES, MOST_FILES};
use crate::present::explain;
use crate::support::text;

/// A file's name as reports show it.
pub fn name(path: &Path) -> String {
    text::visible(text::slashed(path))
}

fn names(paths: &[PathBuf]) -> String {
    text::some_of(paths.iter().map(|path| name(path)))
}

pub fn in_words(doubt: &Doubt) -> String {
    match doubt {
        Doubt::NoSource => "it holds no source file; add the solution, or take it out".into(),
        Doubt::UnknownLanguage(file) => format!(
            "{} is in no known language; add its language to {LANGUAGES_FILE}, mend its extension, \
             or take it out",
            name(file)
        ),
        Doubt::NoCompiler(why) | Doubt::Trouble(why) => text::visible(why),
        Doubt::CargoRefused(why) => format!(
            "it cannot be built offline: {}; a crate from outside its folder needs --unconfined",
            text::visible(why)
        ),
        Doubt::Unopened(file, why) => format!("{} cannot be opened: {}", name(file), text::visible(why)),
        Doubt::LeadsOutside(file) => format!(
            "{} is a link to something outside its folder; put a copy in its place",
            name(file)
        ),
        Doubt::TooLarge => format!(
            "its folder is too large, as a program may have {MOST_FILES} files and {} MiB; take out \
             what it does not need",
            MOST_BYTES >> 20
        ),
        Doubt::NeedsNeighbours { neighbours, .. } => format!(
            "it needs a file beside it ({}); put the two in one folder, and name or hand in that \
             folder",
            names(neighbours)
        ),
        Doubt::NeededBy(file) => format!(
            "it passes no case, and may be a part of {}; put the two in one folder",
            name(file)
        ),
        Doubt::Unlinked(message) => format!(
            "it does not link on its own ({}); if it needs a file beside it, put the two in a folder, \
             and name that folder",
            explain::first_error(message)
        ),
        Doubt::Clash(files) => format!(
            "its sources clash, as two of {} define the same thing; take out the one that is a copy",
            names(files)
        ),
        Doubt::SeveralPrograms(programs) => {
            let with_score = |(file, score): &(PathBuf, Option<f64>)| match score {
                Some(score) => format!("{} would score {score}", name(file)),
                None => name(file),
            };
            format!(
                "{} programs in it pass cases: {}; keep one or, if they are several people's, give \
                 each an entry of its own or name their folder",
                programs.len(),
                text::some_of(programs.iter().map(with_score))
            )
        }
        Doubt::Misnamed(file, score) => format!(
            "{} would do better{}; rename it after the problem, outside any other problem's folder, \
             or take it out",
            name(file),
            score.map(|score| format!(", with {score}")).unwrap_or_default()
        ),
Doubt::Spacing(case) => format!(
            "on {} it differs only in white space; say whether that counts, with compare = \"lines\", \
             \"tokens\" or \"exact\" in problem.toml, or with --compare",
            name(case)
        ),
        Doubt::ToolFailedOn(file) => format!("the checker or the interactor fails on {}, which may be the solution; mend that, or \
             take the file out", name(file)),
Doubt::Hidden(file) => format!("{} may be the solution, but its name starts with a dot; rename it, or take it out", name(file)),
Doubt::MissingCases => "one of the problem's cases cannot be judged".into(),
        Doubt::Unjudged(_) => "it could not be judged on one of the cases".into(),
        Doubt::GraderFailed(end, limits, was_denied, stderr) => {
            let said = explain::denial(*was_denied).into_iter().chain(explain::end_of_stderr(stderr));
let said = said.map(|line| format!("\n    {line}"));
            format!("the grader failed ({}){}", explain::ending(end, *limits), String::from_iter(said))
        }
    }
}

/// The same for the hand-in's author, who must learn nothing of a classmate or of this machine.
pub fn for_its_author(doubt: &Doubt) -> String {
    match doubt {
        Doubt::NeedsNeighbours { .. } | Doubt::NeededBy(_) | Doubt::Unlinked(_) => {
            "it seems to be one file of several, and those must be handed in as one folder".into()
        }
        Doubt::Spacing(_) => "it is not yet settled whether white space counts".into(),
        Doubt::NoCompiler(_)
        | Doubt::CargoRefused(_)
        | Doubt::Trouble(_)
        | Doubt::MissingCases
        | Doubt::Unjudged(_)
        | Doubt::ToolFailedOn(_)
        | Doubt::GraderFailed(..) => {
            "that is a fault of the judging, and not of the solution".into()
        }
        _ => in_words(doubt),
    }
}

pub fn why_passed_over(why: &Why) -> String {
    match why {
        Why::NoSource => "no source code".into(),
        Why::Hidden => "its name starts with a dot".into(),
        Why::MadeByATool => "made by a tool".into(),
        Why::HoldsTheCases => "it holds the cases".into(),
        Why::DoesNotCompile => "it does not compile".into(),
        Why::PassesNoCase => "it passes no case".into(),
        Why::NamedAfterNoProblem => "it is named after no problem".into(),
        Why::InNoAuthorsFolder => "it is in no author's folder".into(),
        Why::Foreign(doubt) => in_words(doubt),
    }
}

/// The data files that a program was given, if there are any.
pub fn data_files_of(source: &Source) -> Option<String> {
    let parts = source.parts();
    let data = source.data.iter().filter(|file| !parts.contains(file));
    let data: Vec<_> = data.map(|file| source.name_of(file)).collect();
    (!data.is_empty()).then(|| names(&data))
}
