// Bit casts, counts, fields, carries and packing, on values from uniforms so that no compiler can fold them.
layout(local_size_x = 1) in;
layout(std430, binding = 0) writeonly buffer Results { uint results[29]; };
uniform uint a;
uniform uint b;
uniform vec2 v;

// On ES the counting functions return lowp, which must be widened before a negative result becomes a uint.
uint word(highp int count) { return uint(count); }

void main() {
  uint first, second;
  int high, low;
  vec2 halves = unpackHalf2x16(a);

  results[0] = floatBitsToUint(v.x);
  results[1] = uint(floatBitsToInt(v.y));
  results[2] = uint(uintBitsToFloat(a & 0x10000000u | 0x40400000u) > v.x);
  results[3] = uint(int(intBitsToFloat(floatBitsToInt(v.y) + 0x00800000)));
  results[4] = word(bitCount(a));
  results[5] = word(findLSB(a));
  results[6] = word(findMSB(a));
  results[7] = word(findMSB(int(b)));
  results[8] = word(findLSB(a & 7u));
  results[9] = bitfieldReverse(a);
  results[10] = bitfieldExtract(a, 4, 12);
  results[11] = uint(bitfieldExtract(int(b), 24, 8));
  results[12] = bitfieldInsert(a, b, 8, 8);
  results[13] = uaddCarry(a, b, first);
  results[14] = first;
  results[15] = usubBorrow(a, b, first);
  results[16] = first;
  umulExtended(a, b, first, second);
  results[17] = first;
  results[18] = second;
  imulExtended(int(a), int(b), high, low);
  results[19] = uint(high);
  results[20] = uint(low);
  results[21] = uint(int(b) >> 4);
  results[22] = b >> 4;
  results[23] = packHalf2x16(v);
  results[24] = packUnorm2x16(v);
  results[25] = packSnorm2x16(v);
  results[26] = packUnorm4x8(vec4(v, 0.25 * v.x, 0.75 * v.x));
  results[27] = packSnorm4x8(vec4(v, 0.25 * v.x, 0.125 * v.y));
  results[28] = floatBitsToUint(halves.x);
}
