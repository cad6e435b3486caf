#ifndef MISTAKE
#pragma once
#endif

struct Point {
  float x, y;
};
