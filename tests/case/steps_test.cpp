#include "harness/model/steps.hpp"

#include "harness/case/inputs.hpp"
#include "harness/case/manifest.hpp"
#include "harness/model/script.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

class StepManifest : public InFolder {
 protected:
  /// With buffers x (4 floats) and n (a value), and then `more` of them.
  Case read(const std::string& args, const std::string& more = "", const std::string& keys = "") {
    write("k.cu", "");
    return read_case(write("k.json", R"({"source": "k.cu", )" + keys + R"("buffers": [
      {"name": "x", "type": "f32", "count": 4}, {"name": "n", "type": "i16", "value": 258})" +
                                         more + R"(], "steps": [
      {"kernel": "a", "launch": {"grid": 1, "block": 1}},
      {"kernel": "b", "launch": {"grid": 1, "block": 1}, "args": [)" +
                                         args + "]}]}"));
  }
};

TEST_F(StepManifest, AStructIsLaidOutAsCDoes) {
  const Case made = read(R"({"struct": [{"type": "i8", "value": 1}, {"struct": ["n"]},
                                        {"buffer": "x", "offset": 3}, "n"]})");
  const std::vector<PackedArgument> packed = pack_arguments(made, 1, make_inputs(made));
  ASSERT_EQ(packed.size(), 1);
  const Buffer words{ScalarType::u64, packed[0].contents.bytes};
  ASSERT_EQ(words.bytes.size(), 24);
  EXPECT_EQ(words[0], 0x01020001);
  EXPECT_EQ(words[1], (PortableAddress{0, 12}.bits()));
  EXPECT_EQ(words[2], 258);
  EXPECT_THAT(packed[0].pointers, ElementsAre(8));
}

TEST_F(StepManifest, TheShortFormMayPassBuffersByName) {
  write("k.cu", "");
  const Case made = read_case(write("k.json", R"({"source": "k.cu",
    "launch": {"grid": 1, "block": 1}, "buffers": [{"name": "x", "type": "f32", "count": 4}],
    "args": [{"name": "y", "type": "f32", "count": 1}, {"buffer": "x", "offset": 4}, "x"]})"));
  std::vector<Bits> addresses;
  for (const PackedArgument& argument : pack_arguments(made, 0)) {
    addresses.push_back(argument.contents[0]);
  }
  EXPECT_THAT(addresses, ElementsAre(PortableAddress{0, 0}.bits(), PortableAddress{1, 16}.bits(),
                                     PortableAddress{1, 0}.bits()));
}

TEST_F(StepManifest, ABadStepIsRefusedWithItsPlace) {
  const std::string with_pointers = R"(, {"name": "p", "type": "u32", "count": 4, "pointers": )";
  const std::vector<std::array<std::string, 4>> mistakes{
      {R"("y")", "", "", "steps[1].args[0]: there is no buffer 'y'; the case has x, n"},
      {R"({"buffer": "x", "offset": 5})", "", "", "steps[1].args[0].offset: "},
      {R"({"buffer": "n"})", "", "", "steps[1].args[0].buffer: 'n' is a value"},
      {R"("x", {"type": "i8", "value": 300})", "", "", "steps[1].args[1].value: "},
      {R"({"name": "y", "type": "i8", "count": 1})", "", "", "define buffers under 'buffers'"},
      {R"({"struct": []})", "", "", "steps[1].args[0].struct: a struct has at least one"},
      {"3", "", "", "steps[1].args[0]: must be a string"},
      {"", R"(, {"name": "x", "type": "i8", "count": 1})", "", "buffers[2].name: an earlier"},
      {"", with_pointers + R"([{"at": 1, "buffer": "x"}]})", "",
       "buffers[2].pointers[0].at: a pointer"},
      {"", with_pointers + "[{}, {}, {}]}", "", "buffers[2].pointers[2]: a pointer takes"},
      {"", with_pointers + R"([{"buffer": "z"}]})", "",
       "buffers[2].pointers[0].buffer: there is no"},
      {"", "", R"("launch": {"grid": 1, "block": 1}, )", "launch: with 'steps', each step has"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { read(mistake[0], mistake[1], mistake[2]); }), HasSubstr(mistake[3]));
  }
}

TEST(AddressTable, AnAddressGoesToItsRealPlaceAndBack) {
  AddressTable table;
  table.add(0x1000, 16);
  table.add(0, 4);
  table.add(0x1010, 8);
  Buffer words = Buffer::filled(ScalarType::u64, 4);
  words.set(0, PortableAddress{0, 4}.bits());
  words.set(1, PortableAddress{2, 0}.bits());
  words.set(2, PortableAddress{2, 8}.bits());
  const Buffer portable = words;
  const std::vector<std::size_t> pointers{0, 8, 16, 24};
  table.to_real(words.bytes, pointers);
  EXPECT_THAT((std::array{words[0], words[1], words[2], words[3]}),
              ElementsAre(0x1004, 0x1010, 0x1018, 0));
  table.to_portable(words.bytes, pointers);
  EXPECT_EQ(words, portable);
}

}  // namespace
}  // namespace kerndiff
