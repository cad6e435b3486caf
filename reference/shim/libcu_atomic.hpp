#pragma once

// libcu++'s atomics. One thread runs at a time, so every scope and order is the strongest.

#include "atomics.hpp"
#include "language.hpp"

namespace cuda {
namespace std {

enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};

}  // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};

inline void atomic_thread_fence(memory_order /*order*/, thread_scope /*scope*/ = {}) {
  __threadfence();
}

}  // namespace cuda

namespace kerndiff {
namespace shim {

template <class Value>
Value advanced(const Value* address, Value step) {
  return atomic_sum(address, *address, step);
}

template <class Element>
Element* advanced(Element* const* address, ptrdiff_t step) {
  return *address + step;
}

template <class Value>
struct StepOf : Identity<Value> {};

template <class Element>
struct StepOf<Element*> : Identity<ptrdiff_t> {};

/// `Cell` is the value itself for an atomic, and a reference to it for an atomic_ref.
template <class Value, class Cell>
class Atomic {
  using Order = cuda::memory_order;
  using Step = typename StepOf<Value>::Result;

 public:
  using value_type = Value;

  Atomic() = default;
  constexpr Atomic(Cell initial) : cell_(initial) {}

  Value load(Order /*order*/ = {}) const {
    runtime::pause();
    return cell_;
  }

  operator Value() const { return load(); }
  Value exchange(Value value, Order /*order*/ = {}) const { return atomicExch(&cell(), value); }
  void store(Value value, Order /*order*/ = {}) const { exchange(value); }

  bool compare_exchange_strong(Value& expected, Value value, Order /*success*/ = {},
                               Order /*failure*/ = {}) const {
    const Value wanted = replace(expected, atomicCAS(&cell(), expected, value));
    return __builtin_memcmp(&wanted, &expected, sizeof(Value)) == 0;
  }

  bool compare_exchange_weak(Value& expected, Value value, Order /*success*/ = {},
                             Order /*failure*/ = {}) const {
    return compare_exchange_strong(expected, value);
  }

  Value fetch_add(Step step, Order /*order*/ = {}) const {
    runtime::pause();
    return replace(cell(), advanced(&cell(), step));
  }

  Value fetch_sub(Step step, Order /*order*/ = {}) const {
    return fetch_add(static_cast<Step>(-step));
  }

  Value fetch_and(Value value, Order /*order*/ = {}) const { return atomicAnd(&cell(), value); }
  Value fetch_or(Value value, Order /*order*/ = {}) const { return atomicOr(&cell(), value); }
  Value fetch_xor(Value value, Order /*order*/ = {}) const { return atomicXor(&cell(), value); }
  Value fetch_min(Value value, Order /*order*/ = {}) const { return atomicMin(&cell(), value); }
  Value fetch_max(Value value, Order /*order*/ = {}) const { return atomicMax(&cell(), value); }

  Value operator+=(Step step) const { return fetch_add(step) + step; }
  Value operator-=(Step step) const { return fetch_sub(step) - step; }
  Value operator&=(Value value) const { return fetch_and(value) & value; }
  Value operator|=(Value value) const { return fetch_or(value) | value; }
  Value operator^=(Value value) const { return fetch_xor(value) ^ value; }
  Value operator++() const { return *this += 1; }
  Value operator--() const { return *this -= 1; }
  Value operator++(int) const { return fetch_add(1); }
  Value operator--(int) const { return fetch_sub(1); }

  void wait(Value old, Order /*order*/ = {}) const {
    while (load() == old) {
    }
  }

  void notify_one() const {}
  void notify_all() const {}

 private:
  Value& cell() const { return const_cast<Value&>(cell_); }

  Cell cell_;
};

}  // namespace shim
}  // namespace kerndiff

// Assignment stores a value, and returns it rather than the atomic.
// NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-macro-parentheses)
#define KERNDIFF_ATOMIC_CLASS(name, Cell)                          \
  template <class Value, thread_scope Scope = thread_scope_system> \
  struct name : kerndiff::shim::Atomic<Value, Cell> {              \
    using kerndiff::shim::Atomic<Value, Cell>::Atomic;             \
    Value operator=(Value value) const {                           \
      this->store(value);                                          \
      return value;                                                \
    }                                                              \
  };

namespace cuda {

KERNDIFF_ATOMIC_CLASS(atomic, Value)
KERNDIFF_ATOMIC_CLASS(atomic_ref, Value&)
// NOLINTEND(misc-unconventional-assign-operator, bugprone-macro-parentheses)

namespace std {
using cuda::atomic;
using cuda::atomic_ref;
using cuda::atomic_thread_fence;
}  // namespace std

}  // namespace cuda
