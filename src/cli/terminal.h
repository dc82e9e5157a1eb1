#pragma once

#include "front/console.h"

namespace w2v::cli {

Console& StandardError();

}  // namespace w2v::cli
