// Every family of float builtins, on values from a uniform so that no compiler can fold them.
layout(local_size_x = 1) in;
layout(std430, binding = 0) writeonly buffer Results { float results[66]; };
uniform vec2 v;

void main() {
  float x = v.x;
  float y = v.y;
  vec3 a = vec3(v, 2.0);
  vec3 b = vec3(0.5, v);
  mat3 m = mat3(a, b, vec3(1.0, 0.0, x));
  mat2 small = mat2(v, 2.0, x);
  float whole;
  int exponent;

  // Geometric
  results[0] = length(a);
  results[1] = distance(a, b);
  results[2] = dot(a, b);
  results[3] = cross(a, b).x;
  results[4] = cross(a, b).y;
  results[5] = cross(a, b).z;
  results[6] = normalize(a).y;
  results[7] = faceforward(a, b, b).x;
  results[8] = faceforward(a, a, b).x;
  results[9] = reflect(a, normalize(b)).z;
  results[10] = refract(normalize(a), normalize(b), x).x;

  // Matrix
  results[11] = determinant(m);
  results[12] = determinant(small);
  results[13] = inverse(m)[0][1];
  results[14] = inverse(m)[2][0];
  results[15] = inverse(small)[1][0];
  results[16] = transpose(m)[0][2];
  results[17] = (m * b).y;
  results[18] = (b * m).y;
  results[19] = (m * transpose(m))[2][1];
  results[20] = matrixCompMult(m, m)[1][2];
  results[21] = outerProduct(a, v)[1][2];

  // Common
  results[22] = abs(y);
  results[23] = sign(y);
  results[24] = floor(y);
  results[25] = ceil(y);
  results[26] = trunc(y);
  results[27] = round(x);
  results[28] = roundEven(2.0 * y);
  results[29] = fract(y);
  results[30] = mod(y, x);
  results[31] = modf(y, whole);
  results[32] = whole;
  results[33] = min(x, y);
  results[34] = max(x, y);
  results[35] = clamp(y, -x, x);
  results[36] = mix(y, 2.0, x);
  results[37] = mix(x, y, x > y);
  results[38] = step(y, x);
  results[39] = step(x, y);
  results[40] = smoothstep(y, 2.0, x);
  results[41] = frexp(y, exponent);
  results[42] = ldexp(x, exponent + 2);
  results[43] = x / y;

  // Exponential
  results[44] = pow(x, y);
  results[45] = exp(y);
  results[46] = exp2(y);
  results[47] = log(x);
  results[48] = log2(x);
  results[49] = sqrt(x);
  results[50] = inversesqrt(x);

  // Trigonometric
  results[51] = radians(y);
  results[52] = degrees(x);
  results[53] = sin(y);
  results[54] = cos(y);
  results[55] = tan(x);
  results[56] = asin(x);
  results[57] = acos(x);
  results[58] = atan(y);
  results[59] = atan(x, y);
  results[60] = sinh(y);
  results[61] = cosh(y);
  results[62] = tanh(y);
  results[63] = asinh(y);
  results[64] = acosh(-y);
  results[65] = atanh(x);
}
