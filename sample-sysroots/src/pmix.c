/* libpmix. Like the real one it does not export its folders; they are only strings. PREFIX comes from the build. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mca.h"

__attribute__((used)) static const char relative_folders[] =
    "\0PMIX_DESTDIR\0${prefix}\0${exec_prefix}/bin\0${exec_prefix}/sbin\0${exec_prefix}/libexec\0${prefix}/com\0/var\0"
    "${prefix}/share/info\0${prefix}/share/man\0${datadir}/pmix\0${libdir}/pmix\0${includedir}/pmix\0pmix.prefix";
__attribute__((used)) static const char folders[] =
    "\0" PREFIX "\0" PREFIX "/share\0" PREFIX "/lib\0" PREFIX "/include";
__attribute__((used)) static const char version[] = "\0OpenPMIx 5.0.6 (stand-in)";

PMIX_COMPONENT(pmdl, ompi);

void hwloc_topology_init(void);

void PMIx_Init(void) { hwloc_topology_init(); }

/* Hands the ranks this library's own plugin path as if it were Open MPI's, unless they already have one. */
void pmix_pmdl_base_parse_file_envars(void) {
  char files[4096], line[4096];
  snprintf(files, sizeof files, "%s/.pmix/mca-params.conf%c%s/pmix-mca-params.conf", "", 0, PREFIX "/share");
  const char *set = getenv("PMIX_MCA_mca_base_param_files");
  FILE *file = fopen(set ? set : files + sizeof "/.pmix/mca-params.conf", "r");
  while (file && fgets(line, sizeof line, file)) {
    const char *name = strtok(line, " =\n");
    if (name && strcmp(name, "mca_base_component_path") == 0)
      setenv("OMPI_MCA_mca_base_component_path", strtok(NULL, " =\n"), 0);
  }
}

void PMIx_server_setup_fork(void) { pmix_pmdl_base_parse_file_envars(); }
