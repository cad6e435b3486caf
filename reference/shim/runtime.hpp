#pragma once

// What a kernel's shared object and the worker that loads it know of each other. Like the whole
// shim it keeps to C++11, since the case chooses the standard.

#pragma GCC visibility push(default)

namespace kerndiff {
namespace runtime {

enum class ParameterKind { pointer, integer, floating, object };

struct Parameter {
  ParameterKind kind;
  unsigned long size;
};

/// The shared object exports a function that returns this for each kernel of the case.
struct Kernel {
  /// Runs one thread. Each argument points to the bytes of a parameter.
  void (*run)(void* const* arguments);
  const Parameter* parameters;
  unsigned long parameter_count;
  /// The address of a thread-local variable of the shared object.
  const void* (*anchor)();
};

/// The same for each variable that the case names.
struct Variable {
  const volatile void* address;
  unsigned long size;
  bool is_const;
};

/// What the handle of a texture object or a surface object points to.
struct Texture {
  enum class Address { wrap, clamp, mirror, border };

  char* texels;
  /// Each is 1 at least. The last counts the layers, if there are any.
  long extents[3];
  int channels;
  int channel_size;
  bool is_float;
  bool is_signed;
  Address address;
  bool filters;
  bool is_normalized;
  bool reads_floats;
};

enum class Format { f16, bf16, f32, f64 };

/// Named after the intrinsics' suffixes: to nearest, toward zero, up and down.
enum class Rounding { rn, rz, ru, rd };

/// The named row of the exact function table, rounded once.
double evaluate(const char* function, const double* operands, int count, Format format,
                Rounding rounding);

/// `value`, which is the correctly rounded result of a function that CUDA gives an error bound; or
/// another within that bound, in a run that asks for it.
double apply_bias(const char* function, const double* operands, int count, Format format,
                  double value);

/// Rounds once. A long double holds any 64-bit integer.
double narrow(long double value, Format format, Rounding rounding);

/// Between the bits of a 16-bit float and its value. Neither rounds.
unsigned short encode(double value, Format format);
float decode(unsigned short bits, Format format);

struct Tally {
  int threads;
  int votes;
};

/// Waits for all threads of the block that have not ended.
Tally barrier(bool vote);

/// The same for the threads of some warps, which have a bit each. It counts as no barrier.
void meet(unsigned warps);

enum class Residents { cluster, grid };

/// The two halves of the barrier of all blocks that run at once.
void arrive_among(Residents residents);
void wait_for_residents();

struct Exchange {
  /// The lanes that took part.
  unsigned lanes;
  unsigned long long values[32];
};

/// Waits for the lanes in `mask` that have not ended, and returns what each brought. The answer
/// lasts until this thread's next exchange.
const Exchange& exchange(unsigned mask, unsigned long long value);

/// Waits until no thread can run, and returns the lanes that wait at the same source line.
unsigned converge(int line);

/// Called by what a spin loop is made of. Now and then it lets the other threads run.
void pause();

/// Tells of an atomic addition of `size` bytes, since a sum's bound follows from its terms.
void note_addition(const void* address, const void* before, const void* term, const void* after,
                   unsigned long size);

unsigned lane();
void* dynamic_shared_memory();
/// Whether it is in the running block's shared memory.
bool is_shared(const volatile void* address);
/// The rank of the resident block whose shared memory has it, or -1.
int shared_rank(const volatile void* address);
void* in_resident_block(const volatile void* address, unsigned rank);

void print(const char* format, ...);

/// Ends a run that the host cannot vouch for, so that a weaker reference stands in.
[[noreturn]] void give_up(const char* cause);

[[noreturn]] void trap();
/// Ends the running thread alone.
[[noreturn]] void fail_assertion(const char* expression, const char* file, int line,
                                 const char* function);

}  // namespace runtime
}  // namespace kerndiff

#pragma GCC visibility pop
