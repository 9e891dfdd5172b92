/* The user's MPI program. */
#include <stdio.h>

void MPI_Init(void), MPI_File_write(void), MPI_Finalize(void);
int MPIX_Query_cuda_support(void);

int main(int argc, char **argv) {
  MPI_Init();
  printf("CUDA support: %d\n", MPIX_Query_cuda_support());
  MPI_File_write();
  MPI_Finalize();
  return 0;
}
