#include <glparity/plugin.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "layout(local_size_x = 64) in;\n"
    "layout(std430, binding = 0) readonly buffer Input { float input_values[]; };\n"
    "layout(std430, binding = 1) writeonly buffer Output { float output_values[]; };\n"
    "uniform uint count;\n"
    "uniform float scale, offset;\n"
    "void main() {\n"
    "  uint i = gl_GlobalInvocationID.x;\n"
    "  if (i < count) output_values[i] = input_values[i] * scale + offset;\n"
    "}\n";

static const glparity_argument* find(const glparity_launch* launch, const char* name) {
  const glparity_argument* argument = launch->arguments;
  while (strcmp(argument->name, name) != 0) ++argument; /* all that the kernel uses is there */
  return argument;
}

static const char* twin(void* state, const glparity_launch* launch) {
  (void)state;
  const glparity_argument* in = find(launch, "input_values");
  const glparity_argument* out = find(launch, "output_values");
  const uint32_t count = *(const uint32_t*)find(launch, "count")->data;
  const float scale = *(const float*)find(launch, "scale")->data;
  const float offset = *(const float*)find(launch, "offset")->data;
  if (count > in->size / sizeof(float) || count > out->size / sizeof(float)) return "`count` exceeds a buffer";
  for (uint32_t i = 0; i < count; ++i) ((float*)out->data)[i] = ((const float*)in->data)[i] * scale + offset;
  return NULL;
}

uint32_t glparity_plugin_abi(void) { return GLPARITY_PLUGIN_ABI; }

const char* const* glparity_plugin_kernels(void) {
  static const char* const names[] = {"affine", NULL};
  return names;
}

glparity_kernel* glparity_plugin_create(const char* name) {
  (void)name;
  glparity_kernel* kernel = malloc(sizeof *kernel);
  if (kernel != NULL) *kernel = (glparity_kernel){source, twin, NULL};
  return kernel;
}

void glparity_plugin_destroy(glparity_kernel* kernel) { free(kernel); }
