#!/usr/bin/env bash
# Prints the quality_loss of catalog/quants.csv and the size exponent of catalog/quality-scale.json,
# fitted to the published figures in quant_quality.csv.
# KL divergences compare only within one source and model, so each such series gets a level. The
# fall of Llama 3 8B's MMLU under four bits turns a divergence into a loss. The exponent is the slope
# of divergence against size in Qwen 3.5. Q6_K_XL and Q8_K_XL lose no more than what they contain.
set -euo pipefail

awk -F, '
  NR == 1 { next }
  $7 != "" { if ($2 == "llama-3-8b") mmlu[$4] = $7; next }
  $1 == "thireus" { types[$4]++; x[$4] += log($5); y[$4] += log($6); xx += log($5) ^ 2; xy += log($5) * log($6); next }
  { n++; series[n] = $2 "," $3; quant[n] = $4; kld[n] = log($6); in_series[series[n]]++; in_quant[$4]++ }
  END {
    # One slope of divergence against size, with a level for each type.
    for (t in types) { xx -= x[t] ^ 2 / types[t]; xy -= x[t] * y[t] / types[t] }
    printf "quant_loss_size_exponent,%.2f\n", xy / xx

    # log(divergence) = a level for the series + an effect of the quant.
    for (round = 0; round < 200; round++) {
      delete level
      for (i = 1; i <= n; i++) level[series[i]] += (kld[i] - effect[quant[i]]) / in_series[series[i]]
      delete effect
      for (i = 1; i <= n; i++) effect[quant[i]] += (kld[i] - level[series[i]]) / in_quant[quant[i]]
    }
    for (q in in_quant) at_8b[q] = exp(level["llama-3-8b,llama.cpp"] + effect[q])

    # The share of its MMLU above guessing that Llama 3 8B keeps is exp(-rate x divergence). Under
    # four bits the fall is clear of the noise, and above one bit it is clear of the floor.
    for (q in mmlu) if (q ~ /^I?Q[23]/) { fall -= log((mmlu[q] - 25) / (mmlu["F16"] - 25)); sum += at_8b[q] }
    for (q in at_8b) printf "%s,%.2g\n", q, 1 - exp(-fall / sum * at_8b[q]) | "sort"
  }' "$(dirname "$0")/quant_quality.csv"
