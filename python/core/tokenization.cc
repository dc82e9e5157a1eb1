#include "bridge.h"
#include "options/table.h"
#include "w2v/tokenize.h"

namespace w2v::python {

void BindTokenization(py::module_& module) {
  py::class_<Tokenization>(module, "Tokenization")
      .def(py::init([](const Settings& settings) {
        Options options;
        Check(Apply(settings, TrainingOptions(options)));
        return Tokenization{options.tokenize};
      }))
      .def("split", &Tokenization::Split);
}

}  // namespace w2v::python
