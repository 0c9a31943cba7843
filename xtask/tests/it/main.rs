//! Tests of the judge from outside, with a module for each verb or subject. They are one program,
//! since each program has to be compiled and linked on its own.

// What the tests share.
mod authoring;
mod common;
mod kattis;

mod add;
mod binaries;
mod bless;
mod builds;
mod bundle;
mod cases;
mod checkers;
mod coach_slips;
mod compare_lines;
mod confinement;
mod contest;
mod contest_file;
mod debug;
mod dmoj;
mod expectations;
mod fail_fast;
mod graders;
mod hand_ins;
mod included;
mod judge;
mod layers;
mod layouts;
mod limits;
mod links;
mod manual;
mod marking;
mod multi_pass_packages;
mod new;
mod packages;
mod partial_points;
mod pruning;
mod reports;
mod several_problems;
mod short_commands;
mod shrink;
mod sources;
mod stress;
mod systems;
mod trust;
mod validators;
mod watch;
mod wine;
