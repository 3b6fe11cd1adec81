// Textures and surfaces.
#include "lift/table.h"

namespace heddle::lift {
namespace {

constexpr Form kForms[] = {refuse("tex...", "textures"), refuse("suld...", "surfaces"),
                           refuse("sust...", "surfaces")};

}  // namespace

constinit const Family families::kTexture = {"Textures and surfaces", kForms};

}  // namespace heddle::lift
