// The functions that take a vector of any length, here of four.

template <class Real>
struct Vector {
  Real values[4];
};

template <class Real>
__device__ Vector<Real> vector_of(Real x, Real y, Real z, Real w) {
  const Vector<Real> vector = {{x, y, z, w}};
  return vector;
}
