name: CI
on:
  push:
  pull_request:
permissions:
  contents: read
jobs:
  debian:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # ThreadSanitizer needs to turn off address randomisation.
      options: --security-opt seccomp=unconfined
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates curl bzip2 libc6-dev
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      # conda-forge's compiler and CMake, with Debian's libraries.
      - run: |
          micromamba create --yes --prefix /opt/gcc --channel conda-forge gxx_impl_linux-64=16
          micromamba create --yes --prefix /opt/cmake --channel conda-forge cmake=4.4
          ln -s /opt/cmake/bin/cmake /opt/cmake/bin/ctest /opt/cmake/bin/cpack /usr/local/bin
          for name in cc c++; do
            printf '#!/bin/sh\nexec /opt/gcc/bin/x86_64-conda-linux-gnu-%s --sysroot=/ "$@"\n' $name >/usr/local/bin/$name
            chmod +x /usr/local/bin/$name
          done
          echo /opt/gcc/lib >/etc/ld.so.conf.d/00-gcc.conf && ldconfig
          mkdir -p /usr/lib/llvm-22/bin
          echo "--gcc-install-dir=$(dirname "$(c++ -print-libgcc-file-name)")" >/usr/lib/llvm-22/bin/x86_64-pc-linux-gnu.cfg
      - uses: actions/cache@v5
        with:
          path: /tmp/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: git config --global --add safe.directory "$PWD" && setarch --addr-no-randomize .ci/run
  conda:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/conda
  macos:
    runs-on: macos-latest
    # No Mac has run this yet.
    continue-on-error: true
    steps:
      - uses: actions/checkout@v6
      - run: brew install llvm ninja tbb highway fmt pcre2 cli11 nlohmann-json doctest
      - run: cmake --preset posix -G Ninja -DCMAKE_CXX_COMPILER="$(brew --prefix llvm)/bin/clang++" -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF
      - run: cmake --build --preset posix
      # The tests of the program use the tools of Linux.
      - run: ctest --preset posix --tests-regex 'api|library|core'
