/* The C interface of a plugin: a shared library that exports kernels, with their twins. It links nothing of glparity.
 */
#ifndef GLPARITY_PLUGIN_H
#define GLPARITY_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using,readability-identifier-naming): this is C */

#define GLPARITY_PLUGIN_ABI 1u
#define GLPARITY_PLUGIN_EXPORT __attribute__((visibility("default")))

/* A buffer or an image, under each name that binds it, or a uniform. */
typedef struct glparity_argument {
  const char* name;
  const char* scalar; /* "float", "uint", ...; empty where structures are involved */
  void* data;         /* a buffer in the kernel's layout; a uniform's scalars without padding, matrices by columns */
  size_t size;        /* in bytes */
  size_t stride;      /* of a buffer's elements; 0 if it is not one array */
} glparity_argument;

/* One dispatch, for a twin to carry out in full. */
typedef struct glparity_launch {
  uint32_t groups[3];
  uint32_t local_size[3];
  size_t argument_count;
  const glparity_argument* arguments;
} glparity_launch;

typedef struct glparity_kernel {
  const char* source; /* GLSL */
  /* May be null. Returns null, or a message that says why it failed. It must not throw. */
  const char* (*twin)(void* state, const glparity_launch* launch);
  void* state;
} glparity_kernel;

/* A plugin defines these four. */

/* Returns GLPARITY_PLUGIN_ABI. Nothing else is called unless it matches. */
GLPARITY_PLUGIN_EXPORT uint32_t glparity_plugin_abi(void);
/* The names of its kernels, ending in null. */
GLPARITY_PLUGIN_EXPORT const char* const* glparity_plugin_kernels(void);
/* Null on failure. Each kernel goes to glparity_plugin_destroy before the library is unloaded. */
GLPARITY_PLUGIN_EXPORT glparity_kernel* glparity_plugin_create(const char* name);
GLPARITY_PLUGIN_EXPORT void glparity_plugin_destroy(glparity_kernel* kernel);

/* NOLINTEND(modernize-use-using,readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
