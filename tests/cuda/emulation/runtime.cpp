// Compiles cuda/runtime.cu as C++, against the emulated cuda_runtime.h in this directory.

#include "cuda/runtime.cu"
