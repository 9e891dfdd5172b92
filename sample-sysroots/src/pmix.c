/* libpmix. Like the real one it does not export its folders. PREFIX comes from the build. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PMIX
#include "mca.h"

__attribute__((used)) static struct {
  struct component head;
  const char *folders[17];
} pinstalldirs = {
    HEAD(pmix, pinstalldirs, config),
    {PREFIX, "${prefix}", "${exec_prefix}/bin", "${exec_prefix}/sbin", "${exec_prefix}/libexec", PREFIX "/share",
     PREFIX "/share", PREFIX "/share", "${prefix}/com", "/var", PREFIX "/lib", PREFIX "/include",
     "${prefix}/share/info", "${prefix}/share/man", "${datadir}/pmix", "${libdir}/pmix", "${includedir}/pmix"}};
__attribute__((used)) static const char version[] = "\0OpenPMIx 5.0.6 (stand-in)";

PMIX_COMPONENT(pmdl, ompi);

void hwloc_topology_init(void);

void PMIx_Init(void) { hwloc_topology_init(); }

/* Hands the ranks this library's own plugin path as if it were Open MPI's, unless they already have one. */
void pmix_pmdl_base_parse_file_envars(void) {
  char line[4096];
  const char *set = getenv("PMIX_MCA_mca_base_param_files");
  FILE *file = fopen(set ? set : PREFIX "/share/pmix-mca-params.conf", "r");
  while (file && fgets(line, sizeof line, file)) {
    const char *name = strtok(line, " =\n");
    if (name && strcmp(name, "mca_base_component_path") == 0)
      setenv("OMPI_MCA_mca_base_component_path", strtok(NULL, " =\n"), 0);
  }
}

void PMIx_server_setup_fork(void) { pmix_pmdl_base_parse_file_envars(); }
