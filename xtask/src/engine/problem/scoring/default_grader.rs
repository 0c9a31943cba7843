//! The default grader of Kattis's legacy format, which makes one grade of a group's grades.

use crate::engine::verdict::Verdict;

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

#[derive(Default)]
pub struct DefaultGrader {
    pub ignores_sample: bool,
    accepts_if_any_accepted: bool,
    verdict: VerdictMode,
    score: ScoreMode,
}

#[derive(Default)]
enum VerdictMode {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Default)]
enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

const WORST_FIRST: [Verdict; 5] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
];

impl DefaultGrader {
    /// Follows one of `grader_flags`, and returns false if there is no such flag. Of two flags that
    /// disagree, the later one counts.
    pub fn set_flag(&mut self, flag: &str) -> bool {
        match flag {
            "worst_error" | "no_errors" => self.verdict = VerdictMode::WorstError,
            "first_error" => self.verdict = VerdictMode::FirstError,
            "always_accept" => self.verdict = VerdictMode::AlwaysAccept,
            "accept_if_any_accepted" => self.accepts_if_any_accepted = true,
            "ignore_sample" => self.ignores_sample = true,
            "sum" => self.score = ScoreMode::Sum,
            "avg" => self.score = ScoreMode::Average,
            "min" => self.score = ScoreMode::Min,
            "max" => self.score = ScoreMode::Max,
            _ => return false,
        }
        true
    }

    /// Whether one rejected member is enough to reject the group.
    pub(super) fn rejects_on_any_failure(&self) -> bool {
        !self.accepts_if_any_accepted && !matches!(self.verdict, VerdictMode::AlwaysAccept)
    }

    /// There must be at least one grade.
    pub(super) fn grade(&self, grades: &[Grade]) -> Grade {
        let scores = grades.iter().map(|grade| grade.score);
        let score = match self.score {
            ScoreMode::Sum => scores.sum(),
            ScoreMode::Average => scores.sum::<f64>() / grades.len() as f64,
            ScoreMode::Min => scores.fold(f64::INFINITY, f64::min),
            ScoreMode::Max => scores.fold(f64::NEG_INFINITY, f64::max),
        };
        let verdicts: Vec<_> = grades.iter().map(|grade| grade.verdict).collect();
        Grade { verdict: self.error(&verdicts).unwrap_or(Verdict::Accepted), score }
    }

    /// The verdict with which the group is rejected, if it is.
    fn error(&self, verdicts: &[Verdict]) -> Option<Verdict> {
        if self.accepts_if_any_accepted && verdicts.contains(&Verdict::Accepted) {
            return None;
        }
        match self.verdict {
            VerdictMode::WorstError => WORST_FIRST.into_iter().find(|it| verdicts.contains(it)),
            VerdictMode::FirstError => verdicts.iter().copied().find(|it| *it != Verdict::Accepted),
            VerdictMode::AlwaysAccept => None,
        }
    }
}
