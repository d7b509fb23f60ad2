#include <gmock/gmock.h>

#include "harness/backends/cpu/test_kernel.hpp"
#include "harness/exec/machine.hpp"
#include "harness/exec/scheduler.hpp"

namespace glparity::cpu {
namespace {

/// A domain made as an analysis is. It notes which lanes run each store together.
class StoreLog final : public exec::Domain {
 public:
  explicit StoreLog(const exec::CpuDispatch& dispatch) : plain_(dispatch) {}

  void begin_batch(const exec::Batch& batch) override { plain_.begin_batch(batch); }
  void run_block(std::uint32_t block, exec::Chunks lanes) override {
    for (const exec::Operation& operation : plain_.program().stages[block].operations) {
      plain_.execute(operation, lanes);
      if (!operation.instruction->is<ir::Store>()) continue;
      std::string& line = lines.emplace_back("byte " + std::to_string(operation.address->offset) + ":");
      exec::for_each_lane(lanes, [&line](std::uint32_t lane) { line += " " + std::to_string(lane); });
    }
  }
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override {
    return plain_.branch(block, lanes, sides);
  }
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override {
    plain_.take_edge(block, edge, lanes, waiting);
  }

  std::vector<std::string> lines;

 private:
  exec::Machine plain_;
};

TEST(Scheduler, LanesMeetAgainAfterABranchAndAfterALoop) {
  TestKernel kernel(R"(layout(local_size_x = 4) in; layout(std430) buffer O { uint odd, even, turn, last; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      if (t % 2u == 1u) odd = 1u; else even = 1u;
      for (uint i = 0u; i < t; ++i) turn = i;
      last = 1u;
    })");
  const runtime::Job& job = kernel.output(4).job;
  const exec::CpuDispatch dispatch(job, job.granules(), kernel.launch(), exec::Purpose::values, {});
  StoreLog log(dispatch);
  exec::Scheduler(dispatch, log).run_all();
  EXPECT_THAT(log.lines, testing::ElementsAre("byte 0: 1 3", "byte 4: 0 2", "byte 8: 1 2 3", "byte 8: 2 3", "byte 8: 3",
                                              "byte 12: 0 1 2 3"));
}

TEST(Machine, AnIndexDoesNotWrapRoundAtFourGigabytes) {
  TestKernel kernel(R"(layout(local_size_x = 1) in; layout(std430) buffer B { uint b[]; };
    void main() { b[b[0]] = 5u; b[1] = b[b[0]]; })");
  EXPECT_THAT(kernel.input(std::vector{0x40000000U, 9U}).run().read<std::uint32_t>(),
              testing::ElementsAre(0x40000000U, 0U));
}

}  // namespace
}  // namespace glparity::cpu
