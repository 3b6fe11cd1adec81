/* cudaCreateChannelDesc<T>() is among the C++ overloads. */
#pragma once

#include "heddle/runtime_templates.h"
