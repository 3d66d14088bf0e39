// Which of the driver's calls copies what.
#include "cuda/copy_engine.h"

namespace hawser::cuda {
namespace {

// The driver gives a plain copy from the host of up to this to the compute engine, which must first
// be switched from any other process's context: 140 µs at best. Two rows go to a copy engine.
constexpr size_t kMaxInlineBytes = size_t{24} << 10;

void copyAsTwoRows(Pointer to, Pointer from, size_t width, CUstream_st* stream) {
  Rectangle rows;
  rows.source.address = from;
  rows.target.address = to;
  rows.width = rows.source.pitch = rows.target.pitch = width;
  rows.height = 2;
  HAWSER_CU(cuMemcpy2DAsync_v2, &rows, stream);
}

void copyOne(const Piece& piece, bool loneUpload, CUstream_st* stream) {
  const auto& [to, from, size] = piece;
  if (loneUpload && size >= 2 && size <= kMaxInlineBytes) {
    copyAsTwoRows(to, from, size / 2, stream);
    if (size % 2 != 0) copyAsTwoRows(to + size - 2, from + size - 2, 1, stream);
  } else {
    HAWSER_CU(cuMemcpyAsync, to, from, size, stream);
  }
}

void copyAsBatch(const std::vector<Piece>& pieces, CUstream_st* stream) {
  std::vector<Pointer> targets, sources;
  std::vector<size_t> sizes;
  for (const auto& [to, from, size] : pieces) {
    targets.push_back(to);
    sources.push_back(from);
    sizes.push_back(size);
  }
  CopyAttributes attributes;
  size_t first = 0;
  HAWSER_CU(cuMemcpyBatchAsync_v2, targets.data(), sources.data(), sizes.data(), sizes.size(),
            &attributes, &first, 1, stream);
}

std::vector<Piece> cutAtBreaks(const std::vector<Piece>& pieces, const GpuMemory& target,
                               const GpuMemory& source) {
  std::vector<Piece> parts;
  parts.reserve(pieces.size());
  for (const auto& [to, from, size] : pieces) {
    for (size_t done = 0; done < size; done += parts.back().size) {
      const size_t length = target.unbroken(to + done, source.unbroken(from + done, size - done));
      parts.push_back({to + done, from + done, length});
    }
  }
  return parts;
}

}  // namespace

void startCopies(const std::vector<Piece>& pieces, const GpuMemory& target, const GpuMemory& source,
                 CUstream_st* stream) {
  if (target.data == nullptr && source.data == nullptr) {
    CUctx_st* targetContext = target.device->context;
    CUctx_st* sourceContext = source.device->context;
    for (const auto& [to, from, size] : pieces) {
      if (targetContext == sourceContext) {
        HAWSER_CU(cuMemcpyAsync, to, from, size, stream);
      } else {
        // Only this call takes VMM or pool memory that the copying GPU has no access to.
        HAWSER_CU(cuMemcpyPeerAsync, to, targetContext, from, sourceContext, size, stream);
      }
    }
    return;
  }
  const auto parts = cutAtBreaks(pieces, target, source);
  if (parts.size() > 1 && driver().cuMemcpyBatchAsync_v2 != nullptr) {
    copyAsBatch(parts, stream);
    return;
  }
  for (const Piece& part : parts)
    copyOne(part, source.data != nullptr && parts.size() == 1, stream);
}

}  // namespace hawser::cuda
