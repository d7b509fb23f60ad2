// Each work group stores how many groups there are.
layout(local_size_x = 1) in;
layout(std430, binding = 0) writeonly buffer Marks { uint marks[]; };

void main() { marks[gl_WorkGroupID.x] = gl_NumWorkGroups.x; }
