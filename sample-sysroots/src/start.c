/* The entry point, so that no start-up file of the build machine's libc ends up in a sample. */
#include <stdlib.h>

int main(int argc, char **argv);

__attribute__((used)) static void enter(long *stack) { exit(main(stack[0], (char **)(stack + 1))); }

__asm__(".text\n.globl _start\n_start: mov %rsp, %rdi\ncall enter");
