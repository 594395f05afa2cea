# The toolchain and libraries, without root. docs/installing.md has the commands.
name: nqueens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=16
  - cmake >=4.4
  - ninja
  - tbb-devel
  - libhwy
  - zlib
  - expat
  - pcre2
  - libiconv
  - cli11
  - nlohmann_json
  # For the tests and benchmarks.
  - doctest
  - fmt
  - benchmark
