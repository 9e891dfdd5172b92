/** One process, as glibc, musl or the link editor would build it. Nothing here knows of MPI or GPUs. */
package ldscope.loader;
