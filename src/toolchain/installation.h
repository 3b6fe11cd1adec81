// Where Heddle's own files are. They are found from the running program, so the tree can be moved.
#pragma once

#include <filesystem>

namespace heddle::toolchain {

/// The CUDA release whose interfaces Heddle presents.
inline constexpr int kCudaMajor = 13;
inline constexpr int kCudaMinor = 0;

struct Installation {
  std::filesystem::path root;

  std::filesystem::path libraries() const { return root / "lib"; }
  std::filesystem::path runtime_library() const { return libraries() / "libheddle-runtime.so"; }
  std::filesystem::path data() const { return root / "share"; }

  /// LLVM's own tree, or a link to it, or a copy of the parts that Heddle needs.
  std::filesystem::path llvm() const { return root / "llvm"; }
  std::filesystem::path symbolizer() const { return llvm() / "bin" / "llvm-symbolizer"; }

  /// A folder that is shaped like NVIDIA's toolkit, for build systems.
  std::filesystem::path toolkit() const { return root / "toolkit"; }
  std::filesystem::path compiler() const { return toolkit() / "bin" / "nvcc"; }
  std::filesystem::path headers() const { return toolkit() / "include"; }
  std::filesystem::path cccl_headers() const { return headers() / "cccl"; }
  std::filesystem::path toolkit_libraries() const { return toolkit() / "lib64"; }
};

/// The one that holds this program or library. Throws a UserError if there is none.
Installation installation_around(const std::filesystem::path& file);

/// Throws a UserError if the running program was taken out of its tree.
const Installation& installation();

}  // namespace heddle::toolchain
