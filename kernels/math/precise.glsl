// Expressions whose value changes if a compiler regroups or fuses them, which `precise` forbids.

T sum_in_order(T a, T b, T c) {
  precise T sum = (a + b) + c;
  return sum;
}

T product_in_order(T a, T b, T c) {
  precise T product = (a * b) * c;
  return product;
}

// Factoring out `a` would lose `c` beside a much larger `b`.
T unfactored(T a, T b, T c, T d) {
  precise T sum = (a * b + d) + a * c;
  return sum;
}

// What rounding took from a + b, for |a| >= |b|. Algebra would make it 0.
T two_sum_error(T a, T b) {
  precise T sum = a + b;
  precise T error = b - (sum - a);
  return error;
}

// With c = a and d = b both products round alike. Fusing one into the subtraction would leave its rounding error.
T difference_of_products(T a, T b, T c, T d) {
  precise T difference = a * b - c * d;
  return difference;
}
