//! Marks the solutions to one problem.

use std::iter::zip;
use std::mem::take;
use std::path::Path;

use anyhow::{bail, ensure, Result};

use super::assess::Assessor;
use super::gather::{Entrant, Gathered};
use super::grader::CustomGrader;
use super::marker::{Build, Marker};
use super::options::Options;
use super::{debug, findings, timing};
use crate::commands::cases;
use crate::commands::flags::{Overrides, Rerun, Solution};
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::engine::problem::{Case, Data, Problem, Scoring, STRESS};
use crate::engine::program::{Built, NoCompiler, Reach};
use crate::engine::run::Confinement;
use crate::present::console::Console;
use crate::present::sheet::{Mark, PassedOver, Row, Sheet};
use crate::support::text;

/// The cases of one or more problems, with their checkers built.
pub struct Marking<'a> {
    pub data: Data,
    /// Where the cases are, as the user named that.
    data_path: Option<&'a Path>,
    options: &'a Options,
    setup: &'a Setup<'a>,
    marker: Marker,
}

impl<'a> Marking<'a> {
    /// Applies the flags to `data`, and adds the cases that cannot be judged to `faults`.
    pub fn new(
        mut data: Data,
        data_path: Option<&'a Path>,
        options: &'a Options,
        setup: &'a Setup<'a>,
        faults: &mut Vec<String>,
    ) -> Result<Self> {
        settle(&mut data, &options.overrides);
        cases::require_answers(&mut data, |_| false);
        faults.extend(data.faults.iter().map(ToString::to_string));
        note_caveats(data.cases.iter().map(|case| &case.settings), false);
        let marker =
            Marker { tools: setup.tools(&data)?, jobs: options.jobs.get(), fresh: options.fresh };
        Ok(Self { data, data_path, options, setup, marker })
    }

    /// Marks the solutions that were `found`, which may be the problem's own. What could not be
    /// judged is added to `faults`.
    pub fn sheet(
        &self,
        problem: &Problem,
        found: Gathered,
        are_its_own: bool,
        faults: &mut Vec<String>,
    ) -> Result<Sheet> {
        if let Scoring::Refused(why) = &problem.scoring {
            bail!("{why}");
        }
        let mut cases = self.data.cases.clone();
        // What `stress` found against one student must not change what another is told.
        cases.retain(|case| case.problem == problem.name && (are_its_own || !case.is_in(STRESS)));
        ensure!(!cases.is_empty(), "it has no cases to mark on");
        let is_limit_open = cases.iter().any(|case| case.settings.time_limit_is_open);
        // An open limit is worked out by running the package's own solutions.
        if problem.package.is_some() && (are_its_own || is_limit_open) && !Confinement::get().is_on
        {
            let name = &problem.name;
            Console::note(&format!("the solutions in the package {name} are built and run as you"));
        }
        let Field { entrants, builds, mut passed_over, unopened } =
            self.field(found, are_its_own, faults)?;

        let grader = match problem.scoring.custom_grader() {
            Some(path) => Some(CustomGrader::build(path, problem, self.setup)?),
            None => None,
        };

        let mut findings = Vec::new();
        if problem.scoring.is_lower_better() {
            findings.push("a lower score is better, and a rejected solution has none".into());
        }
        let mut overrides = self.options.overrides.clone();
        if is_limit_open {
            let (limit, how) = timing::work_out_limit(problem, &cases, self.setup, &self.marker)?;
            for case in &mut cases {
                case.settings.set_time_limit(limit);
            }
            overrides.time_limit = Some(limit);
            findings.push(how);
        }

        let (marks, reused) =
            self.marker.mark(&entrants, &builds, &cases, problem, self.options.fail_fast)?;
        note_reused(reused, builds.len() * cases.len());
        let (entrants, marks) = without_helpers(entrants, marks, &mut passed_over);
        let scoring = &problem.scoring;
        // The share of the cases that pass is not known unless all of them are run.
        let lacks_share = self.options.fail_fast && scoring.is_share_of_cases();
        // While one of a problem's cases cannot be judged, nobody gets a score for it.
        let has_all_cases = !self.data.has_fault_in(problem);
        let mut assessor =
            Assessor { cases: &cases, has_all_cases, lacks_share, scoring, grader, findings };
        let mut rows = Vec::new();
        for (entrant, marks) in entrants.iter().zip(marks) {
            let mut row = assessor.row(entrant, marks, faults);
            if let Some(case) = row.first_failure() {
                row.rerun = Some(self.rerun(entrant, &cases[case], &overrides));
            }
            rows.push(row);
        }
        if self.options.debug {
            debug::add_faulty_lines(&mut rows, &entrants, &cases, &self.marker)?;
        }

        let wanted = problem.timing();
        let mut findings = assessor.findings;
        findings.extend(findings::findings(&entrants, &rows, &cases));
        findings.extend(timing::room_above_accepted(&rows, &cases, wanted));
        if !self.options.fail_fast {
            findings.extend(timing::room_below_too_slow(&entrants, &rows, &cases, wanted));
        }
        if are_its_own || rows.iter().any(|row| row.expected.is_some()) {
            findings.extend(problem.expectations.notes.iter().map(text::visible));
        }
        for zip in unopened {
            faults.push(zip.to_string());
            let marks = cases.iter().map(|case| Mark::unjudged(&zip.why, case)).collect();
            rows.push(Row::new(zip.name.into(), marks));
        }
        Ok(Sheet { problem: problem.name.clone(), cases, rows, passed_over, findings })
    }

