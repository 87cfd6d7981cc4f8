#!/usr/bin/env bash
# Runs Python for Windows on this checkout, under Wine: `tests/wine.sh -m dsh_lifeline doctor`.
# It needs Debian's wine, wine64 and binutils-mingw-w64-x86-64, and micromamba.
# The first run fills the folder $LIFELINE_WINE with Python and Node. `nox -s wine` adds
# the dependencies, by naming them in $WINE_PACKAGES.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${LIFELINE_WINE:-$root/.nox/windows}
python=$folder/python
site=$python/Lib/site-packages
export WINEPREFIX=$folder/prefix WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d
export WINEPATH="Z:$python" LC_ALL=${LC_ALL:-C.UTF-8}

if [[ ! -e $folder/ready ]]; then
  micromamba create --yes --quiet --prefix "$python" --platform win-64 --channel conda-forge \
    python=3.12 nodejs=20
  echo "Z:$root/.dev/no-links" >"$site/dsh_lifeline.pth"
  # Wine 8 crashes in WMI and CopyFile2, and lacks the library that gives Rust random numbers.
  echo "import _winapi; del _winapi.CopyFile2" >"$site/wine.pth"
  rm "$python/DLLs/_wmi.pyd"
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/random.def"
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$python/bcryptprimitives.dll" "$folder/random.def"
  wine winecfg -v win10
  touch "$folder/ready"
fi

if [[ -v WINE_PACKAGES ]]; then
  # shellcheck disable=SC2086
  pip install --quiet --upgrade --target "$site" --platform win_amd64 --python-version 3.12 \
    --only-binary :all: $WINE_PACKAGES
fi

# Python cannot start under Wine with its output in a file.
wine "$python/python.exe" "$@" 2>&1 | cat
