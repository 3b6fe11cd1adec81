#include "support/error.h"

namespace heddle {
namespace {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

InternalError::InternalError(std::string_view what, std::source_location where)
    : std::logic_error(fmt::format("internal error at {}:{}: {}", base_name(where.file_name()),
                                   where.line(), what)) {}

}  // namespace heddle
