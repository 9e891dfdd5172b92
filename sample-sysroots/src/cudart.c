/* The CUDA runtime opens the driver itself, so no DT_NEEDED shows that edge. */
#include <dlfcn.h>

int cudaGetDeviceCount(void) { return dlopen("libcuda.so.1", RTLD_NOW) ? 0 : 35; }
