//! `hookgen test`: runs cases against the real generated packages.

pub mod case;
mod contests;
mod derive;
mod judge;
mod report;
mod session;
mod variations;

use rayon::prelude::*;

use self::case::Case;
pub use self::derive::derive;
pub use self::report::{Outcome, Status, TestReport};
pub use self::session::{Observation, Session};
use crate::config::Package;
use crate::languages::LangExt;
use crate::languages::program::{Build, Program, cache_dir, missing_tools};
use crate::schema::model::Model;

/// Runs the cases through each package. `progress` hears of each slow step as it starts.
pub fn test(
    packages: &[&Package],
    model: &Model,
    cases: &[Case],
    progress: &(dyn Fn(String) + Sync),
) -> TestReport {
    let results = packages
        .par_iter()
        .with_max_len(1)
        .flat_map_iter(|package| test_package(package, model, cases, progress));
    TestReport {
        results: results.collect(),
    }
}

fn test_package(
    Package { lang, target, .. }: &Package,
    model: &Model,
    cases: &[Case],
    progress: &(dyn Fn(String) + Sync),
) -> Vec<Outcome> {
    let outcome = |case: &Case, status, detail| Outcome {
        sdk: *lang,
        case: case.name.clone(),
        status,
        detail,
    };
    let all = |status, detail: String| {
        cases
            .iter()
            .map(|case| outcome(case, status, detail.clone()))
            .collect()
    };
    let missing = missing_tools(*lang);
    if !missing.is_empty() {
        let why = format!("not on PATH: {}", missing.join(", "));
        progress(format!("{lang}: SKIPPED, {why}"));
        return all(Status::Skip, why);
    }
    progress(format!("{lang}: building"));
    let target = crate::languages::Target {
        sources_only: false,
        ..target.clone()
    };
    match Build::new(
        *lang,
        model,
        &target,
        lang.toolchain().test_program(model, &target),
    )
    .finish(&cache_dir())
    {
        Ok(program) => {
            progress(format!("{lang}: running {} cases", cases.len()));
            let verdicts = cases.iter().zip(run_cases(&program, model, cases));
            verdicts
                .map(|(case, fault)| {
                    outcome(
                        case,
                        if fault.is_some() {
                            Status::Fail
                        } else {
                            Status::Pass
                        },
                        fault.unwrap_or_default(),
                    )
                })
                .collect()
        }
        Err(message) => {
            // The message is repeated for every case, and a compiler can print megabytes.
            const MAX_BYTES: usize = 6000;
            progress(format!("{lang}: the build FAILED"));
            all(
                Status::Fail,
                format!(
                    "the build failed: {}",
                    &message[..message.floor_char_boundary(MAX_BYTES)]
                ),
            )
        }
    }
}

/// Runs cases through a test program. For each it gives the fault, if there is one.
pub fn run_cases(program: &Program, model: &Model, cases: &[Case]) -> Vec<Option<String>> {
    const MAX_CRASHES: usize = 5;
    let mut running: Option<Session> = None;
    let mut crashes = 0;
    let mut observe = |case: &Case| {
        if crashes == MAX_CRASHES {
            return Err(format!(
                "not run, since the test program had died or hung {MAX_CRASHES} times"
            ));
        }
        let mut session = running
            .take()
            .map_or_else(|| Session::start(program), Ok)
            .map_err(|cause| format!("cannot start the test program: {cause}"))?;
        let seen = session
            .ask_patiently(&case.request(model), case.hang_time(model))
            .inspect_err(|_| crashes += 1)?;
        running = Some(session);
        Ok(seen)
    };
    let fault = |case: &Case| {
        let answerless = |wire: &String| model.hook(wire).is_some_and(|hook| hook.output.is_none());
        let gives_output = |handler: &serde_json::Value| {
            handler.get("return").or(handler.get("onError")).is_some()
        };
        if let Some((wire, _)) = case
            .each_handler()
            .find(|(wire, handler)| answerless(wire) && gives_output(handler))
        {
            return Some(format!(
                "the case gives an output to `{wire}`, which has none"
            ));
        }
        let faults =
            observe(case).map_or_else(|fault| vec![fault], |seen| judge::judge(model, case, &seen));
        (!faults.is_empty()).then(|| faults.join("\n"))
    };
    cases.iter().map(fault).collect()
}
