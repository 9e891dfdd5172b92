/* A new libucs. It uses a function and a variable that the old libucm lacks. */
extern int ucm_mmap_hook_modes;
void ucm_set_global_opts(void), ucm_set_event_handler(void);

int ucs_init(void) {
  ucm_set_global_opts();
  ucm_set_event_handler();
  return ucm_mmap_hook_modes;
}
