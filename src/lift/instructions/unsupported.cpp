// What Heddle refuses by name.
#include "lift/table.h"

namespace heddle::lift {
namespace {

constexpr std::string_view kClusters = "thread block clusters";
constexpr std::string_view kTensorCopies = "the tensor memory accelerator (TMA)";
constexpr std::string_view kDynamicStack = "dynamic stack allocation";

constexpr Form kForms[] = {
    refuse("barrier.cluster...", kClusters),
    refuse("mapa...", kClusters),
    refuse("getctarank...", kClusters),
    refuse("clusterlaunchcontrol...", kClusters),
    refuse("st.async...", kClusters),
    refuse("red.async...", kClusters),
    refuse("cp.multicast::cluster...", kClusters),
    refuse("cp.tensor...", kTensorCopies),
    refuse("cp.reduce...", kTensorCopies),
    refuse("tensormap...", kTensorCopies),
    refuse("wgmma...", "warpgroup matrix instructions (wgmma)"),
    refuse("tcgen05...", "fifth-generation tensor core instructions (tcgen05)"),
    refuse("mma.sp|sp::ordered_metadata...", "sparse matrix instructions (mma.sp)"),
    refuse("multimem...", "multimem addresses"),
    refuse("istypep...", "tests of a handle's kind (istypep)"),
    refuse("alloca...", kDynamicStack),
    refuse("stacksave...", kDynamicStack),
    refuse("stackrestore...", kDynamicStack),
};

}  // namespace

constinit const Family families::kUnsupported = {"Not supported", kForms};

}  // namespace heddle::lift
