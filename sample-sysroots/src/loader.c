/* Stands in for glibc's loader: it loads nothing, but carries the strings that say how a Debian 12 loader searches. */
const char system_dirs[] = "/lib/x86_64-linux-gnu/\0/usr/lib/x86_64-linux-gnu/\0/lib/\0/usr/lib/";
const char tokens[] = "\0ORIGIN\0PLATFORM\0LIB\0lib/x86_64-linux-gnu\0system search path";
const char files[] = "\0/etc/ld.so.cache\0/etc/ld.so.preload";
const char banner[] = "\0ld.so (stand-in) stable release version 2.36.\n";

void __tls_get_addr(void) {}
