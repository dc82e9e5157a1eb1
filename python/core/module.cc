#include <oneapi/tbb/global_control.h>

#include "base/status.h"
#include "base/unicode.h"
#include "bridge.h"
#include "cli/run.h"
#include "frames.h"
#include "messages.h"
#include "table/parquet.h"

namespace w2v::python {

void Check(const absl::Status& status) {
  if (status.ok()) return;
  const py::str message = EscapeInvalid(InPythonsWords(MessageOf(status)));
  const auto payload = status.GetPayload(kErrnoPayload);
  if (const int number = payload ? std::stoi(std::string(*payload)) : 0;
      number != 0 && number != ENOMEM) {
    PyErr_SetObject(PyExc_OSError, py::make_tuple(number, message).ptr());
  } else {
    PyErr_SetObject(absl::IsNotFound(status)            ? PyExc_KeyError
                    : absl::IsResourceExhausted(status) ? PyExc_MemoryError
                    : absl::IsOutOfRange(status)        ? PyExc_FloatingPointError
                    : absl::IsInternal(status)          ? PyExc_RuntimeError
                                                        : PyExc_ValueError,
                    message.ptr());
  }
  throw py::error_already_set();
}

}  // namespace w2v::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = W2V_VERSION;
  w2v::python::BindTokenization(module);
  w2v::python::BindVectors(module);
  w2v::python::BindPhrases(module);
  w2v::python::BindEpochs(module);
  w2v::python::BindTraining(module);
  w2v::python::BindGensim(module);
  w2v::Parquet() = w2v::python::OpenParquet;
  module.def(
      "command",
      [](const std::vector<std::string>& words) {
        return w2v::cli::Main(std::vector<std::string_view>(words.begin(), words.end()));
      },
      pybind11::call_guard<pybind11::gil_scoped_release>());
  // oneTBB's threads do not survive a fork. Once they are ended, each side starts its own.
  module.def("end_threads", [] {
    tbb::task_scheduler_handle scheduler{tbb::attach()};
    tbb::finalize(scheduler, std::nothrow);
  });
}
