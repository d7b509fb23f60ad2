#include <glparity/plugin.h>

uint32_t glparity_plugin_abi(void) {
#ifdef OTHER_ABI
  return 99;
#else
  return GLPARITY_PLUGIN_ABI;
#endif
}

const char* const* glparity_plugin_kernels(void) {
  static const char* const names[] = {"broken", NULL};
  return names;
}

glparity_kernel* glparity_plugin_create(const char* name) {
  (void)name;
  return NULL;
}

#ifndef NO_DESTROY
void glparity_plugin_destroy(glparity_kernel* kernel) { (void)kernel; }
#endif
