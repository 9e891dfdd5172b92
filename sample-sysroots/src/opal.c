/* libopen-pal: knows where it was installed, and opens the components on its plugin path. */
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mca.h"

struct {
  struct component head;
  const char *folders[17];
} mca_installdirs_config_component = {
    HEAD(opal, installdirs, config),
    {"/opt/openmpi", "${prefix}", "${exec_prefix}/bin", "${exec_prefix}/sbin", "${exec_prefix}/libexec",
     "${prefix}/share", "${datarootdir}", "${prefix}/etc", "${prefix}/com", "${prefix}/var", "${exec_prefix}/lib",
     "${prefix}/include", "${datarootdir}/info", "${datarootdir}/man", "${datadir}/openmpi", "${libdir}/openmpi",
     "${includedir}/openmpi"}};

COMPONENT(opal, accelerator, null);
COMPONENT(opal, btl, self);
COMPONENT(opal, btl, tcp);

int opal_cuda_support;

void hwloc_topology_init(void), PMIx_Init(void);

static void open_component(const char *folder, const char *file) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, file);
  if (!dlopen(path, RTLD_LAZY | RTLD_GLOBAL))
    printf("mca_base_component_repository_open: unable to open %s: %s (ignored)\n", strtok((char *)file, "."), dlerror());
  else if (strcmp(file, "mca_accelerator_cuda.so") == 0)
    opal_cuda_support = 1;
}

void opal_init(void) {
  hwloc_topology_init();
  PMIx_Init();
  const char *set = getenv("OMPI_MCA_mca_base_component_path");
  const char *path = set ? set : "/opt/openmpi/lib/openmpi";
  DIR *folder = opendir(path);
  if (!folder) return;
  for (struct dirent *entry; (entry = readdir(folder));)
    if (strncmp(entry->d_name, "mca_", 4) == 0) open_component(path, entry->d_name);
  closedir(folder);
}

void opal_output(void) {}
