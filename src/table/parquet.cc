#include "table/parquet.h"

#include "base/status.h"

#ifdef W2V_HAS_PARQUET
#include <algorithm>
#include <ranges>
#include <vector>

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/schema.h>
#endif

namespace w2v {
namespace {

#ifdef W2V_HAS_PARQUET

// The batches of a file, with the reader that they need.
struct OpenFile {
  std::unique_ptr<parquet::arrow::FileReader> reader;
  std::unique_ptr<arrow::RecordBatchReader> batches;
};

arrow::Status Export(const std::string& path, const ColumnFilter& filter,
                     ArrowArrayStream* stream) {
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::ReadableFile::Open(path));
  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.Open(file));
  parquet::ArrowReaderProperties properties;
  properties.set_pre_buffer(false);  // It would hold the whole file in memory.
  properties.set_batch_size(kParquetBatchRows);
  const auto open = std::make_shared<OpenFile>();
  ARROW_ASSIGN_OR_RAISE(open->reader, builder.properties(properties)->Build());

  const parquet::SchemaDescriptor& schema = *open->reader->parquet_reader()->metadata()->schema();
  std::vector<std::string> names;  // Of the outer column that holds each leaf.
  names.reserve(schema.num_columns());
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf)
    names.push_back(schema.GetColumnRoot(leaf)->name());
  const std::vector<std::string> needed = filter(names);
  std::vector<int> leaves(std::from_range, std::views::iota(0, schema.num_columns()));
  std::erase_if(leaves, [&](int leaf) { return !std::ranges::contains(needed, names[leaf]); });
  const std::vector<int> groups(std::from_range,
                                std::views::iota(0, open->reader->num_row_groups()));
  ARROW_ASSIGN_OR_RAISE(open->batches, open->reader->GetRecordBatchReader(groups, leaves));
  return arrow::ExportRecordBatchReader({open, open->batches.get()}, stream);
}

absl::Status OpenParquet(const std::string& path, const ColumnFilter& filter,
                         ArrowArrayStream* stream) {
  const arrow::Status status = Export(path, filter, stream);
  return status.ok() ? absl::OkStatus() : absl::InvalidArgumentError(status.message());
}

#else

absl::Status OpenParquet(const std::string& /*path*/, const ColumnFilter& /*filter*/,
                         ArrowArrayStream* /*stream*/) {
  return Invalid(
      "it is Parquet, and this w2v-fast was built without Arrow; the one from pip install "
      "'w2v-fast[parquet]' reads it");
}

#endif

}  // namespace

ParquetOpener& Parquet() {
  static ParquetOpener opener = OpenParquet;
  return opener;
}

}  // namespace w2v
