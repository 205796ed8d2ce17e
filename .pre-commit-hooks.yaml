# The gate reads the whole project, since a change to any SDK or to the schema can open a gap.

- id: hookgen-check
  name: hookgen check
  description: Fail if an SDK lacks a hook, or a generated package is stale. Runs the hookgen on PATH.
  entry: hookgen check
  args: [--deny-warnings]
  language: system
  pass_filenames: false
  always_run: true

- id: hookgen-check-from-source
  name: hookgen check
  description: The same, with a hookgen that pre-commit compiles once from the pinned revision.
  entry: hookgen check
  args: [--deny-warnings]
  language: rust
  pass_filenames: false
  always_run: true
