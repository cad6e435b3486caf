struct Node {
  Node* next;
  long long value;
};

struct View {
  signed char tag;
  long long* sums;
  int count;
};

namespace state {
__device__ unsigned launches = 10;
__constant__ const long long* weights;
}  // namespace state

__global__ void reverse(Node** head) {
  Node* done = nullptr;
  for (Node* node = *head; node != nullptr;) {
    Node* next = node->next;
    node->next = done;
    done = node;
    node = next;
  }
  *head = done;
  ++state::launches;
}

__global__ void weigh(View view, Node* const* head) {
  const Node* node = *head;
  for (int i = 0; i < view.count; ++i, node = node->next) {
    view.sums[i] = node->value * state::weights[i] + view.tag;
  }
  ++state::launches;
}
