/* prterun: starts the program named by its first argument as a single rank. */
#include <unistd.h>

void prte_init(void), PMIx_server_setup_fork(void);

int main(int argc, char **argv) {
  prte_init();
  PMIx_server_setup_fork();
  return argc > 1 ? execv(argv[1], argv + 1) : 0;
}
