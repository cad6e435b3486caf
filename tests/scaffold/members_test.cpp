#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class Members : public Program {
 protected:
  Run run_with(const std::string& last_members) {
    const Words words{write_case(
        R"(struct View { char step; const int* data; short first; double scale; short last; };
           __global__ void k(View view, double* out) {
             *out = view.scale * view.data[view.first + view.step] + view.last;
           })",
        R"("launch": {"grid": [1], "block": [1]}, "args": [
             {"name": "view.step", "type": "i8", "value": 1},
             {"name": "view.data", "type": "i32", "input": [10, 20, 30, 40]},
             {"name": "view.first", "type": "i16", "value": 2},
             {"name": "view.scale", "type": "f64", "value": 0.5}, )" +
            last_members + "]")};
    return run(words);
  }
};

TEST_F(Members, LieAsInCOnTheDeviceAndOnTheHost) {
  const std::string last = R"({"name": "view.last", "type": "i16", "value": 3}, )";
  for (const char* out : {R"({"name": "out", "type": "f64", "expected": [23]})",
                          R"({"name": "out", "type": "f64", "count": 1})"}) {
    EXPECT_EQ(run_with(last + out).result().at("status"), "pass");
  }
}

TEST_F(Members, MustFillTheirStruct) {
  EXPECT_THAT(
      run_with(R"({"name": "out", "type": "f64", "count": 1})").reason(),
      HasSubstr("'view.step' is in a struct of 32 bytes, but kernel 'k' takes a struct of 40"));
}

}  // namespace
}  // namespace kerndiff