    /// Builds the solutions. It is an error if there are none.
    fn field<'p>(
        &self,
        found: Gathered<'p>,
        are_its_own: bool,
        faults: &mut Vec<String>,
    ) -> Result<Field<'p>> {
        let Gathered { mut entrants, passed_over, unopened, faults: unfit } = found;
        let builds = self.marker.build(&entrants)?;
        for (entrant, build) in zip(&mut entrants, &builds) {
            if let Ok(Built::Ready(program, _)) = build {
                entrant.parts.extend(program.sources.iter().cloned());
            }
        }
        let mut field = Field { entrants, builds, passed_over, unopened };
        if are_its_own {
            field.pass_over_foreign();
        }
        if field.entrants.is_empty() {
            let mut lines = vec!["found no solution to mark".to_owned()];
            lines.extend(field.passed_over.iter().map(|file| format!("passed over {file}")));
            lines.extend(field.unopened.iter().map(PassedOver::to_string));
            lines.extend(unfit);
            bail!("{}", lines.join("\n  "));
        }
        faults.extend(unfit);
        Ok(field)
    }

    /// The command that shows how `entrant` fails `case`.
    fn rerun(&self, entrant: &Entrant, case: &Case, overrides: &Overrides) -> String {
        let path = &entrant.source.path;
        let here = std::env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(here).ok().filter(|it| *it != Path::new("")).unwrap_or(path);
        let solution = &match entrant.source.reach {
            Reach::Alone => Solution::Alone(path.into()),
            Reach::Folder | Reach::Beside => Solution::Source(path.into()),
        };
        let command = self.setup.home.command;
        Rerun { command, data: self.data_path, solution, overrides }.of(&case.filter())
    }
}

/// The solutions that take part.
struct Field<'a> {
    entrants: Vec<Entrant<'a>>,
    /// One for each entrant.
    builds: Vec<Build>,
    passed_over: Vec<PassedOver>,
    unopened: Vec<PassedOver>,
}

impl Field<'_> {
    /// Leaves out the solutions in languages that only other machines have.
    fn pass_over_foreign(&mut self) {
        for (entrant, build) in zip(take(&mut self.entrants), take(&mut self.builds)) {
            match build {
                Err(why) if why.is::<NoCompiler>() => self.passed_over.push(PassedOver {
                    name: text::path(&entrant.name),
                    why: text::visible(why.to_string()),
                }),
                build => {
                    self.entrants.push(entrant);
                    self.builds.push(build);
                }
            }
        }
    }
}

/// A file that another one imports keeps its row only if it passes a case as a program of its own.
fn without_helpers<'a>(
    entrants: Vec<Entrant<'a>>,
    marks: Vec<Vec<Mark>>,
    passed_over: &mut Vec<PassedOver>,
) -> (Vec<Entrant<'a>>, Vec<Vec<Mark>>) {
    let mut kept = Vec::new();
    for (entrant, marks) in zip(entrants, marks) {
        match &entrant.importer {
            Some(importer) if !marks.iter().any(Mark::passed) => {
                let why = format!("a helper, which {} imports", text::slashed(importer));
                passed_over.push(PassedOver::new(&entrant.name, &why));
            }
            _ => kept.push((entrant, marks)),
        }
    }
    kept.into_iter().unzip()
}

fn note_reused(reused: usize, all: usize) {
    if reused > 0 {
        Console::note(&format!("{reused} of {all} results were known; --fresh runs them again"));
    }
}
