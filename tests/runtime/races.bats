#!/usr/bin/env bats
# The simulator's race check, and the settings that choose checks.

load ../common

BUILDS=("sim -O2" "sim64 -O2" "sim64 -O0")
SOURCE=$TESTS/runtime/simulator/races.c
SUM=$ROOT/docs/examples/checks/sum.c

setup_file() {
    local build
    for build in "${BUILDS[@]}"; do
        "$PREFIX/bin/offcc" --profile=none -fopenmp -g --offload-arch="${build% *}" "${build#* }" "$SOURCE" \
            -o "$BATS_FILE_TMPDIR/$build"
    done
}

# one_case BUILD CASE
one_case() {
    timeout 60 "$BATS_FILE_TMPDIR/$1" "$2" 2>&1
}

# races CASE TEXT...: in every build whose name matches $only, with one report that has the case's marked lines. Its
# mended twin is silent, in two orders of threads.
races() {
    local build marked
    mapfile -t marked < <(grep -n "/\* $1 \*/" "$SOURCE" | sed 's/:.*/: team/; s/^/races.c:/')
    ((${#marked[@]} > 0))
    for build in "${BUILDS[@]}"; do
        # shellcheck disable=SC2053 # the variable is a pattern
        [[ $build == ${only:-*} ]] || continue
        echo "$1 on $build"
        run -1 one_case "$build" "$1"
        assert_contains "kernel $1:" "data race" "${marked[@]}" "${@:2}"
        assert_equal "${#lines[@]}" 4
        MENDED=1 run -0 one_case "$build" "$1"
        assert_output ""
        MENDED=1 OFFCC_SIM_SEED=1 run -0 one_case "$build" "$1"
        assert_output ""
    done
}

@test "a forgotten clause is a race, whose report suggests the clause" {
    races reduction "on 'sum'" "'reduction'"
    races histogram "on 'bins', at offset" "'atomic'"
    races half_atomic "it atomically" "Make the other 'atomic' too"
    races temporary "on 'spare', at offset 0" "'private'"
}

@test "a missing barrier is a race, whichever thread goes first" {
    races shared_tile "Put a barrier"
    only='* -O2' races shared_tile "on 'tile'"
    races early_write "on 'value'" "Put a barrier"
    races long_run "on 'cells'"
}

@test "a warp barrier orders its own lanes, and a barrier its own team" {
    races within_warp "on 'cells'"
    races beyond_warp "on 'cells'"
    races part_of_warp "on 'cells'"
    races between_teams "team 0" "team 1" "No barrier orders teams"
}

@test "a read races with a write through any other pointer" {
    races aliased "on 'cells', at offset 1020"
    races indirect "on 'cells', at offset 1020"
    races far_section
}

@test "races are found to the byte" {
    races bytes "at offset 5" "thread 5"
    races overlap "thread 3 " "thread 70 "
    races block "on 'rows', at offset"
}

@test "writes of the same value are no race" {
    races same_value "on 'all', at offset 0" "thread 77"
}

@test "locks, critical, fences and atomic accesses order what their scopes hold" {
    races two_locks "on 'count'"
    races critical "'critical' does not order teams"
    races narrow_fence "on 'message'"
    races relaxed_flag "on 'cells'"
    only='sim64 *' races narrow_atomic "The scope of an atomic access is one team"
}

@test "a read that the optimizer has moved ahead of its condition is no race" {
    races guarded_update "on 'tally'" "Both update it"
}

@test "each pair of lines is reported once, and the program goes on" {
    run -1 one_case "sim -O2" goes_on
    assert_equal "$(grep -c 'data race' <<<"$output")" 2
    assert_equal "${lines[-1]}" "the end"
    run -7 one_case "sim -O2" own_status
    assert_contains "data race"
}

@test "the manual's race is reported as it shows, and needs no debug information" {
    cp "$SUM" .
    offcc -O2 -g -fopenmp --offload-arch=sim sum.c -o sum
    run -1 --separate-stderr ./sum
    # shellcheck disable=SC2154 # bats sets it
    [[ $(<"$ROOT/docs/checks.md") == *"$stderr"* && $(<"$ROOT/README.md") == *"$stderr"* ]] || fail "$stderr"
    offcc -O2 -fopenmp --offload-arch=sim sum.c -o sum
    run -1 ./sum
    assert_contains "kernel main:5: data race on a device allocation of 8 bytes" "Build with -g"
}

@test "a race in the host's memory is found under unified shared memory" {
    { echo '#pragma omp requires unified_shared_memory' && cat "$SUM"; } >sum.c
    offcc -O2 -g -fopenmp --offload-arch=sim sum.c -o sum
    run -1 ./sum
    assert_contains "sum.c:8: " "data race on the host's memory"
}

@test "OFFCC_SIM_CHECKS drops the race check, and refuses an unknown one" {
    OFFCC_SIM_CHECKS=-races run -0 one_case "sim -O2" temporary
    assert_output ""
    OFFCC_SIM_CHECKS=-races,races run -1 one_case "sim -O2" temporary
    assert_contains "data race"
    OFFCC_SIM_CHECKS=races,-rcaes run one_case "sim -O2" temporary
    assert_error "OFFCC_SIM_CHECKS names the unknown check 'rcaes'; the checks are: races"
}

@test "a kernel keeps the checks that it was compiled with, through the link and through preprocessed text" {
    printf '#pragma omp declare target\nint next(int n) { return n + 1; }\n#pragma omp end declare target\n' >next.c
    { echo 'int next(int);' && sed 's/+= i/+= next(i)/' "$SUM"; } >sum.c
    offcc -fopenmp --offload-arch=sim -c next.c sum.c
    offcc sum.o next.o -o sum
    run -1 ./sum
    assert_contains "data race"
    offcc -fopenmp --offload-arch=sim --sim-checks=-races -E sum.c -o sum.i
    offcc sum.i next.o -o sum
    OFFCC_SIM_CHECKS=races run -0 ./sum
    assert_output 5050
}

@test "a kernels rule drops a check from the kernels that it matches" {
    printf 'kernels:\n- {match: temporary, sim-checks: -races}\n' >offcc.yaml
    offcc -fopenmp --offload-arch=sim "$SOURCE" -o program
    run -1 ./program goes_on
    assert_contains "kernel histogram:"
    refute_contains "kernel temporary:"
}

@test "layers add and drop checks one by one" {
    printf 'sim-checks: [-races]\nvariants:\n  deep: {sim-checks: "races, -races"}\n  none-at-all: {sim-checks: }\n' >offcc.yaml
    run -0 offcc --print-profile --profile=deep,none-at-all
    assert_contains "sim-checks: [-races]"
    run -0 offcc --print-profile --sim-checks=-races --sim-checks races
    assert_contains "sim-checks: [races]"
}

@test "an unknown check is an error that lists the known ones" {
    run offcc --sim-checks=races,-rase -c "$SUM"
    assert_error "unknown simulator check 'rase'; the checks are: races"
    run offcc --sim-checks= -c "$SUM"
    assert_error "'--sim-checks' needs a value"
    echo 'sim-checks: [races, all]' >offcc.yaml
    run offcc --print-profile
    assert_error "offcc.yaml:1:21: error: unknown simulator check 'all'; the checks are: races"
    echo 'sim-checks: {races: true}' >offcc.yaml
    run offcc --print-profile
    assert_error "'sim-checks' takes a word or a list of words, not a map"
}
