name: kdiff
description: Annotate a change with what applying its Kubernetes manifests will do.
inputs:
  base:
    description: The revision to compare with. By default it comes from the pull_request, merge_group or push event.
  paths:
    description: Paths to narrow the check to, one on each line.
  kube-version:
    description: The cluster's Kubernetes version.
  applier:
    description: client-side, server-side, helm, helm3, argocd or flux.
  fail-on:
    description: The least severity that fails the step. One of error (the default), warning, note or never.
  sarif-file:
    description: A file to write SARIF to.
  args:
    description: Further flags, one on each line, such as --charts=vendor or --report=markdown=comment.md.
  binary:
    description: The path of a kdiff to use. By default the action builds its own.
outputs:
  exit-code:
    description: 0 if no finding reaches fail-on, 1 if one does, 2 if kdiff could not do the job.
    value: ${{ steps.check.outputs.exit-code }}
runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - if: inputs.binary == ''
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -tags kustomize_disable_go_plugin_support -o "$RUNNER_TEMP/kdiff/" ./cmd/kdiff
    - id: check
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.paths }}
        KUBE_VERSION: ${{ inputs.kube-version }}
        APPLIER: ${{ inputs.applier }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        ARGS: ${{ inputs.args }}
      run: |
        args=(github ${BASE:+"--base=$BASE"} ${KUBE_VERSION:+"--kube-version=$KUBE_VERSION"} ${APPLIER:+"--applier=$APPLIER"}
          ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${SARIF_FILE:+"--report=sarif=$SARIF_FILE"})
        while IFS= read -r line; do
          if [[ -n $line ]]; then args+=("$line"); fi
        done <<<"$ARGS"$'\n--\n'"$PATHS"
        status=0
        "${BINARY:-$RUNNER_TEMP/kdiff/kdiff}" "${args[@]}" || status=$?
        echo "exit-code=$status" >>"$GITHUB_OUTPUT"
        exit "$status"
