#!/usr/bin/env bash
# Tries an editable install, then installs the wheel in its place, and runs pytest, ruff and mypy.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../scripts/common.sh"
cd "$root"

environment=build/python-tests
run_quietly /usr/bin/python3 -m venv --clear "$environment"
rm -f build/wheel/*.whl
# The compiler and its flags are those of the preset check, so ccache has nearly every object.
export CXX=${CXX:-c++}
settings=(--config-settings=build-dir=build/wheel --config-settings=cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON)
run_quietly "$environment/bin/pip" install --no-deps --editable . "${settings[@]}"
[[ $("$environment/bin/nqueens" count 8) == 92 ]]
run_quietly "$environment/bin/pip" uninstall --yes libnqueens
run_quietly "$environment/bin/pip" wheel --no-deps --wheel-dir build/wheel . "${settings[@]}"
run_quietly "$environment/bin/pip" install build/wheel/*.whl pytest tqdm matplotlib 'mypy==2.5.*' 'ruff==0.17.*'
# The wheel must run with the system's own libstdc++, which may be older than the compiler's.
with_system_libraries() { LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu "$@"; }
[[ $(with_system_libraries "$environment/bin/nqueens" count 8) == 92 ]]
[[ $(with_system_libraries "$environment/bin/python" -c 'import nqueens; print(nqueens.count(14))') == 365596 ]]
"$environment/bin/pytest" --quiet -p no:cacheprovider tests/python
"$environment/bin/ruff" check --quiet python tests/python examples
"$environment/bin/mypy" --strict --cache-dir build/mypy python/nqueens python/_nqueens_command python/bundle.py examples/*.py
