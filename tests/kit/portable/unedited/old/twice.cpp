float twice(float x) {
  register float sum = x + x;
  return sum;
}
