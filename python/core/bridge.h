#pragma once

#include <absl/status/statusor.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace w2v::python {

namespace py = pybind11;

// Raises the exception that a Python programmer would expect of an error.
void Check(const absl::Status& status);

template <class Value>
Value Check(absl::StatusOr<Value> result) {
  Check(result.status());
  return *std::move(result);
}

// Runs `work`, which returns a Status or a StatusOr, while other Python threads go on.
template <class Work>
auto WithoutGil(const Work& work) {
  return Check([&] {
    const py::gil_scoped_release released;
    return work();
  }());
}

void BindPhrases(py::module_& module);
void BindTraining(py::module_& module);
void BindVectors(py::module_& module);

}  // namespace w2v::python
