// What nvcc is given in the place of a case's source. It derives the symbols of unnamed namespaces
// from this file's path and its first function, so they are the same in every compile.
void kerndiff_unit() {}
#include KERNDIFF_SOURCE
