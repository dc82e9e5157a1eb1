#include "frames.h"

#include <utility>
#include <vector>

#include "base/status.h"
#include "table/arrow_abi.h"
#include "table/parquet.h"

namespace w2v::python {

void OpenStream(const py::object& open, const ColumnFilter& filter, ArrowArrayStream* stream) {
  const py::cpp_function needed(
      [&](const std::vector<std::string>& names) { return filter(names); });
  const py::object capsule = open(needed).attr("__arrow_c_stream__")();
  auto* const given =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (given == nullptr) throw py::error_already_set();
  *stream = std::exchange(*given, {});
}

absl::Status OpenParquet(const std::string& path, const ColumnFilter& filter,
                         ArrowArrayStream* stream) {
  const py::gil_scoped_acquire gil;
  try {
    const py::object opener = py::module_::import("w2v_fast._frames").attr("parquet_opener");
    OpenStream(opener(path, kParquetBatchRows), filter, stream);
    return absl::OkStatus();
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_KeyboardInterrupt))
      return absl::InvalidArgumentError(py::str(error.value()).cast<std::string>());
  }
  // The call that is under way raises it again.
  PyErr_SetInterrupt();
  InterruptScope::Requested();
  return absl::CancelledError("stopped");
}

}  // namespace w2v::python
