#include "cc/device_link.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include "cc/device_code.h"
#include "cc/diagnostics.h"
#include "cc/machine.h"
#include "cc/prepare_host.h"
#include "container/compression.h"
#include "support/error.h"

namespace heddle::cc {
namespace {

using namespace llvm;
using container::Container;
using container::Kind;

constexpr const char* kUnitsMetadata = "heddle.units";

constexpr const char* kRegistrationCode = R"(
  @linked = external constant i8
  @wrapper = internal constant {{ i32, i32, ptr, ptr }} {{ i32 {}, i32 1, ptr @linked, ptr null }}
  @handle = internal global ptr null

  declare ptr @__cudaRegisterFatBinary(ptr)
  declare void @__cudaRegisterFatBinaryEnd(ptr)
  declare void @__cudaUnregisterFatBinary(ptr)
  declare i32 @atexit(ptr)

  define internal void @unregister() {{
    %handle = load ptr, ptr @handle
    call void @__cudaUnregisterFatBinary(ptr %handle)
    ret void
  }}

  define internal void @register_unit(ptr %register_symbols) {{
    %known = load ptr, ptr @handle
    %is_first = icmp eq ptr %known, null
    br i1 %is_first, label %first, label %every
  first:
    %new = call ptr @__cudaRegisterFatBinary(ptr @wrapper)
    store ptr %new, ptr @handle
    call i32 @atexit(ptr @unregister)
    br label %every
  every:
    %handle = load ptr, ptr @handle
    call void %register_symbols(ptr %handle)
    call void @__cudaRegisterFatBinaryEnd(ptr %handle)
    ret void
  }}
)";

struct Unit {
  std::string origin;
  std::string container;
  bool is_from_archive;
};

template <class T>
T value_or_throw(Expected<T> result, const std::string& origin) {
  if (!result) throw UserError("{}: {}", origin, toString(result.takeError()));
  return std::move(*result);
}

class UnitFinder {
 public:
  void search(MemoryBufferRef file, const std::string& origin, bool is_from_archive) {
    file_magic type = identify_magic(file.getBuffer());
    if (type == file_magic::archive) search_archive(file, origin);
    if (type == file_magic::elf_relocatable) search_object(file, origin, is_from_archive);
  }

  std::vector<Unit> units;

 private:
  void search_archive(MemoryBufferRef file, const std::string& origin) {
    auto archive = value_or_throw(object::Archive::create(file), origin);
    Error error = Error::success();
    std::vector<object::Archive::Child> members;
    for (const object::Archive::Child& member : archive->children(error)) members.push_back(member);
    if (error) throw UserError("{}: {}", origin, toString(std::move(error)));
    for (const object::Archive::Child& member : members) {
      MemoryBufferRef bytes = value_or_throw(member.getMemoryBufferRef(), origin);
      search(bytes, fmt::format("{}({})", origin, bytes.getBufferIdentifier().str()), true);
    }
  }

