# What the scripts of this folder share. Each starts by sourcing it, and so can be run alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Nothing is built twice here, so what makes a second build quick would only slow the first.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_TARGET_DIR=$PWD/target
export CI_STARTED=${CI_STARTED:-$EPOCHSECONDS}
tools=$PWD/target/tools

step() {
  printf '\n== [%d s] %s\n' $((EPOCHSECONDS - CI_STARTED)) "$*"
  "$@"
}

# need_debian FILE_OR_COMMAND:PACKAGE...  installs the package of each one that is missing.
need_debian() {
  local pair missing=() as_root=()
  for pair; do
    [[ -e ${pair%%:*} ]] || command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  step "${as_root[@]}" apt-get update -qq
  step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# For need_debian: an OpenCL driver that runs on the CPU, and the loader, which it does not bring.
opencl=(/etc/OpenCL/vendors/pocl.icd:pocl-opencl-icd
  "/usr/lib/$HOSTTYPE-linux-gnu/libOpenCL.so.1:ocl-icd-libopencl1")

# need_conda NAME SPEC...  installs packages of conda-forge into $tools/NAME, unless that exists.
need_conda() {
  [[ -d $tools/$1/bin ]] && return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed, to install ${*:2}" >&2
    return 1
  fi
  step micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}"
}

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
if ! command -v cargo >/dev/null; then
  need_conda rust 'rust>=1.94'
  PATH=$tools/rust/bin:$PATH
fi
need_debian cc:gcc
