struct Block { unsigned words[1]; unsigned short halves[2]; };
extern "C" __global__ void k(Block* out, int zero) {
  Block saved = out[0];
  out[0] = out[1];
  out[1].words[0] += saved.words[zero];
  out[1].halves[0] = saved.halves[1];
}
