#include "tests/hardware/recording.hpp"

#include <nlohmann/json.hpp>

#include "harness/support/compression.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

using Json = nlohmann::json;

Json to_binary(const std::string& bytes) {
  return Json::binary({bytes.begin(), bytes.end()});
}

std::string from_binary(const Json& json) {
  return {json.get_binary().begin(), json.get_binary().end()};
}

}  // namespace

// These members' names are the keys of format 1.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceDescription, name, arch, cuda_version, is_emulator,
                                   loaded_file)

namespace hardware {

void to_json(Json& json, const Operand& operand) {
  json = {{"name", operand.name},
          {"type", name_of(operand.values.type)},
          {"values", to_binary(operand.values.bytes)}};
}

void from_json(const Json& json, Operand& operand) {
  operand = {json.at("name"),
             {from_name<ScalarType>(json.at("type").get<std::string>()).value(),
              from_binary(json.at("values"))}};
}

void to_json(Json& json, const Call& call) {
  json = {{"name", call.name}, {"status", call.status ? Json(*call.status) : Json()}};
}

void from_json(const Json& json, Call& call) {
  const Json& status = json.at("status");
  call = {json.at("name"), status.is_null() ? std::nullopt : std::optional(status.get<int>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rule, ulps, relative, absolute, is_open)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTarget, arch, ptx_version)
// Older recordings have no `target`.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Probe, name, statements, rule, runs_alone, threads,
                                                inputs, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, failure, outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript, case_name, calls, ending, is_open)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sweep, name, statements, rule, first, count, stride,
                                   counts_turns)

void to_json(Json& json, const RecordedSweep& recorded) {
  json = {{"sweep", recorded.sweep},
          {"failure", recorded.failure},
          {"packed_outputs", to_binary(recorded.packed_outputs)}};
}

void from_json(const Json& json, RecordedSweep& recorded) {
  recorded = {json.at("sweep"), json.at("failure"), from_binary(json.at("packed_outputs"))};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recording, device, frame, probes, observations, transcripts,
                                   sweeps)

namespace {

constexpr int format = 1;
constexpr int compression_level = 9;

}  // namespace

Recording record_probes(const Driver& driver, std::vector<Probe> probes, double seconds) {
  Recording recording{driver.device, built_in_frame(), std::move(probes)};
  recording.observations = observe(driver, recording.frame, recording.probes, seconds);
  return recording;
}

Recording record_error_cases(const Driver& driver, const Path& file) {
  Recording recording{driver.device};
  run_error_cases(driver, [&](const Transcript& transcript) {
    recording.transcripts.push_back(transcript);
    if (!file.empty()) {
      write_recording(file, recording);
    }
  });
  return recording;
}

void record_sweeps(const Driver& driver, std::span<const Sweep> sweeps, const Path& folder,
                   std::size_t file_limit) {
  Recording recording{driver.device, built_in_frame()};
  int file_number = 1;
  std::size_t file_size = 0;
  for (const Sweep& sweep : sweeps) {
    const Observation seen = observe(driver, recording.frame, std::array{sweep.probe()})[0];
    const std::string packed = seen.outputs.empty() ? "" : pack_smooth(seen.outputs[0].values);
    if (file_size > 0 && file_size + packed.size() > file_limit) {
      recording.sweeps.clear();
      file_size = 0;
      ++file_number;
    }
    file_size += packed.size();
    recording.sweeps.push_back({sweep, seen.failure, packed});
    write_recording(folder / fmt::format("unit-{}.recording", file_number), recording);
  }
}

void write_recording(const Path& file, const Recording& recording) {
  Json json = recording;
  json["format"] = format;
  std::string bytes;
  Json::to_cbor(json, bytes);
  write_file(file, compress(bytes, compression_level));
}

Recording read_recording(const Path& file) {
  const std::string bytes = read_file(file);
  try {
    const Json json = Json::from_cbor(decompress(bytes));
    if (json.at("format") != format) {
      throw Error("it has format {}, and this program reads {}", json.at("format").dump(), format);
    }
    return json;
  } catch (const std::exception& error) {
    throw Error("{}: not a usable recording: {}", file.string(), error.what());
  }
}

}  // namespace hardware
}  // namespace kerndiff
