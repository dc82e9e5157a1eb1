#pragma once

#include "app/console.h"

namespace w2v::cli {

Console& StandardError();

}  // namespace w2v::cli
