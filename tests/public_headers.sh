#!/usr/bin/env bash
# usage: public_headers.sh CXX SOURCE_DIRECTORY
# The sources are C++23, but users' programs may be C++20 and C99.
set -euo pipefail
flags=(-fsyntax-only -pedantic-errors -Wall -Wextra -Werror -I"$2/include")
# The examples instantiate the headers' templates.
"$1" -std=c++20 "${flags[@]}" "$2"/examples/*.cpp
"$1" -x c -std=c99 "${flags[@]}" "$2"/examples/*.c
