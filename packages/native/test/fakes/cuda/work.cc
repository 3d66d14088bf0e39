// The entries of the one kernel that the fake knows.
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "ranges.h"
#include "stream.h"

namespace {

using fake::move;
using Work = std::function<void()>;

struct Launch : KernelNode {
  [[nodiscard]] Pointer argument(int index) const {
    return *static_cast<Pointer*>(parameters[index]);
  }
  int device;
};

template <typename Row>
Row rowOf(Pointer table, size_t index) {
  Row row;
  std::memcpy(row.data(), fake::locate(table + index * sizeof row, sizeof row), sizeof row);
  return row;
}

// Each does what its entry is meant to do. The PTX itself runs only on a real GPU.
Work copyPieces(const Launch& launch) {
  using Row = std::array<Pointer, 4>;
  const Pointer table = launch.argument(0);
  const Row only{launch.argument(1), launch.argument(2), launch.argument(3)};
  const size_t pieces = launch.grid[0];
  fake::expect(table != 0 || pieces == 1, "several pieces with no table");
  fake::expect(launch.block[1] == 1, "a block for several pieces");
  return [=, device = launch.device] {
    for (size_t i = 0; i < pieces; i++) {
      const Row row = table != 0 ? rowOf<Row>(table, i) : only;
      move(row[0], row[1], row[2], device);
    }
  };
}

// What the grid does not cover stays uncopied.
template <typename Index>
Work copyPages(const Launch& launch) {
  const auto grid = launch.grid, block = launch.block;
  const Pointer table = launch.argument(0), to = launch.argument(1), from = launch.argument(2);
  const Pointer pageBytes = launch.argument(3), tileBytes = launch.argument(4);
  const size_t size = std::min(pageBytes, grid[0] * tileBytes);
  const size_t count = std::min(launch.argument(5), Pointer{grid[1]} * block[1]);
  fake::expect((grid[0] - 1) * tileBytes < pageBytes, "a tile beyond its page");
  return [=, device = launch.device] {
    for (size_t i = 0; i < count; i++) {
      const auto pair = rowOf<std::array<Index, 2>>(table, i);
      if constexpr (std::is_same_v<Index, Pointer>) {
        move(pair[0], pair[1], size, device);
      } else {
        move(to + pair[0] * pageBytes, from + pair[1] * pageBytes, size, device);
      }
    }
  };
}

Work copyShort(const Launch& launch) {
  const auto grid = launch.grid, block = launch.block;
  const Pointer to = launch.argument(0), from = launch.argument(1), size = launch.argument(2);
  const Pointer flag = launch.argument(3), serial = launch.argument(4);
  fake::expect(grid[0] * grid[1] * block[1] == 1, "a flag that several blocks would raise");
  return [=, device = launch.device] {
    move(to, from, size, device);
    const auto& target = fake::containing(to)->second.physical;
    fake::expect(target && target->device == device, "a flag for memory that its fence misses");
    std::memcpy(fake::locate(flag, sizeof serial), &serial, sizeof serial);
  };
}

}  // namespace

struct CUfunc_st : fake::Counted {
  Work (*describe)(const Launch&) = nullptr;
};

struct CUmod_st : fake::Counted {
  std::map<std::string, CUfunc_st> functions;
  std::string text;
};

Result cuModuleLoadData(CUmod_st** module, const void* image) {
  ENTER();
  *module = new CUmod_st;
  (*module)->text = static_cast<const char*>(image);
  return kSuccess;
}

Result cuModuleUnload(CUmod_st* module) {
  ENTER();
  delete module;
  return kSuccess;
}

Result cuModuleGetFunction(CUfunc_st** function, CUmod_st* module, const char* name) {
  ENTER();
  const std::string entry = name;
  if (module->text.find(".entry " + entry + "(") == std::string::npos) return fake::kNotFound;
  *function = &module->functions[entry];
  if (entry == "copy_pieces") (*function)->describe = copyPieces;
  if (entry == "copy_pages") (*function)->describe = copyPages<uint32_t>;
  if (entry == "copy_addressed_pages") (*function)->describe = copyPages<Pointer>;
  if (entry == "copy_short") (*function)->describe = copyShort;
  fake::expect((*function)->describe != nullptr, "an entry that the fake does not know");
  return kSuccess;
}

namespace {

// The parameters are read at once, as the driver reads them.
Result prepare(const KernelNode& launch, Work& work) {
  const auto& [function, grid, block, sharedBytes, parameters, unused] = launch;
  fake::expect(function->context == fake::current(), "a kernel of another context");
  fake::expect(grid[2] == 1 && block[2] == 1 && sharedBytes == 0 && unused == decltype(unused){},
               "a launch of another shape than the copy kernel's");
  if (grid[0] == 0 || grid[1] == 0 || grid[1] > 65535 || block[0] < 32 || block[1] == 0 ||
      block[0] * block[1] > 1024) {
    return fake::kInvalidValue;
  }
  work = function->describe({launch, function->context->device});
  return kSuccess;
}

}  // namespace

Result cuLaunchKernel(CUfunc_st* function, unsigned gridX, unsigned gridY, unsigned gridZ,
                      unsigned blockX, unsigned blockY, unsigned blockZ, unsigned shared,
                      CUstream_st* stream, void** parameters, void** extra) {
  ENTER();
  Work work;
  const Result result = prepare(
      {function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared, parameters, {extra}},
      work);
  return result == kSuccess ? fake::launch(stream, std::move(work)) : result;
}

struct CUgraphNode_st {
  Work work;
};

struct CUgraph_st : fake::Counted {
  std::shared_ptr<CUgraphNode_st> node;
};

struct CUgraphExec_st : fake::Counted {
  std::weak_ptr<CUgraphNode_st> node;
  Work work;
};

Result cuGraphCreate(CUgraph_st** graph, unsigned /*flags*/) {
  ENTER();
  *graph = new CUgraph_st;
  return kSuccess;
}

Result cuGraphDestroy(CUgraph_st* graph) {
  ENTER();
  delete graph;
  return kSuccess;
}

Result cuGraphAddKernelNode_v2(CUgraphNode_st** node, CUgraph_st* graph,
                               CUgraphNode_st* const* /*after*/, size_t afterCount,
                               const KernelNode* launch) {
  ENTER();
  fake::expect(!graph->node && afterCount == 0, "a graph of several nodes");
  graph->node = std::make_shared<CUgraphNode_st>();
  *node = graph->node.get();
  return prepare(*launch, graph->node->work);
}

Result cuGraphInstantiateWithFlags(CUgraphExec_st** ready, CUgraph_st* graph,
                                   unsigned long long /*flags*/) {
  ENTER();
  *ready = new CUgraphExec_st;
  (*ready)->node = graph->node;
  (*ready)->work = graph->node->work;
  return kSuccess;
}

Result cuGraphExecDestroy(CUgraphExec_st* ready) {
  ENTER();
  delete ready;
  return kSuccess;
}

Result cuGraphExecKernelNodeSetParams_v2(CUgraphExec_st* ready, CUgraphNode_st* node,
                                         const KernelNode* launch) {
  ENTER();
  fake::expect(ready->node.lock().get() == node, "a node of another graph, or of a destroyed one");
  return prepare(*launch, ready->work);
}

Result cuGraphLaunch(CUgraphExec_st* ready, CUstream_st* stream) {
  ENTER();
  fake::expect(ready->context == fake::current(), "a graph of another context");
  return fake::launch(stream, ready->work);
}
