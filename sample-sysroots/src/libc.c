/* Stands in for glibc: the functions that the samples call, empty. libc.map gives them glibc's versions. */
#define EMPTY(name) void name(void) {}

EMPTY(closedir) EMPTY(dlerror) EMPTY(dlopen) EMPTY(execv) EMPTY(exit) EMPTY(fgets) EMPTY(fopen) EMPTY(getenv)
EMPTY(ioctl) EMPTY(opendir) EMPTY(printf) EMPTY(readdir) EMPTY(setenv) EMPTY(snprintf) EMPTY(strcmp)
EMPTY(strncmp) EMPTY(strtok)

void __tls_get_addr(void);
void __errno_location(void) { __tls_get_addr(); }
