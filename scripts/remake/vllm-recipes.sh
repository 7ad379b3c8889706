#!/usr/bin/env bash
# Prints catalog/vllm-recipes.csv: the flags that vLLM's recipes give each model.
# It leaves out those that tune one machine, and chat templates and plug-ins, which are files that
# an installed vLLM lacks.
#
#   git clone https://github.com/vllm-project/recipes
#   scripts/remake/vllm-recipes.sh recipes > catalog/vllm-recipes.csv
#
# It needs Debian's yq, which passes YAML to jq.
set -euo pipefail

fail() {
  echo "vllm-recipes.sh: $*" >&2
  exit 2
}
[[ -d ${1:-} ]] || fail "give a clone of vllm-project/recipes"
command -v yq >/dev/null || fail "needs yq"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git -C "$1" archive HEAD models | tar -x -C "$work"

echo runtime,model,purpose,flags,source,as_of
# shellcheck disable=SC2016  # the variables are jq's
LC_ALL=C yq -r --arg day "$(git -C "$1" log -1 --format=%as)" '
  # Each flag with its value, as one text.
  def flags: reduce (.[]? | tostring) as $word ([];
    if $word | startswith("--") then . + [$word | gsub("_"; "-")] else .[-1] += " " + $word end);

  # A parser that is a plug-in, and a chat template, are files that an installed vLLM lacks.
  def parser: flags
    | if any(test("^--[a-z-]+-plugin ")) or (any(test("^--[a-z-]+-parser ")) | not) then []
      else map(select(test("^--(enable-auto-tool-choice|[a-z-]+-parser |tokenizer-mode )"))) end
    | if any(startswith("--tool-call-parser")) then . + ["--enable-auto-tool-choice"] else . end
    | unique;

  # The other base flags size or tune a server for one machine, which is for fitgrid to do.
  select(.meta.tasks | any(. == "text" or . == "multimodal"))
  | (.model.base_args | flags) as $base
  | ($base | map(select(test("^--[a-z]+-(mode|format) mistral$")))) as $mistral
  | .model.model_id as $model
  | {load: ($base - $mistral | map(select(test("^--(chat-template-content-format|disable-cascade-attn|generation-config vllm|tokenizer-mode (?!auto))")))),
     repo_format: $mistral,
     own_code: ($base | map(select(. == "--trust-remote-code"))),
     tools: (.features.tool_calling.args | parser),
     reasoning: (.features.reasoning.args | parser)}
  | to_entries[] | select(.value != [])
  | ["vllm", $model, .key, (.value | join(" ")), "vllm-recipes", $day] | join(",")
' "$work"/models/*/*.yaml | LC_ALL=C sort
