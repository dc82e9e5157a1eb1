#include "w2v/tensorboard.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cmath>
#include <filesystem>

#include <boost/crc.hpp>
#include <protozero/pbf_writer.hpp>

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

std::string WithChecksum(const std::string& bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc32c;
  crc32c.process_bytes(bytes.data(), bytes.size());
  return bytes + BytesOf<uint32_t>(std::rotr<uint32_t>(crc32c.checksum(), 15) + 0xA282EAD8);
}

// A record of an event, whose other fields `fill` adds.
template <class Fill>
std::string EventRecord(const Fill& fill) {
  std::string event;
  protozero::pbf_writer writer(event);
  writer.add_double(kEventWallTime, Now());
  fill(writer);
  return WithChecksum(BytesOf<uint64_t>(event.size())) + WithChecksum(event);
}

}  // namespace

absl::StatusOr<TensorBoardLog> TensorBoardLog::Open(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return Invalid("cannot create the folder {}: {}", folder, error.message());
  std::string path = Format("{}/events.out.tfevents.{:.0f}.w2v-fast.{}", folder, Now(), getpid());
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("cannot write {}", path);

  TensorBoardLog log;
  log.folder_ = folder;
  log.events_ = std::make_shared<File>(descriptor, std::move(path));
  W2V_RETURN_IF_ERROR(log.events_->Write(EventRecord(
      [](protozero::pbf_writer& event) { event.add_string(kEventFileVersion, "brain.Event:2"); })));
  return log;
}

absl::Status TensorBoardLog::Add(const Progress& progress) {
  const bool due = progress.fraction - last_fraction_ >= 1e-3 || progress.fraction == 1;
  if (!due && !progress.validation_loss) return absl::OkStatus();
  if (std::isnan(progress.recent_loss) && !progress.validation_loss) return absl::OkStatus();
  last_fraction_ = progress.fraction;
  return events_->Write(EventRecord([&](protozero::pbf_writer& event) {
    event.add_uint64(kEventStep, progress.tokens);
    protozero::pbf_writer summary(event, kEventSummary);
    for (const auto& [tag, number] :
         {std::pair{"loss", progress.recent_loss},
          {"rate", progress.rate},
          {"words_per_second", progress.tokens_per_second},
          {"validation_loss", progress.validation_loss.value_or(NAN)}}) {
      if (std::isnan(number)) continue;
      protozero::pbf_writer value(summary, kSummaryValue);
      value.add_string(kValueTag, tag);
      value.add_float(kValueNumber, static_cast<float>(number));
    }
  }));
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
