#pragma once

// Why a manifest needs an edit, in whole sentences. Each gives "" if it does not.

#include "harness/scaffold/fitting.hpp"

namespace kerndiff {

/// `draft` is what became of `fit`.
std::string problem_of_fit(const Subject& subject, const Prober& prober, const Fit& fit,
                           const Draft& draft);

/// A manifest can neither set a variable of the module nor compare one.
std::string problem_of_variables(const PtxSurvey& survey, const Case& test_case);

}  // namespace kerndiff
