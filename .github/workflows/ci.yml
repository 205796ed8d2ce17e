name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Allow the network namespace in which the tests run Claude Code
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: dist
        run: |
          cargo xtask dist
          echo "wheel=$(echo target/dist/*.whl)" >> "$GITHUB_OUTPUT"
      - name: Test those packages, and each way to install from source
        run: cargo test --test install -- --include-ignored
        env:
          HOOKGEN_DIST: target/dist
      - name: Run the action on this project, from the wheel
        uses: ./
        with:
          wheel: ${{ steps.dist.outputs.wheel }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ runner.os }}-${{ runner.arch }}
          path: target/dist
