#!/usr/bin/env bash
# Gets the charts and remote bases of the change, and names the cache after what it then holds.
set -eo pipefail
# shellcheck source=action/arguments.sh
source "$(dirname "$0")/arguments.sh"

mkdir -p "$KDIFF_CACHE"
# A restored cache may be weeks old, so ranges and branches are asked for again. The check reports what is still missing.
"$kdiff" pull --github --refresh "${flags[@]}" "${paths[@]}" || true
echo "key=kdiff-cache-$(cd "$KDIFF_CACHE" && find . -type f | sort | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
