// D += A * B in doubles, as ROWS by 8 by DEPTH. B is stored by columns.
extern "C" __global__ void k(double* d, const double* a, const double* b) {
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
  double* const own = d + group * 8 + place * 2;
  const double *left = a + group * DEPTH + place, *right = b + group * DEPTH + place;
#if ROWS == 8
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(own[0]), "+d"(own[1]) : "d"(left[0]), "d"(right[0]));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(own[0]), "+d"(own[1]), "+d"(own[64]), "+d"(own[65])
      : "d"(left[0]), "d"(left[8 * DEPTH]), "d"(left[4]), "d"(left[8 * DEPTH + 4]), "d"(right[0]),
        "d"(right[4]));
#endif
}
