// SQLite's own limit counts every allocation under one lock, which all connections would contend for. Only
// large ones can add up to much, so only they are counted here.
#include "memory.hpp"

#include <sqlite3.h>

#include <atomic>
#include <cstdint>

namespace sluice::sqlite {
namespace {

constexpr std::int64_t most_bytes = std::int64_t{1} << 30;
constexpr int smallest_counted = 16 << 10;

sqlite3_mem_methods plain;
std::atomic<std::int64_t> counted_bytes = 0;

bool has_room(int more) {
  return more < smallest_counted || counted_bytes + more <= most_bytes;
}

void* count(void* block, int sign) {
  if (const int size = block ? plain.xSize(block) : 0; size >= smallest_counted) counted_bytes += sign * size;
  return block;
}

}  // namespace

void limit_memory() {
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  if (sqlite3_config(SQLITE_CONFIG_GETMALLOC, &plain) != SQLITE_OK) {
    sqlite3_hard_heap_limit64(most_bytes);  // Another driver has started the library, with its own count on.
    return;
  }
  sqlite3_mem_methods limited = plain;
  limited.xMalloc = [](int size) { return has_room(size) ? count(plain.xMalloc(size), +1) : nullptr; };
  limited.xFree = [](void* block) { plain.xFree(count(block, -1)); };
  limited.xRealloc = [](void* block, int size) {
    count(block, -1);
    void* moved = has_room(size) ? plain.xRealloc(block, size) : nullptr;
    count(moved ? moved : block, +1);
    return moved;
  };
  sqlite3_config(SQLITE_CONFIG_MALLOC, &limited);
}

}  // namespace sluice::sqlite
