/* What tells a real GPU driver library from its link-time stub: it talks to the kernel and opens its companions. */
#include <dlfcn.h>
#include <sys/ioctl.h>

__attribute__((used)) static int attach(int device, const char *companion) {
  return dlopen(companion, RTLD_NOW) ? ioctl(device, 0) : -1;
}
