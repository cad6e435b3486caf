// Asks for a private table, as NVIDIA's libraries do. Tests copy it under their names.

extern "C" int ask_for_table(int (*get_table)(const void**, const void*)) {
  const void* table = nullptr;
  const char identity[16] = {};
  // The addition keeps this function on the stack during the call.
  return get_table(&table, identity) + (table == nullptr ? 0 : 1);
}
