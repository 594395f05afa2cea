# Cross-builds for 64-bit Arm and runs the tests under qemu-user; docs/development.md has the steps.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++) # Version 16 or later.

# The arm64 libraries are multiarch packages, or are unpacked under the directory
# NQUEENS_ARM64_ROOT.
set(root "$ENV{NQUEENS_ARM64_ROOT}")
list(APPEND CMAKE_PREFIX_PATH "${root}/usr")
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=${root}/usr/lib/aarch64-linux-gnu"
                 -E "GCONV_PATH=${root}/usr/lib/aarch64-linux-gnu/gconv")