  void search_object(MemoryBufferRef file, const std::string& origin, bool is_from_archive) {
    auto object = value_or_throw(object::ObjectFile::createObjectFile(file), origin);
    for (const object::SectionRef& section : object->sections()) {
      StringRef name = value_or_throw(section.getName(), origin);
      if (name == ".nv_fatbin" || name == "__nv_relfatbin") {
        throw UserError("{} has device code from another compiler; rebuild it with heddle cc",
                        origin);
      }
      if (name != kRelocatableSection) continue;
      // `ld -r` strings several together.
      for (std::string_view rest = value_or_throw(section.getContents(), origin); !rest.empty();) {
        std::string_view bytes = Container(rest).bytes();
        rest.remove_prefix(bytes.size());
        if (none_of(units, [&](const Unit& unit) { return unit.container == bytes; })) {
          units.push_back({origin, std::string(bytes), is_from_archive});
        }
      }
    }
  }
};

/// Each target of any unit for which all the others have that target or an older one.
std::set<unsigned> common_targets(const std::vector<Unit>& units) {
  std::set<unsigned> targets;
  for (const Unit& unit : units) {
    Container contents(unit.container);
    for (const container::Section& section : contents.sections()) targets.insert(section.target);
  }
  for (const Unit& unit : units) {
    std::erase_if(targets, [&](unsigned target) {
      return !Container(unit.container).find(Kind::Relocatable, target);
    });
  }
  return targets;
}

std::unique_ptr<Module> read_unit(const Unit& unit, unsigned target, LLVMContext& context) {
  std::optional<container::Section> section =
      Container(unit.container).find(Kind::Relocatable, target);
  if (!section) throw InternalError("a common target is missing from a unit");
  std::string bitcode = container::decompress(section->bytes);
  auto module = value_or_throw(parseBitcodeFile({bitcode, unit.origin}, context), unit.origin);
  // The host linker may never take this member, so its definitions must not clash with others.
  for (GlobalObject& object : module->global_objects()) {
    if (unit.is_from_archive && object.hasExternalLinkage() && !object.isDeclaration()) {
      object.setLinkage(GlobalValue::WeakODRLinkage);
    }
  }
  return module;
}

std::unique_ptr<Module> link_units(const std::vector<Unit>& units, unsigned target,
                                   LLVMContext& context) {
  BackendMessages messages(context);
  std::unique_ptr<Module> program = read_unit(units.front(), target, context);
  Linker linker(*program);
  for (const Unit& unit : drop_begin(units)) {
    if (linker.linkInModule(read_unit(unit, target, context))) {
      throw UserError("cannot link the device code of {}", unit.origin);
    }
  }
  return program;
}

std::set<std::string> unit_ids(Module& program) {
  std::set<std::string> ids;
  for (const MDNode* unit : program.getOrInsertNamedMetadata(kUnitsMetadata)->operands()) {
    ids.insert(cast<MDString>(unit->getOperand(0))->getString().str());
  }
  return ids;
}

std::string emit_host_object(Module& module) {
  std::unique_ptr<TargetMachine> machine = make_host_machine();
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  return generate_code(module, *machine);
}

std::string make_registration_object(std::string_view bytes, const std::set<std::string>& ids) {
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(
      fmt::format(kRegistrationCode, container::Wrapper::kMagic), problem, context);
  require(module != nullptr, problem.getMessage());
  GlobalVariable* stand_in = module->getNamedGlobal("linked");
  stand_in->replaceAllUsesWith(define_container(*module, bytes, kLinkedSection));
  stand_in->eraseFromParent();
  for (const std::string& id : ids) {
    // Weak, since a library may bring the result of its own device link.
    GlobalAlias::create(GlobalValue::WeakAnyLinkage, registration_function(id),
                        module->getFunction("register_unit"))
        ->setVisibility(GlobalValue::HiddenVisibility);
  }
  return emit_host_object(*module);
}

}  // namespace

void name_unit(Module& module, std::string_view unit_id) {
  LLVMContext& context = module.getContext();
  module.getOrInsertNamedMetadata(kUnitsMetadata)
      ->addOperand(MDNode::get(context, MDString::get(context, unit_id)));
}

std::optional<std::string> link_device_code(const Words& paths, bool embeds_bitcode) {
  UnitFinder finder;
  for (const std::string& path : paths) {
    auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file) throw UserError("cannot read '{}': {}", path, file.getError().message());
    try {
      finder.search(**file, path, /*is_from_archive=*/false);
    } catch (const container::FormatError& error) {
      throw UserError("{}: {}", path, error.what());
    }
  }
  if (finder.units.empty()) return std::nullopt;

  DeviceCode code;
  std::set<std::string> ids;
  for (unsigned target : common_targets(finder.units)) {
    LLVMContext context;
    std::unique_ptr<Module> program = link_units(finder.units, target, context);
    ids = unit_ids(*program);
    code.add_lowered(*program, target, Linkage::Whole, embeds_bitcode);
  }
  return make_registration_object(code.to_container(), ids);
}

std::string make_empty_object() {
  LLVMContext context;
  Module module("device-link", context);
  return emit_host_object(module);
}

}  // namespace heddle::cc
