# Sourced by the steps that run kdiff. Sets kdiff, flags and paths from the action's inputs.
# shellcheck shell=bash disable=SC2034

declare -r kdiff=${BINARY:-$RUNNER_TEMP/kdiff/kdiff}
declare -a flags=(${BASE:+"--base=$BASE"} ${KUBE_VERSION:+"--kube-version=$KUBE_VERSION"} ${APPLIER:+"--applier=$APPLIER"}
  ${FAIL_ON:+"--fail-on=$FAIL_ON"})
declare -a paths=(--)
while IFS= read -r line; do
  if [[ -n $line ]]; then flags+=("$line"); fi
done <<<"${ARGS:-}"
while IFS= read -r line; do
  if [[ -n $line ]]; then paths+=("$line"); fi
done <<<"${PATHS:-}"
if [[ ${PULL:-} == true ]]; then
  export KDIFF_CACHE=$RUNNER_TEMP/kdiff-cache
fi
