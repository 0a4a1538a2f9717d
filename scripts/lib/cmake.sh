# shellcheck shell=bash disable=SC2154 # The scripts source common.sh first.
# Configuring and building with the presets, and running what they build.

# How many compilers may run at once: one for each core, as long as each has 2 GiB.
job_count() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local bytes limit cores
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
  for limit in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
    if [[ -r $limit && $(<"$limit") != max ]] && (($(<"$limit") < bytes)); then bytes=$(<"$limit"); fi
  done
  local jobs=$((bytes >> 31))
  cores=$(nproc)
  echo $((jobs < 1 ? 1 : jobs > cores ? cores : jobs))
}

# configure PRESET [CMAKE_OPTION...]
configure() { quietly cmake -S "$root" --preset "$@"; }

# build PRESET [TARGET...]
build() {
  local folder=$root/build/$1
  shift
  cmake --build "$folder" --parallel "$(job_count)" ${1:+--target} "$@"
}

# Runs a command without address randomisation where that is allowed: the sanitizers of g++ 12 and clang 14
# crash at start-up on kernels that randomise more than 28 bits.
with_fixed_addresses() {
  if setarch --addr-no-randomize true 2>/dev/null; then
    setarch --addr-no-randomize "$@"
  else
    "$@"
  fi
}
