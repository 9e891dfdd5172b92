/* libmpi. ROMIO is built in or not, and calls the CUDA driver or not, as each sample's story asks. */
#include "mca.h"

COMPONENT(ompi, coll, basic);
COMPONENT(ompi, pml, ob1);
#ifndef ROMIO_AS_DSO
COMPONENT(ompi, io, romio341);
#endif

extern int opal_cuda_support;
void opal_init(void), cuPointerGetAttribute(void);

void MPI_Init(void) { opal_init(); }
void MPI_Finalize(void) {}
int MPIX_Query_cuda_support(void) { return opal_cuda_support; }

void MPI_File_write(void) {
#ifdef ROMIO_CALLS_CUDA
  cuPointerGetAttribute();
#endif
}
