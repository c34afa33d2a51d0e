# always_run, because pre-commit passes no deleted file; verbose, because it hides the warnings of a hook that passes.
- id: kdiff
  name: kdiff
  description: Check what applying the committed Kubernetes manifests will do. Built by pre-commit.
  entry: kdiff hook
  language: golang
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: kdiff-system
  name: kdiff
  description: Check what applying the committed Kubernetes manifests will do. Uses the kdiff on PATH.
  entry: kdiff hook
  language: system
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
