#!/usr/bin/env bash
# Fetches the event's old side if the checkout lacks it, as a shallow one does, and any one after a forced push.
set -eo pipefail

[[ -z $BASE && -f $GITHUB_EVENT_PATH ]] || exit 0
case $GITHUB_EVENT_NAME in
  pull_request) commit=$(git cat-file commit HEAD | sed -n '2s/^parent //p') ;;
  *) commit=$(jq -r '.merge_group.base_sha // .before // ""' "$GITHUB_EVENT_PATH") ;;
esac
if [[ ! $commit =~ ^[0-9a-f]+$ || $commit =~ ^0+$ ]] || git cat-file -e "$commit^{commit}" 2>/dev/null; then
  exit 0
fi
declare -a depth=()
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=(--depth=1); fi
# If this fails, kdiff says what is missing.
git fetch --quiet --no-tags "${depth[@]}" origin "$commit" || true
