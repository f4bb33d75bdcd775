- id: frontier-scout
  name: Frontier Scout
  description: Checks that uncommitted changes stay within the policy's scope
  entry: frontier-scout-verify --worktree
  args: [--base, HEAD]
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0" # the first to know the stage by this name
