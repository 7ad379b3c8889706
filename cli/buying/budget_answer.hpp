#pragma once

// What `recommend --budget` prints.

#include "cli/app/what_if_options.hpp"
#include "compute/buying/budget.hpp"

namespace fitgrid {

// "2500" or "$2,500".
CLI::Validator as_dollars();

// With a machine that is `owned`, the money goes on adding to it.
void print_budget_answer(const Catalog& catalog, const BudgetQuestion& question, double budget_usd,
                         const std::optional<Hardware>& owned, const WhatIf& what_if);

}  // namespace fitgrid
