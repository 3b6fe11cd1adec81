#include "cc/source_files.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>

#include "cc/dependencies.h"
#include "cc/foreign_toolkit.h"

namespace heddle::cc {
namespace {

using namespace llvm;

/// A quick test that spares nearly all headers the lexer.
bool may_hold_launch(StringRef source) {
  for (size_t at = source.find("<<"); at != StringRef::npos; at = source.find("<<", at + 2)) {
    if (source.drop_front(at + 2).ltrim().starts_with('<') ||
        source.take_front(at).rtrim().ends_with('<')) {
      return true;
    }
  }
  return source.contains("< < <");
}

std::vector<StringRef> tokenize(const std::string& source) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
  std::vector<StringRef> tokens;
  clang::Token token;
  for (bool is_last = false; !is_last;) {
    is_last = lexer.LexFromRawLexer(token);
    tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return tokens;
}

class SourceFile : public vfs::File {
 public:
  explicit SourceFile(std::unique_ptr<vfs::File> file) : file_(std::move(file)) {}

  ErrorOr<vfs::Status> status() override { return file_->status(); }
  ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine& name, int64_t size, bool needs_nul,
                                                   bool is_volatile) override {
    auto buffer = file_->getBuffer(name, size, needs_nul, is_volatile);
    if (!buffer) return buffer;
    std::optional<std::string> mended = join_launch_brackets((*buffer)->getBuffer());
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

std::optional<std::string> join_launch_brackets(StringRef source) {
  if (!may_hold_launch(source)) return std::nullopt;
  std::string text = source.str();
  std::vector<StringRef> tokens = tokenize(text);
  char wanted = '<';
  auto is_bracket = [&](StringRef token) {
    return token.find_first_not_of(wanted) == StringRef::npos;
  };
  for (size_t first = 1, end = 1; first < tokens.size(); first = std::max(end, first + 1)) {
    for (end = first; end < tokens.size() && is_bracket(tokens[end]);) ++end;
    if (end == first || end == tokens.size() || tokens[first - 1] == "operator") continue;
    MutableArrayRef<char> run(text.data() + (tokens[first].begin() - text.data()),
                              tokens[end - 1].end() - tokens[first].begin());
    if (count(run, wanted) != 3 || (wanted == '>' && tokens[end] != "(")) continue;
    std::fill(std::remove(run.rbegin(), run.rend(), wanted), run.rend(), wanted);
    wanted = wanted == '<' ? '>' : '<';
  }
  if (text == source) return std::nullopt;
  return text;
}

}  // namespace heddle::cc
