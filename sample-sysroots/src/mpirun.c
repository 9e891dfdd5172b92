/* Open MPI 5's mpirun only hands over to prterun. */
#include <stdlib.h>
#include <unistd.h>

void opal_output(void);

int main(int argc, char **argv) {
  const char *set = getenv("OMPI_PRTERUN");
  opal_output();
  return execv(set ? set : "/opt/openmpi/bin/prterun", argv);
}
