__constant__ int other_table[KIB * 256];
