// Texture and surface references, on top of texture and surface objects.
#pragma once

namespace heddle::runtime {

class Context;

/// Programs change a bound reference's modes by assigning to its fields, and expect the next launch
/// to notice. Costs one load in a program that has bound none.
void refresh_texture_references(Context& context);

}  // namespace heddle::runtime
