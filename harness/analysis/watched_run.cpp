#include "harness/analysis/watched_run.hpp"

#include <deque>

#include "harness/exec/interleaver.hpp"

namespace glparity::analysis {
namespace {

class WatchedDomain final : public exec::PausableDomain {
 public:
  WatchedDomain(const exec::CpuDispatch& dispatch, Watcher& watcher, const std::vector<bool>& watched)
      : plain_(dispatch), watcher_(watcher), watched_(watched) {}

  void begin_batch(const exec::Batch& batch) override { plain_.begin_batch(batch); }
  void run_block(std::uint32_t block, exec::Chunks lanes) override {
    for (const exec::Operation& operation : plain_.program().stages[block].operations) {
      plain_.execute(operation, lanes);
      if (operation.has_result() && watched_[operation.instruction->result]) watcher_.see(plain_, operation, lanes);
    }
  }
  Branch branch(std::uint32_t block, exec::Chunks lanes, exec::Partition& sides) override {
    watcher_.see_branch(plain_, block, lanes);
    return plain_.branch(block, lanes, sides);
  }
  void take_edge(std::uint32_t block, std::size_t edge, exec::Mask& lanes, exec::Chunks waiting) override {
    plain_.take_edge(block, edge, lanes, waiting);
  }
  [[nodiscard]] const exec::Machine& plain() const override { return plain_; }
  [[nodiscard]] bool has_register_banks() const override { return true; }
  void use_registers(std::uint32_t bank) override { plain_.use_registers(bank); }
  void copy_registers(std::uint32_t bank) override { plain_.copy_registers(bank); }

 private:
  exec::Machine plain_;
  Watcher& watcher_;
  const std::vector<bool>& watched_;
};

}  // namespace

void run_watched(const runtime::Job& job, const exec::CpuOptions& options, Watcher& watcher) {
  exec::for_each_dispatch(job.clone(), exec::Purpose::findings, options, [&](const exec::CpuDispatch& dispatch) {
    std::deque<WatchedDomain> domains;
    exec::run_interleaved(dispatch, domains, watcher, watcher.begin(dispatch));
  });
}

}  // namespace glparity::analysis
