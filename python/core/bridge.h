#pragma once

#include <exception>

#include <absl/status/statusor.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "base/interrupt.h"

namespace w2v::python {

namespace py = pybind11;

// Raises the exception that a Python programmer would expect of an error.
void Check(const absl::Status& status);

template <class Value>
Value Check(absl::StatusOr<Value> result) {
  Check(result.status());
  return *std::move(result);
}

inline void CheckSignals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

// The first exception from Python code that a long call runs, such as Ctrl-C's. It waits here while
// the call winds down.
class Pending {
 public:
  // Takes the GIL for `call`.
  template <class Call>
  absl::Status Guard(const Call& call) {
    const py::gil_scoped_acquire gil;
    try {
      call();
    } catch (...) {
      if (!exception_) exception_ = std::current_exception();
    }
    return exception_ ? absl::CancelledError("stopped") : absl::OkStatus();
  }

  void Raise() const {
    if (exception_) std::rethrow_exception(exception_);
  }

  // Runs `work`, which returns a Status or a StatusOr, while other Python threads go on. Ctrl-C
  // cancels it.
  template <class Work>
  auto Run(const Work& work) -> decltype(work()) {
    const py::gil_scoped_release released;
    const InterruptScope scope([this] { return !Guard(CheckSignals).ok(); });
    try {
      return work();
    } catch (const Interrupted& stop) {
      return absl::CancelledError(stop.what());
    } catch (const absl::BadStatusOrAccess& error) {
      return error.status();
    }
  }

 private:
  std::exception_ptr exception_;
};

// Pending::Run, and then the result or its exception.
template <class Work>
auto WithoutGil(const Work& work) {
  Pending pending;
  auto result = pending.Run(work);
  pending.Raise();
  return Check(std::move(result));
}

void BindEpochs(py::module_& module);
void BindGensim(py::module_& module);
void BindPhrases(py::module_& module);
void BindTokenization(py::module_& module);
void BindTraining(py::module_& module);
void BindVectors(py::module_& module);

}  // namespace w2v::python
