extern "C" __global__ void k(unsigned* out, const unsigned* a, const unsigned* b) {
  int i = threadIdx.x;
  out += 15 * i;
  a += 4 * i;
  b += 4 * i;
  unsigned carry = 0;
  unsigned borrow = 0;
  unsigned long long product = 0;
  for (int word = 0; word < 4; ++word) {
    unsigned partial = a[word] + b[word];
    unsigned sum = partial + carry;
    carry = (partial < a[word]) | (sum < partial);
    out[word] = sum;
    out[4 + word] = a[word] - b[word] - borrow;
    borrow = a[word] < b[word] || (a[word] == b[word] && borrow);
    product = (unsigned long long)a[word] * b[0] + (product >> 32);
    out[8 + word] = product;
  }
  out[12] = carry;
  out[13] = borrow;
  out[14] = product >> 32;
}
