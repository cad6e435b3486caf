// Spells the instruction that FORM names, and its lists of registers.
#define TEXT_OF(words) #words
#define TEXT(words) TEXT_OF(words)
#define JOINED(left, right) left##right
#define PICK(list, count) JOINED(list, count)

// D is %0 to %3, A is %4 to %7, and B is %8 to %11.
#define D_2 "{%0, %1}"
#define D_4 "{%0, %1, %2, %3}"
#define A_1 "{%4}"
#define A_2 "{%4, %5}"
#define A_4 "{%4, %5, %6, %7}"
#define B_1 "{%8}"
#define B_2 "{%8, %9}"
#define B_4 "{%8, %9, %10, %11}"

// Element `index` of a row of packed integers.
__device__ inline int integer_at(const unsigned* row, int index, int bits, bool is_signed) {
  const unsigned field = row[index * bits / 32] >> index * bits % 32 & ((1u << bits) - 1);
  return is_signed && field >> (bits - 1) ? int(field) - (1 << bits) : int(field);
}
