#include "cc/source_files.h"

#include <llvm/Support/VirtualFileSystem.h>

#include "cc/dependencies.h"
#include "cc/dialect/text.h"
#include "cc/foreign_toolkit.h"

namespace heddle::cc {
namespace {

using namespace llvm;

class SourceFile : public vfs::File {
 public:
  explicit SourceFile(std::unique_ptr<vfs::File> file) : file_(std::move(file)) {}

  ErrorOr<vfs::Status> status() override { return file_->status(); }
  ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine& name, int64_t size, bool needs_nul,
                                                   bool is_volatile) override {
    auto buffer = file_->getBuffer(name, size, needs_nul, is_volatile);
    if (!buffer || !needs_nul) return buffer;  // Only text is read with a NUL.
    std::optional<std::string> mended = mend_source((*buffer)->getBuffer());
    if (!mended) return buffer;
    return MemoryBuffer::getMemBufferCopy(*mended, name);
  }

 private:
  std::unique_ptr<vfs::File> file_;
};

class SourceFileSystem : public vfs::ProxyFileSystem {
 public:
  explicit SourceFileSystem(Dependencies& dependencies)
      : ProxyFileSystem(vfs::getRealFileSystem()), dependencies_(dependencies) {}

  ErrorOr<vfs::Status> status(const Twine& path) override {
    if (!consult(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine& path) override {
    if (!consult(path.str())) return std::errc::no_such_file_or_directory;
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    return std::make_unique<SourceFile>(std::move(*file));
  }

 private:
  /// Returns whether Clang may see the path.
  bool consult(const std::string& path) {
    if (is_foreign_header(path)) return false;
    dependencies_.add_consulted(path);
    return true;
  }

  Dependencies& dependencies_;
};

}  // namespace

IntrusiveRefCntPtr<vfs::FileSystem> make_source_file_system(Dependencies& dependencies) {
  return makeIntrusiveRefCnt<SourceFileSystem>(dependencies);
}

}  // namespace heddle::cc
