#include "cc/options.h"

#include <gmock/gmock.h>

#include "cc/flags.h"
#include "support/error.h"

namespace heddle::cc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Options parse(std::string_view line) { return parse_options(split_words(line, " ")); }

std::string error_of(std::string_view line) {
  try {
    parse(line);
  } catch (const UserError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Options, TakeAValueInEverySpelling) {
  for (const char* line :
       {"-Ia=b", "-I a=b", "-I=a=b", "--include-path a=b", "--include-path=a=b"}) {
    EXPECT_THAT(parse(line).preprocessor_flags, ElementsAre("-I", "a=b")) << line;
  }
}

TEST(Options, PreferAWholeNameToAJoinedValue) {
  Options options = parse("-lineinfo -lm -lib -odir out");
  EXPECT_THAT(options.libraries, ElementsAre("m"));
  EXPECT_EQ(options.goal, Goal::Archive);
  EXPECT_FALSE(options.output);
}

TEST(Options, SplitListsButNotMacroText) {
  EXPECT_THAT(
      parse_options({"-DA,B=f(x,y),C=1,2", R"(-DD=x\,y,E="a,b")"}).preprocessor_flags,
      ElementsAre("-D", "A", "-D", "B=f(x,y)", "-D", "C=1,2", "-D", "D=x,y", "-D", "E=\"a,b\""));
  EXPECT_THAT(parse_options({"-Xcompiler", "-Wall,-fPIC -g \"-Wl,-z,now\""}).host_flags,
              ElementsAre("-Wall", "-fPIC", "-g", "-Wl,-z,now"));
}

TEST(Options, SettleOnSupportedTargets) {
  EXPECT_THAT(parse("").device.targets, ElementsAre(75));
  EXPECT_THAT(parse("--generate-code=arch=compute_86,code=[compute_86,sm_86]").device.targets,
              ElementsAre(86));
  Options options = parse("-arch=sm_20 -gencode arch=compute_120,code=sm_120 -arch sm_90a");
  EXPECT_THAT(options.device.targets, ElementsAre(75, 90));
  EXPECT_THAT(options.warnings, ElementsAre(HasSubstr("compute_20"), HasSubstr("compute_120")));
}

TEST(Options, LetALaterFlagRefineFastMath) {
  DeviceOptions device = parse("--use_fast_math -ftz=false").device;
  EXPECT_FALSE(device.is_division_precise);
  EXPECT_FALSE(device.flushes_subnormals);
}

TEST(Options, ForwardUnknownFlagsOnlyOnRequest) {
  EXPECT_THAT(error_of("-fPIC"), HasSubstr("-Xcompiler -fPIC"));
  EXPECT_THAT(parse("-fPIC -forward-unknown-to-host-compiler").host_flags, ElementsAre("-fPIC"));
}

TEST(Options, NameWhatIsWrong) {
  EXPECT_THAT(error_of("--use-fast-math"), HasSubstr("did you mean '--use_fast_math'"));
  EXPECT_THAT(error_of("-o"), HasSubstr("-o needs a value"));
  EXPECT_THAT(error_of("-c=1"), HasSubstr("takes no value"));
  EXPECT_THAT(error_of("-fmad=maybe"), HasSubstr("true, false"));
  EXPECT_THAT(error_of("-arch=gfx90a"), HasSubstr("'gfx90a' is not an architecture"));
  EXPECT_THAT(error_of("-gencode code=sm_80"), HasSubstr("arch=compute_NN"));
  EXPECT_THAT(error_of("-m 32"), HasSubstr("64"));
  EXPECT_THAT(error_of("-c -ptx"), HasSubstr("another output"));
}

}  // namespace
}  // namespace heddle::cc
