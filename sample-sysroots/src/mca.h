/* The head of an MCA component, laid out as in Open MPI 5 and PMIx 5. */
struct component {
  int mca_version[3];
  char project[16];
  int project_version[3];
  char framework[32];
  int framework_version[3];
  char name[64];
  int version[3];
#ifdef PMIX
  char functions_and_flags[224 - 160];
#else
  char functions_and_flags[264 - 160];
#endif
};

#define HEAD(project, framework, name) {{2, 1, 0}, #project, {5, 0, 6}, #framework, {1, 0, 0}, #name, {5, 0, 6}, {0}}
#define COMPONENT(project, framework, name) \
  struct component mca_##framework##_##name##_component = HEAD(project, framework, name)
#define PMIX_COMPONENT(framework, name) \
  struct component pmix_mca_##framework##_##name##_component = HEAD(pmix, framework, name)
