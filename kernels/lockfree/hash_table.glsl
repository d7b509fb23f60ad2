// A table of keys and how often each was seen, with linear probing. A slot holds its key plus 1, or 0 while it is free.
layout(local_size_x = 64) in;

struct Slot { uint tag; uint count; };
layout(std430, binding = 0) buffer Table { Slot table[]; };
uniform uint count;

uint first_slot(uint key) { return ((key * 2654435761u) >> 12) % uint(table.length()); }
uint next_slot(uint slot) { return (slot + 1u) % uint(table.length()); }
