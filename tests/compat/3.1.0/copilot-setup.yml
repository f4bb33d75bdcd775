# Written by `frontier-scout compile`. Your edits are kept; `--action-ref` moves the pin.
# Copilot's cloud agent runs this job before it starts. Without these binaries, its hook refuses every call.
name: Copilot setup steps

on: workflow_dispatch

permissions: {}

jobs:
  copilot-setup-steps:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - name: Install Frontier Scout
        run: |
          cd "$RUNNER_TEMP"
          cargo install --locked --root scout --git https://github.com/example/frontier-scout --rev 0123456789abcdef0123456789abcdef01234567 frontier-scout
          sudo install scout/bin/* /usr/local/bin
