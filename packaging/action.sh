#!/usr/bin/env bash
# The steps of action.yml. Its inputs arrive as environment variables, so they are never run as code.
set -euo pipefail

# Names the source that `install` would compile, for the cache's key.
fingerprint() {
    cd "$GITHUB_ACTION_PATH"
    local hash
    hash=$(find Cargo.toml Cargo.lock codegen schema templates -type f | LC_ALL=C sort |
        git hash-object --stdin-paths | git hash-object --stdin)
    # A program that was linked on one image of the runner need not start on an older one.
    echo "fingerprint=${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"
}

install() {
    local home=$RUNNER_TEMP/hookgen
    if [[ -n $WHEEL ]]; then
        python3 -m pip install --quiet --no-index --upgrade --target "$home" -- "$WHEEL"
    elif [[ ! -d $home/bin ]]; then
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$home"
    fi
    echo "$home/bin" >>"$GITHUB_PATH"
}

# Runs both commands whatever the first finds, so that one run shows all that is wrong.
gate() {
    local status=0 flags
    read -r -d '' -a flags <<<"$ARGS" || true
    hookgen check ${flags[@]+"${flags[@]}"} --format github || status=$?
    if [[ $status == 1 ]]; then
        hookgen check ${flags[@]+"${flags[@]}"} --format markdown >>"$GITHUB_STEP_SUMMARY" || true
    fi
    if [[ $DIFF == true && $GITHUB_EVENT_NAME == pull_request ]]; then
        # The checkout is a merge commit, whose first parent is the base branch.
        hookgen diff HEAD^1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY" || status=$?
    fi
    return "$status"
}

"$1"
