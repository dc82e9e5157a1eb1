#include "w2v/tensorboard.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cmath>
#include <filesystem>

#include "base/binary.h"
#include "base/file.h"
#include "base/status.h"
#include "w2v/formats.h"

namespace w2v {
namespace {

// Field numbers in TensorFlow's event.proto and summary.proto.
constexpr int kEventWallTime = 1;
constexpr int kEventStep = 2;
constexpr int kEventFileVersion = 3;
constexpr int kEventSummary = 5;
constexpr int kSummaryValue = 1;
constexpr int kValueTag = 1;
constexpr int kValueNumber = 2;

double Now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// A protocol buffer is its fields, one after another. These are the four kinds that events need.
enum WireType { kVarint = 0, kEightBytes = 1, kWithLength = 2, kFourBytes = 5 };

std::string Varint(uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string Field(int number, WireType type, const std::string& value) {
  return Varint(number << 3 | type) + (type == kWithLength ? Varint(value.size()) : "") + value;
}

// The checksum is CRC-32C, which none of our libraries has.
std::string WithChecksum(const std::string& bytes) {
  uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82F63B78;
  }
  return bytes + BytesOf<uint32_t>(std::rotr(~crc, 15) + 0xA282EAD8);
}

// The record of an event that has these fields, and the present time.
std::string EventRecord(const std::string& fields) {
  const std::string event = Field(kEventWallTime, kEightBytes, BytesOf(Now())) + fields;
  return WithChecksum(BytesOf<uint64_t>(event.size())) + WithChecksum(event);
}

}  // namespace

absl::StatusOr<TensorBoardLog> TensorBoardLog::Open(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  errno = error.value();
  if (error) return SystemError("cannot create the folder {}", folder);
  std::string path = Format("{}/events.out.tfevents.{:.0f}.w2v-fast.{}", folder, Now(), getpid());
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("cannot write {}", path);

  TensorBoardLog log;
  log.folder_ = folder;
  log.events_ = std::make_shared<File>(descriptor, std::move(path));
  W2V_RETURN_IF_ERROR(
      log.events_->Write(EventRecord(Field(kEventFileVersion, kWithLength, "brain.Event:2"))));
  return log;
}

absl::Status TensorBoardLog::Add(const Progress& progress) {
  const bool due = progress.fraction - last_fraction_ >= 1e-3 || progress.fraction == 1;
  if (!due && !progress.validation_loss) return absl::OkStatus();
  if (std::isnan(progress.recent_loss) && !progress.validation_loss) return absl::OkStatus();
  last_fraction_ = progress.fraction;
  std::string summary;
  for (const auto& [tag, number] : {std::pair{"loss", progress.recent_loss},
                                    {"rate", progress.rate},
                                    {"words_per_second", progress.tokens_per_second},
                                    {"validation_loss", progress.validation_loss.value_or(NAN)}}) {
    if (std::isnan(number)) continue;
    summary += Field(kSummaryValue, kWithLength,
                     Field(kValueTag, kWithLength, tag) +
                         Field(kValueNumber, kFourBytes, BytesOf(static_cast<float>(number))));
  }
  return events_->Write(EventRecord(Field(kEventStep, kVarint, Varint(progress.tokens)) +
                                    Field(kEventSummary, kWithLength, summary)));
}

absl::Status TensorBoardLog::SaveVectors(const Embeddings& embeddings, int threads) const {
  W2V_ASSIGN_OR_RETURN(OutputFile vectors, OutputFile::Open(folder_ + "/w2v-vectors.tsv"));
  W2V_RETURN_IF_ERROR(w2v::SaveVectors(embeddings, VectorFormat::kTsv, vectors, threads));
  W2V_ASSIGN_OR_RETURN(OutputFile config, OutputFile::Open(folder_ + "/projector_config.pbtxt"));
  return config.Write(R"(embeddings {
  tensor_name: "words"
  tensor_path: "w2v-vectors.tsv"
  metadata_path: "w2v-vectors.words.tsv"
}
)");
}

}  // namespace w2v
