struct Node {
  Node* next;
  unsigned value;
};

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ Node* heads[64];
  unsigned x = in[threadIdx.x];
  Node* head = nullptr;
  for (unsigned n = 0; n < x % 6; ++n) {
    Node* node = (Node*)malloc(sizeof(Node) + n * 24);
    *node = {head, x + n};
    head = node;
  }
  heads[threadIdx.x] = head;
  __syncthreads();
  unsigned hash = 0;
  for (Node* node = heads[63 - threadIdx.x]; node != nullptr;) {
    Node* next = node->next;
    hash = hash * 31 + node->value + (size_t)node % 16;
    free(node);
    node = next;
  }
  out[threadIdx.x] = hash;
}
